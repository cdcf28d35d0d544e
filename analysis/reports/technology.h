/* A network's technology and its router spec, as the results that depend on them show them. */
#ifndef WEFT_ANALYSIS_REPORTS_TECHNOLOGY_H
#define WEFT_ANALYSIS_REPORTS_TECHNOLOGY_H

#include "analysis/reports/legacy.h"

/** Says why the routers are not the technology's own, if they were not named either. */
void design_reason_append_text(GString *text, const weft_router_spec *spec);

/** "2 VCs of 8 to 90 flits". The caller frees it. */
char *describe_buffers(const weft_router_spec *spec);

/** Says that the clock is above `reached_ghz`, from weft_check_clock(), unless that is NAN. */
void clock_check_append_text(GString *text, double reached_ghz);

#endif
