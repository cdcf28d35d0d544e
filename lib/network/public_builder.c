/* <weft/builder.h>: checks what a program gives, as a reader checks a file, and passes it on. */
#include "base/error.h"
#include "base/limits.h"
#include "network/cable.h"
#include "network/faults.h"
#include "network/parts.h"
#include "network/technology.h"

#include <weft/builder.h>

struct weft_builder {
    weft_context context;
    network_builder *parts; /* NULL once finished */
    /* Links wait until the end, so that one without ports takes none that a later one names. */
    VECTOR(struct link_spec) links;
    uint64_t channel_count;
    name_table arrays;  /* by name and rank, since arrays of one name may differ in rank */
    name_table members; /* each array's key with each tuple of indices in use */
};

/* Accepts NULL. */
static weft_status check_text(const char *what, const char *text, weft_error *error)
{
    if (text && !g_utf8_validate(text, -1, NULL))
        return weft_fail(error, WEFT_INVALID, "%s '%s' is not UTF-8", what, text);
    for (const char *c = text; c && *c; c++) {
        if (g_ascii_iscntrl(*c))
            return weft_fail(error, WEFT_INVALID, "%s '%s' has a control character", what, text);
    }
    return WEFT_OK;
}

static weft_status check_unfinished(const weft_builder *builder, weft_error *error)
{
    if (builder->parts)
        return WEFT_OK;
    return weft_fail(error, WEFT_INVALID, "this builder has finished" REMEDY "create another");
}

weft_status weft_builder_create(const weft_builder_options *options, weft_builder **builder,
                                weft_error *error)
{
    weft_builder_options given =
        options ? *options : (weft_builder_options)WEFT_BUILDER_OPTIONS_INIT;
    weft_technology technology = WEFT_IDEAL;
    *builder = NULL;
    TRY(check_text("the network's name", given.name, error));
    if (given.technology)
        TRY(technology_find(given.technology, &technology, error));
    weft_builder *made = *builder = g_new0(weft_builder, 1);
    made->context = given.context ? *given.context : (weft_context)WEFT_CONTEXT_INIT;
    made->parts = builder_create(given.name ? given.name : "network", &made->context);
    made->parts->has_technology = given.technology != NULL;
    made->parts->network->technology = technology;
    return WEFT_OK;
}

void weft_builder_destroy(weft_builder *builder)
{
    if (!builder)
        return;
    builder_destroy(builder->parts);
    g_free(builder->links.items);
    names_clear(&builder->arrays);
    names_clear(&builder->members);
    g_free(builder);
}

/* Changes nothing unless the vertex fits. */
static weft_status join_array(weft_builder *builder, const weft_vertex *vertex, uint32_t *array,
                              weft_error *error)
{
    if (!vertex->array || !*vertex->array)
        return weft_fail(error, WEFT_INVALID, "the array of '%s' needs a name", vertex->name);
    TRY(check_text("the array's name", vertex->array, error));
    if (vertex->rank > UINT16_MAX || (vertex->rank && !vertex->indices))
        return weft_fail(error, WEFT_INVALID, "'%s' needs as many indices as its rank, at most %d",
                         vertex->name, UINT16_MAX);
    g_autofree char *key = g_strdup_printf("%u %s", vertex->rank, vertex->array);
    g_autoptr(GString) member = g_string_new(key);
    for (uint32_t i = 0; i < vertex->rank; i++)
        g_string_append_printf(member, "\t%d", vertex->indices[i]);
    bool is_new;
    TRY(names_intern(&builder->members, member->str, NULL, &is_new, error));
    if (!is_new)
        return weft_fail(error, WEFT_INVALID, "'%s' has the same indices as another vertex of '%s'",
                         vertex->name, vertex->array);
    TRY(names_intern(&builder->arrays, key, array, &is_new, error));
    if (!is_new)
        return WEFT_OK;
    return builder_add_array(builder->parts, &(struct vertex_array){vertex->array, vertex->rank},
                             array, error);
}

