#include "analysis/options/router.h"

#include "router/links.h"

const struct option router_options[] = {
    {"router", WEFT_OPTION_TEXT, "NAME",
     "The routers' design (default: the technology's); simulate takes a list, as in a,b",
     .choices = weft_router_info, FIELD(weft_router_options, router)},
    {"buffer", WEFT_OPTION_INTEGER, "FLITS",
     "Depth of each VC's buffer (default: 8, or its channel's credit round trip if more)", 1,
     1 << 20, FIELD(weft_router_options, buffer_flits)},
    {"queue", WEFT_OPTION_INTEGER, "N", "Depth of the queues inside a router that has any", 0,
     1 << 20, FIELD(weft_router_options, queue_depth)},
    {"packet", WEFT_OPTION_INTEGER, "FLITS",
     "Length of a packet (default: 4, or 4 KiB in a cluster)", 1, 1 << 20,
     FIELD(weft_router_options, packet_flits)},
    {"flit-bits", WEFT_OPTION_INTEGER, "N",
     "Data bits in a flit (default: 64, or 2048 in a cluster)", 1, 1 << 16,
     FIELD(weft_router_options, flit_bits)},
    {"clock", WEFT_OPTION_TEXT, "RATE",
     "Such as 2GHz or 800MHz (default: a flit a cycle on the fastest channel)", 1e-6, 1e6,
     .dimension = DIMENSION_FREQUENCY, .example = "2GHz, 800MHz or 1.5",
     FIELD(weft_router_options, clock_ghz)},
    {0},
};

const struct option vc_options[] = {
    {"vcs", WEFT_OPTION_INTEGER, "N",
     "Physical VCs on a port (default: 4 or the classes if more; in a cluster, 2 for each class)",
     1, 256, FIELD(weft_router_options, vcs)},
    {0},
};

const struct option delay_options[] = {
    {"router-delay", WEFT_OPTION_INTEGER, "CYCLES",
     "Further cycles in every router (default: 0, or the rest of a cluster's 130 ns)", 0, 1 << 16,
     FIELD(weft_router_options, router_delay)},
    {0},
};

const struct option pipeline_options[] = {
    {"switching", WEFT_OPTION_TEXT, "NAME", "When a packet may move on",
     .choices = weft_switching_info, FIELD(weft_router_options, switching)},
    {"select", WEFT_OPTION_TEXT, "RULE", "How to choose among adaptive routes",
     .choices = weft_selection_info, FIELD(weft_router_options, selection)},
    {"lookahead", WEFT_OPTION_FLAG, NULL, "Route a hop ahead, which saves a cycle",
     FIELD(weft_router_options, lookahead)},
    {"speculative", WEFT_OPTION_FLAG, NULL,
     "Bid for a VC and the switch at once, which saves a cycle",
     FIELD(weft_router_options, speculative)},
    {"unsafe", WEFT_OPTION_FLAG, NULL, "Accept tables that are not proven free of deadlock",
     FIELD(weft_router_options, unsafe)},
    {0},
};

/* The hardware commands take these too, so as to say why they cannot build them. */
const struct option allocator_options[] = {
    {"allocator", WEFT_OPTION_TEXT, "NAME",
     "An input-queued router's switch allocator; hardware has only the first",
     .choices = weft_allocator_info, FIELD(weft_router_options, allocator)},
    {"iterations", WEFT_OPTION_INTEGER, "N", "Iterations of iSLIP in each cycle (default: 1)", 1,
     64, FIELD(weft_router_options, iterations)},
    {"speedup", WEFT_OPTION_REAL, "FACTOR",
     "Simulate an input-queued router this much faster than its links (default: 1)", 1, 16,
     FIELD(weft_router_options, speedup)},
    {0},
};

const struct option circuit_options[] = {
    {"routing", WEFT_OPTION_TEXT, "FORM",
     "Routing circuits: table or compiled (default: the smaller)",
     FIELD(weft_router_options, routing)},
    {0},
};

const struct option port_options[] = {
    {"port", WEFT_OPTION_TEXT, "NAME", "The port at which each endpoint sends and receives",
     .choices = weft_port_info, FIELD(weft_router_options, port)},
    {0},
};

