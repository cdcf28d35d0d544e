library_sources += files(
)

subdir('jobs')
