#include "router/links.h"

#include "base/error.h"
#include "network/cable.h"
#include "router/technologies.h"

#include <math.h>

/* These cover every default clock. */
#define MIN_CLOCK_GHZ 1e-12
#define MAX_CLOCK_GHZ 1e6
#define MAX_SCALE 1e12
/* On a length, a latency or an energy. */
#define MAX_FIGURE 1e12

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

static void note_round_trip(struct round_trips *trips, struct link_figures link)
{
    trips->shortest = trips->longest ? MIN(trips->shortest, link.round_trip) : link.round_trip;
    trips->longest = MAX(trips->longest, link.round_trip);
}

struct round_trips links_round_trips(const weft_network *network, const weft_router_spec *spec)
{
    struct round_trips trips = {0};
    if (network->counts.nodes) {
        note_round_trip(&trips, link_of_injection(spec));
        note_round_trip(&trips, link_of_ejection(spec));
    }
    for (uint32_t c = 0; c < network->channel_count; c++)
        note_round_trip(&trips, link_of_channel(network, spec, c));
    return trips;
}

static weft_status check_figure(const char *what, double figure, double least, double most,
                                double unset, weft_error *error)
{
    if (figure == unset || (figure >= least && figure <= most))
        return WEFT_OK;
    return weft_fail(error, WEFT_INVALID, "%s must be from %g to %g, not %g", what, least, most,
                     figure);
}

weft_status links_check_options(const weft_router_options *options, weft_error *error)
{
    TRY(check_figure("the clock in GHz", options->clock_ghz, MIN_CLOCK_GHZ, MAX_CLOCK_GHZ, 0,
                     error));
    TRY(check_figure("the link scale", options->link_scale, 1 / MAX_SCALE, MAX_SCALE, 0, error));
    TRY(check_figure("a link's Gb/s", options->link_gbps, MIN_GBPS, MAX_GBPS, 0, error));
    TRY(check_figure("the fastest link's Gb/s", options->fastest_gbps, MIN_GBPS, MAX_GBPS, 0,
                     error));
    TRY(check_figure("a link's metres", options->link_length_m, 0, MAX_FIGURE, -1, error));
    TRY(check_figure("a link's conversion in ns", options->link_conversion_ns, 0, MAX_FIGURE, -1,
                     error));
    return check_figure("a link's pJ a bit", options->link_pj_per_bit, 0, MAX_FIGURE, -1, error);
}

weft_status blame_channel(const weft_network *network, uint32_t channel, weft_status status,
                          weft_error *error)
{
    error_prefix(error, "the channel from %s to %s ",
                 weft_vertex_name(network, network->channels[channel].from),
                 weft_vertex_name(network, network->channels[channel].to));
    return status;
}

weft_status links_find_fastest(const weft_network *network, const weft_router_spec *spec,
                               double *gbps, weft_error *error)
{
    *gbps = 0;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        double each = link_cable(network, spec, c).gbps;
        if (each > 0 && cable_check_gbps(each, error) != WEFT_OK) {
            error_prefix(error, "would have %g Gb/s once scaled, but ", each);
            return blame_channel(network, c, WEFT_INVALID, error);
        }
        *gbps = fmax(*gbps, each);
    }
    return WEFT_OK;
}
