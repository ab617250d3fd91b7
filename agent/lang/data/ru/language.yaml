requests:
  and: и
  timers:
    set timer: ["((поставь|установи|заведи|включи) )?(таймер)( (на))?"]
replies:
  Your timer is done.: Время таймера вышло.
