requests:
  and: e
  timers:
    set timer: ["((defina|coloque|coloca|inicie|crie|ponha)( um| o)? )?(timer|temporizador|cronômetro)( (de|para|por))?"]
replies:
  Your timer is done.: O timer terminou.
