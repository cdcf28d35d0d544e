programs = {
  'numbers': files('numbers.c'),
  'forms': files('forms.c'),
}
