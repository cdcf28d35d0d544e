programs = {
  'bounds': files('bounds.c'),
  'schedules': files('schedules.c'),
}
