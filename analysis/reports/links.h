/* What a simulation's report says of links: their widths, their budget and their energy. */
#ifndef WEFT_ANALYSIS_REPORTS_LINKS_H
#define WEFT_ANALYSIS_REPORTS_LINKS_H

#include "analysis/reports/simulation.h"

/** Sets `links` and `budget`. */
void links_fill_json(const struct simulation_report *report, json_t *object);
void links_append_text(const struct simulation_report *report, GString *text);

/** Sets `link_watts` and `link_pj_per_bit` in an entry of `points`. */
void energy_fill_json(const struct simulation_report *report, const weft_load_point *point,
                      json_t *object);

/** A table with a row for each point; nothing if no cable gives an energy. */
void energy_append_text(const struct simulation_report *report, GString *text);

#endif
