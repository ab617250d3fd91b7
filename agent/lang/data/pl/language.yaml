requests:
  and: i|oraz
  timers:
    set timer: ["((ustaw|nastaw|włącz) )?(minutnik|timer|czasomierz)( (na))?"]
replies:
  Your timer is done.: Minutnik zakończył odliczanie.
