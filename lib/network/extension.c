#include "network/extension.h"

#include "base/error.h"
#include "network/fabric.h"
#include "network/pairing.h"
#include "network/parts.h"

weft_status extension_start(network_builder *builder, const weft_network *base, weft_error *error)
{
    weft_network graph = *base;
    graph.description = graph.routes = (struct attachment){0};
    TRY(builder_add_network(builder, &graph, NULL, NULL, error));
    builder->has_technology = base->technology != WEFT_IDEAL;
    for (uint32_t v = 0; v < base->vertex_count; v++)
        builder->port_uses.items[v].next_free =
            base->models[base->vertices[v].model].named_ports + 1;
    /* builder_intern_cable() numbers cables by their keys. */
    while (builder->cable_keys.offsets.count + 1 < builder->cables.count) {
        g_autofree char *key = g_strdup_printf("%zu", builder->cable_keys.offsets.count);
        TRY(names_intern(&builder->cable_keys, key, NULL, NULL, error));
    }
    return WEFT_OK;
}

static weft_status check_end(const network_builder *builder, const weft_network *base,
                             uint32_t vertex, weft_error *error)
{
    if (vertex >= base->vertex_count)
        return WEFT_OK;
    const struct vertex *before = &base->vertices[vertex];
    if (before->failed)
        return weft_fail(error, WEFT_INVALID, "%s has failed in %s, so a link to it would not work",
                         weft_vertex_name(base, vertex), base->name);
    if (base->fabric_nodes && builder->vertices.items[vertex].ports > before->ports)
        return weft_fail(error, WEFT_INVALID, "%s needs port %u, but has only %u",
                         weft_vertex_name(base, vertex), builder->vertices.items[vertex].ports,
                         before->ports);
    return WEFT_OK;
}

weft_status extension_check_link(const network_builder *builder, const weft_network *base,
                                 const struct link_spec *link, weft_error *error)
{
    if (base->fabric_nodes && link->one_way)
        return weft_fail(error, WEFT_INVALID,
                         "%s is an InfiniBand fabric, which has only two-way links", base->name);
    TRY(check_end(builder, base, link->from, error));
    return check_end(builder, base, link->to, error);
}

/* Hands out blocks of GUIDS_PER_NODE in which the base has no GUID. */
struct guid_source {
    struct keyed *used; /* blocks */
    size_t count;
    uint64_t next_host, next_switch;
};

static void list_used_guids(const weft_network *base, struct guid_source *source)
{
    for (uint32_t v = 0; v < base->vertex_count; v++) {
        source->used[source->count++].key = base->fabric_nodes[v].guid / GUIDS_PER_NODE;
        source->used[source->count++].key = base->fabric_nodes[v].system_guid / GUIDS_PER_NODE;
    }
    for (uint32_t p = 0; p < base->fabric_port_count; p++)
        source->used[source->count++].key = base->fabric_ports[p].guid / GUIDS_PER_NODE;
    keyed_sort(source->used, source->count);
}

static uint64_t take_guid(struct guid_source *source, bool for_switch)
{
    uint64_t *next = for_switch ? &source->next_switch : &source->next_host;
    while (keyed_find(source->used, source->count, *next / GUIDS_PER_NODE) != WEFT_NONE)
        *next += GUIDS_PER_NODE;
    *next += GUIDS_PER_NODE;
    return *next - GUIDS_PER_NODE;
}

static weft_status add_nodes(network_builder *builder, const weft_network *base,
                             struct guid_source *guids, weft_error *error)
{
    for (uint32_t v = base->vertex_count; v < builder->vertices.count; v++) {
        const struct vertex *vertex = &builder->vertices.items[v];
        const char *name =
            pool_string(&builder->network->memory, names_at(&builder->network->names, v));
        uint64_t guid = take_guid(guids, vertex->kind == WEFT_SWITCH);
        struct fabric_node node = {guid, guid, .description = name};
        if (!name || !vector_push(&builder->fabric_nodes, node))
            return weft_out_of_memory(error);
        if (vertex->kind == WEFT_NODE || vertex->ports > LAST_FABRIC_PORT)
            return weft_fail(error, WEFT_INVALID,
                             "%s is an InfiniBand fabric, so %s must be a switch or a host, with "
                             "at most %d ports",
                             base->name, name, LAST_FABRIC_PORT);
        if (vertex->kind == WEFT_SWITCH)
            TRY(builder_add_fabric_port(builder, &(struct fabric_port){guid, v}, error));
    }
    return WEFT_OK;
}

