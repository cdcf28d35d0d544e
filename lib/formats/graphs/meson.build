library_sources += files(
  'attributes.c',
  'booksim.c',
  'cables.c',
  'dot.c',
  'edges.c',
  'edges_rows.c',
  'gml.c',
  'graph_file.c',
  'graphml.c',
  'listing.c',
)