const struct option synthesis_options[] = {
    {"synthesize", WEFT_OPTION_FLAG, NULL, "Also measure each kind of router with Yosys"},
    {"liberty", WEFT_OPTION_TEXT, "FILE", "The cells to synthesise to (default: the gate model's)"},
    {0},
};

const struct option shuffle_options[] = {
    {"senders", WEFT_OPTION_INTEGER, "N", "Inputs of a shuffle unit (default: one for each lane)",
     1, 1 << 20, FIELD(weft_router_options, senders)},
    {0},
};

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

weft_status read_nanoseconds(const weft_request *call, const char *name, double clock_ghz,
                             double *ns, weft_error *error)
{
    const char *text = option_text(call, name);
    if (!text)
        return WEFT_OK;
    struct number number;
    bool is_number = !strchr(text, ',') && number_read(text, NULL, &number, NULL) == WEFT_OK;
    double amount = is_number && (!*number.unit || !g_ascii_strcasecmp(number.unit, "cycles"))
                        ? number.value
                        : quantity_value(text, DIMENSION_TIME) * clock_ghz;
    if (!(amount >= 0 && amount <= 1e9))
        return weft_fail(error, WEFT_INVALID,
                         "--%s takes up to 10^9 cycles, or a time such as 200ns or 1.5us, not "
                         "'%s'",
                         name, text);
    *ns = amount / clock_ghz;
    return WEFT_OK;
}

weft_status read_cycles(const weft_request *call, const char *name, double clock_ghz,
                        uint64_t *cycles, weft_error *error)
{
    double ns = 0;
    TRY(read_nanoseconds(call, name, clock_ghz, &ns, error));
    if (option_text(call, name))
        *cycles = (uint64_t)whole_cycles(ns, clock_ghz);
    return WEFT_OK;
}

weft_status read_router_options(const weft_request *call, weft_router_options *options,
                                weft_error *error)
{
    *options = (weft_router_options)WEFT_ROUTER_OPTIONS_INIT;
    options->context = &call->context;
    const struct option *groups[] = {router_options,   vc_options,        delay_options,
                                     pipeline_options, allocator_options, circuit_options,
                                     shuffle_options,  port_options};
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
        options_fill(call, groups[i], options);
    const char *clock = option_text(call, "clock");
    if (clock && quantity_value(clock, DIMENSION_NONE) >= 100)
        return weft_fail(error, WEFT_INVALID,
                         "--clock %s would be in GHz" REMEDY "give the unit, as in %sMHz or %sGHz",
                         clock, clock, clock);
    return WEFT_OK;
}

weft_status read_hardware_options(const weft_request *call, weft_router_options *options,
                                  weft_error *error)
{
    TRY(read_router_options(call, options, error));
    if (option_text(call, "liberty") && !option_flag(call, "synthesize"))
        return weft_fail(error, WEFT_INVALID,
                         "--liberty goes with --synthesize. To estimate for a library, run "
                         "'weft calibrate --liberty FILE -o model.json' and give 'weft gates' "
                         "that file with --model");
    bool shuffle = options->router && !g_ascii_strcasecmp(options->router, "shuffle");
    if (options->senders && !shuffle)
        return weft_fail(error, WEFT_INVALID, "--senders goes with --router shuffle");
    if (shuffle && options->routing)
        return weft_fail(error, WEFT_INVALID,
                         "the shuffle unit has no routing circuit" REMEDY "leave out --routing");
    if (shuffle && (options->vcs || options->buffer_flits))
        return weft_fail(error, WEFT_INVALID,
                         "the shuffle unit has no VCs or input buffers" REMEDY
                         "--queue sets the depth of its lanes");
    return WEFT_OK;
}

weft_status open_clocked_network(const weft_request *call, int argument, weft_network **network,
                                 weft_error *error)
{
    weft_router_options routers;
    TRY(read_router_options(call, &routers, error));
    if (routers.clock_ghz == 0)
        return open_network(call, argument, network, error);
    g_autoptr(weft_network) as_written = NULL;
    TRY(open_network(call, argument, &as_written, error));
    return weft_network_state_bandwidths(as_written, &routers, network, error);
}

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
