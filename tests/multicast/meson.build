programs = {
  'collective': files('collective.c'),
  'command': files('command.c', 'replay.c'),
  'audit': files('audit.c'),
  'properties': files('properties.c', 'plans.c', 'replay.c'),
  'groups': files('groups.c'),
  'prover': files('prover.c', 'plans.c'),
  'paths': files('paths.c'),
  'planners': files('planners.c', 'plans.c', 'replay.c'),
  'trees': files('trees.c', 'plans.c', 'replay.c'),
}
