#include "router/spec.h"

#include "base/error.h"
#include "base/lookup.h"
#include "network/cable.h"
#include "router/links.h"
#include "router/technologies.h"
#include "routing/switching.h"

#include <math.h>

/* BookSim's router, as the field's papers set it up. */
enum {
    TEXTBOOK_VCS = 4,
    TEXTBOOK_BUFFER_FLITS = 8,
    TEXTBOOK_PACKET_FLITS = 4,
    TEXTBOOK_FLIT_BITS = 64,
};

enum {
    MOST_DEFAULT_VCS = 64,
    MAX_ROUTER_DELAY = 1 << 16,
    MAX_FLIT_BITS = 1 << 16,
    MAX_ITERATIONS = 64,
    MAX_SPEEDUP = 16,
};

/* These cover every default clock. */
#define MIN_CLOCK_GHZ 1e-12
#define MAX_CLOCK_GHZ 1e6
#define MAX_SCALE 1e12
/* On a length, a latency or an energy. */
#define MAX_FIGURE 1e12

static weft_status check_figure(const char *what, double figure, double least, double most,
                                double unset, weft_error *error)
{
    if (figure == unset || (figure >= least && figure <= most))
        return WEFT_OK;
    return weft_fail(error, WEFT_INVALID, "%s must be from %g to %g, not %g", what, least, most,
                     figure);
}

static weft_status check_link_options(const weft_router_options *options, weft_error *error)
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

/* A NULL name is the first. */
static weft_status find_named(weft_info (*list)(size_t), const char *kind, const char *name,
                              const char **found, weft_error *error)
{
    size_t index;
    TRY(info_find(list, kind, name ? name : list(0).name, &index, error));
    *found = list(index).name;
    return WEFT_OK;
}

static weft_status set_size(const char *what, size_t value, size_t least, size_t most,
                            unsigned *size, weft_error *error)
{
    if (value < least || value > most)
        return weft_fail(error, WEFT_INVALID, "%s must be from %zu to %zu, not %zu", what, least,
                         most, value);
    *size = value;
    return WEFT_OK;
}

bool spec_is_cut_through(const weft_router_spec *spec)
{
    return spec->switching == weft_switching_info(CUT_THROUGH).name;
}

const char *allocation_asked(const weft_router_options *options)
{
    if (options->allocator && !g_str_equal(options->allocator, weft_allocator_info(SEPARABLE).name))
        return "--allocator";
    if (options->iterations > 1)
        return "--iterations";
    return options->speedup != 0 && options->speedup != 1 ? "--speedup" : NULL;
}

/* What a design cannot do of what is asked, as a phrase; or NULL. */
static const char *shortcoming(const struct router_design *design,
                               const weft_router_options *options, const struct router_needs *needs)
{
    if ((options->lookahead || options->speculative) && !design->shortens_pipeline)
        return "it has no lookahead or speculation";
    if (allocation_asked(options) && !design->allocates_switch)
        return "it has no switch allocator to choose or to speed up";
    if (needs->escapes && !design->keeps_escapes)
        return "it cannot keep a packet's escape channel open";
    if (needs->copying == COPY_ANY_WORMS && !design->copies_any_worm)
        return "it cannot copy these multicast packets";
    return NULL;
}

static weft_status choose_design(const weft_router_options *options,
                                 const struct router_needs *needs, weft_router_spec *spec,
                                 weft_error *error)
{
    const struct switch_figures *chip = technology_of(spec)->switch_chip;
    size_t index = INPUT_QUEUED;
    if (options->router)
        TRY(info_find(weft_router_info, "router", options->router, &index, error));
    else if (chip)
        spec->design_reason = shortcoming(&router_designs[chip->design], options, needs);
    spec->design = chip && !options->router && !spec->design_reason ? chip->design : index;
    const struct router_design *design = design_of(spec);
    spec->router = design->info.name;
    spec->queue_unit = design->queue_unit;
    spec->lookahead = options->lookahead;
    spec->speculative = options->speculative;
    if ((options->lookahead || options->speculative) && !design->shortens_pipeline)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "lookahead and speculation do not apply to %s routers" REMEDY
                         "leave out --lookahead and --speculative",
                         spec->router);
    if (options->queue_depth != SIZE_MAX && !design->queue_unit)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "%s routers have no queue to size" REMEDY
                         "leave out --queue; --buffer sizes their inputs",
                         spec->router);
    return WEFT_OK;
}

static weft_status choose_replication(const struct router_needs *needs, weft_router_spec *spec,
                                      weft_error *error)
{
    const struct router_design *design = design_of(spec);
    if (needs->copying == COPY_NOTHING)
        return WEFT_OK;
    if (!design->replication)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "%s routers cannot copy a packet" REMEDY
                         "choose input-queued, fully-buffered or central-buffer ones, "
                         "or the unicast or binomial scheme",
                         spec->router);
    if (needs->copying == COPY_ANY_WORMS && !design->copies_any_worm)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "%s routers copy only trees under cut-through switching, and have no "
                         "Verilog for that" REMEDY "use --router input-queued",
                         spec->router);
    spec->replication = needs->replication ? needs->replication : design->replication;
    return WEFT_OK;
}

