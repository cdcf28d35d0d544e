library_sources += files(
  'call.c',
  'chakra.c',
  'chakra_file.c',
  'chakra_match.c',
  'flows.c',
  'open.c',
  'placement_file.c',
)
