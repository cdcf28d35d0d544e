library_sources += files(
  'simgrid.c',
  'slurm.c',
)
