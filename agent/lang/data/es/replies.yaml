replies:
  time of day:
    on the hour: H:mm
    with minutes: H:mm
  timer: temporizador
  alarm: alarma
  reminder: recordatorio
  timers: temporizadores
  alarms: alarmas
  reminders: recordatorios
  things: cosas
  today: hoy
  tomorrow: mañana
  on {day}: el {day}
  repeating: de forma repetida
  every day: todos los días
  every weekday: entre semana
  every weekend: los fines de semana
  every week: cada semana
  every month: cada mes
  every year: cada año
  every hour: cada hora
  every minute: cada minuto
  every {days}: cada {days}
  every {span}: cada {span}
  '{every} on {days}': '{every}, el {days}'
  day {number}: '{number}'
  the last: último
  '{every} from {first} to {last}': '{every} de {first} a {last}'
  '{every} until {time}': '{every} hasta las {time}'
  '{every} until {day}': '{every} hasta el {day}'
  '{every}, {count} times': '{every}, {count} veces'
  and then {every}: y después {every}
  '{time} {every}, next {day}': '{time} {every}, la próxima vez {day}'
  '{label} {kind}': '{kind} «{label}»'
  '{kind} "{label}"': '{kind} «{label}»'
  '{length} timer': temporizador de {length}
  '{time} {kind}': '{kind} de las {time}'
  For how long?: ¿De cuánto tiempo?
  For what time?: ¿Para qué hora?
  When should I remind you?: ¿Cuándo te lo recuerdo?
  On which day?: ¿Qué día?
  '{name} set for {length}': '{name}: {length}, en marcha'
  '{name} set for {when}': '{name} para las {when}'
  '{name} set for {when} from now': '{name} para dentro de {when}'
  I'll remind you in {when}: Te lo recordaré dentro de {when}
  I'll remind you at {when}: Te lo recordaré a las {when}
  '{name} has {left} left': '{name}: quedan {left}'
  '{name} now has {left} left': '{name}: ahora quedan {left}'
  '{name} is set for {when}': '{name}: a las {when}'
  '{name} is now set for {when}': '{name}: ahora a las {when}'
  It has stopped ringing.: Ya no suena.
  '{name} is paused': '{name} en pausa'
  '{name} is paused with {left} left': '{name} en pausa, quedan {left}'
  '{name} won''t ring {day}. It rings next at {when}': '{name} no sonará {day}. La próxima vez será a las {when}'
  cancelled {name}: 'He cancelado: {name}'
  Cancelled {some}.: He cancelado {some}.
  You have {some} set.: Tienes {some}.
  You have no timers set.: No hay ningún temporizador.
  You have no alarms set.: No hay ninguna alarma.
  You have no reminders set.: No hay ningún recordatorio.
  I can't find that one. You have {names}: 'No lo encuentro. Hay: {names}'
  'Which one: {names}?': '¿Cuál: {names}?'
  There's none in this room, only {names}. Name the one you mean.: 'No hay en esta habitación, solo: {names}.'
  The rest are on the page.: El resto está en la página.
  That time has already passed.: Esa hora ya ha pasado.
  There is no such day in the calendar.: Ese día no existe.
  It's {time}.: Son las {time}.
  It's {day}.: Hoy es {day}.
  the shopping list: la lista de la compra
  the to-do list: la lista de tareas
  the {name} list: la lista «{name}»
  Added {items} to {list}.: He añadido {items} a {list}.
  Removed {items} from {list}.: He quitado {items} de {list}.
  'on {list}: {items}': 'En {list}: {items}'
  '{list} is empty': '{list} está vacía'
  everything on {list} is ticked off: Todo está tachado en {list}
  '{count} more on the page': '{count} más en la página'
  'You have these lists: {names}.': 'Tienes estas listas: {names}.'
  I can't find {item} on {list}.: No encuentro {item} en {list}.
  any list: ninguna lista
  I haven't done anything just now. Please say it another way.: No he hecho nada ahora mismo. Dilo de otra manera, por favor.
  "Turned on {names}.": "He encendido: {names}."
  "Turned off {names}.": "He apagado: {names}."
  "Unlock {names}?": "¿Desbloqueo {names}?"
  "Open {names}?": "¿Abro {names}?"
  "{names} may unlock or open something. Run it?": "{names} podría abrir algo. ¿Lo ejecuto?"
  "Which one, or in which room?": "¿Cuál, o en qué habitación?"
  "I can't reach {names}: unavailable.": "No disponible: {names}."
  "None of them is {state}.": "Ninguno está {state}."
  "All of them are {state}.": "Todos: {state}."
  "lights": "luces"
  "devices": "dispositivos"
  "I can't reach Home Assistant just now.": "Ahora no puedo conectar con Home Assistant."
  Undone.: Lo he deshecho.
  There's nothing to undo. I can undo a change for a minute.: No hay nada que deshacer. Solo puedo hacerlo durante un minuto.
  Okay, louder.: Vale, más alto.
  Okay, softer.: Vale, más bajo.
  That's as loud as I go.: No puedo hablar más alto.
  That's as soft as I go.: No puedo hablar más bajo.
  I haven't said anything yet.: Todavía no he dicho nada.
  I couldn't do that just now. Please try again in a moment.: No ha funcionado. Inténtalo de nuevo en un momento.
  I can't check the weather, because I'm not connected to a forecast.: No estoy conectado a ningún pronóstico del tiempo.
  I can't control or check devices, because I'm not connected to any.: No estoy conectado a ningún dispositivo.
  I can't play anything, because I'm not connected to music or radio.: No estoy conectado ni a música ni a la radio.
  I'm not connected to a calendar, but I can set reminders.: No estoy conectado a ningún calendario, pero puedo poner recordatorios.
  I can't read or send email, because I'm not connected to it.: No estoy conectado a ningún correo.
  I can't call or message anyone, because I'm not connected to a phone or to social media.: No puedo llamar ni enviar mensajes, porque no estoy conectado a ningún teléfono.
  I don't know, because I'm not connected to the news.: No estoy conectado a las noticias.
  I don't know, because I'm not connected to current prices or rates.: No estoy conectado a precios ni cotizaciones actuales.
  I don't know, because I'm not connected to maps, traffic or timetables.: No estoy conectado a mapas, tráfico ni horarios.
  I can't order, book or track anything, because I'm not connected to any shop or service.: No puedo pedir, reservar ni seguir nada, porque no estoy conectado a ningún servicio.
  Your timer is done.: El temporizador ha terminado.
  It's time. This is your alarm.: Suena la alarma.
  Here's your reminder.: Recordatorio.
  'This is late: it was due {ago}.': Debía sonar {ago}.
  '{name} ran out {ago}': '{name}: terminó {ago}'
  1 segundo: un segundo
  1 minuto: un minuto
  1 hora: una hora
  hace 1 minuto: hace un minuto
  hace 1 hora: hace una hora
  hace 1 día: hace un día

# How a model claims to have done something.
claims: >-
  \bhe (puesto|programado|añadido|agregado|enviado|guardado|encendido|apagado|pedido|reservado|anotado)\b|\bte (lo )?(recordaré|despertaré|avisaré)|\b(enciendo|apago|encendiendo|apagando|reproduciendo)\b
