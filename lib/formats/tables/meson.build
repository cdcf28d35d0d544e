library_sources += files(
  'channel_order.c',
  'collective_masks.c',
  'groups.c',
  'multicast_open.c',
  'multicast_table.c',
  'network_mark.c',
  'table_c.c',
  'table_csv.c',
  'table_folder.c',
  'table_formats.c',
  'table_match.c',
  'table_memh.c',
)
