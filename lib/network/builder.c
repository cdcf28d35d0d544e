#include "base/error.h"
#include "base/limits.h"
#include "network/cable.h"
#include "network/parts.h"

#include <string.h>

enum direction {
    OUTWARD,
    INWARD,
};

network_builder *builder_create(const char *name, const weft_context *context)
{
    network_builder *builder = g_new0(network_builder, 1);
    builder->context = context;
    builder->network = g_new0(weft_network, 1);
    g_autofree char *valid_name = g_utf8_make_valid(name, -1);
    builder->network->name = pool_string(&builder->network->memory, valid_name);
    if (!vector_push(&builder->cables, (struct cable)CABLE_INIT) ||
        !vector_push(&builder->models, (struct model)MODEL_INIT))
        builder->network->memory.failed = true;
    return builder;
}

void builder_destroy(network_builder *builder)
{
    if (!builder)
        return;
    weft_network_destroy(builder->network);
    g_free(builder->vertices.items);
    for (size_t v = 0; v < builder->port_uses.count; v++)
        g_free(builder->port_uses.items[v].high);
    g_free(builder->port_uses.items);
    g_free(builder->channels.items);
    g_free(builder->failed_channels.items);
    g_free(builder->cables.items);
    names_clear(&builder->cable_keys);
    g_free(builder->models.items);
    g_free(builder->arrays.items);
    g_free(builder->indices.items);
    g_free(builder->positions.items);
    g_free(builder->fabric_nodes.items);
    g_free(builder->fabric_ports.items);
    g_free(builder);
}

static weft_status stored(const network_builder *builder, bool pushed, weft_error *error)
{
    return pushed && !builder->network->memory.failed ? WEFT_OK : weft_out_of_memory(error);
}

weft_status builder_add_cable(network_builder *builder, const struct cable *cable, uint32_t *number,
                              weft_error *error)
{
    TRY(cable_check_gbps(cable->gbps, error));
    struct cable copy = *cable;
    copy.name = pool_string(&builder->network->memory, cable->name);
    copy.medium = pool_string(&builder->network->memory, cable->medium);
    *number = builder->cables.count;
    return stored(builder, vector_push(&builder->cables, copy), error);
}

weft_status builder_intern_cable(network_builder *builder, const struct cable *cable,
                                 uint32_t *number, weft_error *error)
{
    g_autofree char *key = g_strdup_printf(
        "%a %d %a %a %a %a %a %a %u %zu %s %s", cable->gbps, cable->gbps_stated, cable->latency_ns,
        cable->length_m, cable->price, cable->watts, cable->conversion_ns, cable->pj_per_bit,
        cable->lanes, strlen(cable->name), cable->name, cable->medium ? cable->medium : "");
    bool is_new;
    TRY(cable_check_gbps(cable->gbps, error));
    TRY(names_intern(&builder->cable_keys, key, number, &is_new, error));
    ++*number;
    return is_new ? builder_add_cable(builder, cable, number, error) : WEFT_OK;
}

weft_status builder_add_model(network_builder *builder, const struct model *model, uint32_t *number,
                              weft_error *error)
{
    pool *memory = &builder->network->memory;
    const char **names = pool_new(memory, const char *, model->named_ports);
    for (uint32_t i = 0; names && i < model->named_ports; i++)
        names[i] = pool_string(memory, model->port_names[i]);
    struct model copy = *model;
    copy.port_names = names;
    *number = builder->models.count;
    return stored(builder, vector_push(&builder->models, copy), error);
}

weft_status builder_add_array(network_builder *builder, const struct vertex_array *array,
                              uint32_t *number, weft_error *error)
{
    struct vertex_array copy = {pool_string(&builder->network->memory, array->name), array->rank};
    *number = builder->arrays.count;
    return stored(builder, vector_push(&builder->arrays, copy), error);
}

weft_status builder_add_fabric_port(network_builder *builder, const struct fabric_port *port,
                                    weft_error *error)
{
    if (port->lmc > 7)
        return weft_fail(error, WEFT_INVALID, "an LMC is at most 7, not %u", port->lmc);
    return stored(builder, vector_push(&builder->fabric_ports, *port), error);
}

