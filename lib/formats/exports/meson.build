library_sources += files(
  'booksim.c',
  'simgrid.c',
  'slurm.c',
)
