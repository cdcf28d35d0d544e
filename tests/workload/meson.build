programs = {
  'bounds': files('bounds.c'),
  'chakra': files('chakra.c'),
  'jobs': files('jobs.c'),
  'schedules': files('schedules.c'),
  'training': files('training.c'),
}
