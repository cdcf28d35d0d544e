#include "formats/writing.h"

#include "base/context.h"
#include "network/technology.h"

#include <math.h>

static unsigned things_to_lose(const weft_network *network)
{
    const weft_counts *counts = &network->counts;
    unsigned present =
        (counts->switches || counts->hosts ? LOSES_KINDS : 0) |
        (counts->service_hosts ? LOSES_SERVICE_HOSTS : 0) |
        (network->fabric_nodes ? LOSES_GUIDS : 0) | (network_has_roles(network) ? LOSES_ROLES : 0) |
        (network->technology != technology_of_lengths(network) ? LOSES_TECHNOLOGY : 0);
    for (uint32_t c = 0; c < network->channel_count; c++) {
        const struct cable *cable = &network->cables[network->channels[c].cable];
        present |= (cable->gbps != DEFAULT_GBPS ? LOSES_BANDWIDTHS : 0) |
                   (cable_delay_ns(cable) > 0 ? LOSES_DELAYS : 0) |
                   (!isnan(cable->price) || !isnan(cable->watts) || !isnan(cable->pj_per_bit)
                        ? LOSES_CABLE_COSTS
                        : 0);
    }
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        const struct model *model = &network->models[network->vertices[v].model];
        present |= !isnan(model->price) || !isnan(model->watts) ? LOSES_VERTEX_COSTS : 0;
    }
    return present;
}

void warn_of_losses(const weft_network *network, const weft_write_options *options, unsigned losses)
{
    static const char *const names[] = {
        "kinds of vertex",
        "service hosts",
        "bandwidths",
        "lengths and latencies",
        "price and power of cables",
        "price and power of vertices",
        "GUIDs and LIDs",
        "the technology",
        "which endpoints are requesters and responders",
    };
    losses = (losses | LOSES_ROLES) & things_to_lose(network);
    g_autoptr(GString) lost = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (losses >> i & 1)
            g_string_append_printf(lost, "%s%s", lost->len ? "; " : "", names[i]);
    }
    if (losses)
        context_warn(options->context, "the format %s leaves out: %s (json keeps everything)",
                     options->format, lost->str);
    const weft_counts *counts = &network->counts;
    bool renumbers = counts->endpoints < network->endpoint_limit;
    if (counts->failed_vertices || counts->failed_channels)
        context_warn(options->context, "leaving out what has failed (vertices: %u, channels: %u)%s",
                     counts->failed_vertices, counts->failed_channels,
                     renumbers ? ", so later endpoints get lower numbers when the file is read"
                               : "");
}

weft_status require_two_way(const weft_network *network, const char *what, weft_error *error)
{
    for (uint32_t c = 0; c < network->channel_count; c++) {
        const struct channel *channel = &network->channels[c];
        if (channel->reverse == WEFT_NONE)
            return weft_fail(
                error, WEFT_UNSUPPORTED,
                "%s has only two-way links, but the channel from %s to %s is one-way" REMEDY
                "try --format dot, graphml or cables",
                what, weft_vertex_name(network, channel->from),
                weft_vertex_name(network, channel->to));
    }
    return WEFT_OK;
}

bool has_one_way_cable(const weft_network *network)
{
    for (uint32_t c = 0; c < network->channel_count; c++) {
        if (network->channels[c].one_way)
            return true;
    }
    return false;
}

const char *figure_text(double figure, char text[G_ASCII_DTOSTR_BUF_SIZE])
{
    if (figure >= 0 && figure < INT32_MAX && figure == floor(figure)) {
        /* printf() would take a fifth of the time of a large export. */
        char *end = text + 1;
        for (int rest = (int)figure; rest > 9; rest /= 10)
            end++;
        *end = '\0';
        for (int rest = (int)figure; end > text; rest /= 10)
            *--end = (char)('0' + rest % 10);
        return text;
    }
    g_ascii_formatd(text, G_ASCII_DTOSTR_BUF_SIZE, "%.15g", figure);
    if (g_ascii_strtod(text, NULL) != figure)
        g_ascii_dtostr(text, G_ASCII_DTOSTR_BUF_SIZE, figure);
    return text;
}
