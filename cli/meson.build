# The programs see the public headers alone. Jansson is here only for its allocator.
program_dependencies = [glib, jansson, dependency('threads')]
program_code = static_library('weft-program', 'command_line.c', 'ending.c', 'main.c', 'terminal.c',
  include_directories: public_includes,
  dependencies: program_dependencies,
  pic: true)

# Relative to the program, so that an installation can be moved.
program_run_path = '$ORIGIN/' + run_command('realpath', '-ms',
  '--relative-to=' + get_option('prefix') / get_option('bindir'),
  get_option('prefix') / get_option('libdir'), check: true).stdout().strip()
program_run_path += run_path == '' ? '' : ':' + run_path

# The two programs differ only in who does their tasks.
weft = executable('weft', 'workers_threads.c',
  include_directories: public_includes,
  link_with: [program_code, libweft],
  dependencies: program_dependencies,
  install: true,
  install_rpath: program_run_path)

weft_mpi = []
if mpi.found()
  weft_mpi = executable('weft-mpi', 'workers_mpi.c',
    include_directories: public_includes,
    link_with: [program_code, libweft],
    dependencies: [program_dependencies, mpi],
    install: true,
    install_rpath: program_run_path)
endif

subdir('guides')
