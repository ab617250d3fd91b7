requests:
  and: och
  timers:
    set timer: ["((sätt|ställ|starta)( in)?( en)? )?(timer|äggklocka)( (på|för))?"]
  lists:
    add_items shopping: ["(lägg till|sätt|skriv|lägg) {items} (på|till|i)( min)? (inköps|handlings|shopping)listan?"]
  clock:
    date: ["vilke[tn] (datum|dag) är det( idag| i dag)?"]
replies:
  Your timer is done.: Timern är klar.
