/* The options that name groups of endpoints, and plan their multicasts or collectives. */
#ifndef WEFT_ANALYSIS_OPTIONS_MULTICAST_H
#define WEFT_ANALYSIS_OPTIONS_MULTICAST_H

#include "analysis/request/request.h"

/** By itself, for a command that takes none of the other scheme_options. */
#define SCHEME_OPTION                                                                              \
    {                                                                                              \
        "scheme", WEFT_OPTION_TEXT, "NAME",                                                        \
            "How to send (default tree; weft multicast also takes all)",                           \
            .choices = weft_scheme_info                                                            \
    }

/** For a command that works on one group. See choose_group(). */
#define GROUP_OPTION                                                                               \
    {                                                                                              \
        "group", WEFT_OPTION_TEXT, "NAME",                                                         \
            "Which group of --groups, if it has several (a drawing's default: the first)"          \
    }

extern const struct option group_options[];      /* --groups */
extern const struct option scheme_options[];     /* --scheme, --ejection, --tokens */
extern const struct option collective_options[]; /* --members, --root, --shape, --fan-in */

/** Reads --groups, or else makes the group "broadcast" from the first working endpoint. */
weft_status open_groups(const weft_request *call, const weft_network *network, weft_groups **groups,
                        weft_error *error);

/** What scheme_options, --switching and --vcs say, where the command takes them. */
weft_multicast_options multicast_options(const weft_request *call);

/** Plans with multicast_options(). */
weft_status plan_multicast(const weft_request *call, const weft_table *table,
                           const weft_groups *groups, weft_multicast **plan, weft_error *error);

/** The group that --group names, or else the first. */
weft_status choose_group(const weft_request *call, const weft_groups *groups, size_t *index,
                         weft_error *error);

/** Appends a group's members, its source among them. */
void append_group_members(const weft_group *group, GArray *members);

/** Appends to `members` the vertices of `words`: names, endpoint numbers, or ranges as 0-15. */
weft_status find_members(const weft_network *network, const char *const *words, GArray *members,
                         weft_error *error);

/** In "--to A B C" only A is the option's value, and B and C arrive as further arguments. This
 * refuses such arguments where the option is not given. */
weft_status check_further_members(const weft_request *call, const char *option, weft_error *error);

/** find_members() for the option's values, and those arguments. */
weft_status read_members(const weft_request *call, const char *option, const weft_network *network,
                         GArray *members, weft_error *error);

/** Plans as collective_options and any --source say. `group`, which may be NULL, gives the members,
 * and a broadcast's source. */
weft_status plan_collective(const weft_request *call, const weft_network *network,
                            const char *operation, const weft_group *group, weft_collective **plan,
                            weft_error *error);

#endif
