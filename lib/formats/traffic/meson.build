library_sources += files(
  'graph.c',
  'matrix.c',
  'open.c',
  'trace.c',
)
