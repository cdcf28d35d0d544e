#include "hardware/circuits/circuit.h"

#include "base/error.h"
#include "base/lookup.h"
#include "hardware/gates/router.h"
#include "multicast/plan.h"
#include "routing/protocol/protocol.h"
#include "routing/switching.h"

#include <math.h>

static void take_plan(weft_router_options *options, struct router_needs *needs)
{
    const weft_multicast_verdict *verdict = weft_multicast_get_verdict(options->multicast);
    if (!verdict->groups)
        needs->copying = COPY_NOTHING;
    options->multicast_groups = needs->copying == COPY_NOTHING ? 0 : verdict->groups;
    options->ejection = verdict->ejection;
}

/* Without a plan, the options say what there is to copy. A way of copying that only one design has
 * chooses that design. */
static weft_status take_groups(weft_router_options *options, struct router_needs *needs,
                               weft_error *error)
{
    if (!options->replication && !options->multicast_groups)
        return WEFT_OK;
    needs->classes = MAX(needs->classes, options->multicast_vcs);
    needs->copying = COPY_TREES;
    needs->switching = weft_switching_info(CUT_THROUGH).name;
    if (!options->replication)
        return WEFT_OK;
    const struct replication *named;
    TRY(replication_find(options->replication, &named, error));
    const char *owner = router_designs[named->design].info.name;
    bool is_input_queued =
        options->router &&
        !g_ascii_strcasecmp(options->router, router_designs[INPUT_QUEUED].info.name);
    if (options->router && g_ascii_strcasecmp(options->router, owner) &&
        !(named->design == CENTRAL_BUFFER && is_input_queued))
        return weft_fail(error, WEFT_UNSUPPORTED, "%s is a design for %s routers, not %s ones",
                         named->info.name, owner, options->router);
    options->router = owner;
    needs->replication = named->info.name;
    needs->switching = named->holds_packets ? needs->switching : NULL;
    return WEFT_OK;
}

enum {
    FLIT_PORT,
    AXI_STREAM_PORT,
    PORT_COUNT
};

weft_info weft_port_info(size_t index)
{
    static const weft_info ports[PORT_COUNT] = {
        [FLIT_PORT] = {"flit", "Flits by valid and ready, with the address in the first"},
        [AXI_STREAM_PORT] = {"axi-stream", "Whole frames, in order for each pair of endpoints"},
    };
    return index < PORT_COUNT ? ports[index] : (weft_info){0};
}

static weft_status choose_port(struct circuit *circuit, weft_error *error)
{
    size_t port = FLIT_PORT;
    if (circuit->options.port)
        TRY(info_find(weft_port_info, "port", circuit->options.port, &port, error));
    unsigned bits = circuit->spec.flit_bits;
    circuit->is_framed = port == AXI_STREAM_PORT;
    circuit->flit_bits = bits + (circuit->is_framed ? bits / 8 : 0);
    if (circuit->is_framed && bits % 8)
        return weft_fail(error, WEFT_INVALID,
                         "AXI-Stream carries whole bytes, and a flit has %u bits" REMEDY
                         "give --flit-bits %u",
                         bits, bits / 8 * 8 + 8);
    return WEFT_OK;
}

/* A default number of VCs is rounded down to whole planes. */
static weft_status divide_into_planes(struct circuit *circuit, weft_error *error)
{
    weft_router_spec *spec = &circuit->spec;
    circuit->route_classes = spec->classes / circuit_kinds(circuit);
    circuit->planes = 1;
    if (!circuit_has_planes(circuit))
        return WEFT_OK;
    const char *asked = circuit->with_protocol ? "--protocol" : "--port axi-stream";
    if (spec->replication || circuit->options.multicast || spec->design == SHUFFLE)
        return weft_fail(error, WEFT_UNSUPPORTED, "%s does not go with %s", asked,
                         spec->design == SHUFFLE ? "the shuffle unit" : "multicast");
    if (spec->flit_bits < 2 * circuit->address_bits)
        return weft_fail(error, WEFT_INVALID,
                         "with %s a head flit must hold two addresses of %u bits" REMEDY
                         "give --flit-bits %u or more",
                         asked, circuit->address_bits, (2 * circuit->address_bits + 7) / 8 * 8);
    if (spec->vcs < spec->classes)
        return weft_fail(error, WEFT_INFEASIBLE,
                         "in hardware, requests and replies each have %u VC classes of their own, "
                         "and the routers have %u VCs" REMEDY "give --vcs %u",
                         circuit->route_classes, spec->vcs, spec->classes);
    unsigned whole = spec->vcs - spec->vcs % spec->classes;
    if (circuit->options.vcs && whole != spec->vcs)
        return weft_fail(error, WEFT_INVALID,
                         "with %s the VCs must be a multiple of the %u classes" REMEDY
                         "give --vcs %u or %u",
                         asked, spec->classes, whole, whole + spec->classes);
    spec->vcs = whole;
    circuit->planes = circuit->is_framed ? whole / circuit->route_classes : circuit_kinds(circuit);
    return WEFT_OK;
}