/* Memory that runs out may leave an addition half made, so nothing more can be built on it. */
static weft_status settle(weft_builder *builder, weft_status status)
{
    if (status == WEFT_SYSTEM)
        builder_destroy(g_steal_pointer(&builder->parts));
    return status;
}

weft_status weft_builder_add_vertex(weft_builder *builder, const weft_vertex *vertex,
                                    uint32_t *number, weft_error *error)
{
    struct vertex_spec spec = {
        .name = vertex->name ? vertex->name : "",
        .kind = vertex->kind,
        .service = vertex->service,
        .failed = vertex->failed,
        .role = vertex->role,
        .position = vertex->has_position ? &(struct position){vertex->x, vertex->y} : NULL,
    };
    TRY(check_unfinished(builder, error));
    TRY(check_text("the name", spec.name, error));
    if ((unsigned)vertex->kind > WEFT_NODE)
        return weft_fail(error, WEFT_INVALID, "'%s' must be a switch, a host or a node", spec.name);
    if (vertex->has_position && !(isfinite(vertex->x) && isfinite(vertex->y)))
        return weft_fail(error, WEFT_INVALID, "the position of '%s' must be finite", spec.name);
    TRY(builder_check_vertex(builder->parts, &spec, error));
    /* A name that is taken is refused below, and must not leave its indices behind. */
    if ((vertex->array || vertex->rank) && builder_find(builder->parts, spec.name) == WEFT_NONE) {
        static const int32_t no_indices[1];
        spec.index = vertex->rank ? vertex->indices : no_indices;
        TRY(settle(builder, join_array(builder, vertex, &spec.array, error)));
    }
    return settle(builder, builder_add_vertex(builder->parts, &spec, number, error));
}

uint32_t weft_builder_find(const weft_builder *builder, const char *name)
{
    return builder->parts && name ? builder_find(builder->parts, name) : WEFT_NONE;
}

static weft_status read_figure(const char *name, double given, double *figure, weft_error *error)
{
    if (given == WEFT_NOT_GIVEN)
        return WEFT_OK;
    if (!isfinite(given) || given < 0)
        return weft_fail(error, WEFT_INVALID,
                         "a cable's %s must be finite and not negative, but is %g", name, given);
    *figure = fabs(given);
    return WEFT_OK;
}

static weft_status read_figures(const weft_cable *given, struct cable *cable, weft_error *error)
{
    TRY(read_figure("gbps", given->gbps, &cable->gbps, error));
    TRY(read_figure("length_m", given->length_m, &cable->length_m, error));
    TRY(read_figure("latency_ns", given->latency_ns, &cable->latency_ns, error));
    TRY(read_figure("price", given->price, &cable->price, error));
    TRY(read_figure("watts", given->watts, &cable->watts, error));
    TRY(read_figure("conversion_ns", given->conversion_ns, &cable->conversion_ns, error));
    TRY(read_figure("pj_per_bit", given->pj_per_bit, &cable->pj_per_bit, error));
    cable->gbps_stated = given->gbps != WEFT_NOT_GIVEN;
    cable->lanes = given->lanes;
    if (cable->lanes > MAX_LANES || (cable->lanes && !cable->gbps_stated))
        return weft_fail(error, WEFT_INVALID,
                         "a cable with lanes needs a bandwidth, and has at most %d of them",
                         MAX_LANES);
    return WEFT_OK;
}

/* Equal cables are one kind, as they are in a file. */
static weft_status find_cable(weft_builder *builder, const weft_cable *given, uint32_t *number,
                              weft_error *error)
{
    struct cable cable = CABLE_INIT;
    const char *name = given->name ? given->name : "", *medium = given->medium ? given->medium : "";
    TRY(check_text("the cable's name", name, error));
    TRY(check_text("the medium", medium, error));
    TRY(read_figures(given, &cable, error));
    if (!*name && !*medium && cable_has_no_figures(&cable))
        return WEFT_OK;
    g_autofree char *by_bandwidth = cable_name_by_bandwidth(cable.gbps);
    cable.name = *name ? name : by_bandwidth;
    cable.medium = *medium ? medium : NULL;
    return builder_intern_cable(builder->parts, &cable, number, error);
}

