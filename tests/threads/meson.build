wrapped = []
foreach name : ['g_mutex_lock', 'g_mutex_unlock', 'g_async_queue_push', 'g_async_queue_timeout_pop']
  wrapped += '-Wl,--wrap=' + name
endforeach

races = executable('races', 'races.c', 'glib_order.c',
  include_directories: private_includes,
  link_with: archive,
  link_args: wrapped,
  dependencies: library_dependencies,
  build_by_default: false)

# LLVM's OpenMP loads Archer, which tells the sanitizer how its threads are ordered. GCC's cannot.
if get_option('b_sanitize') == 'thread'
  test('races', races, protocol: 'tap', timeout: 600, env: {
    'TSAN_OPTIONS': 'halt_on_error=1:ignore_noninstrumented_modules=1',
    'G_SLICE': 'always-malloc',
    'OMP_WAIT_POLICY': 'passive',
  })
endif
