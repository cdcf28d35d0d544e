#include "hardware/circuits/circuit.h"

#include "base/context.h"
#include "base/error.h"
#include "hardware/gates/router.h"
#include "multicast/needs.h"
#include "routing/switching.h"

enum {
    MAX_LINK_STAGES = 1 << 18,
};

static weft_status check_vcs(const struct circuit *circuit, weft_error *error)
{
    unsigned vcs = circuit->spec.vcs;
    if (vcs > MAX_VCS)
        return weft_fail(error, WEFT_LIMIT, "a port can have %d VCs, not %u", MAX_VCS, vcs);
    return check_vc_classes(circuit->table ? circuit->table->proof.verdict.vcs : 0, &circuit->spec,
                            error);
}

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

static weft_status init(struct circuit *circuit, const weft_router_options *given, bool verilog,
                        weft_error *error)
{
    weft_router_options *options = &circuit->options;
    *options = (weft_router_options)WEFT_ROUTER_OPTIONS_INIT;
    if (given)
        *options = *given;
    circuit->address_bits = index_bits(circuit->network->endpoint_limit);
    struct router_needs needs = {.classes = 1};
    if (circuit->table)
        TRY(router_needs_of(circuit->table, options->multicast, &needs, error));
    if (circuit->table && options->multicast)
        take_plan(options, &needs);
    else
        TRY(take_groups(options, &needs, error));
    if (verilog && needs.copying != COPY_NOTHING)
        needs.copying = COPY_ANY_WORMS;
    TRY(router_spec_fill(circuit->network, options, &needs, &circuit->spec, error));
    TRY(choose_hardware_design(circuit, error));
    TRY(check_vcs(circuit, error));
    if (!circuit->spec.replication)
        return WEFT_OK;
    TRY(replication_find(circuit->spec.replication, &circuit->replication, error));
    return replication_check(circuit->replication, options, &circuit->spec, error);
}

weft_status circuit_init(struct circuit *circuit, const weft_table *table,
                         const weft_hardware_options *options, weft_error *error)
{
    *circuit = (struct circuit){table, table->network};
    return init(circuit, options, false, error);
}

weft_status circuit_init_for_verilog(struct circuit *circuit, const weft_table *table,
                                     const weft_hardware_options *options, weft_error *error)
{
    *circuit = (struct circuit){table, table->network};
    return init(circuit, options, true, error);
}

weft_status circuit_init_unrouted(struct circuit *circuit, const weft_network *network,
                                  const weft_hardware_options *options, weft_error *error)
{
    *circuit = (struct circuit){NULL, network};
    return init(circuit, options, false, error);
}

unsigned circuit_buffer(const struct circuit *circuit, uint32_t vertex, bool endpoint, bool inward,
                        uint32_t index)
{
    const weft_network *network = circuit->network;
    bool own = has_own_endpoint(network, vertex);
    if (own && !index)
        return (inward == endpoint ? link_of_ejection : link_of_injection)(&circuit->spec).buffer;
    uint32_t channel = inward ? network->in_channels[network->in_first[vertex] + index - own]
                              : network->out_first[vertex] + index - own;
    return link_of_channel(network, &circuit->spec, channel).buffer;
}

weft_status circuit_link_stages(const struct circuit *circuit, uint32_t **stages, weft_error *error)
{
    const weft_network *network = circuit->network;
    g_autofree uint32_t *found = g_try_new(uint32_t, network->channel_count + 1);
    if (!found)
        return weft_out_of_memory(error);
    for (uint32_t c = 0; c < network->channel_count; c++) {
        double cycles = link_of_channel(network, &circuit->spec, c).delay;
        if (cycles > MAX_LINK_STAGES)
            return blame_channel(network, c,
                                 weft_fail(error, WEFT_LIMIT,
                                           "takes %g cycles, and the limit is %d", cycles,
                                           MAX_LINK_STAGES),
                                 error);
        found[c] = (uint32_t)cycles - 1;
    }
    *stages = g_steal_pointer(&found);
    return WEFT_OK;
}
