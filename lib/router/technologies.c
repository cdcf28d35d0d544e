#include "router/technologies.h"

/* Two VCs hide the cycle in which a head is routed. With eight packets at each crosspoint, a
 * non-blocking tree carries about 95% of its links' bandwidth, whatever the radix. */
static const struct switch_figures cluster_switch = {
    .design = FULLY_BUFFERED,
    .vcs_per_class = 2,
    .queue_packets = 4,
    .flit_bits = 256 * 8,
    .packet_bits = 4096 * 8,
    .delay_ns = 130,
};

#define HOST_COSTS_NS                                                                              \
    {                                                                                              \
        .call = 50, .write = 200, .poll = 300, .send = 500, .receive = 500                         \
    }

const struct technology technologies[] = {
    [WEFT_IDEAL] = {.costs = HOST_COSTS_NS},
    [WEFT_CHIP] = {.costs = {.call = 1, .write = 2, .poll = 2, .send = 4, .receive = 4},
                   .costs_in_cycles = true},
    [WEFT_CLUSTER] = {&cluster_switch, HOST_COSTS_NS, .separate_chips = true},
};

struct software_costs software_costs_ns(const weft_router_spec *spec)
{
    struct software_costs costs = technology_of(spec)->costs;
    double ghz = technology_of(spec)->costs_in_cycles ? spec->clock_ghz : 1;
    return (struct software_costs){costs.call / ghz, costs.write / ghz, costs.poll / ghz,
                                   costs.send / ghz, costs.receive / ghz};
}
