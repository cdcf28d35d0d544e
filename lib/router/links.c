#include "router/links.h"

#include "base/error.h"
#include "network/cable.h"
#include "router/technologies.h"

#include <math.h>

struct cable link_cable(const weft_network *network, const weft_router_spec *spec, uint32_t channel)
{
    struct cable cable = network->cables[network->channels[channel].cable];
    if (spec->link_gbps > 0)
        cable.gbps = spec->link_gbps;
    else if (!cable.gbps_stated)
        cable.gbps = spec->unstated_gbps;
    if (joins_routers(network, channel))
        cable.gbps *= spec->link_scale;
    if (spec->link_length_m >= 0) {
        cable.length_m = spec->link_length_m;
        cable.latency_ns = NAN;
    }
    if (spec->link_conversion_ns >= 0)
        cable.conversion_ns = spec->link_conversion_ns;
    if (spec->link_pj_per_bit >= 0)
        cable.pj_per_bit = spec->link_pj_per_bit;
    return cable;
}

double whole_cycles(double ns, double clock_ghz)
{
    return ceil(ns * clock_ghz * (1 - 1e-12));
}

/* A flit takes a cycle to cross a router's switch, the link's delay, and a cycle to be written. Its
 * credit takes as long. Under cut-through a switch's long packets also wait for the credits of all
 * their flits. */
static struct link_figures time_link(const weft_router_spec *spec, bool from_router, double delay,
                                     double period)
{
    double cycles = 2 * (from_router + delay + 1) + (from_router ? spec->router_delay : 0) +
                    floor((period - 1) / CYCLE_TICKS);
    double flits = ceil(cycles * CYCLE_TICKS / period);
    if (technology_of(spec)->switch_chip && spec_is_cut_through(spec))
        flits += spec->packet_flits - 1;
    unsigned round_trip = (unsigned)fmin(flits, MAX_FLITS);
    return (struct link_figures){delay, period, round_trip,
                                 CLAMP(round_trip, spec->least_buffer_flits, spec->buffer_flits)};
}

struct link_figures link_of_channel(const weft_network *network, const weft_router_spec *spec,
                                    uint32_t channel)
{
    struct cable cable = link_cable(network, spec, channel);
    double period = fmax(spec->flit_bits * spec->clock_ghz / cable.gbps, 1);
    return time_link(spec, is_router(network, network->channels[channel].from),
                     fmax(whole_cycles(cable_delay_ns(&cable), spec->clock_ghz), 1),
                     whole_cycles(period, CYCLE_TICKS));
}

struct link_figures link_of_injection(const weft_router_spec *spec)
{
    return time_link(spec, false, 1, CYCLE_TICKS);
}

struct link_figures link_of_ejection(const weft_router_spec *spec)
{
    return time_link(spec, true, 1, CYCLE_TICKS);
}

weft_status blame_channel(const weft_network *network, uint32_t channel, weft_status status,
                          weft_error *error)
{
    error_prefix(error, "the channel from %s to %s ",
                 weft_vertex_name(network, network->channels[channel].from),
                 weft_vertex_name(network, network->channels[channel].to));
    return status;
}
