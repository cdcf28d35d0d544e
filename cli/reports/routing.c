#include "reports/routing.h"

#include "json.h"
#include "sheet.h"

#include <inttypes.h>
#include <math.h>

enum {
    SHOWN_LOSSES = 10
};

static const struct {
    const char *key, *phrase;
} causes[] = {
    [WEFT_NO_ROW] = {"no-row", "no route on from"},
    [WEFT_DEAD_PORT] = {"dead-port", "sent to a port with no working link at"},
    [WEFT_WRONG_HOST] = {"wrong-host", "handed to the wrong host or port by"},
    [WEFT_LOOP] = {"loop", "loops through"},
};

/* No routing can load its busiest channel less than the mean that shortest paths would give. */
static double load_bound(const weft_network *network, const weft_distances *distances)
{
    double hops = 0, channels = weft_network_counts(network)->router_channels;
    for (uint32_t distance = 1; distance <= distances->diameter; distance++)
        hops += (double)distances->histogram[distance] * distance;
    return channels ? hops / channels : 0;
}

static double stretch(const weft_verdict *verdict, const weft_distances *distances)
{
    if (verdict->unreachable)
        return NAN;
    return distances->mean > 0 ? verdict->mean_hops / distances->mean : 1;
}

static json_t *json_proof(weft_proof proof)
{
    return proof == WEFT_UNPROVEN ? json_null() : json_boolean(proof == WEFT_PROVEN);
}

json_t *json_hop(const weft_network *network, weft_hop hop)
{
    weft_channel c = weft_network_channel(network, hop.channel);
    return json_pack("{so si so si si}", "from", json_vertex(network, c.from), "from_port",
                     (int)c.from_port, "to", json_vertex(network, c.to), "to_port", (int)c.to_port,
                     "vc", (int)hop.vc);
}

json_t *json_cycle(const weft_network *network, const weft_wait *waits, size_t length)
{
    json_t *cycle = json_array();
    for (size_t i = 0; i < length; i++) {
        const weft_wait *wait = &waits[i];
        json_t *step = json_hop(network, wait->hop);
        json_object_set_new(step, "source", json_vertex(network, wait->source));
        json_object_set_new(
            step, "destination",
            wait->destination == WEFT_NONE ? json_null() : json_vertex(network, wait->destination));
        json_array_append_new(cycle, step);
    }
    return cycle;
}

static json_t *json_losses(const weft_network *network, const weft_verdict *verdict)
{
    json_t *losses = json_array();
    for (size_t i = 0; i < verdict->loss_count; i++) {
        const weft_loss *loss = &verdict->losses[i];
        json_array_append_new(
            losses, json_pack("{so so si so ss}", "source", json_vertex(network, loss->source),
                              "destination", json_vertex(network, loss->destination), "address",
                              (int)loss->address, "at", json_vertex(network, loss->at), "cause",
                              causes[loss->cause].key));
    }
    return losses;
}

json_t *json_conditions(const char *const *conditions)
{
    json_t *list = json_array();
    for (; *conditions; conditions++)
        json_array_append_new(list, json_text(*conditions));
    return list;
}

void text_conditions(GString *text, const char *const *conditions)
{
    for (const char *const *condition = conditions; *condition; condition++)
        text_fact(text, condition == conditions ? "Assumes" : "", "%s", *condition);
}

void vc_advice_fill_json(json_t *object, const weft_table *table)
{
    const weft_vc_advice *advice = weft_table_vc_advice(table);
    json_t *more = json_null();
    if (advice->vcs)
        more = json_pack("{si so so so}", "vcs", (int)advice->vcs, "throughput_gbps",
                         json_figure(advice->advised_gbps), "current_gbps",
                         json_figure(advice->current_gbps), "gain",
                         json_figure(advice->advised_gbps / advice->current_gbps));
    json_object_set_new(object, "more_vcs", more);
    json_object_set_new(object, "more_vcs_skipped", json_boolean(advice->skipped));
}

