/* The options that name multicast groups and say how to plan them. */
#ifndef WEFT_ANALYSIS_OPTIONS_MULTICAST_H
#define WEFT_ANALYSIS_OPTIONS_MULTICAST_H

#include "analysis/request/request.h"

extern const struct option group_options[];  /* --groups */
extern const struct option scheme_options[]; /* --scheme, --ejection, --tokens */
/* --switching, --vcs. A command that models a router has options of these names already. */
extern const struct option proof_options[];

/** Reads --groups, or else makes the group "broadcast" from the first working endpoint. */
weft_status open_groups(const weft_request *call, const weft_network *network, weft_groups **groups,
                        weft_error *error);

/** What scheme_options and proof_options say, where the command takes them. */
weft_multicast_options multicast_options(const weft_request *call);

/** Plans with multicast_options(). */
weft_status plan_multicast(const weft_request *call, const weft_table *table,
                           const weft_groups *groups, weft_multicast **plan, weft_error *error);

/** The group that --group names, or else the first. */
weft_status choose_group(const weft_request *call, const weft_groups *groups, size_t *index,
                         weft_error *error);

/** Appends a group's members, its source among them. */
void append_group_members(const weft_group *group, GArray *members);

#endif
