programs = {
  'bounds': files('bounds.c'),
  'chakra': files('chakra.c'),
  'command': files('command.c'),
  'flows': files('flows.c', 'flow_support.c'),
  'jobs': files('jobs.c'),
  'paths': files('paths.c', 'flow_support.c'),
  'repeats': files('repeats.c', 'flow_support.c'),
  'schedule-times': files('schedule_times.c'),
  'schedules': files('schedules.c'),
  'training': files('training.c'),
}
