library_sources += files(
  'csv.c',
  'csv_record.c',
  'csv_table.c',
  'csv_values.c',
)
