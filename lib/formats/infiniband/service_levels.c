/* Reading the service level of each path, from a QoS policy or from ibdmchk's path.sl. Of a policy
 * only what Weft writes is understood: groups of port GUIDs, levels, and rules that match a source
 * and a destination. Anything else could change a path's level, and is refused. */
#include "base/context.h"
#include "base/error.h"
#include "base/limits.h"
#include "formats/infiniband/forwarding.h"

#include <string.h>

enum {
    UNSET = 0xff
};

struct path_levels {
    const lid_map *map;
    uint8_t *levels; /* [fabric port of the source][address] */
    uint8_t otherwise;
};

static uint8_t *level_at(const struct path_levels *paths, const struct fabric_port *source,
                         uint32_t address)
{
    const weft_network *fabric = paths->map->fabric;
    return &paths
                ->levels[(size_t)(source - fabric->fabric_ports) * fabric->address_count + address];
}

/* A node's GUID speaks for those of its ports that no line names. */
static weft_status read_path_sl(struct path_levels *paths, const text_file *file, weft_error *error)
{
    const weft_network *fabric = paths->map->fabric;
    const struct fabric_port *end = fabric->fabric_ports + fabric->fabric_port_count;
    for (const char *at = file->text; *at; at = line_after(at)) {
        uint64_t guid;
        uint32_t lid, level;
        if (scan_end(&at) || *at == '#')
            continue;
        if (!scan_hex(&at, &guid) || !scan_decimal(&at, &lid) || !scan_decimal(&at, &level) ||
            lid >= LID_COUNT || level >= DATA_VLS)
            return file_fail(file, at, error, "expected a GUID, a LID and a service level below %d",
                             DATA_VLS);
        uint32_t address = paths->map->address_of[lid], vertex = lid_map_vertex(paths->map, guid);
        const struct fabric_port *port = g_hash_table_lookup(paths->map->ports, &guid);
        if (address == WEFT_NONE)
            continue;
        if (port)
            *level_at(paths, port, address) = level;
        for (port = vertex == WEFT_NONE ? end : fabric_port_of(fabric, vertex, 0);
             port < end && port->vertex == vertex; port++) {
            if (*level_at(paths, port, address) == UNSET)
                *level_at(paths, port, address) = level;
        }
    }
    return WEFT_OK;
}

static weft_status check_lane_map(const text_file *file, unsigned levels, weft_error *error)
{
    for (const char *at = file->text; at && *at; at = line_after(at)) {
        uint64_t guid, lanes = 0;
        uint32_t in_port, out_port;
        if (scan_end(&at) || *at == '#')
            continue;
        bool plain =
            scan_hex(&at, &guid) && scan_decimal(&at, &in_port) && scan_decimal(&at, &out_port);
        for (unsigned level = 0; plain && level < levels; level++)
            plain = level % 2 ? lanes % 16 == level : scan_hex(&at, &lanes) && lanes / 16 == level;
        if (!plain)
            return file_fail(file, at, error,
                             "Weft checks only maps that put service level n on virtual lane n");
    }
    return WEFT_OK;
}

/* The policy's names, and the block that is being read. */
struct policy_reader {
    struct path_levels *paths;
    GHashTable *groups;   /* to a GPtrArray of fabric ports */
    GHashTable *levels;   /* to the level plus one */
    bool *is_destination; /* by fabric port */
    char *name;
    GPtrArray *members;
    const GPtrArray *sources, *destinations;
    uint32_t level; /* plus one */
};

static char *rest_of_line(const char **at)
{
    const char *start = *at;
    *at += strcspn(start, "#\n");
    return g_strstrip(g_strndup(start, *at - start));
}

static bool read_members(struct policy_reader *reader, const char **at)
{
    do {
        uint64_t guid;
        if (!scan_literal(at, "0x") || !scan_hex(at, &guid))
            return false;
        void *port = g_hash_table_lookup(reader->paths->map->ports, &guid);
        if (port)
            g_ptr_array_add(reader->members, port);
    } while (scan_literal(at, ","));
    return true;
}

