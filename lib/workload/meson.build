library_sources += files(
  'regions.c',
  'schedule.c',
)

subdir('bounds')
subdir('jobs')
subdir('schedules')
