library_sources += files(
  'builder.c',
)
