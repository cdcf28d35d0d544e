#include "analysis/options/members.h"

static bool parse_range(const char *text, guint64 *first, guint64 *last)
{
    g_auto(GStrv) ends = g_strsplit(text, "-", 2);
    return g_strv_length(ends) == 2 &&
           g_ascii_string_to_unsigned(ends[0], 10, 0, UINT32_MAX, first, NULL) &&
           g_ascii_string_to_unsigned(ends[1], 10, *first, UINT32_MAX, last, NULL);
}

/* A name comes before a range that is spelt the same. */
weft_status find_members(const weft_network *network, const char *const *words, GArray *members,
                         weft_error *error)
{
    for (; *words; words++) {
        uint32_t vertex;
        guint64 first, last;
        weft_status status = weft_vertex_find(network, *words, &vertex, error);
        if (status == WEFT_OK) {
            g_array_append_val(members, vertex);
            continue;
        }
        if (g_regex_match_simple("(^[0-9-]+|]),", *words, 0, 0))
            return weft_fail(
                error, WEFT_INVALID,
                "there is no vertex '%s'" REMEDY "put spaces between members, not commas", *words);
        if (!parse_range(*words, &first, &last))
            return status;
        for (; first <= last; first++) {
            if ((vertex = weft_endpoint_vertex(network, first)) == WEFT_NONE)
                return weft_fail(error, WEFT_INVALID,
                                 "the range %s includes %u, which is not a working endpoint",
                                 *words, (unsigned)first);
            g_array_append_val(members, vertex);
        }
    }
    return WEFT_OK;
}

weft_status check_further_members(const weft_request *call, const char *option, weft_error *error)
{
    const char *further = call->arguments[call->command->least_arguments];
    if (further && !option_list(call, option))
        return weft_fail(error, WEFT_INVALID,
                         "unexpected argument '%s'" REMEDY
                         "put quotes round a call, and --%s before the members",
                         further, option);
    return WEFT_OK;
}

weft_status read_members(const weft_request *call, const char *option, const weft_network *network,
                         GArray *members, weft_error *error)
{
    if (!option_list(call, option))
        return WEFT_OK;
    TRY(find_members(network, option_list(call, option), members, error));
    char **further = call->arguments + call->command->least_arguments;
    return find_members(network, (const char *const *)further, members, error);
}
