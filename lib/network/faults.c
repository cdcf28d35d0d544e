/* Failing vertices and links, by name or at random. */
#include "network/faults.h"

#include "base/context.h"
#include "base/error.h"
#include "base/random.h"
#include "network/parts.h"
#include "network/short_names.h"

#include "base/values/quantity.h"
#include <string.h>

struct faults {
    const weft_network *network;
    bool *vertices, *channels;
};

static void fail_link(struct faults *faults, uint32_t channel)
{
    const struct channel *c = &faults->network->channels[channel];
    faults->channels[channel] = true;
    if (!c->one_way)
        faults->channels[c->reverse] = true;
}

static bool has_already_failed(const weft_network *network, uint32_t vertex, unsigned port)
{
    for (uint32_t i = 0; i < network->counts.failed_channels; i++) {
        const struct channel *c = &network->failed_channels[i];
        if ((c->from == vertex && c->from_port == port) || (c->to == vertex && c->to_port == port))
            return true;
    }
    return false;
}

static bool parse_port(const weft_network *network, uint32_t vertex, const char *text,
                       guint64 *port)
{
    const struct model *model = &network->models[network->vertices[vertex].model];
    if (g_ascii_string_to_unsigned(text, 10, 1, MAX_PORT, port, NULL))
        return true;
    for (*port = 1; *port <= model->named_ports; ++*port) {
        if (g_str_equal(model->port_names[*port - 1], text))
            return true;
    }
    return false;
}

/* Where a port has a one-way channel each way, it names the outgoing one. */
static weft_status fail_port(struct faults *faults, uint32_t vertex, const char *text,
                             weft_error *error)
{
    const weft_network *network = faults->network;
    guint64 port;
    if (!parse_port(network, vertex, text, &port))
        return weft_fail(error, WEFT_INVALID, "%s has no port '%s'; ports are numbered from 1",
                         weft_vertex_name(network, vertex), text);
    uint32_t channel = channel_from_port(network, vertex, port);
    if (channel == WEFT_NONE && has_already_failed(network, vertex, port))
        return WEFT_OK;
    if (channel == WEFT_NONE)
        channel = channel_into_port(network, vertex, port);
    if (channel == WEFT_NONE)
        return weft_fail(error, WEFT_INVALID, "port %s of %s has no link to fail", text,
                         weft_vertex_name(network, vertex));
    fail_link(faults, channel);
    return WEFT_OK;
}

/* Names may hold colons themselves, so the whole text is tried as a vertex first. In a fabric,
 * ":MQM8700/U1" is the end of a switch's name and no port. */
static weft_status fail_named(struct faults *faults, const char *name, weft_error *error)
{
    uint32_t vertex;
    const char *colon = strrchr(name, ':');
    if (colon && faults->network->fabric_nodes && strchr(colon, '/'))
        colon = NULL;
    weft_status status = vertex_find_typed(faults->network, name, &vertex, colon ? NULL : error);
    if (status == WEFT_OK) {
        faults->vertices[vertex] = true;
        return WEFT_OK;
    }
    if (!colon)
        return flag_adapters(faults->network, name, faults->vertices) ? WEFT_OK : status;
    g_autofree char *owner = g_strndup(name, colon - name);
    TRY(vertex_find_typed(faults->network, owner, &vertex, error));
    return fail_port(faults, vertex, colon + 1, error);
}

/* A share is rounded to the nearest whole link, but one above zero fails at least one. */
static weft_status parse_link_count(const char *text, size_t links, size_t *count,
                                    weft_error *error)
{
    guint64 whole;
    if (g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, &whole, NULL)) {
        *count = whole;
        if (whole <= links)
            return WEFT_OK;
        return weft_fail(error, WEFT_INVALID,
                         "cannot fail %s links: only %zu join one router to another", text, links);
    }
    struct number number;
    bool is_number = number_read(text, NULL, &number, NULL) == WEFT_OK;
    double percent = number.value;
    if (!is_number || !g_str_equal(number.unit, "%") || !(percent >= 0 && percent <= 100))
        return weft_fail(error, WEFT_INVALID,
                         "'%s' is neither a count of links, such as 15, nor a share, such as 1%%",
                         text);
    *count = MAX((size_t)round(percent * (double)links / 100), percent > 0 && links > 0);
    return WEFT_OK;
}

/* The links that still work are listed by their lowest channel, and a sample of them is drawn.
 * A seed must mean the same links in every release, so neither step may change. */
static weft_status fail_at_random(struct faults *faults, const char *amount, uint64_t seed,
                                  weft_error *error)
{
    const weft_network *network = faults->network;
    g_autofree uint32_t *links = g_try_new(uint32_t, network->channel_count + 1);
    if (!links)
        return weft_out_of_memory(error);
    size_t link_count = 0, chosen;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        const struct channel *channel = &network->channels[c];
        bool failed =
            faults->channels[c] || faults->vertices[channel->from] || faults->vertices[channel->to];
        if (joins_routers(network, c) && !failed && (channel->one_way || c < channel->reverse))
            links[link_count++] = c;
    }
    TRY(parse_link_count(amount, link_count, &chosen, error));
    random_shuffle(&(struct random){seed}, links, link_count, chosen);
    for (size_t i = 0; i < chosen; i++)
        fail_link(faults, links[i]);
    return WEFT_OK;
}

static weft_status copy_with_faults(const weft_network *network, const weft_fault_options *options,
                                    bool fail_cut_off, weft_network **damaged, weft_error *error)
{
    weft_fault_options given = options ? *options : (weft_fault_options)WEFT_FAULT_OPTIONS_INIT;
    g_auto(pool) scratch = {0};
    struct faults faults = {network, pool_new(&scratch, bool, network->vertex_count),
                            pool_new(&scratch, bool, network->channel_count)};
    if (scratch.failed)
        return weft_out_of_memory(error);
    for (size_t i = 0; given.names && given.names[i]; i++)
        TRY(fail_named(&faults, given.names[i], error));
    if (given.random_links)
        TRY(fail_at_random(&faults, given.random_links, context_seed(given.context), error));

    g_autoptr(network_builder) builder = builder_create(network->name, given.context);
    TRY(builder_add_network(builder, network, faults.vertices, faults.channels, error));
    if (fail_cut_off)
        TRY(builder_fail_cut_off(builder, error));
    return builder_freeze(builder, damaged, error);
}

weft_status weft_network_fail(const weft_network *network, const weft_fault_options *options,
                              weft_network **damaged, weft_error *error)
{
    return copy_with_faults(network, options, true, damaged, error);
}

weft_status network_fail_keeping_endpoints(const weft_network *network,
                                           const weft_fault_options *options,
                                           weft_network **damaged, weft_error *error)
{
    return copy_with_faults(network, options, false, damaged, error);
}

weft_status network_without_faults(const weft_network *network, const weft_context *context,
                                   weft_network **intact, weft_error *error)
{
    g_autoptr(network_builder) builder = builder_create(network->name, context);
    TRY(builder_add_network(builder, network, NULL, NULL, error));
    for (size_t v = 0; v < builder->vertices.count; v++)
        builder->vertices.items[v].failed = false;
    for (size_t c = 0; c < builder->failed_channels.count; c++) {
        if (!vector_push(&builder->channels, builder->failed_channels.items[c]))
            return weft_out_of_memory(error);
    }
    builder->failed_channels.count = 0;
    return builder_freeze(builder, intact, error);
}
