#include "analysis/commands/commands.h"
#include "analysis/reports/network.h"
#include "base/context.h"
#include "network/short_names.h"
#include "routing/detours/detours.h"

#define FIGURE_GROUP "path"

static weft_status find_endpoint(const weft_network *network, const char *name, uint32_t *endpoint,
                                 weft_error *error)
{
    uint32_t vertex;
    TRY(vertex_find_typed(network, name, &vertex, error));
    *endpoint = weft_vertex_endpoint(network, vertex);
    if (*endpoint != WEFT_NONE)
        return WEFT_OK;
    return weft_fail(error, WEFT_INVALID, "%s is a switch; a route joins two hosts or nodes",
                     weft_vertex_name(network, vertex));
}

/* A route that does not arrive is listed as far as it goes. */
static weft_status find_hops(const weft_request *call, const weft_table *table, uint32_t source,
                             uint32_t destination, hop_list *hops, weft_error *error)
{
    size_t count;
    bool arrives = weft_table_path(table, source, destination, NULL, 0, &count, NULL) == WEFT_OK;
    if (!arrives || !table->detours) {
        if (!vector_reserve(hops, count))
            return weft_out_of_memory(error);
        return weft_table_path(table, source, destination, hops->items, count, &hops->count, error);
    }
    uint32_t intermediate;
    struct random random = random_stream(context_seed(&call->context), 0);
    TRY(detour_path(table, source, destination, &random, hops, &intermediate, error));
    weft_report *via =
        REPORT_VERTEX(call->report, table->network, intermediate, "via", "By way of",
                      "Only with `--detour`: the router where the second leg starts, "
                      "as `--seed` draws it, or null if the packet goes directly");
    if (intermediate == WEFT_NONE)
        report_say(via, "no other router, under this seed");
    else if (table->detours->policy == DETOUR_UGAL)
        report_remark(via, ", if the direct route's queue is too long");
    return WEFT_OK;
}

static weft_status run_path(weft_request *call, weft_error *error)
{
    g_autoptr(weft_network) network = NULL;
    g_autoptr(weft_table) table = NULL;
    uint32_t source, destination;
    call->report_to_output = true;
    TRY(open_network(call, 0, &network, error));
    TRY(find_endpoint(network, call->arguments[1], &source, error));
    TRY(find_endpoint(network, call->arguments[2], &destination, error));
    TRY(open_table(call, network, &table, error));
    if (weft_table_verdict(table->base ? table->base : table)->adaptive)
        context_warn(&call->context,
                     "the routing is adaptive; this is the first of its alternatives");
    if (weft_table_verdict(table)->deadlock_free != WEFT_PROVEN)
        context_warn(&call->context, "the routing is not proven free of deadlock");

    AUTO_VECTOR hop_list hops = {0};
    weft_status status = find_hops(call, table, source, destination, &hops, error);
    REPORT_TEXT(call->report, weft_table_engine(table), "engine", NULL, "What made the tables");
    REPORT_FLAG(call->report, status == WEFT_OK, "arrives", NULL, "Whether the route arrives");
    weft_report *list = REPORT_LIST(call->report, "hops", "", "Each [channel] that it takes");
    size_t between_routers = 0;
    for (size_t i = 0; i < hops.count; i++) {
        report_hop(report_row(list), network, hops.items[i]);
        between_routers += joins_routers(network, hops.items[i].channel);
    }
    REPORT_NUMBER(call->report, between_routers, "router_hops", "Length", "The route's length",
                  .unit = "hop(s) between routers")
        ->hidden = status != WEFT_OK;
    return status;
}

const struct command path_command = {
    .name = "path",
    .arguments = "NET A B",
    .least_arguments = 3,
    .summary = "Show one route, hop by hop",
    .example = "'mesh(8, 8)' 'n[0,0]' 'n[3,5]'",
    .options = {budget_options, engine_options, detour_options, table_options, network_options},
    .run = run_path,
};
