library_sources += files(
  'json_walk.c',
  'network_json.c',
  'network_json_channels.c',
  'network_json_description.c',
  'network_json_vertices.c',
  'network_json_write.c',
)
