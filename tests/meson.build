support = static_library('support', 'support/support.c', 'support/walker.c',
  'hardware/icarus.c', 'infiniband/harness.c',
  include_directories: private_includes,
  dependencies: library_dependencies)

# A program that links a sanitized library must be sanitized too.
compiler = cc.cmd_array()
if get_option('b_sanitize') != 'none'
  compiler += '-fsanitize=' + get_option('b_sanitize')
endif

test_environment = {
  'WEFT_PROGRAM': weft.full_path(),
  'WEFT_SOURCE': meson.project_source_root(),
  'WEFT_BUILD': meson.project_build_root(),
  'WEFT_CC': ' '.join(compiler),
  'WEFT_CONFIGURED_PREFIX': get_option('prefix'),
  'G_SLICE': 'always-malloc',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  # The tests run side by side, so idle threads must not spin.
  'OMP_WAIT_POLICY': 'passive',
}

subdir('python')

# Each folder sets `programs`: a program's name, and its sources. The folder is their suite.
foreach folder : [
  'analysis', 'base', 'cli', 'docs', 'drawing', 'formats', 'fuzz', 'hardware', 'infiniband', 'install',
  'language', 'multicast', 'network', 'report', 'router', 'routing', 'simulator', 'stored', 'studies',
  'workload',
]
  subdir(folder)
  foreach name, sources : programs
    program = executable(folder + '-' + name, sources,
      include_directories: private_includes,
      link_with: [support, archive],
      dependencies: library_dependencies)
    test(folder + '-' + name, program,
      suite: name == 'page' ? [folder, 'browser'] : folder,
      protocol: 'tap', env: test_environment, timeout: 600,
      depends: [weft, weft_mpi, example_programs, libweft, guides, python_package])
  endforeach
endforeach

subdir('bench')
subdir('threads')
