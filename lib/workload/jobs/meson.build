library_sources += files(
  'builder.c',
  'placement.c',
  'training.c',
  'training_sizes.c',
)
