/* The members of a group, as typed on the command line. */
#ifndef WEFT_ANALYSIS_OPTIONS_MEMBERS_H
#define WEFT_ANALYSIS_OPTIONS_MEMBERS_H

#include "analysis/request/request.h"

/** Appends to `members` the vertices of `words`: names, endpoint numbers, or ranges as 0-15. */
weft_status find_members(const weft_network *network, const char *const *words, GArray *members,
                         weft_error *error);

#endif
