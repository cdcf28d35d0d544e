/* From a dump's nodes and links to vertices, names and cables. */
#include "base/error.h"
#include "formats/infiniband/dump.h"
#include "formats/infiniband/fabric_routes.h"
#include "formats/infiniband/link_speed.h"
#include "network/builder.h"
#include "network/pairing.h"

#include <string.h>

struct dump_builder {
    const fabric_dump *dump;
    network_builder *builder;
    uint32_t *vertex_of; /* by node */
    uint32_t cable_of[LINK_SPEED_COUNT];
};

static struct span own_description(const struct dump_node *node)
{
    return node->description.text ? node->description : node->id;
}

/* The list that Weft writes for ibdmchk has underscores for blanks. */
bool describes_service_host(const char *description)
{
    return strcasestr(description, "Aggregation Node") || strstr(description, "Aggregation_Node") ||
           g_str_has_suffix(description, "/RT");
}

/* With --node-name-map, ibnetdiscover maps an adapter's name everywhere but in its own heading.
 * Files for ibsim have a blank there for each =, which is no new name. */
static struct span description_of(const struct dump_node *node)
{
    if (node->kind != WEFT_HOST)
        return own_description(node);
    g_autofree char *own =
        g_strstrip(g_strdelimit(dump_plain_text(own_description(node)), "=", ' '));
    g_autofree char *mapped = dump_plain_text(node->mapped_name);
    return *mapped && !g_str_equal(mapped, own) ? node->mapped_name : own_description(node);
}

static weft_status add_port(struct dump_builder *maker, const struct dump_port *port,
                            const char *place, weft_error *error)
{
    const struct dump_node *node = &maker->dump->nodes.items[port->node];
    struct fabric_port added = {
        .guid = port->guid ? port->guid : node->guid + port->port,
        .vertex = maker->vertex_of[port->node],
        .port = port->port,
        .lid = port->lid < LID_COUNT ? port->lid : 0,
        .lmc = MIN(port->lmc, UINT8_MAX),
    };
    return file_blame(maker->dump->file, place,
                      builder_add_fabric_port(maker->builder, &added, error), error);
}

static weft_status add_vertex(struct dump_builder *maker, uint32_t number, const char *name,
                              bool repeated, weft_error *error)
{
    const struct dump_node *node = &maker->dump->nodes.items[number];
    struct span given = description_of(node);
    g_autofree char *description = g_strndup(given.text, given.length);
    g_autofree char *own = dump_plain_text(own_description(node));
    g_autofree char *suffixed =
        g_strdup_printf("%s%s" GUID_FORMAT, name, *name ? " " : "", node->guid);
    struct fabric_node fabric = {node->guid, node->system_guid, node->vendor_id, node->device_id,
                                 description};
    struct vertex_spec spec = {
        .name = repeated || !*name ? suffixed : name,
        .kind = node->kind,
        .service = node->kind == WEFT_HOST &&
                   (describes_service_host(name) || describes_service_host(own)),
        .ports = node->ports,
        .fabric = &fabric,
    };
    TRY(file_blame(maker->dump->file, node->place,
                   builder_add_vertex(maker->builder, &spec, &maker->vertex_of[number], error),
                   error));
    struct dump_port management = node->management;
    management.node = number;
    return node->kind == WEFT_SWITCH ? add_port(maker, &management, node->place, error) : WEFT_OK;
}

static weft_status check_guids(const fabric_dump *dump, const struct keyed *ranked,
                               weft_error *error)
{
    for (size_t i = 1; i < dump->nodes.count; i++) {
        if (ranked[i].key != ranked[i - 1].key)
            continue;
        size_t line, column;
        text_locate(dump->file->text, dump->nodes.items[ranked[i - 1].value].place, &line, &column);
        return file_fail(dump->file, dump->nodes.items[ranked[i].value].place, error,
                         "the node on line %zu has the GUID " GUID_FORMAT " too" REMEDY
                         "give each its own",
                         line, ranked[i].key);
    }
    return WEFT_OK;
}

