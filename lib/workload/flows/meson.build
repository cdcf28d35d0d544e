library_sources += files(
  'computations.c',
  'deadlock.c',
  'events.c',
  'naps.c',
  'paths.c',
  'plans.c',
  'run.c',
  'sharing.c',
  'strands.c',
)
