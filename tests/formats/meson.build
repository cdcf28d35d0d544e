programs = {
  'cable-lists': files('cable_lists.c'),
  'csv': files('csv.c'),
  'exports': files('exports.c'),
  'graph-readers': files('graph_readers.c'),
  'graphs': files('graphs.c'),
  'ibnetdiscover': files('ibnetdiscover.c'),
  'json': files('json.c'),
  'limits': files('limits.c'),
  'link-lists': files('link_lists.c'),
  'open': files('open.c'),
  'table-reading': files('table_reading.c'),
  'table-writing': files('table_writing.c'),
}
