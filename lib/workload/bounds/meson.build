library_sources += files(
  'cuts.c',
  'job.c',
)
