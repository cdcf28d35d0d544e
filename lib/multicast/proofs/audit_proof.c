/* Whether multicast tables from a file can deadlock together with unicast.
 *
 * Under cut-through switching a packet waits only as its rows say. Under wormhole switching, a worm
 * that delivers on its way also holds an ejection channel, and one that branches is not covered. */
#include "base/error.h"
#include "multicast/plan.h"
#include "multicast/proofs/assumptions.h"
#include "multicast/proofs/audit.h"
#include "multicast/proofs/ejection_graph.h"

typedef struct prover {
    struct audit *audit;
    const weft_network *network;
    ejection_graph graph;
    bool cut_through, meets_unicast, failed;
    uint32_t *place_of; /* by hop: its place in the cycle, plus one */
    const char **cycle_groups;
} prover;

static void prover_clear(prover *p)
{
    ejection_graph_clear(&p->graph);
    g_free(p->place_of);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(prover, prover_clear)

static void record_wait(void *data, const struct copy_wait *wait)
{
    prover *p = data;
    if (wait->next.channel == WEFT_NONE)
        return;
    p->meets_unicast |= wait->next.vc < unicast_vcs(p->audit->table);
    if (wait->held.channel != WEFT_NONE)
        p->failed |= !ejection_graph_add(&p->graph, wait->held, wait->next,
                                         wait->delivers && !p->cut_through, wait->group);
}

/* Tries the ejection classes that a scheme would give, if it suits the network and has any. */
static weft_status try_scheme(prover *p, const char *scheme, weft_error *error)
{
    weft_multicast_options options = WEFT_MULTICAST_OPTIONS_INIT;
    options.context = p->audit->context;
    options.scheme = scheme;
    options.ejection = p->audit->result.ejection;
    options.vcs = p->audit->result.vcs;
    g_autoptr(weft_groups) none = weft_groups_create(p->network);
    g_autoptr(weft_multicast) plan = NULL;
    weft_status status = weft_multicast_plan(p->audit->table, none, &options, &plan, error);
    if (status == WEFT_SYSTEM || status == WEFT_INTERRUPTED)
        return status;
    if (status != WEFT_OK || !plan->ejection_of)
        return WEFT_OK;
    size_t vcs = plan->verdict.vcs;
    for (uint32_t hop = 0; hop < p->graph.hop_count; hop++)
        p->graph.class_of[hop] = plan->ejection_of[hop / p->audit->result.vcs * vcs +
                                                   MIN(hop % p->audit->result.vcs, vcs - 1)];
    return ejection_graph_search(&p->graph, plan->ejection_classes, error);
}

/* The rows do not say which ejection channel a packet takes, so this looks for a way to share them
 * out: by input port, or as one of Weft's schemes does. */
static weft_status try_ejection(prover *p, weft_error *error)
{
    unsigned classes = 1;
    for (uint32_t hop = 0; hop < p->graph.hop_count; hop++) {
        unsigned port = p->network->channels[hop / p->audit->result.vcs].to_port;
        p->graph.class_of[hop] = (port - 1) % p->audit->result.ejection;
        classes = MAX(classes, p->graph.class_of[hop] + 1U);
    }
    TRY(ejection_graph_search(&p->graph, classes, error));
    for (size_t s = 0; classes > 1 && p->graph.cycle.count && weft_scheme_info(s).name; s++)
        TRY(try_scheme(p, weft_scheme_info(s).name, error));
    return WEFT_OK;
}

static void name_wait(void *data, const struct copy_wait *wait)
{
    prover *p = data;
    uint32_t place = wait->held.channel == WEFT_NONE
                         ? 0
                         : p->place_of[ejection_graph_number(&p->graph, wait->held)];
    if (!place--)
        return;
    uint32_t next = ejection_graph_after(&p->graph, place);
    const dependencies *unicast = p->audit->table->dependencies;
    if (wait->next.channel == WEFT_NONE ? next >= p->graph.hop_count
                                        : next == ejection_graph_number(&p->graph, wait->next) &&
                                              !dependencies_allow(unicast, wait->held, wait->next))
        p->cycle_groups[place] = names_at(&p->audit->copies.names, wait->group);
}

/* A second walk finds whose packets make the cycle. */
static weft_status describe_cycle(prover *p, weft_error *error)
{
    struct audit *audit = p->audit;
    const ejection_graph *graph = &p->graph;
    weft_resource *cycle = pool_new(&audit->memory, weft_resource, graph->cycle.count);
    p->cycle_groups = pool_new(&audit->memory, const char *, graph->cycle.count);
    p->place_of = g_try_new0(uint32_t, graph->hop_count);
    if (audit->memory.failed || !p->place_of)
        return weft_out_of_memory(error);
    for (size_t i = 0; i < graph->cycle.count; i++) {
        cycle[i] = ejection_graph_resource(graph, i);
        if (cycle[i].hop.channel != WEFT_NONE)
            p->place_of[graph->cycle.items[i]] = i + 1;
        else
            p->cycle_groups[i] = names_at(&audit->copies.names, ejection_graph_holder(graph, i));
    }
    audit->result.cycle = cycle;
    audit->result.cycle_groups = p->cycle_groups;
    audit->result.cycle_length = graph->cycle.count;
    return audit_walk(audit, name_wait, p, error);
}

static void conclude(const prover *p, weft_proof proof, const char *method)
{
    p->audit->result.deadlock_free = proof;
    p->audit->result.method = method;
}

static void refuse_fork(const prover *p)
{
    struct audit *audit = p->audit;
    g_autofree char *method = g_strdup_printf(
        "group '%s' branches at '%s', where a worm holds one output while it waits for another",
        names_at(&audit->copies.names, audit->fork.group),
        weft_vertex_name(p->network, audit->fork.vertex));
    conclude(p, WEFT_UNPROVEN, pool_string(&audit->memory, method));
}

/* A packet with a choice may be able to leave a cycle. And a proof by escape channels records only
 * some of unicast's waits, so it says nothing of worms among them. */
static void judge(const prover *p)
{
    const weft_table *table = p->audit->table;
    bool may_escape = table->verdict.adaptive && p->meets_unicast;
    if (p->graph.cycle.count && may_escape)
        conclude(p, WEFT_UNPROVEN, "there is a cycle, which adaptive unicast may be able to leave");
    else if (p->graph.cycle.count && p->graph.classes > 1)
        conclude(p, WEFT_UNPROVEN,
                 "each way tried of sharing out the ejection channels has a cycle");
    else if (p->graph.cycle.count)
        conclude(p, WEFT_REFUTED,
                 p->graph.classes
                     ? "worms that deliver on their way have a cycle through ejection channels"
                     : "the channel dependencies of multicast and unicast have a cycle");
    else if (!p->cut_through && p->audit->fork.step)
        refuse_fork(p);
    else if (!p->cut_through && table->escape_ranks && p->meets_unicast)
        conclude(p, WEFT_UNPROVEN, "unicast's proof by escape channels does not cover these worms");
    else
        conclude(p, WEFT_PROVEN,
                 "the channel dependencies of multicast and unicast together are acyclic");
}

static weft_status list_assumptions(const prover *p, weft_error *error)
{
    struct audit *audit = p->audit;
    const char *own[] = {
        p->cut_through ? "cut-through switching: an output is granted only when the next buffer "
                         "has room for the packet"
                       : NULL,
        p->cut_through ? "a packet never holds one output while it waits for another" : NULL,
        p->graph.classes > 1
            ? "each input has one ejection channel that its packets take, by port or as "
              "the scheme that made the tables gives it"
            : NULL,
        audit->copies.masks ? "multicast travels on VL 0, and only members send" : NULL,
        "no other groups are in use",
    };
    audit->result.assumes = audit->table->verdict.assumes;
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++) {
        if (own[i])
            TRY(assumptions_add(&audit->result.assumes, own[i], &audit->memory, error));
    }
    return audit->memory.failed ? weft_out_of_memory(error) : WEFT_OK;
}

weft_status audit_prove(struct audit *audit, bool cut_through, weft_error *error)
{
    const weft_table *table = audit->table;
    bool proven = table->verdict.deadlock_free == WEFT_PROVEN;
    g_auto(prover) p = {audit, table->network, .cut_through = cut_through};
    TRY(ejection_graph_init(&p.graph, p.network, audit->result.vcs,
                            proven ? table->dependencies : NULL, audit->context, error));
    TRY(audit_walk(audit, record_wait, &p, error));
    if (p.failed)
        return weft_out_of_memory(error);
    if (!proven) {
        conclude(&p, table->verdict.deadlock_free, table->verdict.method);
        return list_assumptions(&p, error);
    }
    TRY(ejection_graph_search(&p.graph, 0, error));
    if (!p.graph.cycle.count && p.graph.deliveries.count && !audit->fork.step)
        TRY(try_ejection(&p, error));
    if (p.graph.cycle.count)
        TRY(describe_cycle(&p, error));
    judge(&p);
    return list_assumptions(&p, error);
}
