# How Spanish says lengths, times, days and repeats. CONTRIBUTING.md explains the notation.
times:
  ordinals: 1
  units: {seg: 1, min: 60, minutitos: 60, h: 3600}
  parts:
    morning: mañana|madrugada
    afternoon: tarde
    night: noche
  joint: "y|con"
  between_days: ( y)?( los)?
  correction: (no|perdón|digo|mejor|o mejor|quiero decir)( mejor)?
  delay: en|dentro de|para dentro de
  # In a reminder, a time after any other lead belongs to the task.
  sure: a|para|sobre|hacia|a eso de
  length:
    lead: (en|dentro de|para dentro de|para|de|por|durante|a)( unos)?
    say:
      "{n} {unit}": {}
      "({n} )?{unit} y medi[ao]": {plus: 0.5}
      "({n} )?{unit} y cuarto": {plus: 0.25}
      "medi[ao] {unit}": {n: 0.5}
      "({one} )?cuarto de hora": {n: 15, unit: 60}
      "3 cuartos de hora": {n: 45, unit: 60}
  clock:
    lead: a|para|sobre|de|hacia|a eso de
    say:
      "las? {hour}( horas| h)?( en punto)?": {}
      "las? {hour}(( y| con) {minute}( minutos)?| {loose_minute})": {}
      "(las? )?{hour}[:.]{minute}( horas| h)?": {}
      "(las? )?{hour} y media": {shift: 30}
      "(las? )?{hour} y cuarto": {shift: 15}
      "las? {hour} menos cuarto|(un )?cuarto para las? {hour}": {shift: -15}
      "las? {hour} menos {minute}": {sign: -1}
      "(al |el )?mediodía": {hour: 12, is_exact: true}
      "(la )?medianoche": {hour: 0}
    marks: ":|mediodía|medianoche"
  day:
    lead: para|de|a
    say:
      "hoy( (por|en|a) la {part})?|esta {part}": {ahead: 0}
      "mañana( (por|en|a) la {part})?": {ahead: 1}
      "pasado mañana( (por|en|a) la {part})?": {ahead: 2}
      "ayer": {ahead: -1}
      "(d?el |este )?{weekday}( (por|en|a) la {part})?": {}
      "(d?el )?(próximo {weekday}|{weekday} (que viene|próximo))": {is_next: true}
      "(d?el )?({weekday} |día )?{day} de {month}( del? {year})?": {}
      "(de|por|en) la {part}": {}
      "a m|am": {part: morning}
      "p m|pm|del mediodía": {part: afternoon}
  repeat:
    lead: para
    say:
      "todos los días|cada día|a diario|diariamente|diari[ao]": {rule: FREQ=DAILY}
      "(todas las|cada|por las) {part}s?": {rule: FREQ=DAILY}
      "cada {n} días": {rule: FREQ=DAILY}
      "cada {n} semanas( (el|los) {weekdays}s?)?": {rule: FREQ=WEEKLY}
      "(todas las semanas|cada semana)( (el|los) {weekdays}s?)?": {rule: FREQ=WEEKLY}
      "(todos los|cada|los) {weekdays}s?": {rule: FREQ=WEEKLY}
      "(todos los días )?(entre semana|de lunes a viernes)|(todos )?los días (laborables|de semana|hábiles)":
        {rule: "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"}
      "(todos los|los) fines de semana|cada fin de semana": {rule: "FREQ=WEEKLY;BYDAY=SA,SU"}
      "(todos los meses|cada mes)( el( día)? {day})?|el( día)? {day} de cada mes": {rule: FREQ=MONTHLY}
      "todos los años|cada año": {rule: FREQ=YEARLY}
  unread: hasta(?= (el|mañana)\b)|(semana|mes|año) que viene|próxim[ao] (semana|mes|año)|(\d+|{one}) (mes(es)?|años?)|fin de (semana|mes)|excepto|salvo|menos (el|los)|más tarde|luego|(minutos?|horas?) antes|navidad|cada
