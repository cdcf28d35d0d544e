library_sources += files(
  'computations.c',
  'deadlock.c',
  'events.c',
  'paths.c',
  'plans.c',
  'run.c',
  'sharing.c',
  'skips.c',
  'strands.c',
)