static void *named(GHashTable *names, const char **at)
{
    const char *start = *at;
    g_autofree char *name = rest_of_line(at);
    void *found = g_hash_table_lookup(names, name);
    *at = found ? *at : start;
    return found;
}

/* The first rule that matches a path decides. */
static bool apply_rule(struct policy_reader *reader)
{
    const weft_network *fabric = reader->paths->map->fabric;
    if (!reader->sources || !reader->destinations || !reader->level)
        return false;
    memset(reader->is_destination, 0, fabric->fabric_port_count);
    for (guint i = 0; i < reader->destinations->len; i++) {
        const struct fabric_port *port = reader->destinations->pdata[i];
        reader->is_destination[port - fabric->fabric_ports] = true;
    }
    for (guint i = 0; i < reader->sources->len; i++) {
        uint8_t *row = level_at(reader->paths, reader->sources->pdata[i], 0);
        for (uint32_t a = 0; a < fabric->address_count; a++) {
            uint32_t port = fabric->addresses[a].fabric_port;
            if (port != WEFT_NONE && reader->is_destination[port] && row[a] == UNSET)
                row[a] = reader->level - 1;
        }
    }
    reader->sources = reader->destinations = NULL;
    reader->level = 0;
    return true;
}

static bool end_group(struct policy_reader *reader)
{
    if (!reader->name)
        return false;
    g_hash_table_insert(reader->groups, g_steal_pointer(&reader->name), reader->members);
    reader->members = g_ptr_array_new();
    return true;
}

static bool end_level(struct policy_reader *reader)
{
    if (!reader->name || !reader->level)
        return false;
    if (g_ascii_strcasecmp(reader->name, "default") == 0)
        reader->paths->otherwise = reader->level - 1;
    g_hash_table_insert(reader->levels, g_steal_pointer(&reader->name),
                        g_memdup2(&reader->level, sizeof reader->level));
    reader->level = 0;
    return true;
}

static bool read_statement(struct policy_reader *reader, const char **at)
{
    static const char *const brackets[] = {
        "port-groups",    "port-group",      "end-port-groups", "qos-levels",          "qos-level",
        "end-qos-levels", "qos-match-rules", "qos-match-rule",  "end-qos-match-rules", NULL};
    if (scan_literal(at, "port-guid:"))
        return read_members(reader, at);
    if (scan_literal(at, "sl:"))
        return scan_decimal(at, &reader->level) && reader->level++ < DATA_VLS;
    if (scan_literal(at, "source:"))
        return !reader->sources && (reader->sources = named(reader->groups, at));
    if (scan_literal(at, "destination:"))
        return !reader->destinations && (reader->destinations = named(reader->groups, at));
    if (scan_literal(at, "qos-level-name:")) {
        const uint32_t *level = named(reader->levels, at);
        return (reader->level = level ? *level : 0);
    }
    bool is_name = scan_literal(at, "name:");
    g_autofree char *word = rest_of_line(at);
    if (is_name) {
        g_free(reader->name);
        reader->name = g_steal_pointer(&word);
        return true;
    }
    if (g_str_equal(word, "end-port-group"))
        return end_group(reader);
    if (g_str_equal(word, "end-qos-level"))
        return end_level(reader);
    if (g_str_equal(word, "end-qos-match-rule"))
        return apply_rule(reader);
    return !*word || g_str_has_prefix(word, "use:") || g_strv_contains(brackets, word);
}

static weft_status read_statements(struct policy_reader *reader, const text_file *file,
                                   weft_error *error)
{
    for (const char *at = file->text; *at; at = line_after(at)) {
        const char *start = at;
        if (!read_statement(reader, &at) || (!scan_end(&at) && *at != '#'))
            return file_fail(
                file, start, error,
                "Weft reads only groups of port GUIDs, levels, and rules with one known "
                "source and destination" REMEDY "name the tables' file to check them alone");
    }
    if (!strstr(file->text, "end-qos-match-rules"))
        return file_fail(file, file->text + file->length, error,
                         "the policy is cut short: 'end-qos-match-rules' is missing");
    return WEFT_OK;
}