static weft_status choose_allocator(const weft_router_options *options, weft_router_spec *spec,
                                    weft_error *error)
{
    const char *name, *asked = allocation_asked(options);
    TRY(find_named(weft_allocator_info, "allocator", options->allocator, &name, error));
    TRY(set_size("the iterations of an allocator", MAX(options->iterations, 1), 1, MAX_ITERATIONS,
                 &spec->iterations, error));
    TRY(check_figure("the speed-up", options->speedup, 1, MAX_SPEEDUP, 0, error));
    spec->speedup = fmax(round(options->speedup * SPEEDUP_PARTS) / SPEEDUP_PARTS, 1);
    if (options->speedup != 0 && fabs(options->speedup - spec->speedup) > 1e-9)
        return weft_fail(error, WEFT_INVALID,
                         "a speed-up has at most two decimals, unlike %.10g" REMEDY
                         "give --speedup %g",
                         options->speedup, spec->speedup);
    if (asked && !design_of(spec)->allocates_switch)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "%s does not apply to %s routers" REMEDY
                         "leave it out, or give --router input-queued",
                         asked, spec->router);
    if (asked && spec->replication)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "routers that copy packets have the separable allocator and no "
                         "speed-up" REMEDY "leave out %s, or use the unicast or binomial scheme",
                         asked);
    if (spec->iterations > 1 && name != weft_allocator_info(ISLIP).name)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "the %s allocator does not iterate" REMEDY
                         "leave out --iterations, or give --allocator islip",
                         name);
    spec->allocator = design_of(spec)->allocates_switch ? name : NULL;
    return WEFT_OK;
}

static weft_status choose_rules(const weft_router_options *options,
                                const struct router_needs *needs, weft_router_spec *spec,
                                weft_error *error)
{
    TRY(find_named(weft_selection_info, "selection rule", options->selection, &spec->selection,
                   error));
    TRY(find_named(weft_switching_info, "switching mode",
                   options->switching ? options->switching : needs->switching, &spec->switching,
                   error));
    if (needs->switching && !g_str_equal(spec->switching, needs->switching))
        return weft_fail(error, WEFT_INVALID,
                         "the multicast plan was made for %s switching, not %s", needs->switching,
                         spec->switching);
    return WEFT_OK;
}

/* A switch's flit is halved while its pipeline would take longer than the switch's delay. Under a
 * given clock it is instead the narrowest that keeps up with the stated bandwidths. */
static unsigned default_flit_bits(const weft_router_spec *spec, double stated_gbps)
{
    const struct switch_figures *chip = technology_of(spec)->switch_chip;
    if (!chip)
        return TEXTBOOK_FLIT_BITS;
    unsigned bits = chip->flit_bits, cycles = router_designs[chip->design].cycles;
    while (bits > TEXTBOOK_FLIT_BITS &&
           (spec->clock_ghz > 0 ? stated_gbps > 0 && spec->clock_ghz * bits / 2 >= stated_gbps
                                : cycles * bits / spec->fastest_gbps > chip->delay_ns))
        bits /= 2;
    return bits;
}

static weft_status choose_rates(const weft_network *network, const weft_router_options *options,
                                weft_router_spec *spec, weft_error *error)
{
    bool follows_clock = options->clock_ghz > 0 && options->link_scale == 0;
    spec->unstated_gbps = follows_clock ? 0 : DEFAULT_GBPS;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        double gbps = link_cable(network, spec, c).gbps;
        if (gbps > 0 && cable_check_gbps(gbps, error) != WEFT_OK) {
            error_prefix(error, "would have %g Gb/s once scaled, but ", gbps);
            return blame_channel(network, c, WEFT_INVALID, error);
        }
        spec->fastest_gbps = fmax(spec->fastest_gbps, gbps);
    }
    double stated_gbps = spec->fastest_gbps = fmax(spec->fastest_gbps, options->fastest_gbps);
    if (spec->fastest_gbps == 0 && !follows_clock)
        spec->fastest_gbps = DEFAULT_GBPS;
    TRY(set_size("the bits in a flit",
                 options->flit_bits ? options->flit_bits : default_flit_bits(spec, stated_gbps), 1,
                 MAX_FLIT_BITS, &spec->flit_bits, error));
    if (spec->clock_ghz == 0)
        spec->clock_ghz = spec->fastest_gbps / spec->flit_bits;
    if (follows_clock)
        spec->unstated_gbps = spec->clock_ghz * spec->flit_bits;
    return WEFT_OK;
}

