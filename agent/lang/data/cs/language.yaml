requests:
  and: a
  timers:
    set timer: ["((nastav|spusť|zapni) )?(časovač|minutku)( (na))?"]
replies:
  Your timer is done.: Časovač vypršel.
