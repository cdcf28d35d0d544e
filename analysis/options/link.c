#include "analysis/options/link.h"

struct link_choices {
    weft_router_options routers;
    weft_budget_options budget;
};

const struct option link_options[] = {
    {"link-gbps", WEFT_OPTION_TEXT, "GBPS",
     "Give every cable this bandwidth, or each of a list in turn", 1e-6, 1e6,
     .dimension = DIMENSION_BANDWIDTH, .example = "400G, 50GB/s or the list 16,64,256",
     .several = true, FIELD(struct link_choices, routers.link_gbps)},
    {"link-length", WEFT_OPTION_REAL, "METRES", "Give every cable this length, at 5 ns a metre", 0,
     1e9, FIELD(struct link_choices, routers.link_length_m)},
    {"link-conversion", WEFT_OPTION_REAL, "NS", "Give every cable this conversion latency", 0, 1e9,
     FIELD(struct link_choices, routers.link_conversion_ns)},
    {"link-energy", WEFT_OPTION_REAL, "PJ", "Give every cable this energy per bit", 0, 1e9,
     FIELD(struct link_choices, routers.link_pj_per_bit)},
    {"equal", WEFT_OPTION_TEXT, "BUDGET", "Rescale the links between routers to one wiring budget",
     .choices = weft_budget_info, FIELD(struct link_choices, budget.kind)},
    {"budget", WEFT_OPTION_REAL, "GBPS",
     "That budget (default: a square mesh's, with 100 Gb/s links)", 1e-6, 1e12,
     FIELD(struct link_choices, budget.gbps)},
    {"board", WEFT_OPTION_INTEGER, "N",
     "Endpoints on a board, for equal pins (default: one router)", 1, 0x1p32 - 1,
     FIELD(struct link_choices, budget.board_endpoints)},
    {0},
};

weft_status read_link_options(const weft_request *call, const weft_network *network,
                              weft_simulator_options *options, weft_budget **budget,
                              weft_error *error)
{
    *budget = NULL;
    struct link_choices chosen = {*options, {&call->context}};
    options_fill(call, link_options, &chosen);
    size_t bandwidths;
    option_reals(call, "link-gbps", &bandwidths);
    if (options->link_gbps > 0)
        chosen.routers.link_gbps = options->link_gbps;
    else if (bandwidths > 1)
        return weft_fail(error, WEFT_INVALID, "%s takes only one --link-gbps", call->command->name);
    *options = chosen.routers;
    chosen.budget.link_gbps = options->link_gbps;
    if (!chosen.budget.kind && chosen.budget.board_endpoints)
        return weft_fail(error, WEFT_INVALID, "--board needs --equal pins");
    if (!chosen.budget.kind && chosen.budget.gbps > 0)
        return weft_fail(error, WEFT_INVALID, "--budget needs --equal bisection or --equal pins");
    if (!chosen.budget.kind)
        return WEFT_OK;
    TRY(weft_fit_budget(network, &chosen.budget, budget, error));
    options->link_scale = (*budget)->link_scale;
    return WEFT_OK;
}
