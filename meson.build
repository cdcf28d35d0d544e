project('weft', 'c',
  version: '0.2.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'])

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DWEFT_VERSION_TEXT="@0@"'.format(meson.project_version()),
  # The compiler then warns of whatever the oldest GLib that is asked for below lacks.
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_70', '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_70',
  # Fused multiply-add would make results depend on the processor.
  '-ffp-contract=off',
  '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla', '-Wformat=2',
  '-Wno-format-nonliteral', '-Wno-missing-field-initializers',
  language: 'c')

glib = dependency('glib-2.0', version: '>= 2.70', include_type: 'system')
jansson = dependency('jansson', version: '>= 2.14', include_type: 'system')
igraph = dependency('igraph', version: '>= 0.10', include_type: 'system')
zlib = dependency('zlib', include_type: 'system')
mpi = dependency('mpi', language: 'c', required: get_option('mpi'), include_type: 'system')
libm = cc.find_library('m')
library_dependencies = [
  glib, jansson, igraph, zlib, libm,
  dependency('openmp'),
  cc.find_library('csv', has_headers: 'csv.h'),
  cc.find_library('glpk', has_headers: 'glpk.h'),
  cc.find_library('metis', has_headers: 'metis.h'),
]

# Meson installs without the paths by which it found libraries. Those that the loader would not
# search, such as a home-built igraph's, are kept.
outside_folders = []
foreach package : [glib, jansson, igraph, zlib]
  folder = package.get_variable(pkgconfig: 'libdir', default_value: '/usr/lib')
  if not (folder.startswith('/usr/lib') or folder.startswith('/lib') or folder in outside_folders)
    outside_folders += folder
  endif
endforeach
run_path = ':'.join(outside_folders)

public_includes = include_directories('lib/include')
private_includes = include_directories('.', 'lib', 'lib/include')

embed = find_program('lib/base/embed.sh')
library_sources = []
subdir('topologies')
subdir('analysis')
subdir('lib')
if get_option('wheel')
  subdir_done()
endif

# These stand together as in the source, so that the manual's links hold.
data_folder = get_option('datadir') / 'weft'
install_data('README.md', 'CHANGELOG.md', 'LICENSE', install_dir: data_folder)
foreach folder : ['docs', 'examples', 'topologies']
  install_subdir(folder, install_dir: data_folder, exclude_files: 'meson.build')
endforeach

subdir('cli')
if get_option('tests')
  subdir('examples')
  subdir('tests')
endif

summary({
  'weft-mpi': mpi.found(),
  'Python (-Dpython)': python.found(),
  'Tests (-Dtests)': get_option('tests'),
}, bool_yn: true)
