python_package = []

modules = [
  '_building.py', '_library.py', '_network.py', '_request.py', '_result.py', '_work.py', 'py.typed',
]
foreach module : modules
  python_package += import('fs').copyfile(module)
endforeach
if python.found()
  install_data(modules, install_dir: package_folder, install_tag: 'python-runtime')
endif

foreach module, part : {'__init__.py': 'functions', '_methods.py': 'methods'}
  python_package += custom_target(
    input: module + '.in',
    output: module,
    command: [write_signatures, part, '@INPUT@'],
    capture: true,
    build_by_default: true,
    install: python.found(),
    install_dir: package_folder)
endforeach

# The package loads the library from its own folder. A wheel has a copy there. Otherwise it is a
# relative link, so that an installation can be moved.
python_package += custom_target('python-library',
  input: libweft,
  output: 'libweft.so.1',
  command: get_option('wheel') ? ['cp', '@INPUT@', '@OUTPUT@'] : ['ln', '-sfr', '@INPUT@', '@OUTPUT@'],
  build_by_default: true,
  install: get_option('wheel'),
  install_dir: package_folder)
if python.found() and not get_option('wheel')
  install_symlink('libweft.so.1',
    pointing_to: run_command('realpath', '-ms',
      '--relative-to=' + get_option('prefix') / package_folder,
      get_option('prefix') / get_option('libdir') / 'libweft.so.' + meson.project_version(),
      check: true).stdout().strip(),
    install_dir: package_folder)
endif
