library_sources += files(
  'bandwidths.c',
  'designs.c',
  'links.c',
  'spec.c',
  'technologies.c',
)