void vc_advice_append_text(GString *text, const weft_table *table)
{
    const weft_vc_advice *advice = weft_table_vc_advice(table);
    if (advice->skipped)
        text_fact(text, "More classes", "not tried at this size; 'weft route --vcs N' tries N");
    if (!advice->vcs)
        return;
    text_fact(text, "More classes",
              "%u VC classes would carry %.1f times as much: %.4g Gb/s an endpoint, not %.4g",
              advice->vcs, advice->advised_gbps / advice->current_gbps, advice->advised_gbps,
              advice->current_gbps);
    text_fact(text, "", "of uniform traffic, on new tables from 'weft route --vcs %u'",
              advice->vcs);
}

void report_vc_advice(struct invocation *call, const weft_table *table)
{
    vc_advice_fill_json(call->json, table);
    vc_advice_append_text(call->text, table);
}

void routing_fill_json(json_t *object, const weft_network *network, const weft_table *table,
                       const weft_distances *distances)
{
    const weft_verdict *verdict = weft_table_verdict(table);
    json_object_set_new(object, "engine", json_string(weft_table_engine(table)));
    json_object_set_new(object, "reason", json_text(weft_table_reason(table)));
    json_object_set_new(object, "vcs", json_integer(verdict->vcs));
    json_object_set_new(object, "adaptive", json_boolean(verdict->adaptive));
    json_object_set_new(object, "safe", json_boolean(verdict->safe));
    json_object_set_new(object, "deadlock_free", json_proof(verdict->deadlock_free));
    json_object_set_new(object, "all_deadlock_free", json_proof(verdict->all_deadlock_free));
    json_object_set_new(object, "method", json_string(verdict->method));
    json_object_set_new(object, "assumes", json_conditions(verdict->assumes));
    json_object_set_new(object, "cycle",
                        json_cycle(network, verdict->cycle, verdict->cycle_length));
    json_object_set_new(object, "pairs", json_figure((double)verdict->pairs));
    json_object_set_new(object, "unreachable", json_figure((double)verdict->unreachable));
    json_object_set_new(object, "other_unreachable",
                        json_figure((double)verdict->other_unreachable));
    json_object_set_new(object, "switch_unreachable",
                        json_figure((double)verdict->switch_unreachable));
    json_object_set_new(object, "losses", json_losses(network, verdict));
    json_object_set_new(object, "mean_hops", json_figure(verdict->mean_hops));
    json_object_set_new(object, "max_hops", json_integer(verdict->max_hops));
    json_object_set_new(object, "max_load", json_figure(verdict->max_load));
    vc_advice_fill_json(object, table);
    if (!distances)
        return;
    json_object_set_new(object, "load_bound", json_figure(load_bound(network, distances)));
    json_object_set_new(object, "stretch", json_figure(stretch(verdict, distances)));
}

static void append_losses(GString *text, const weft_network *network, const weft_verdict *verdict)
{
    size_t shown = MIN(verdict->loss_count, SHOWN_LOSSES);
    if (!shown)
        return;
    g_autoptr(sheet) table = sheet_create("l");
    g_string_append(text, "\nRoutes that do not arrive:\n");
    for (const weft_loss *loss = verdict->losses; loss < verdict->losses + shown; loss++)
        sheet_row(table, "\t%s\tto %s (address %u):\t%s %s",
                  weft_vertex_name(network, loss->source),
                  weft_vertex_name(network, loss->destination), loss->address,
                  causes[loss->cause].phrase, weft_vertex_name(network, loss->at));
    sheet_append_to(table, text);
    uint64_t more = verdict->unreachable + verdict->other_unreachable - shown;
    if (more)
        g_string_append_printf(text, "  and %" PRIu64 " more\n", more);
}

void text_cycle(GString *text, const weft_network *network, const weft_wait *waits, size_t length)
{
    if (!length)
        return;
    g_string_append(text,
                    "\nThe cycle. Each packet holds its hop and waits for the next line's, the "
                    "last for the first's:\n");
    g_autoptr(sheet) table = sheet_create("llrlrrl");
    sheet_row(table, "\tfrom\tport\tto\tport\tVC\tpacket");
    for (size_t i = 0; i < length; i++) {
        const weft_wait *wait = &waits[i];
        weft_channel c = weft_network_channel(network, wait->hop.channel);
        sheet_row(table, "\t%s\t%u\t%s\t%u\t%u\t%s to %s", weft_vertex_name(network, c.from),
                  c.from_port, weft_vertex_name(network, c.to), c.to_port, wait->hop.vc,
                  weft_vertex_name(network, wait->source),
                  wait->destination == WEFT_NONE ? "a group"
                                                 : weft_vertex_name(network, wait->destination));
    }
    sheet_append_to(table, text);
}

