# The package is always made, since that takes no Python. Installing and testing it do.
python = import('python').find_installation(required: get_option('python'))
if python.found() and python.language_version().version_compare('< 3.10')
  assert(not get_option('python').enabled(), 'The Python package needs Python 3.10')
  python = dependency('', required: false)
endif

# Debian's Meson would choose a folder under /usr/local that Debian's Python does not search. So if
# Python searches any folder of the prefix, that is taken.
package_folder = python.found() ? python.get_install_dir(pure: false, subdir: 'weft') : ''
if python.found() and not get_option('wheel') and get_option('python.platlibdir') == ''
  foreach folder : run_command(python, '-c',
      'import site; print(site.getusersitepackages(), *site.getsitepackages()[::-1], sep="\\n")',
      check: true).stdout().split('\n')
    if folder.startswith(get_option('prefix') / 'lib')
      package_folder = folder / 'weft'
    endif
  endforeach
endif

write_signatures = executable('write-signatures', 'signatures.c',
  include_directories: public_includes,
  link_with: libweft,
  dependencies: glib)

subdir('weft')
alias_target('python-package', python_package)