weft_status circuit_start(struct circuit *circuit, const weft_table *table, const char *refusal,
                          weft_error *error)
{
    *circuit = (struct circuit){table_without_protocol(table), table->network,
                                .with_protocol = table->protocol ? table : NULL};
    return table_require_plain(circuit->table, refusal, error);
}

weft_status circuit_fill(struct circuit *circuit, const weft_hardware_options *given,
                         weft_error *error)
{
    weft_router_options *options = &circuit->options;
    *options = given ? *given : (weft_router_options)WEFT_ROUTER_OPTIONS_INIT;
    if (allocation_asked(options))
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "the hardware has the separable allocator and no speed-up, so it cannot "
                         "be built or counted with %s" REMEDY "leave that out; only the simulator "
                         "has it",
                         allocation_asked(options));
    circuit->address_bits = index_bits(circuit->network->endpoint_limit);
    struct router_needs needs = {.classes = 1};
    if (circuit->table)
        TRY(router_needs_of(circuit->table, options->multicast, &needs, error));
    if (circuit->table && options->multicast)
        take_plan(options, &needs);
    else
        TRY(take_groups(options, &needs, error));
    needs.classes = MAX(needs.classes, 1) * circuit_kinds(circuit);
    if (circuit->for_verilog && needs.copying != COPY_NOTHING)
        needs.copying = COPY_ANY_WORMS;
    TRY(router_spec_fill(circuit->network, options, &needs, &circuit->spec, error));
    TRY(choose_hardware_design(circuit, error));
    if (circuit->spec.vcs > MAX_VCS)
        return weft_fail(error, WEFT_LIMIT, "a port can have %d VCs, not %u", MAX_VCS,
                         circuit->spec.vcs);
    TRY(choose_port(circuit, error));
    if (!circuit->with_protocol)
        TRY(check_vc_classes(circuit->table ? circuit->table->proof.verdict.vcs : 0, &circuit->spec,
                             error));
    TRY(divide_into_planes(circuit, error));
    if (!circuit->spec.replication)
        return WEFT_OK;
    TRY(replication_find(circuit->spec.replication, &circuit->replication, error));
    return replication_check(circuit->replication, options, &circuit->spec, error);
}

struct link_figures circuit_link(const struct circuit *circuit, uint32_t vertex, bool endpoint,
                                 bool inward, uint32_t index)
{
    const weft_network *network = circuit->network;
    bool own = has_own_endpoint(network, vertex);
    if (own && !index)
        return (inward == endpoint ? link_of_ejection : link_of_injection)(&circuit->spec);
    uint32_t channel = inward ? network->in_channels[network->in_first[vertex] + index - own]
                              : network->out_first[vertex] + index - own;
    return link_of_channel(network, &circuit->spec, channel);
}

double circuit_slowest_period(const struct circuit *circuit, uint32_t vertex, uint32_t links)
{
    double period = CYCLE_TICKS;
    for (uint32_t link = 0; link < links; link++)
        period = fmax(period, circuit_link(circuit, vertex, true, false, link).period);
    return period;
}

unsigned circuit_lane_bits(const struct circuit *circuit, struct link_figures link)
{
    return (unsigned)ceil(circuit->flit_bits / floor(link.period / CYCLE_TICKS));
}