uint32_t builder_find(const network_builder *builder, const char *name)
{
    return names_find(&builder->network->names, name);
}

uint32_t builder_vertex_count(const network_builder *builder)
{
    return builder->vertices.count;
}

struct model builder_model(const network_builder *builder, uint32_t number)
{
    return builder->models.items[number];
}

weft_status builder_check_ports(const network_builder *builder, uint64_t more, weft_error *error)
{
    return limit_check(builder->context, LIMIT_PORTS, builder->port_count + more, error);
}

static weft_status check_port_exists(const network_builder *builder, const char *name,
                                     uint32_t model, uint32_t port, weft_error *error)
{
    uint32_t radix = builder->models.items[model].radix;
    if (radix && port > radix)
        return weft_fail(error, WEFT_INVALID, "%s needs port %u, but its radix is %u", name, port,
                         radix);
    if (port > MAX_PORT)
        return weft_fail(error, WEFT_LIMIT, "%s needs port %u, but no vertex can have more than %d",
                         name, port, MAX_PORT);
    return WEFT_OK;
}

/* A name goes into one line of a table, a comment or a terminal. */
static weft_status check_name(const char *name, weft_error *error)
{
    if (!*name)
        return weft_fail(error, WEFT_INVALID, "a vertex needs a name");
    for (const char *c = name; *c; c++) {
        if (g_ascii_iscntrl(*c))
            return weft_fail(error, WEFT_INVALID, "the name '%s' has a control character", name);
    }
    return WEFT_OK;
}

static bool store_extras(network_builder *builder, const struct vertex_spec *spec)
{
    uint32_t rank = spec->index ? builder->arrays.items[spec->array].rank : 0;
    bool ok = true;
    for (uint32_t i = 0; ok && i < rank; i++)
        ok = vector_push(&builder->indices, spec->index[i]);
    if (spec->position) {
        while (ok && builder->positions.count < builder->vertices.count)
            ok = vector_push(&builder->positions, (struct position){NAN, NAN});
        ok = ok && vector_push(&builder->positions, *spec->position);
    }
    if (spec->fabric) {
        struct fabric_node node = *spec->fabric;
        node.description = pool_string(&builder->network->memory, node.description);
        ok = ok && vector_push(&builder->fabric_nodes, node);
    }
    return ok;
}

weft_status builder_check_vertex(const network_builder *builder, const struct vertex_spec *spec,
                                 weft_error *error)
{
    TRY(stored(builder, true, error));
    TRY(limit_check(builder->context, LIMIT_VERTICES, builder->vertices.count + 1, error));
    TRY(check_name(spec->name, error));
    TRY(check_port_exists(builder, spec->name, spec->model, spec->ports, error));
    TRY(builder_check_ports(builder, spec->ports, error));
    if (spec->service && spec->kind != WEFT_HOST)
        return weft_fail(error, WEFT_INVALID, "%s is not a host, so it cannot be a service host",
                         spec->name);
    if ((unsigned)spec->role > WEFT_RESPONDER)
        return weft_fail(error, WEFT_INVALID, "%s must be a requester, a responder or both",
                         spec->name);
    if (spec->role != WEFT_BOTH_ROLES && (spec->service || spec->kind == WEFT_SWITCH))
        return weft_fail(error, WEFT_INVALID, "%s is a %s and no endpoint, so it cannot be a %s",
                         spec->name, spec->service ? "service host" : "switch",
                         weft_role_info(spec->role).name);
    return WEFT_OK;
}

weft_status builder_add_vertex(network_builder *builder, const struct vertex_spec *spec,
                               uint32_t *number, weft_error *error)
{
    TRY(builder_check_vertex(builder, spec, error));
    uint32_t count = builder->vertices.count;
    uint32_t named = names_add(&builder->network->names, spec->name);
    if (named < count)
        return weft_fail(error, WEFT_INVALID, "there is already a vertex named '%s'", spec->name);

    struct vertex vertex = {
        .model = spec->model,
        .array = spec->index ? spec->array : WEFT_NONE,
        .index = builder->indices.count,
        .ports = spec->ports,
        .kind = spec->kind,
        .role = spec->role,
        .service = spec->service,
        .failed = spec->failed,
    };
    if (number)
        *number = count;
    builder->port_count += spec->ports;
    bool ok = named == count && store_extras(builder, spec) &&
              vector_push(&builder->vertices, vertex) &&
              vector_push(&builder->port_uses, (struct port_use){.next_free = spec->ports + 1});
    return stored(builder, ok, error);
}

