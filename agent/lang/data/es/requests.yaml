# Patterns for whole requests, once the courtesy and the times are taken out. CONTRIBUTING.md explains them.
requests:
  courtesy: por favor|porfa|gracias|oye|hola|vale|ok|(me )?(puedes|podrías)|ahora
  switch: (apaga|desactiva)r?|^parar?|detén
  denial: no|nunca|cómo se|por qué
  and: y|e
  articles: "(?:el|la|los|las|un|una|unos|unas) "
  list_names:
    shopping: compras?|súper|supermercado|mandado
    to-do: tareas|pendientes
  parts:
    set: (pon|poner|pone|crea|crear|inicia|iniciar|programa|programar|activa|configura|establece|añade)(me)?|quiero|necesito
    a: (un|una|el|la|mi|los|las|mis) (nuev[ao] )?
    cancel: (cancela|borra|elimina|quita|para|apaga|desactiva)r?|detén
    timer: temporizador(es)?|cronómetro|cuenta atrás|timer
    alarm: alarmas?|despertador
    a_list: ((la|mi|nuestra) )?lista( (de|del|de la|de las) {list})?
  timers:
    cancel_timer timer:
      - <cancel> ((?P<all>todos) )?<a>?<timer>( (para|de|del) <a>?{label})?
    cancel_timer alarm:
      - <cancel> ((?P<all>todas) )?<a>?<alarm>
    cancel_timer reminder:
      - <cancel> ((?P<all>todos) )?<a>?recordatorios?( (para|de) {task})?
    check_timers timer:
      - cuánto( tiempo)?( le)? (queda|falta) (en|al|del|para|a) <a>?<timer>( (para|de|del) <a>?{label})?
      - qué <timer> (tengo|hay)
    check_timers alarm:
      - (a qué hora (es|suena|tengo|está)|cuándo suena|cuáles son|tengo|dime) (<a>|alguna )(próxima )?<alarm>( puestas?)?
      - qué <alarm> (tengo|hay)( puestas)?
    check_timers reminder:
      - qué recordatorios (tengo|hay)|(cuáles son|dime|lee|léeme|tengo) (mis |los )?recordatorios
    set timer:
      - (<set> )?<a>?<timer>( (para|llamado) <a>?{label})?
    set alarm:
      - (<set> )?<a>?<alarm>
      - despiértame|despiértanos|despertarme|levántame
    set reminder:
      - (recuérdame|recuérdanos|recordarme|acuérdame)( (que tengo que|de|que))?( (?!cómo|quién|cuál|dónde){task})?
      - (<set> )?<a>?recordatorio( (para|de))?( {task})?
  lists:
    read_list:
      - qué (hay|tengo|tenemos) en <a_list>
      - (lee|léeme|leer|muestra|muéstrame|dime|enséñame) <a_list>
    remove_items:
      - (quita|borra|elimina|saca)r? {items} de <a_list>
    add_items:
      - (añade|añadir|agrega|agregar|pon|poner|apunta|apuntar|anota|mete) {items} (a|en) <a_list>
  clock:
    time: ["(dime )?qué hora es|(dime|tienes|dices) (la )?hora"]
    date: ["(qué (día|fecha) es|a (qué( día)?|cuánto) estamos|cuál es la fecha( de)?)( hoy)?"]
  control:
    stop: ["(para|stop|basta|alto|cállate|calla|silencio|detente|cancela|déjalo|olvídalo)( ya)?"]
    undo_latest: ["deshaz(lo| eso)?|deshacer|cancela eso"]
    louder: ["(habla )?(un poco )?más (alto|fuerte)|sube el volumen"]
    softer: ["(habla )?(un poco )?más bajo|baja el volumen"]
    repeat: ["repite( eso)?|repítelo|repetir(lo)?|otra vez"]
  # Words that show a request to be for something else. The first topic that has one counts.
  unavailable:
    weather: qué tiempo (hace|hará|va a hacer)|(cómo (está|estará)|pronóstico d)el tiempo|cómo (está|estará) el (tiempo|clima)|va a (llover|nevar|hacer (frío|calor|sol))|lloverá|está lloviendo|necesito (un )?(paraguas|abrigo)|qué temperatura hace
    home: ^(enciende|encender|prende|(apaga|baja)r?|sube|subir|abre|abrir|cierra|cerrar|pon|atenúa|desbloquea|pasa|están?) .*\b(luz|luces|lámparas?|calefacción|termostato|persianas?|puerta|garaje|enchufe|ventilador|tele\w*|horno|aspiradora)
    media: ^reproduce \S+|(pon|ponme|poner|escuchar) .*\b(música|radio|canción|jazz|podcast)|siguiente canción
    calendar: (mi|el|al) (calendario|agenda)|(qué|tengo( alguna)?|próxima) (citas?|reuni(ón|ones))
    mail: (envía|enviar|manda|lee|tengo) .*\b(correos?|e ?mails?)
    messages: ^llamar? al? \S+|(envía|enviar|manda|mándale|envíale) .*\b(sms|whatsapp|mensaje)
    news: las (últimas )?noticias|titulares
    prices: cotización|tipo de cambio|precio (de la gasolina|del (bitcoin|oro|dólar))
    traffic: hay (atasco|tráfico)|cómo está el tráfico|próximo (tren|autobús|metro)
    orders: ^(pide|pídeme|reserva|resérvame) \S+|dónde está mi (pedido|paquete)
