if not python.found()
  subdir_done()
endif

# Python is not sanitized itself, so a sanitized library's runtime has to be loaded first.
runtime = ''
foreach sanitizer, file : {'address': 'libasan.so', 'thread': 'libtsan.so'}
  if get_option('b_sanitize').contains(sanitizer)
    runtime = run_command(cc.cmd_array(), '-print-file-name=' + file, check: true).stdout().strip()
  endif
endforeach

# How every test starts Python.
python_for_tests = configure_file(input: 'python.sh', output: 'python', configuration: {
  'PYTHON': python.full_path(),
  'RUNTIME': runtime,
  'PACKAGE': meson.project_build_root() / 'lib/python',
  'TESTS': meson.current_source_dir(),
})
test_environment += {'WEFT_PYTHON': meson.current_build_dir() / 'python'}

caller = executable('caller', 'caller.c', include_directories: public_includes, link_with: libweft)

foreach name : ['calls', 'every_command', 'graphs', 'interrupts']
  test('python-' + name, find_program(python_for_tests), args: files(name + '.py'),
    suite: 'python', protocol: 'tap', env: test_environment, timeout: 600,
    depends: [weft, caller, python_package])
endforeach
