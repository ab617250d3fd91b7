# How German says lengths, times, days and repeats. CONTRIBUTING.md explains the notation.
times:
  ordinals: 31
  units: {sek: 1, min: 60, minütchen: 60, std: 3600, stündchen: 3600}
  weekdays: {sonnabend: 5}
  parts:
    morning: morgen|früh|vormittag
    afternoon: mittag|nachmittag
    evening: abend
    night: nacht
  joint: und
  between_days: ( und)?( am| jeden)?
  correction: (nein|nee|ach nein|äh|ich meine|oder lieber|oder besser)( (lieber|doch))?
  delay: in|nach
  # In a reminder, a time after any other lead belongs to the task.
  sure: um|gegen|am|an|immer
  length:
    lead: (in|nach|für|auf|von|um|über|mit)( (etwa|ungefähr|circa|genau|weitere))?
    say:
      "{n}( weitere)? {unit}": {}
      "({one} )?halben? {unit}": {n: 0.5}
      "(anderthalb|eineinhalb) {unit}": {n: 1.5}
      "{n}( und)? (einhalb|{one} halben?) {unit}": {plus: 0.5}
      "({one} )?viertel ?stunde": {n: 15, unit: 60}
      "({one} )?(dreiviertel|3 viertel) ?stunden?": {n: 45, unit: 60}
  clock:
    lead: (um|auf|für|gegen|von|ab|bis)( (etwa|punkt|genau))?
    say:
      "{hour}( uhr)?": {}
      "{hour}( uhr)? {loose_minute}( uhr)?": {}
      "{hour}[:.]{minute}( uhr)?": {}
      "halb {hour}( uhr)?": {shift: -30}
      "viertel nach {hour}( uhr)?": {shift: 15}
      "(viertel vor|dreiviertel|3 viertel) {hour}( uhr)?": {shift: -15}
      "viertel {hour}": {shift: -45}
      "{minute}( minuten)? nach {hour}( uhr)?": {}
      "{minute}( minuten)? vor {hour}( uhr)?": {sign: -1}
      "{minute} nach halb {hour}": {shift: -30}
      "{minute} vor halb {hour}": {shift: -30, sign: -1}
      "mitternacht": {hour: 0}
    # Without one of these or a lead, a number is no time.
    marks: uhr|halb|viertel|mitternacht|:|nach|vor
  day:
    lead: am|an|für|auf|von|ab
    say:
      "heute( {part})?": {ahead: 0}
      "morgen( {part})?": {ahead: 1}
      "übermorgen( {part})?": {ahead: 2}
      "gestern": {ahead: -1}
      "((diese[nm]|kommende[nm]) )?{weekday}( ?{part})?": {}
      "(nächste[nm] |nächste woche (am )?){weekday}( ?{part})?": {is_next: true}
      "({weekday} )?(de[nmr] )?{day} {month}( {year})?": {}
      "(de[nmr] )?{day}[.]{month_number}([.]{year})?(?! uhr)": {}
      "(am|in der) {part}": {}
      "{part}s": {}
  repeat:
    lead: immer|für
    say:
      "jeden tag|täglich|alle tage": {rule: FREQ=DAILY}
      "jede[n]? {part}": {rule: FREQ=DAILY}
      "jeden 2 tag": {rule: FREQ=DAILY;INTERVAL=2}
      "alle {n} tage": {rule: FREQ=DAILY}
      "alle {n} wochen( (am )?{weekdays}s?)?": {rule: FREQ=WEEKLY}
      "jede 2 woche( (am )?{weekdays}s?)?|jeden 2 {weekdays}": {rule: FREQ=WEEKLY;INTERVAL=2}
      "(jede woche|wöchentlich)( (am )?{weekdays}s?)?": {rule: FREQ=WEEKLY}
      "(jeden|immer( am)?) {weekdays}s?( ?{part})?": {rule: FREQ=WEEKLY}
      "{weekdays}s": {rule: FREQ=WEEKLY}
      "werktags|wochentags|unter der woche|(an )?(jede[nm] )?(werk|wochen|arbeits)tag(en?)?|(von )?montags? bis freitags?":
        {rule: "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"}
      "(jedes|immer am) wochenende|an (den )?wochenenden|wochenends": {rule: "FREQ=WEEKLY;BYDAY=SA,SU"}
      "(jeden monat|monatlich)( am {day})?|am {day} (jede[ns]|eines jeden) monats|jeden {day} (des monats|im monat)":
        {rule: FREQ=MONTHLY}
      "jedes jahr|jährlich": {rule: FREQ=YEARLY}
  # Words about time that no rule above reads. With one of these left over, the time is asked for.
  unread: bis(?= (\w+tag|mittwoch|morgen|zum \d))|(nächste[nrsm]?|übernächste[nrsm]?|kommende[nrs]?|jede[nrsm]?|alle|\d+|{one}) (wochen?|monat(en?|s)?|jahr(en?|es)?|stunden?|minuten?)|wochenende|stündlich|außer|vorher|später|nachher|ostern|weihnachten|monatsende|uhr
