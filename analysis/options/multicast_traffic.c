#include "analysis/options/multicast_traffic.h"

#include "analysis/options/multicast.h"
#include "analysis/options/router.h"

const struct option multicast_traffic_options[] = {
    {"multicast-size", WEFT_OPTION_INTEGER, "K", "Multicast to random groups of K members", 1,
     1 << 26},
    {"multicast-groups", WEFT_OPTION_INTEGER, "N",
     "How many to draw (default: one from each endpoint, up to 1024)", 1, 1 << 24},
    {"multicast-rate", WEFT_OPTION_REAL, "R",
     "Multicasts a cycle in the whole network (default: every group once, together)", 1e-12, 1e6,
     FIELD(weft_simulation_options, multicast_rate)},
    {"classes", WEFT_OPTION_INTEGER, "MAX",
     "Plan multicast in this many VC classes, unicast's included", 1, 64},
    {0},
};

const struct option multicast_cost_options[] = {
    {"startup", WEFT_OPTION_TEXT, "TIME",
     "Software's time to start a worm, in cycles or as 2us (default 500ns; on a chip, 4)",
     .dimension = DIMENSION_TIME},
    {"receive", WEFT_OPTION_TEXT, "TIME",
     "A relay's time to receive a message (default 500ns; on a chip, 4)",
     .dimension = DIMENSION_TIME},
    {"header", WEFT_OPTION_INTEGER, "FLITS",
     "Flits added to a worm (default: what its header needs)", 0, 1 << 20,
     FIELD(weft_simulation_options, header_flits)},
    {0},
};

bool has_multicasts(const weft_request *call)
{
    return option_text(call, "groups") || option_text(call, "multicast-size");
}

weft_status check_multicast_options(const weft_request *call, weft_error *error)
{
    if (option_text(call, "groups") &&
        (option_text(call, "multicast-size") || option_text(call, "multicast-groups")))
        return weft_fail(error, WEFT_INVALID,
                         "--groups names the groups itself" REMEDY
                         "leave out --multicast-size and --multicast-groups");
    const struct option *lists[] = {multicast_traffic_options, multicast_cost_options,
                                    scheme_options};
    for (size_t i = 0; !has_multicasts(call) && i < G_N_ELEMENTS(lists); i++) {
        for (const struct option *option = lists[i]; option->name; option++) {
            if (option->type == WEFT_OPTION_FLAG ? option_flag(call, option->name)
                                                 : option_text(call, option->name) != NULL)
                return weft_fail(error, WEFT_INVALID,
                                 "--%s needs multicasts" REMEDY
                                 "give --groups FILE or --multicast-size K",
                                 option->name);
        }
    }
    return WEFT_OK;
}

weft_status read_multicast_costs(const weft_request *call, const weft_simulator *simulator,
                                 weft_simulation_options *options, weft_error *error)
{
    double clock_ghz = weft_simulator_get_setup(simulator)->clock_ghz;
    options->multicast = true;
    options_fill(call, multicast_traffic_options, options);
    options_fill(call, multicast_cost_options, options);
    TRY(read_cycles(call, "startup", clock_ghz, &options->startup, error));
    return read_cycles(call, "receive", clock_ghz, &options->receive, error);
}