/* Returns whether the wiring accounts for every route that does not arrive. */
static bool append_missing_paths(GString *text, const weft_network *network,
                                 const weft_verdict *verdict, const weft_distances *distances)
{
    if (!distances || !distances->unreachable)
        return false;
    bool all = distances->unreachable == verdict->unreachable;
    g_autofree char *which =
        all ? g_strdup("those") : g_strdup_printf("%" PRIu64 " of those", distances->unreachable);
    text_fact(text, "Cause",
              "the wiring has no path for %s, such as %s to %s, so no tables can help", which,
              weft_vertex_name(network, distances->unreachable_from),
              weft_vertex_name(network, distances->unreachable_to));
    if (weft_network_counts(network)->hosts)
        text_fact(text, "", "hosts do not forward packets; declare as 'node' any that should");
    text_fact(text, "What to do",
              "add or repair links, so that the parts are joined. To use the network as it is,");
    text_fact(text, "",
              "write its tables with --unsafe, and simulate a --traffic file of joined pairs");
    return all && !verdict->other_unreachable;
}

static void append_proof(GString *text, const weft_network *network, const weft_verdict *verdict)
{
    static const char *const answers[] = {[WEFT_UNPROVEN] = "UNPROVEN, so treated as unsafe",
                                          [WEFT_PROVEN] = "yes, proven",
                                          [WEFT_REFUTED] = "NO"};
    text_fact(text, "Deadlock-free", "%s: %s", answers[verdict->deadlock_free], verdict->method);
    if (verdict->deadlock_free == WEFT_PROVEN && verdict->all_deadlock_free != WEFT_PROVEN)
        text_fact(text, "", "routes among switches and service hosts are not covered");
    else if (verdict->deadlock_free == WEFT_PROVEN && weft_network_counts(network)->service_hosts)
        text_fact(text, "", "routes among switches and service hosts are covered too");
    if (verdict->deadlock_free == WEFT_PROVEN)
        text_conditions(text, verdict->assumes);
    if (verdict->unreachable)
        text_fact(text, "Arrival", "%" PRIu64 " of %" PRIu64 " pairs do NOT arrive",
                  verdict->unreachable, verdict->pairs);
    else
        text_fact(text, "Arrival", "all %" PRIu64 " pairs arrive", verdict->pairs);
    if (verdict->other_unreachable)
        text_fact(text, "", "%" PRIu64 " of the fabric's other routes do NOT",
                  verdict->other_unreachable);
}

void routing_append_text(GString *text, const weft_network *network, const weft_table *table,
                         const weft_distances *distances)
{
    const weft_verdict *verdict = weft_table_verdict(table);
    const char *reason = weft_table_reason(table);
    text_fact(text, "Routing", "%s", weft_table_engine(table));
    g_auto(GStrv) clauses = g_strsplit(reason ? reason : "", "; ", -1);
    for (char **clause = clauses; *clause; clause++)
        text_fact(text, "", "%s", *clause);
    text_fact(text, "VC classes", "%u%s", verdict->vcs, verdict->adaptive ? ", adaptive" : "");
    append_proof(text, network, verdict);
    bool explained = append_missing_paths(text, network, verdict, distances);
    if (distances && !verdict->unreachable)
        text_fact(text, "Hops", "mean %.3f (%.3f times the shortest), at most %u",
                  verdict->mean_hops, stretch(verdict, distances), verdict->max_hops);
    else
        text_fact(text, "Hops", "mean %.3f, at most %u", verdict->mean_hops, verdict->max_hops);
    if (distances && !verdict->unreachable)
        text_fact(text, "Worst channel", "%.10g pairs (lower bound %.1f)", verdict->max_load,
                  load_bound(network, distances));
    vc_advice_append_text(text, table);
    if (!explained)
        append_losses(text, network, verdict);
    text_cycle(text, network, verdict->cycle, verdict->cycle_length);
}
