programs = {
  'builtins': files('builtins.c'),
  'descriptions': files('descriptions.c'),
  'errors': files('errors.c'),
  'families': files('families.c'),
  'family_figures': files('family_figures.c'),
  'files': files('files.c'),
  'proposals': files('proposals.c'),
  'routes': files('routes.c'),
}
