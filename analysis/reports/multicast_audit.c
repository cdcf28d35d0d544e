#include "analysis/reports/multicast_audit.h"

#include "analysis/reports/json.h"
#include "analysis/reports/legacy.h"
#include "analysis/reports/sheet.h"

#include <inttypes.h>

enum {
    SHOWN_FAULTS = 10
};

static const struct {
    const char *key, *phrase;
} causes[] = {
    [WEFT_COPY_MISSING] = {"missing", "no copy reaches"},
    [WEFT_COPY_REPEATED] = {"repeated", "several copies reach"},
    [WEFT_COPY_STRAY] = {"stray", "an unwanted copy reaches"},
    [WEFT_COPY_LOOP] = {"loop", "a copy loops through"},
    [WEFT_COPY_DEAD_PORT] = {"dead-port", "a copy finds no working link at"},
};

static json_t *json_faults(const weft_network *network, const weft_multicast_audit *audit)
{
    json_t *faults = json_array();
    for (size_t i = 0; i < audit->fault_count; i++) {
        const weft_copy_fault *fault = &audit->faults[i];
        json_t *sender =
            fault->sender == WEFT_NONE ? json_null() : json_vertex(network, fault->sender);
        json_t *port = fault->port == WEFT_NONE ? json_null() : json_integer(fault->port);
        json_array_append_new(faults,
                              json_pack("{so so so so ss}", "group", json_text(fault->group),
                                        "sender", sender, "at", json_vertex(network, fault->at),
                                        "port", port, "cause", causes[fault->cause].key));
    }
    return faults;
}

/* An ejection channel leads from port 0 to port 0 of one vertex, with its class as the VC. */
static json_t *json_resource(const weft_network *network, const weft_resource *resource)
{
    if (resource->hop.channel != WEFT_NONE)
        return json_hop(network, resource->hop);
    return json_pack("{so si so si si}", "from", json_vertex(network, resource->vertex),
                     "from_port", 0, "to", json_vertex(network, resource->vertex), "to_port", 0,
                     "vc", (int)resource->ejection);
}

static void cover_union(json_t *object, const weft_network *network,
                        const weft_multicast_audit *audit)
{
    json_object_set_new(object, "assumes", json_conditions(audit->assumes));
    json_object_set_new(object, "method", json_text(audit->method));
    json_object_set_new(object, "deadlock_free",
                        audit->deadlock_free == WEFT_UNPROVEN
                            ? json_null()
                            : json_boolean(audit->deadlock_free == WEFT_PROVEN));
    if (audit->deadlock_free != WEFT_PROVEN)
        json_object_set(object, "all_deadlock_free", json_object_get(object, "deadlock_free"));
    if (!audit->safe)
        json_object_set_new(object, "safe", json_false());
    if (audit->cycle_length)
        json_object_set_new(object, "cycle", json_array());
    for (size_t i = 0; i < audit->cycle_length; i++) {
        json_t *step = json_resource(network, &audit->cycle[i]);
        json_object_set_new(step, "source", json_null());
        json_object_set_new(step, "destination", json_null());
        json_object_set_new(step, "group", json_text(audit->cycle_groups[i]));
        json_array_append_new(json_object_get(object, "cycle"), step);
    }
}

static void append_faults(GString *text, const weft_network *network,
                          const weft_multicast_audit *audit)
{
    size_t shown = MIN(audit->fault_count, SHOWN_FAULTS);
    if (!shown)
        return;
    g_autoptr(sheet) table = sheet_create("l");
    g_string_append(text, "\nCopies that go wrong:\n");
    for (const weft_copy_fault *fault = audit->faults; fault < audit->faults + shown; fault++) {
        g_autofree char *port =
            fault->port == WEFT_NONE ? g_strdup("") : g_strdup_printf(", port %u", fault->port);
        sheet_row(table, "\tgroup %s\tfrom %s:\t%s %s%s", fault->group,
                  fault->sender == WEFT_NONE ? "anyone" : weft_vertex_name(network, fault->sender),
                  causes[fault->cause].phrase, weft_vertex_name(network, fault->at), port);
    }
    sheet_append_to(table, text);
    if (audit->fault_total > shown)
        g_string_append_printf(text, "  and %" PRIu64 " more\n", audit->fault_total - shown);
}

