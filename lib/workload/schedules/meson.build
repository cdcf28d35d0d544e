library_sources += files(
  'exchanges.c',
  'forest.c',
  'hierarchical.c',
  'order.c',
  'patterns.c',
  'pipeline.c',
  'trees.c',
)
