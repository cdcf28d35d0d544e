library_sources += files(
  'connectivity.c',
  'graph_reader.c',
  'igraph.c',
  'linear_program.c',
  'partition.c',
)