static weft_status choose_sizes(const weft_router_options *options, weft_router_spec *spec,
                                weft_error *error)
{
    const struct router_design *design = design_of(spec);
    const struct switch_figures *chip = technology_of(spec)->switch_chip;
    size_t vcs = MAX(TEXTBOOK_VCS, spec->classes), packet = TEXTBOOK_PACKET_FLITS, delay = 0;
    if (chip) {
        packet = (chip->packet_bits - 1) / spec->flit_bits + 1;
        double cycles = fmin(whole_cycles(chip->delay_ns, spec->clock_ghz), MAX_ROUTER_DELAY);
        delay = (size_t)fmax(cycles - design->cycles, 0);
    }
    packet = design->packet_flits ? design->packet_flits : packet;
    TRY(set_size("the flits in a packet", options->packet_flits ? options->packet_flits : packet, 1,
                 MAX_FLITS, &spec->packet_flits, error));
    size_t queue = design->default_queue;
    if (chip && chip->design == spec->design) {
        vcs = MAX(MIN(chip->vcs_per_class * spec->classes, MOST_DEFAULT_VCS), spec->classes);
        queue = CLAMP(chip->queue_packets * spec->packet_flits, queue, MAX_FLITS);
    }
    TRY(set_size("the VCs on a port", options->vcs ? options->vcs : vcs, 1, MAX_FLITS, &spec->vcs,
                 error));
    TRY(set_size("the depth of a queue",
                 options->queue_depth == SIZE_MAX ? queue : options->queue_depth,
                 design->least_queue, MAX_FLITS, &spec->queue_depth, error));
    TRY(set_size("a router's further delay",
                 options->router_delay == SIZE_MAX ? delay : options->router_delay, 0,
                 MAX_ROUTER_DELAY, &spec->router_delay, error));
    unsigned stages = design->cycles - spec->lookahead - spec->speculative;
    spec->router_cycles = (unsigned)ceil(stages / spec->speedup) + spec->router_delay;
    return WEFT_OK;
}

/* Unless a size is given, each link's buffer covers its own credit round trip. */
static weft_status choose_buffers(const weft_network *network, size_t given, weft_router_spec *spec,
                                  weft_error *error)
{
    /* A node's injection has the shorter trip, since it starts at no router. */
    unsigned shortest = network->counts.nodes ? link_of_injection(spec).round_trip : MAX_FLITS;
    unsigned longest = network->counts.nodes ? link_of_ejection(spec).round_trip : 0;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        unsigned trip = link_of_channel(network, spec, c).round_trip;
        shortest = MIN(shortest, trip);
        longest = MAX(longest, trip);
    }
    spec->round_trip_flits = longest;
    TRY(set_size("the flits in a buffer", given ? given : MAX(longest, TEXTBOOK_BUFFER_FLITS), 1,
                 MAX_FLITS, &spec->buffer_flits, error));
    spec->least_buffer_flits =
        given ? given : CLAMP(shortest, TEXTBOOK_BUFFER_FLITS, spec->buffer_flits);
    return WEFT_OK;
}

weft_status router_spec_fill(const weft_network *network, const weft_router_options *options,
                             const struct router_needs *needs, weft_router_spec *spec,
                             weft_error *error)
{
    TRY(check_link_options(options, error));
    *spec = (weft_router_spec){
        .technology = network->technology,
        .classes = MAX(needs->classes, 1),
        .clock_ghz = options->clock_ghz,
        .link_gbps = options->link_gbps,
        .link_scale = options->link_scale > 0 ? options->link_scale : 1,
        .link_length_m = options->link_length_m,
        .link_conversion_ns = options->link_conversion_ns,
        .link_pj_per_bit = options->link_pj_per_bit,
    };
    TRY(choose_design(options, needs, spec, error));
    TRY(choose_rules(options, needs, spec, error));
    TRY(choose_replication(needs, spec, error));
    TRY(choose_allocator(options, spec, error));
    TRY(choose_rates(network, options, spec, error));
    TRY(choose_sizes(options, spec, error));
    return choose_buffers(network, options->buffer_flits, spec, error);
}

weft_status check_vc_classes(unsigned unicast_classes, const weft_router_spec *spec,
                             weft_error *error)
{
    if (spec->vcs < unicast_classes)
        return weft_fail(error, WEFT_INFEASIBLE,
                         "the routing has %u VC classes, more than the routers' %u" REMEDY
                         "give --vcs %u, or get a routing that fits with 'weft route NET --vcs %u "
                         "--format csv -o routes.csv' and pass it as --tables routes.csv",
                         unicast_classes, spec->vcs, unicast_classes, spec->vcs);
    if (spec->vcs < spec->classes)
        return weft_fail(error, WEFT_INFEASIBLE,
                         "the multicast plan has %u VC classes, more than the routers' %u" REMEDY
                         "give --vcs %u",
                         spec->classes, spec->vcs, spec->classes);
    return WEFT_OK;
}
