#include "analysis/reports/legacy.h"
#include "analysis/reports/sections/section.h"

static void counts_to_json(const analysis *results, const void *result, json_t *object)
{
    (void)result;
    const weft_counts *counts = weft_network_counts(results->network);
    json_object_set_new(object, "network", json_text(weft_network_name(results->network)));
    technology_fill_json(object, weft_network_technology(results->network));
    set_figure(object, "endpoints", counts->endpoints);
    set_figure(object, "routers", counts->routers);
    set_figure(object, "channels", counts->channels);
    set_figure(object, "router_channels", counts->router_channels);
    set_figure(object, "radix", counts->radix);
    set_figure(object, "switches", counts->switches);
    set_figure(object, "hosts", counts->hosts);
    set_figure(object, "nodes", counts->nodes);
    set_figure(object, "service_hosts", counts->service_hosts);
    set_figure(object, "failed_vertices", counts->failed_vertices);
    set_figure(object, "failed_channels", counts->failed_channels);
    failed_endpoints_fill_json(object, results->network);
}

static void counts_to_text(const analysis *results, const void *result, GString *text)
{
    (void)result;
    const weft_counts *counts = weft_network_counts(results->network);
    text_fact(text, "Network", "%s", weft_network_name(results->network));
    technology_append_text(text, weft_network_technology(results->network));
    if (counts->service_hosts)
        text_fact(text, "Endpoints", "%u, and %u service host%s", counts->endpoints,
                  counts->service_hosts, plural(counts->service_hosts));
    else
        text_fact(text, "Endpoints", "%u", counts->endpoints);
    text_fact(text, "Routers", "%u, radix %u", counts->routers, counts->radix);
    if (counts->channels == counts->router_channels)
        text_fact(text, "Channels", "%u", counts->channels);
    else
        text_fact(text, "Channels", "%u, %u between routers", counts->channels,
                  counts->router_channels);
    if (counts->failed_vertices || counts->failed_channels)
        text_fact(text, "Failed", "%u %s, %u channel%s", counts->failed_vertices,
                  counts->failed_vertices == 1 ? "vertex" : "vertices", counts->failed_channels,
                  plural(counts->failed_channels));
    failed_endpoints_append_text(text, results->network);
}

const struct section counts_section = {
    .name = "counts",
    .summary = "Endpoints, routers, channels and radix; always given",
    .always = true,
    .to_json = counts_to_json,
    .to_text = counts_to_text,
};
