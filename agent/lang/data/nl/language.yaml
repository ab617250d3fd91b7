requests:
  and: en
  timers:
    set timer: ["((zet|start)( een| de)? )?(timer|kookwekker)( (voor|van|op))?"]
replies:
  Your timer is done.: De timer is afgelopen.
