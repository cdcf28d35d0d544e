#include "analysis/options/barrier.h"

#include "analysis/options/members.h"
#include "analysis/reports/json.h"
#include "analysis/reports/sheet.h"

const struct option barrier_options[] = {
    {"barrier", WEFT_OPTION_FLAG, NULL, "Add barrier units, their registers and a C header"},
    {"members", WEFT_OPTION_LIST, "V...",
     "The barrier's members: names, numbers or 0-15 (default: all)"},
    {"root", WEFT_OPTION_TEXT, "V",
     "The router at the barrier's top (default: one of least depth)"},
    {"shape", WEFT_OPTION_TEXT, "NAME", "The barrier's tree",
     .choices = weft_collective_shape_info},
    {"fan-in", WEFT_OPTION_INTEGER, "N", "The most routers that are children of one router", 1,
     65535},
    {0},
};

weft_status read_barrier_options(const weft_request *call, const weft_network *network,
                                 weft_collective **plan, weft_error *error)
{
    weft_collective_options options = WEFT_COLLECTIVE_OPTIONS_INIT;
    const char *const *words = option_list(call, "members");
    const char *root = option_text(call, "root");
    options.context = &call->context;
    options.shape = option_text(call, "shape");
    options.fan_in = option_integer(call, "fan-in", 0);
    if (call->argument_count > 1 && !words)
        return weft_fail(error, WEFT_INVALID,
                         "unexpected argument '%s'" REMEDY
                         "put quotes round a call, and --members before a barrier's members",
                         call->arguments[1]);
    if (!option_flag(call, "barrier")) {
        if (words || root || options.shape || options.fan_in)
            return weft_fail(error, WEFT_INVALID,
                             "--members, --root, --shape and --fan-in need --barrier");
        return WEFT_OK;
    }
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(uint32_t));
    if (words) {
        TRY(find_members(network, words, members, error));
        TRY(find_members(network, (const char *const *)call->arguments + 1, members, error));
        options.members = &g_array_index(members, uint32_t, 0);
        options.member_count = members->len;
    }
    if (root)
        TRY(weft_vertex_find(network, root, &options.root, error));
    return weft_collective_plan(network, &options, plan, error);
}

void report_barrier(weft_request *call, const weft_network *network, const weft_collective *plan)
{
    const weft_collective_summary *summary = weft_collective_get_summary(plan);
    const char *root = weft_vertex_name(network, summary->root);
    json_object_set_new(call->json, "barrier",
                        json_pack("{sI so sI sI}", "members", (json_int_t)summary->members, "root",
                                  json_text(root), "inward_depth",
                                  (json_int_t)summary->inward_depth, "outward_depth",
                                  (json_int_t)summary->outward_depth));
    text_fact(call->text, "Barrier", "members %zu, root %s; see weft_barrier.h and %s",
              summary->members, root, "test/weft_barrier_tb.v");
}
