library_sources += files(
  'designs.c',
  'links.c',
  'spec.c',
  'technologies.c',
)
