#include "analysis/reports/multicast.h"

#include "analysis/reports/json.h"
#include "analysis/reports/legacy.h"
#include "analysis/reports/sheet.h"

#include <inttypes.h>

static void set_count(json_t *object, const char *key, uint64_t count)
{
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

static json_t *resource_json(const weft_network *network, const weft_resource *resource)
{
    json_t *from = json_vertex(network, resource->vertex);
    if (resource->hop.channel == WEFT_NONE)
        return json_pack("{so si si}", "from", from, "port", 0, "vc", (int)resource->ejection);
    return json_pack("{so si si}", "from", from, "port",
                     (int)weft_network_channel(network, resource->hop.channel).from_port, "vc",
                     (int)resource->hop.vc);
}

static json_t *cycle_json(const weft_network *network, const weft_multicast_verdict *verdict)
{
    json_t *cycle = json_array();
    for (size_t i = 0; i < verdict->cycle_length; i++)
        json_array_append_new(cycle, resource_json(network, &verdict->cycle[i]));
    return cycle;
}

void multicast_fill_json(json_t *object, const weft_multicast *plan, const weft_network *network,
                         const weft_table *table)
{
    const weft_multicast_verdict *verdict = weft_multicast_get_verdict(plan);
    json_object_set_new(object, "scheme", json_string(verdict->scheme));
    json_object_set_new(object, "engine", json_text(weft_table_engine(table)));
    json_object_set_new(object, "switching", json_string(verdict->switching));
    set_count(object, "groups", verdict->groups);
    set_count(object, "steps", verdict->steps);
    set_count(object, "startups", verdict->startups);
    set_count(object, "channels", verdict->channels);
    set_count(object, "longest", verdict->longest);
    set_count(object, "least_trees", verdict->least_trees);
    set_count(object, "unreachable", verdict->unreachable);
    set_count(object, "vcs", verdict->vcs);
    json_object_set_new(object, "shared_vc",
                        verdict->shared_vc == WEFT_NONE ? json_null()
                                                        : json_integer(verdict->shared_vc));
    set_count(object, "ejection", verdict->ejection);
    json_object_set_new(object, "deadlock_free",
                        verdict->deadlock_free == WEFT_UNPROVEN
                            ? json_null()
                            : json_boolean(verdict->deadlock_free == WEFT_PROVEN));
    json_object_set_new(object, "method", json_text(verdict->method));
    json_object_set_new(object, "assumes", json_conditions(verdict->assumes));
    json_object_set_new(object, "cycle", cycle_json(network, verdict));
}

void multicast_append_text(GString *text, const weft_multicast *plan)
{
    const weft_multicast_verdict *verdict = weft_multicast_get_verdict(plan);
    if (!verdict->safe) {
        text_fact(text, "Multicast", "no: %s", verdict->problem);
        return;
    }
    text_fact(text, "Multicast", "%zu group%s by %s, over %" PRIu64 " channel%s; longest path %u",
              verdict->groups, plural(verdict->groups), verdict->scheme, verdict->channels,
              plural(verdict->channels), verdict->longest);
    text_fact(text, "", "proven deadlock-free with unicast on %u VC%s, under %s switching",
              verdict->vcs, plural(verdict->vcs), verdict->switching);
    text_conditions(text, verdict->assumes);
}

void multicast_append_cycle(GString *text, const weft_multicast *plan, const weft_network *network)
{
    const weft_multicast_verdict *verdict = weft_multicast_get_verdict(plan);
    if (!verdict->cycle_length)
        return;
    g_string_append(text, "Each of these can be held by a packet that waits for the next, and the "
                          "last for the first:\n\n");
    g_autoptr(sheet) table = sheet_create("lrrl");
    sheet_row(table, "From\tPort\tVC\tTo");
    for (size_t i = 0; i < verdict->cycle_length; i++) {
        const weft_resource *resource = &verdict->cycle[i];
        sheet_row(table, "%s", weft_vertex_name(network, resource->vertex));
        if (resource->hop.channel == WEFT_NONE) {
            sheet_cell(table, "0");
            sheet_cell(table, "%u", resource->ejection);
            sheet_cell(table, "its endpoint, by an ejection channel");
            continue;
        }
        weft_channel channel = weft_network_channel(network, resource->hop.channel);
        sheet_cell(table, "%u", channel.from_port);
        sheet_cell(table, "%u", resource->hop.vc);
        sheet_cell(table, "%s", weft_vertex_name(network, channel.to));
    }
    sheet_append_to(table, text);
}