static weft_status add_vertices(struct dump_builder *maker, weft_error *error)
{
    const fabric_dump *dump = maker->dump;
    size_t count = dump->nodes.count;
    g_auto(name_table) names = {0};
    g_auto(pool) scratch = {0};
    struct keyed *ranked = pool_new(&scratch, struct keyed, count); /* the nodes, by GUID */
    uint32_t *name_of = pool_new(&scratch, uint32_t, count);
    uint32_t *bearers = pool_new(&scratch, uint32_t, count);
    if (scratch.failed)
        return weft_out_of_memory(error);
    for (uint32_t n = 0; n < count; n++) {
        g_autofree char *name = dump_plain_text(description_of(&dump->nodes.items[n]));
        ranked[n] = (struct keyed){dump->nodes.items[n].guid, n};
        name_of[n] = names_add(&names, name);
        if (name_of[n] == WEFT_NONE)
            return weft_out_of_memory(error);
        bearers[name_of[n]]++;
    }
    keyed_sort(ranked, count);
    TRY(check_guids(dump, ranked, error));
    for (weft_kind kind = WEFT_SWITCH; kind <= WEFT_HOST; kind++) {
        for (size_t i = 0; i < count; i++) {
            uint32_t node = ranked[i].value, name = name_of[node];
            if (dump->nodes.items[node].kind == kind)
                TRY(add_vertex(maker, node, names_at(&names, name), bearers[name] > 1, error));
        }
    }
    return WEFT_OK;
}

/* In order of speed, so that the order of the dump's lines leaves no trace. */
static weft_status add_cables(struct dump_builder *maker, weft_error *error)
{
    const fabric_dump *dump = maker->dump;
    size_t uses[LINK_SPEED_COUNT] = {0};
    const char *first_unknown = dump->file->text + dump->file->length;
    for (size_t i = 0; i < dump->links.count; i++) {
        uses[dump->links.items[i].speed]++;
        if (!dump->links.items[i].speed)
            first_unknown = MIN(first_unknown, dump->links.items[i].place);
    }
    if (uses[0])
        file_warn(dump->file, first_unknown, dump->context,
                  "no known speed, such as 4xHDR, is given for %zu of the %zu links; taking "
                  "%d Gb/s",
                  uses[0], dump->links.count, DEFAULT_GBPS);
    for (unsigned speed = 1; speed < LINK_SPEED_COUNT; speed++) {
        char name[LINK_SPEED_NAME_SIZE];
        struct cable cable = CABLE_INIT;
        cable.name = link_speed_name(speed, name);
        cable.gbps = link_speed_gbps(speed);
        cable.gbps_stated = true;
        if (uses[speed])
            TRY(builder_add_cable(maker->builder, &cable, &maker->cable_of[speed], error));
    }
    return WEFT_OK;
}

static weft_status add_link(struct dump_builder *maker, const struct dump_link *link,
                            weft_error *error)
{
    struct link_spec spec = {maker->vertex_of[link->near.node], maker->vertex_of[link->far.node],
                             link->near.port, link->far.port, maker->cable_of[link->speed]};
    TRY(file_blame(maker->dump->file, link->place, builder_add_link(maker->builder, &spec, error),
                   error));
    const struct dump_port *ends[] = {&link->near, &link->far};
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        if (maker->dump->nodes.items[ends[i]->node].kind == WEFT_HOST)
            TRY(add_port(maker, ends[i], link->place, error));
    }
    return WEFT_OK;
}

weft_status dump_make_network(fabric_dump *dump, bool partial, weft_network **network,
                              weft_error *error)
{
    TRY(dump_join_ends(dump, partial, error));
    if (!dump->nodes.count)
        return file_fail(dump->file, dump->file->text, error,
                         "the dump lists no switch or adapter" REMEDY "take it again");
    g_autofree char *name = g_path_get_basename(dump->file->path);
    g_autoptr(network_builder) builder = builder_create(name, dump->context);
    g_autofree uint32_t *vertex_of = g_try_new(uint32_t, dump->nodes.count);
    if (!vertex_of)
        return weft_out_of_memory(error);
    struct dump_builder maker = {dump, builder, vertex_of};
    TRY(add_vertices(&maker, error));
    TRY(add_cables(&maker, error));
    for (size_t i = 0; i < dump->links.count; i++)
        TRY(add_link(&maker, &dump->links.items[i], error));
    return builder_freeze(builder, network, error);
}
