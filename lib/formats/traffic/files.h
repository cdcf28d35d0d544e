/* The files that give traffic. Each reader fills in traffic that has no demands yet. */
#ifndef WEFT_FORMATS_TRAFFIC_FILES_H
#define WEFT_FORMATS_TRAFFIC_FILES_H

#include "formats/csv/csv.h"
#include "network/traffic/traffic.h"

weft_status traffic_read_matrix(const text_file *file, weft_traffic *traffic,
                                const weft_context *context, weft_error *error);

/** Whether the file has a trace's header and not a matrix's. */
bool traffic_is_trace(const text_file *file);

weft_status traffic_read_trace(const text_file *file, weft_traffic *traffic,
                               const weft_context *context, weft_error *error);

weft_status traffic_read_graph(const text_file *file, weft_traffic *traffic,
                               const weft_context *context, weft_error *error);

/** As csv_next(), and past a row of totals. Reports progress. */
weft_status csv_next_traffic(csv_reader *reader, const weft_network *network,
                             const weft_context *context, bool *found, weft_error *error);

/** The vertex of the endpoint that the cell names, which may have failed. */
weft_status csv_endpoint(const csv_reader *reader, size_t column, const weft_network *network,
                         uint32_t *vertex, weft_error *error);

#endif
