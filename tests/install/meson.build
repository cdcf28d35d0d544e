programs = {
  'interface': files('interface.c'),
  'layers': files('layers.c'),
  'prefix': files('prefix.c'),
  'completion': files('completion.c'),
}
