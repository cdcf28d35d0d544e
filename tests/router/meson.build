programs = {
  'technology': files('technology.c'),
  'defaults': files('defaults.c'),
}
