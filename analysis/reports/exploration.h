/* What a design search found, as JSON and as tables. */
#ifndef WEFT_ANALYSIS_REPORTS_EXPLORATION_H
#define WEFT_ANALYSIS_REPORTS_EXPLORATION_H

#include "analysis/request/request.h"

/** Each object in `designs` is left for the caller to add the keys of `analyze` to. */
void exploration_to_json(const weft_exploration *found, json_t *object);

void exploration_to_text(const weft_exploration *found, GString *text);

/** Why nothing fits, and what would. The caller frees it. */
char *exploration_explain(const weft_exploration *found);

#endif
