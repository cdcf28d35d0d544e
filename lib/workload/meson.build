library_sources += files(
  'regions.c',
  'schedule.c',
)

subdir('bounds')
subdir('flows')
subdir('jobs')
subdir('schedules')
