requests:
  and: ja
  timers:
    set timer: ["((aseta|laita|käynnistä) )?(ajastin)"]
replies:
  Your timer is done.: Ajastin on päättynyt.