static weft_status read_policy(struct path_levels *paths, const text_file *file, weft_error *error)
{
    g_autoptr(GHashTable) groups =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) levels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree bool *is_destination = g_try_new(bool, paths->map->fabric->fabric_port_count + 1);
    if (!is_destination)
        return weft_out_of_memory(error);
    struct policy_reader reader = {paths, groups, levels, is_destination, NULL, g_ptr_array_new()};
    weft_status status = read_statements(&reader, file, error);
    g_free(reader.name);
    g_ptr_array_unref(reader.members);
    return status;
}

/* A packet's first switch puts it on its lane, and knows it by the port that it came in on. */
static weft_status add_lanes(weft_table *table, const struct path_levels *paths, uint32_t vertex,
                             weft_error *error)
{
    const weft_network *fabric = table->network;
    const struct fabric_port *senders[NO_PATH + 1] = {fabric_port_of(fabric, vertex, 0)};
    unsigned last_port = MIN(fabric->vertices[vertex].ports, NO_PATH);
    FOR_EACH_OUTPUT (c, fabric, vertex) {
        const struct channel *link = &fabric->channels[c];
        if (!is_router(fabric, link->to) && link->from_port <= last_port)
            senders[link->from_port] = fabric_port_of(fabric, link->to, link->to_port);
    }
    for (uint32_t a = 0; a < fabric->address_count; a++) {
        unsigned port = forwarding_port(table, vertex, a);
        if (!port)
            continue;
        /* A sender has its level even where its switch has no route. */
        port = port == NO_PATH ? 0 : port;
        struct rule_case cases[NO_PATH + 2];
        uint32_t count = 0;
        cases[count++] = (struct rule_case){WEFT_ANY, WEFT_ANY, {port, WEFT_ANY}};
        for (unsigned in_port = 0; in_port <= last_port; in_port++) {
            unsigned level = senders[in_port] ? *level_at(paths, senders[in_port], a) : 0;
            level = level == UNSET ? paths->otherwise : level;
            if (level)
                cases[count++] = (struct rule_case){in_port, WEFT_ANY, {port, level}};
        }
        if (count > 1 || port)
            TRY(table_write(table, vertex, a, cases, count, error));
    }
    return WEFT_OK;
}

weft_status apply_service_levels(weft_table *table, const lid_map *map, const char *folder,
                                 bool from_policy, const char **source, weft_error *error)
{
    const weft_network *fabric = table->network;
    const char *name = from_policy ? POLICY_FILE : "path.sl";
    g_auto(pool) scratch = {0};
    g_auto(text_file) file = {0}, lane_map = {0};
    TRY(read_if_present(folder, name, &scratch, map->context, &file, error));
    *source = file.text ? name : NULL;
    if (!file.text)
        return WEFT_OK;
    size_t count = (size_t)fabric->fabric_port_count * fabric->address_count;
    TRY(limit_check(map->context, LIMIT_TABLE_BYTES, count, error));
    struct path_levels paths = {map, pool_new(&scratch, uint8_t, count)};
    if (scratch.failed)
        return weft_out_of_memory(error);
    memset(paths.levels, UNSET, count);
    TRY((from_policy ? read_policy : read_path_sl)(&paths, &file, error));
    for (uint32_t v = 0; v < fabric->vertex_count; v++) {
        if (!context_progress(map->context, "adding lanes", (double)v / fabric->vertex_count))
            return weft_interrupted(error);
        if (is_router(fabric, v))
            TRY(add_lanes(table, &paths, v, error));
    }
    if (!from_policy)
        TRY(read_if_present(folder, "sl2vl", &scratch, map->context, &lane_map, error));
    return check_lane_map(&lane_map, table->function->vc_limit, error);
}
