/* The members of a group, as typed on the command line. */
#ifndef WEFT_ANALYSIS_OPTIONS_MEMBERS_H
#define WEFT_ANALYSIS_OPTIONS_MEMBERS_H

#include "analysis/request/request.h"

/** Appends to `members` the vertices of `words`: names, endpoint numbers, or ranges as 0-15. */
weft_status find_members(const weft_network *network, const char *const *words, GArray *members,
                         weft_error *error);

/** In "--to A B C" only A is the option's value, and B and C arrive as further arguments. This
 * refuses such arguments where the option is not given. */
weft_status check_further_members(const weft_request *call, const char *option, weft_error *error);

/** find_members() for the option's values, and those arguments. */
weft_status read_members(const weft_request *call, const char *option, const weft_network *network,
                         GArray *members, weft_error *error);

#endif
