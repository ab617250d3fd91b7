requests:
  and: e|ed
  timers:
    set timer: ["((imposta|metti|avvia|fai partire)( un| il)? )?(timer)( (di|per|da))?"]
replies:
  Your timer is done.: Il timer è scaduto.