static void append_cycle(GString *text, const weft_network *network,
                         const weft_multicast_audit *audit)
{
    if (!audit->cycle_length)
        return;
    g_string_append(text, "\nThe cycle. Each packet holds its hop and waits for the next line's, "
                          "the last for the first's:\n");
    g_autoptr(sheet) table = sheet_create("llrlrl");
    sheet_row(table, "\tfrom\tport\tto\tVC\tpacket");
    for (size_t i = 0; i < audit->cycle_length; i++) {
        const weft_resource *resource = &audit->cycle[i];
        const char *from = weft_vertex_name(network, resource->vertex);
        if (resource->hop.channel == WEFT_NONE) {
            sheet_row(table, "\t%s\t0\tits endpoint\t%u", from, resource->ejection);
        } else {
            weft_channel c = weft_network_channel(network, resource->hop.channel);
            sheet_row(table, "\t%s\t%u\t%s\t%u", from, c.from_port, weft_vertex_name(network, c.to),
                      resource->hop.vc);
        }
        const char *group = audit->cycle_groups[i];
        sheet_cell(table, "%s%s", group ? "group " : "unicast", group ? group : "");
    }
    sheet_append_to(table, text);
}

static void append_verdict(GString *text, const weft_multicast_audit *audit, const char *path,
                           const char *groups_path)
{
    static const char *const answers[] = {[WEFT_UNPROVEN] = "UNPROVEN, so treated as unsafe",
                                          [WEFT_PROVEN] = "deadlock-free, proven",
                                          [WEFT_REFUTED] = "NOT deadlock-free"};
    g_string_append_c(text, '\n');
    text_fact(text, "Multicast", "checked %s: %zu group%s, %" PRIu64 " sender%s", path,
              audit->groups, plural(audit->groups), audit->senders, plural(audit->senders));
    if (!audit->groups)
        return;
    if (groups_path)
        text_fact(text, "", "against the members in %s", groups_path);
    if (audit->inferred_groups)
        text_fact(text, "", "the members of %zu group%s are those that the tables deliver to",
                  audit->inferred_groups, plural(audit->inferred_groups));
    if (audit->fault_total)
        text_fact(text, "Copies", "%" PRIu64 " go WRONG", audit->fault_total);
    else
        text_fact(text, "Copies", "every member gets one from each sender");
    text_fact(text, "With unicast", "%s under %s switching:", answers[audit->deadlock_free],
              audit->switching);
    text_fact(text, "", "%s", audit->method);
    if (audit->deadlock_free == WEFT_PROVEN)
        text_conditions(text, audit->assumes);
}

void report_multicast_audit(weft_request *call, const weft_network *network,
                            const weft_multicast_audit *audit, const char *path,
                            const char *groups_path)
{
    json_object_set_new(
        call->json, "multicast",
        json_pack("{so so sb sO ss si si sI sI sI sI sI so}", "file", json_text(path),
                  "groups_file", json_text(groups_path), "safe", audit->safe,
                  "unicast_deadlock_free", json_object_get(call->json, "deadlock_free"),
                  "switching", audit->switching, "ejection", (int)audit->ejection, "vcs",
                  (int)audit->vcs, "groups", (json_int_t)audit->groups, "inferred_groups",
                  (json_int_t)audit->inferred_groups, "senders", (json_int_t)audit->senders,
                  "unreachable", (json_int_t)audit->unreachable, "fault_total",
                  (json_int_t)audit->fault_total, "faults", json_faults(network, audit)));
    if (audit->groups)
        cover_union(call->json, network, audit);
    if (audit->deadlock_free != WEFT_PROVEN)
        g_string_replace(call->text, "yes, proven:", "only without multicast, where", 1);
    append_verdict(call->text, audit, path, groups_path);
    append_faults(call->text, network, audit);
    append_cycle(call->text, network, audit);
    call->answer_is_no |= !audit->safe;
}
