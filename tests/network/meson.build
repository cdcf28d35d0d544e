programs = {
  'builder': files('builder.c'),
  'faults': files('faults.c'),
  'structure': files('structure.c'),
}
