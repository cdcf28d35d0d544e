programs = python.found() ? {'small': files('small.c', 'results.c')} : {}
