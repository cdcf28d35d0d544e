/* What each way of copying multicast packets adds to the input-queued router. */
#include "base/error.h"
#include "base/lookup.h"
#include "hardware/gates/router.h"

/* The two designs of weft_multicast_router. It keeps no route beside each flit and has one arbiter
 * fewer at each input, and these savings are not taken off. */

/* The plan's rows as fixed logic. Which they are is not known here, so every group is taken to come
 * in once and to leave by `branches` outputs. */
static double worm_table_gates(const struct router_sizes *router, double branches)
{
    return router->groups * (tree_gates(router->address_bits) + branches * NAND2);
}

/* Each VC reads the address at its front, and each input finds the output after the last one. */
static double lookup_gates(const struct router_sizes *router)
{
    double outputs = router->outputs, vcs = router->vcs;
    double address = (router->buffer_flits - 1) * router->address_bits * AOI22;
    double turns = arbiter_gates(vcs) + select_gates(vcs, router->address_bits + outputs);
    double next_branch = outputs * (2 * NAND2 + MUX2);
    return router->inputs * (vcs * (address + register_gates(1)) + turns + next_branch);
}

/* An output VC is offered only when its credits cover a packet. */
static double room_test_gates(const struct router_sizes *router)
{
    return router->outputs * router->vcs * (tree_gates(ceil_log2(router->buffer_flits + 1)) + AND2);
}

/* weft_replay_buffer keeps a pointer to the head, and goes back to it for each branch. */
static double input_replication_gates(const struct router_sizes *router)
{
    double pointer_bits = ceil_log2(router->buffer_flits) + 1;
    double replay = register_gates(pointer_bits) + pointer_bits * MUX2;
    return worm_table_gates(router, router->outputs / 2) + lookup_gates(router) +
           router->inputs * router->vcs * replay + room_test_gates(router);
}

/* A VC holds an ejection channel beside its output, and notes which has had the front flit. The
 * channels are VCs of the node's own port, so they add no buffer and no column of the crossbar. */
static double forward_and_absorb_gates(const struct router_sizes *router)
{
    double held = register_gates(router->ejection + 2) + router->ejection * (MUX2 + AND2);
    return worm_table_gates(router, 2) + lookup_gates(router) + router->inputs * router->vcs * held;
}

/* Designs that have no Verilog. Nothing has checked these formulas. */

static double entry_bits(const struct router_sizes *router)
{
    return router->outputs * (1 + ceil_log2(router->classes));
}

/* At each input, a writable table gives for a group and a class the outputs and the class on each.
 */
static double group_table_gates(const struct router_sizes *router)
{
    double entries = router->groups * router->classes;
    double read_port = decoder_gates(entries) + select_gates(entries, entry_bits(router));
    double table = register_gates(entries * entry_bits(router)) + decoder_gates(entries);
    return router->inputs * (table + read_port);
}

/* Flip-flops that every input can write and every output read in one cycle. A slot has a link to
 * the next, and counts the outputs that have yet to read it. */
static double central_buffer_gates(const struct router_sizes *router)
{
    double slots = router->queue_depth, link = ceil_log2(slots),
           bits = router->flit_bits + 1 + link;
    double slot = register_gates(bits) + select_gates(router->inputs, bits) +
                  up_down_counter_gates(router->outputs + 1);
    double port = decoder_gates(slots) + router->vcs * register_gates(2 * link);
    return group_table_gates(router) + room_test_gates(router) + slots * slot +
           (router->inputs + router->outputs) * port + router->outputs * select_gates(slots, bits) +
           arbiter_gates(router->inputs) + up_down_counter_gates(slots + 1);
}

/* An input VC keeps its packet's outputs and classes, and each crosspoint tests for room. */
static double crosspoint_replication_gates(const struct router_sizes *router)
{
    double room = tree_gates(ceil_log2(router->queue_depth + 1)) + AND2;
    double input_vc = register_gates(entry_bits(router)) + router->outputs * (room + NAND2);
    return group_table_gates(router) + room_test_gates(router) +
           router->inputs * router->vcs * input_vc;
}

/* A VC holds a VC on each of several outputs, and notes which have had its first flit. */
static double branching_gates(const struct router_sizes *router)
{
    double held = register_gates(router->outputs * (2 + ceil_log2(router->vcs))) +
                  router->outputs * AND2 + tree_gates(router->outputs);
    return group_table_gates(router) + router->inputs * router->vcs * held;
}

/* An arbiter gives the token to one VC, and each link has a request and a grant to pass it by. */
static double token_gates(const struct router_sizes *router)
{
    double input_vcs = router->inputs * router->vcs;
    return branching_gates(router) + arbiter_gates(input_vcs + router->inputs) +
           register_gates(input_vcs + 2 * (router->inputs + router->outputs));
}

static const struct replication replications[] = {
    {{"input-replication", "Cut-through: an input sends a packet to one output after another"},
     input_replication_gates,
     .has_verilog = true,
     .has_table = true,
     .holds_packets = true},
    {{"forward-and-absorb", "A path worm leaves a copy at the endpoints on its way"},
     forward_and_absorb_gates,
     .has_verilog = true},
    {{"central-buffer", "Every output reads one stored copy"},
     central_buffer_gates,
     .has_table = true,
     .holds_packets = true,
     .design = CENTRAL_BUFFER},
    {{"token-serialised", "Wormhole branching, by one worm at a time in a group of switches"},
     token_gates,
     .has_table = true},
    {{"unprotected-wormhole", "Wormhole branching, which can deadlock"},
     branching_gates,
     .has_table = true},
    {{"crosspoint-replication",
      "Cut-through: a row writes a packet to several crosspoints at once"},
     crosspoint_replication_gates,
     .has_table = true,
     .holds_packets = true,
     .design = FULLY_BUFFERED},
};

weft_info weft_replication_info(size_t index)
{
    return index < G_N_ELEMENTS(replications) ? replications[index].info : (weft_info){0};
}

weft_status replication_find(const char *name, const struct replication **found, weft_error *error)
{
    size_t index;
    TRY(info_find(weft_replication_info, "replication design", name, &index, error));
    *found = &replications[index];
    return WEFT_OK;
}

weft_status replication_check(const struct replication *replication,
                              const weft_router_options *options, const weft_router_spec *spec,
                              weft_error *error)
{
    if (replication->has_table && !options->multicast_groups)
        return weft_fail(error, WEFT_INVALID,
                         "%s needs a table of groups" REMEDY "give --multicast-groups",
                         replication->info.name);
    if (!replication->has_table && !options->ejection)
        return weft_fail(error, WEFT_INVALID, "a router needs an ejection channel");
    if (spec->queue_unit && spec->queue_depth < spec->packet_flits)
        return weft_fail(error, WEFT_INFEASIBLE,
                         "a %s buffer of %u flits cannot hold a packet of %u" REMEDY
                         "raise --queue",
                         spec->design == CENTRAL_BUFFER ? "central" : "crosspoint",
                         spec->queue_depth, spec->packet_flits);
    if (replication->holds_packets && spec->least_buffer_flits < spec->packet_flits)
        return weft_fail(error, WEFT_INFEASIBLE,
                         "multicast trees are deadlock-free only if a buffer holds a whole packet, "
                         "but a buffer has %u flits and a packet %u" REMEDY
                         "raise --buffer or lower "
                         "--packet",
                         spec->least_buffer_flits, spec->packet_flits);
    return WEFT_OK;
}