static bool is_taken(const network_builder *builder, uint32_t vertex, uint32_t port,
                     enum direction direction)
{
    const struct port_use *use = &builder->port_uses.items[vertex];
    uint32_t word = port / 64;
    return word <= use->high_count &&
           (word ? use->high[word - 1] : use->low)[direction] >> port % 64 & 1;
}

static bool mark_taken(struct port_use *use, uint32_t port, enum direction direction)
{
    uint32_t word = port / 64;
    if (word > use->high_count) {
        uint32_t count = MAX(word, 2 * use->high_count);
        void *grown = g_try_realloc_n(use->high, count, sizeof *use->high);
        if (!grown)
            return false;
        use->high = grown;
        memset(use->high + use->high_count, 0, (count - use->high_count) * sizeof *use->high);
        use->high_count = count;
    }
    (word ? use->high[word - 1] : use->low)[direction] |= UINT64_C(1) << port % 64;
    return true;
}

static weft_status take(network_builder *builder, uint32_t vertex, uint32_t port,
                        enum direction direction, weft_error *error)
{
    struct vertex *v = &builder->vertices.items[vertex];
    const struct model *model = &builder->models.items[v->model];
    const char *name = names_at(&builder->network->names, vertex);
    TRY(check_port_exists(builder, name, v->model, port, error));
    if (is_taken(builder, vertex, port, direction)) {
        const char *way = direction == OUTWARD ? "an outgoing" : "an incoming";
        if (port <= model->named_ports)
            return weft_fail(error, WEFT_INVALID, "%s.%s (port %u) already has %s channel", name,
                             model->port_names[port - 1], port, way);
        return weft_fail(error, WEFT_INVALID, "port %u of %s already has %s channel", port, name,
                         way);
    }
    if (!mark_taken(&builder->port_uses.items[vertex], port, direction))
        return weft_out_of_memory(error);
    if (port <= v->ports)
        return WEFT_OK;
    builder->port_count += port - v->ports;
    v->ports = port;
    return builder_check_ports(builder, 0, error);
}

static weft_status take_end(network_builder *builder, uint32_t vertex, uint32_t *port,
                            enum direction direction, bool one_way, weft_error *error)
{
    if (*port == 0) {
        uint32_t *next = &builder->port_uses.items[vertex].next_free;
        while (is_taken(builder, vertex, *next, OUTWARD) ||
               is_taken(builder, vertex, *next, INWARD))
            ++*next;
        *port = *next;
    }
    TRY(take(builder, vertex, *port, direction, error));
    return one_way ? WEFT_OK : take(builder, vertex, *port, !direction, error);
}

static bool store_channel(network_builder *builder, struct channel channel, bool failed)
{
    failed = failed || builder->vertices.items[channel.from].failed ||
             builder->vertices.items[channel.to].failed;
    return failed ? vector_push(&builder->failed_channels, channel)
                  : vector_push(&builder->channels, channel);
}

weft_status builder_add_link(network_builder *builder, const struct link_spec *spec,
                             weft_error *error)
{
    size_t count = builder->channels.count + builder->failed_channels.count;
    TRY(limit_check(builder->context, LIMIT_CHANNELS, count + (spec->one_way ? 1 : 2), error));
    uint32_t from_port = spec->from_port, to_port = spec->to_port;
    TRY(take_end(builder, spec->from, &from_port, OUTWARD, spec->one_way, error));
    TRY(take_end(builder, spec->to, &to_port, INWARD, spec->one_way, error));

    struct channel there = {spec->from, spec->to, WEFT_NONE,    spec->cable,
                            from_port,  to_port,  spec->one_way};
    struct channel back = {spec->to, spec->from, WEFT_NONE, spec->cable, to_port, from_port};
    bool ok = store_channel(builder, there, spec->failed) &&
              (spec->one_way || store_channel(builder, back, spec->failed));
    return stored(builder, ok, error);
}