static weft_status check_end(const weft_builder *builder, uint32_t vertex, uint32_t port,
                             weft_error *error)
{
    uint32_t count = builder_vertex_count(builder->parts);
    if (vertex >= count)
        return weft_fail(error, WEFT_INVALID,
                         "a link ends at vertex %u, but only %u have been added", vertex, count);
    if (port > MAX_PORT)
        return weft_fail(error, WEFT_INVALID, "a port's number is at most %d, not %u", MAX_PORT,
                         port);
    return WEFT_OK;
}

weft_status weft_builder_add_link(weft_builder *builder, const weft_link *link, weft_error *error)
{
    struct link_spec spec = {link->from, link->to, link->from_port, link->to_port,
                             .one_way = link->one_way};
    uint64_t channel_count = builder->channel_count + (link->one_way ? 1 : 2);
    TRY(check_unfinished(builder, error));
    TRY(check_end(builder, link->from, link->from_port, error));
    TRY(check_end(builder, link->to, link->to_port, error));
    TRY(limit_check(&builder->context, LIMIT_CHANNELS, channel_count, error));
    if (link->cable)
        TRY(settle(builder, find_cable(builder, link->cable, &spec.cable, error)));
    if (!vector_push(&builder->links, spec))
        return settle(builder, weft_out_of_memory(error));
    struct port_use *uses = builder->parts->port_uses.items;
    uses[link->from].next_free = MAX(uses[link->from].next_free, link->from_port + 1);
    uses[link->to].next_free = MAX(uses[link->to].next_free, link->to_port + 1);
    builder->channel_count = channel_count;
    return WEFT_OK;
}

weft_status weft_builder_finish(weft_builder *builder, weft_network **network, weft_error *error)
{
    *network = NULL;
    TRY(check_unfinished(builder, error));
    g_autoptr(network_builder) parts = g_steal_pointer(&builder->parts);
    for (size_t i = 0; i < builder->links.count; i++)
        TRY(builder_add_link(parts, &builder->links.items[i], error));
    TRY(builder_fail_cut_off(parts, error));
    return builder_freeze(parts, network, error);
}

weft_vertex weft_network_vertex(const weft_network *network, uint32_t index)
{
    const struct vertex *v = &network->vertices[index];
    weft_vertex vertex = {weft_vertex_name(network, index), v->kind, v->service, v->failed,
                          .role = v->role};
    if (v->array != WEFT_NONE) {
        vertex.array = network->arrays[v->array].name;
        vertex.rank = network->arrays[v->array].rank;
        vertex.indices = vertex_index(network, index);
    }
    const struct position *at = network->positions ? &network->positions[index] : NULL;
    if (at && isfinite(at->x) && isfinite(at->y)) {
        vertex.has_position = true;
        vertex.x = at->x;
        vertex.y = at->y;
    }
    return vertex;
}

static double as_given(double figure)
{
    return isnan(figure) ? WEFT_NOT_GIVEN : figure;
}

weft_cable weft_channel_cable(const weft_network *network, uint32_t channel)
{
    uint32_t number = network->channels[channel].cable;
    const struct cable *cable = &network->cables[number];
    return (weft_cable){number ? cable->name : NULL,
                        cable->medium,
                        cable->gbps_stated ? cable->gbps : WEFT_NOT_GIVEN,
                        as_given(cable->length_m),
                        as_given(cable->latency_ns),
                        as_given(cable->price),
                        as_given(cable->watts),
                        as_given(cable->conversion_ns),
                        as_given(cable->pj_per_bit),
                        cable->lanes};
}

uint32_t weft_channel_reverse(const weft_network *network, uint32_t channel)
{
    return network->channels[channel].reverse;
}

bool weft_channel_is_one_way(const weft_network *network, uint32_t channel)
{
    return network->channels[channel].one_way;
}
