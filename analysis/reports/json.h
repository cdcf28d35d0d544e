/* Results as JSON. */
#ifndef WEFT_ANALYSIS_REPORTS_JSON_H
#define WEFT_ANALYSIS_REPORTS_JSON_H

#include <jansson.h>
#include <weft/network.h>

/** An integer if the value is whole, null if it is NAN or infinite, else a real. */
json_t *json_figure(double value);

/** A string, with any bytes that are not UTF-8 replaced; null for NULL. */
json_t *json_text(const char *text);

/** A vertex's name. */
json_t *json_vertex(const weft_network *network, uint32_t vertex);

void json_print(const json_t *value, FILE *stream);

#endif
