# Each benchmark's name, and the seconds that it may take.
benchmarks = {
  'analysis': 600,
  'bisection': 600,
  'collective': 600,
  'compile': 600,
  'explore': 1800,
  'gates': 3600,
  'multicast': 600,
  'multicast_gates': 1800,
  'routers': 1800,
  'routing': 3600,
  'rtl': 1800,
  'routing_circuits': 1800,
  'scaling': 3600,
  'simulator': 3600,
  'transition': 1800,
  'workload': 1800,
}

measure = static_library('measure', 'measure.c',
  include_directories: private_includes,
  dependencies: library_dependencies)

foreach name, seconds : benchmarks
  program = executable('bench-' + name, name + '.c',
    name == 'workload' ? files('../workload/flow_support.c') : [],
    include_directories: private_includes,
    link_with: [measure, support, archive],
    dependencies: library_dependencies)
  benchmark(name, program, env: test_environment, timeout: seconds, depends: weft)
endforeach
