#include "analysis/options/link.h"

#include "base/values/quantity.h"

const struct option link_options[] = {
    {"link-gbps", WEFT_OPTION_TEXT, "GBPS",
     "Give every cable this bandwidth, or each of a list in turn"},
    {"link-length", WEFT_OPTION_REAL, "METRES", "Give every cable this length, at 5 ns a metre", 0,
     1e9},
    {"link-conversion", WEFT_OPTION_REAL, "NS", "Give every cable this conversion latency", 0, 1e9},
    {"link-energy", WEFT_OPTION_REAL, "PJ", "Give every cable this energy per bit", 0, 1e9},
    {"equal", WEFT_OPTION_TEXT, "BUDGET", "Rescale the links between routers to one wiring budget",
     .choices = weft_budget_info},
    {"budget", WEFT_OPTION_REAL, "GBPS",
     "That budget (default: a square mesh's, with 100 Gb/s links)", 1e-6, 1e12},
    {"board", WEFT_OPTION_INTEGER, "N",
     "Endpoints on a board, for equal pins (default: one router)", 1, 0x1p32 - 1},
    {0},
};

weft_status read_link_rates(const weft_request *call, GArray *rates, weft_error *error)
{
    const char *list = option_text(call, "link-gbps");
    g_auto(GStrv) items = g_strsplit(!list ? "" : *list ? list : " ", ",", -1);
    for (char **item = items; *item; item++) {
        double gbps = quantity_value(*item, DIMENSION_BANDWIDTH);
        if (!(gbps >= 1e-6 && gbps <= 1e6))
            return weft_fail(error, WEFT_INVALID,
                             "--link-gbps takes a number from 1e-06 to 1000000, a bandwidth "
                             "such as 400G or 50GB/s, or a list such as 16,64,256, not '%s'",
                             list);
        g_array_append_val(rates, gbps);
    }
    return WEFT_OK;
}

weft_status read_link_options(const weft_request *call, const weft_network *network,
                              weft_simulator_options *options, weft_budget **budget,
                              weft_error *error)
{
    *budget = NULL;
    g_autoptr(GArray) rates = g_array_new(false, false, sizeof(double));
    TRY(read_link_rates(call, rates, error));
    if (rates->len == 1)
        options->link_gbps = g_array_index(rates, double, 0);
    options->link_length_m = option_real(call, "link-length", options->link_length_m);
    options->link_conversion_ns = option_real(call, "link-conversion", options->link_conversion_ns);
    options->link_pj_per_bit = option_real(call, "link-energy", options->link_pj_per_bit);

    weft_budget_options fitting = WEFT_BUDGET_OPTIONS_INIT;
    fitting.context = &call->context;
    fitting.kind = option_text(call, "equal");
    fitting.gbps = option_real(call, "budget", 0);
    fitting.board_endpoints = option_integer(call, "board", 0);
    fitting.link_gbps = options->link_gbps;
    if (!fitting.kind && fitting.board_endpoints)
        return weft_fail(error, WEFT_INVALID, "--board needs --equal pins");
    if (!fitting.kind && fitting.gbps > 0)
        return weft_fail(error, WEFT_INVALID, "--budget needs --equal bisection or --equal pins");
    if (!fitting.kind)
        return WEFT_OK;
    TRY(weft_fit_budget(network, &fitting, budget, error));
    options->link_scale = (*budget)->link_scale;
    return WEFT_OK;
}
