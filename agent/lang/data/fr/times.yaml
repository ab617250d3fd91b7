# How French says lengths, times, days and repeats. CONTRIBUTING.md explains the notation.
times:
  ordinals: 1
  units: {sec: 1, s: 1, min: 60, mn: 60, h: 3600}
  parts:
    morning: matin|matinée
    afternoon: après midi|aprem
    evening: soir|soirée
    night: nuit
  joint: et
  between_days: ( et)?( les?)?
  correction: (non|euh|pardon|enfin|ou plutôt|je veux dire)( (plutôt|pardon))?
  delay: dans|d ici
  # In a reminder, a time after any other lead belongs to the task.
  sure: à|vers|pour
  length:
    lead: (dans|d ici|pour|de|d|pendant|sur|à)( environ)?
    say:
      "{n} {unit}": {}
      "{n} {unit} et demie?": {plus: 0.5}
      "{n} {unit} et quart": {plus: 0.25}
      "{n} {unit} {loose_minute}": {}
      "({one} )?demie? {unit}": {n: 0.5}
      "({one} )?quart d heure": {n: 15, unit: 60}
      "3 quarts d heure": {n: 45, unit: 60}
  clock:
    lead: à|pour|vers|de|d|sur
    say:
      "{hour} (h|heures?)( {loose_minute}| {minute} minutes?)?( pile)?": {}
      "{hour}:{minute}": {}
      "{hour} (h|heures?) et demie?": {shift: 30}
      "{hour} (h|heures?) et quart": {shift: 15}
      "{hour} (h|heures?) moins( le)? quart": {shift: -15}
      "{hour} (h|heures?) moins {minute}": {sign: -1}
      "midi( {loose_minute})?": {hour: 12, is_exact: true}
      "midi et demie?": {hour: 12, shift: 30, is_exact: true}
      "midi et quart": {hour: 12, shift: 15, is_exact: true}
      "midi moins( le)? quart": {hour: 12, shift: -15, is_exact: true}
      "midi moins {minute}": {hour: 12, sign: -1, is_exact: true}
      "minuit( {loose_minute})?": {hour: 0}
      "minuit et demie?": {hour: 0, shift: 30}
    marks: "h|heures?|midi|minuit|:"
  day:
    lead: pour|de|d|à
    say:
      "aujourd hui": {ahead: 0}
      "(ce|cet|cette) {part}": {ahead: 0}
      "demain( {part})?": {ahead: 1}
      "après demain( {part})?": {ahead: 2}
      "hier": {ahead: -1}
      "(ce |du )?{weekday}( {part})?": {}
      "(le )?{weekday} prochain( {part})?": {is_next: true}
      "(le |du )?({weekday} )?{day} {month}( {year})?": {}
      "(du |de l |le |l |au |dans la |dans l |en ){part}": {}
  repeat:
    lead: pour
    say:
      "tous les jours|chaque jour|quotidiennement|quotidien(ne)?": {rule: FREQ=DAILY}
      "(tous les|toutes les|chaque) {part}s?": {rule: FREQ=DAILY}
      "tous les {n} jours": {rule: FREQ=DAILY}
      "un jour sur 2": {rule: FREQ=DAILY;INTERVAL=2}
      "toutes les {n} semaines( le {weekdays})?": {rule: FREQ=WEEKLY}
      "une semaine sur 2( le {weekdays})?|un {weekdays} sur 2": {rule: FREQ=WEEKLY;INTERVAL=2}
      "(toutes les semaines|chaque semaine)( le {weekdays})?": {rule: FREQ=WEEKLY}
      "(tous les|chaque|les?) {weekdays}s?( {part}s?)?": {rule: FREQ=WEEKLY}
      "(tous les jours )?(en semaine|du lundi au vendredi)|(tous )?les jours (de( la)? semaine|ouvrés|ouvrables)":
        {rule: "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"}
      "(tous les|chaque|les?) week ?ends?": {rule: "FREQ=WEEKLY;BYDAY=SA,SU"}
      "(tous les|chaque) mois( le {day})?|le {day} de chaque mois|tous les {day} du mois": {rule: FREQ=MONTHLY}
      "tous les ans|chaque année": {rule: FREQ=YEARLY}
  unread: jusqu(?= (à|au) (\w+di|dimanche|demain))|(semaine|mois|année|an) prochaine?|(\d+|{one}|les) (mois|ans?|heures|minutes)|week ?end|sauf|plus tard|tout à l heure|(minutes?|heures?) avant|noël|pâques|chaque
