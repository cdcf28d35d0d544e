subdir('base')
subdir('solvers')
subdir('network')
subdir('routing')
subdir('router')
subdir('language')
subdir('multicast')
subdir('workload')
subdir('simulator')
subdir('hardware')
subdir('formats')
subdir('drawing')
subdir('report')

# The tests link the archive; only the shared library is installed.
archive = static_library('weft-internal', library_sources,
  include_directories: private_includes,
  dependencies: library_dependencies,
  gnu_symbol_visibility: 'hidden',
  pic: true)

libweft = shared_library('weft',
  link_whole: archive,
  dependencies: library_dependencies,
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'weft.map',
  link_depends: 'weft.map',
  version: meson.project_version(),
  soversion: 1,
  install: not get_option('wheel'),
  install_rpath: run_path)

subdir('python')
if get_option('wheel')
  subdir_done()
endif

install_subdir('include/weft', install_dir: get_option('includedir'))

# Outside /usr a program gets a run path, so that it needs neither ldconfig nor LD_LIBRARY_PATH.
import('pkgconfig').generate(
  name: 'weft',
  description: 'Design, analyse and route interconnection networks',
  libraries: ['-L${libdir}', '-lweft'] +
    (get_option('prefix') == '/usr' ? [] : ['-Wl,-rpath,${libdir}']),
  install_dir: get_option('libdir') / 'pkgconfig')
