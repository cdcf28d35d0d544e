library_sources += files(
  'plot/axes.c',
  'plot/labels.c',
  'plot/layout.c',
  'plot/plot.c',
  'plot/script.c',
)
