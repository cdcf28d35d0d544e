library_sources += files(
  'csv.c',
  'csv_blanks.c',
  'csv_header.c',
  'csv_record.c',
  'csv_table.c',
  'csv_values.c',
)