static bool has_fabric_port(const weft_network *base, uint32_t vertex, unsigned port)
{
    uint32_t place = fabric_port_place(base, vertex, port);
    return place < base->fabric_port_count && base->fabric_ports[place].vertex == vertex &&
           base->fabric_ports[place].port == port;
}

/* A subnet manager gives all hosts one LMC. */
static weft_status add_host_ports(network_builder *builder, const weft_network *base,
                                  struct guid_source *guids, weft_error *error)
{
    uint8_t lmc = 0;
    for (uint32_t p = 0; p < base->fabric_port_count; p++)
        lmc = base->fabric_ports[p].port ? MAX(lmc, base->fabric_ports[p].lmc) : lmc;
    for (size_t i = base->channel_count; i < builder->channels.count; i++) {
        const struct channel *c = &builder->channels.items[i];
        if (builder->vertices.items[c->from].kind != WEFT_HOST ||
            has_fabric_port(base, c->from, c->from_port))
            continue;
        uint64_t guid = c->from < base->vertex_count ? take_guid(guids, false)
                                                     : builder->fabric_nodes.items[c->from].guid;
        struct fabric_port port = {guid + c->from_port, c->from, c->from_port, .lmc = lmc};
        TRY(builder_add_fabric_port(builder, &port, error));
    }
    return WEFT_OK;
}

/* A gap among the base's LIDs may belong to a host that is switched off, so gaps are used only if
 * the rest are too few. Ports of the base that lack a LID have a claim on the one that they get
 * when the fabric is written, since its tables have that. */
static weft_status assign_new_lids(network_builder *builder, const weft_network *base,
                                   pool *scratch, weft_error *error)
{
    size_t old = base->fabric_port_count, count = builder->fabric_ports.count, assigned = 0;
    struct fabric_port *ports =
        pool_copy(scratch, builder->fabric_ports.items, count, sizeof *ports);
    if (scratch->failed)
        return weft_out_of_memory(error);
    TRY(fabric_assign_lids(ports, old, 0, &assigned, error));
    uint64_t end = 0, most_needed = 0;
    for (size_t p = 0; p < count; p++) {
        if (p < old)
            end = MAX(end, ports[p].lid + (1U << ports[p].lmc));
        else
            most_needed += 2U << ports[p].lmc; /* with the gap that aligns them */
    }
    TRY(fabric_assign_lids(ports, count, end + most_needed <= LAST_UNICAST_LID ? end : 0, &assigned,
                           error));
    for (size_t p = 0; p < count; p++) {
        if (!has_fabric_port(base, ports[p].vertex, ports[p].port))
            builder->fabric_ports.items[old++] = ports[p];
    }
    return WEFT_OK;
}

weft_status extension_finish(network_builder *builder, const weft_network *base, weft_error *error)
{
    if (!base->fabric_nodes)
        return WEFT_OK;
    g_auto(pool) scratch = {0};
    struct guid_source guids = {
        pool_new(&scratch, struct keyed, 2 * (size_t)base->vertex_count + base->fabric_port_count),
        .next_host = FIRST_HOST_GUID, .next_switch = FIRST_SWITCH_GUID};
    if (scratch.failed)
        return weft_out_of_memory(error);
    list_used_guids(base, &guids);
    TRY(add_nodes(builder, base, &guids, error));
    TRY(add_host_ports(builder, base, &guids, error));
    return assign_new_lids(builder, base, &scratch, error);
}
