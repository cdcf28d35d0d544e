programs = {
  'containers': files('containers.c'),
  'files': files('files.c'),
  'hosting': files('hosting.c'),
  'quantity': files('quantity.c'),
  'random': files('random.c'),
  'solvers': files('solvers.c'),
}
