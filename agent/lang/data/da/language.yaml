# "En timer" is a timer, and "to timer" two hours.
times:
  length:
    say: {"(?!en timer){n} {unit}": {}}
requests:
  and: og
  timers:
    set timer: ["((sæt|start|stil|lav)( en)? )?(timer|minutur|nedtælling)( (på|til|for))?"]
  lists:
    add_items shopping: ["(tilføj|sæt|skriv) {items} (til|på)( min)? indkøbs(listen?|sedlen)"]
replies:
  Your timer is done.: Timeren er færdig.
