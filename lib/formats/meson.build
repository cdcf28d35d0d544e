library_sources += files(
  'description.c',
  'formats.c',
  'open.c',
  'scan.c',
  'writing.c',
)

subdir('csv')
subdir('exports')
subdir('graphs')
subdir('infiniband')
subdir('json')
subdir('tables')
subdir('traffic')
subdir('workloads')
