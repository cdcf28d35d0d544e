#include "hardware/circuits/circuit.h"

#include "base/error.h"
#include "hardware/gates/router.h"
#include "multicast/plan.h"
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
    if (circuit->for_verilog && needs.copying != COPY_NOTHING)
        needs.copying = COPY_ANY_WORMS;
    TRY(router_spec_fill(circuit->network, options, &needs, &circuit->spec, error));
    TRY(choose_hardware_design(circuit, error));
    if (circuit->spec.vcs > MAX_VCS)
        return weft_fail(error, WEFT_LIMIT, "a port can have %d VCs, not %u", MAX_VCS,
                         circuit->spec.vcs);
    TRY(check_vc_classes(circuit->table ? circuit->table->proof.verdict.vcs : 0, &circuit->spec,
                         error));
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

unsigned circuit_lane_bits(const struct circuit *circuit, struct link_figures link)
{
    return (unsigned)ceil(circuit->spec.flit_bits / floor(link.period / CYCLE_TICKS));
}
