#include "reports/faults.h"

#include "json.h"
#include "sheet.h"

enum {
    NAMES_IN_TEXT = 8,
    NAMES_IN_JSON = 1000,
};

/* Returns how many it stored. Service hosts are left out. */
static uint32_t list_failed(const weft_network *network, uint32_t *vertices, uint32_t capacity)
{
    const weft_counts *counts = weft_network_counts(network);
    uint32_t count = 0;
    for (uint32_t v = 0; v < counts->vertices && count < counts->failed_endpoints; v++) {
        uint32_t endpoint = weft_vertex_endpoint(network, v);
        if (endpoint >= counts->endpoints + counts->failed_endpoints ||
            weft_endpoint_vertex(network, endpoint) != WEFT_NONE)
            continue;
        if (count == capacity)
            break;
        vertices[count++] = v;
    }
    return count;
}

void failed_endpoints_fill_json(json_t *object, const weft_network *network)
{
    uint32_t vertices[NAMES_IN_JSON], listed = list_failed(network, vertices, NAMES_IN_JSON);
    json_t *names = json_array();
    for (uint32_t i = 0; i < listed; i++)
        json_array_append_new(names, json_vertex(network, vertices[i]));
    json_object_set_new(object, "failed_endpoint_count",
                        json_integer(weft_network_counts(network)->failed_endpoints));
    json_object_set_new(object, "failed_endpoints", names);
}

void failed_endpoints_append_text(GString *text, const weft_network *network)
{
    uint32_t vertices[NAMES_IN_TEXT], listed = list_failed(network, vertices, NAMES_IN_TEXT);
    uint32_t count = weft_network_counts(network)->failed_endpoints;
    g_autoptr(GString) names = g_string_new(NULL);
    for (uint32_t i = 0; i < listed; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "",
                               weft_vertex_name(network, vertices[i]));
    if (count > listed)
        g_string_append_printf(names, " and %u more", count - listed);
    if (count)
        text_fact(text, "Failed endpoints", "%s", names->str);
}

void report_failed_endpoints(struct invocation *call, const weft_network *network)
{
    failed_endpoints_fill_json(call->json, network);
    failed_endpoints_append_text(call->text, network);
}
