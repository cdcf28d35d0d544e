/* Which port a table means by each LID. A subnet manager may have handed out new LIDs since the
 * fabric was dumped, so a port's GUID counts first, and the fabric's LIDs only where nothing speaks
 * against them. */
#include "base/context.h"
#include "base/error.h"
#include "formats/infiniband/forwarding.h"
#include "network/pairing.h"

#include <string.h>

struct lid_evidence {
    lid_map *map;
    const char *path;
    uint64_t *guid_of;                   /* by LID; 0 if no line names its port */
    bool *routed, *listed;               /* by LID */
    uint16_t *lid_of;                    /* by address; 0 until it is matched */
    uint32_t *first_address, *addresses; /* a fabric port's, by offset */

    uint32_t switches, unknown_switches, named_ports, unknown_ports, moved_ports;
    uint64_t first_unknown_switch;
    uint32_t omitted_lid;
    uint32_t vertex;             /* whose table is being read */
    bool *keeps_lid, *has_moved; /* by vertex: its table delivers its LID, or another, to itself */
};

uint32_t lid_map_vertex(const lid_map *map, uint64_t guid)
{
    const struct fabric_node *node = g_hash_table_lookup(map->nodes, &guid);
    const struct fabric_port *port = g_hash_table_lookup(map->ports, &guid);
    if (node)
        return node - map->fabric->fabric_nodes;
    return port && !port->port ? port->vertex : WEFT_NONE;
}

weft_status read_if_present(const char *folder, const char *name, pool *owner,
                            const weft_context *context, text_file *file, weft_error *error)
{
    g_autofree char *path = folder ? g_build_filename(folder, name, NULL) : NULL;
    if (!path || !g_file_test(path, G_FILE_TEST_EXISTS))
        return WEFT_OK;
    const char *kept = pool_string(owner, path);
    return kept ? text_file_read(kept, context, file, error) : weft_out_of_memory(error);
}

static void note_own_lid(struct lid_evidence *evidence, uint32_t lid)
{
    if (evidence->vertex == WEFT_NONE || !lid)
        return;
    const struct fabric_port *own = fabric_port_of(evidence->map->fabric, evidence->vertex, 0);
    bool same = lid - own->lid < 1U << own->lmc;
    (same ? evidence->keeps_lid : evidence->has_moved)[evidence->vertex] = true;
}

static weft_status note_heading(struct lid_evidence *evidence, const struct table_line *line,
                                weft_error *error)
{
    const weft_network *fabric = evidence->map->fabric;
    evidence->switches++;
    evidence->omitted_lid = MAX(evidence->omitted_lid, line->omitted_lid);
    evidence->vertex = lid_map_vertex(evidence->map, line->guid);
    if (evidence->vertex == WEFT_NONE || fabric->vertices[evidence->vertex].kind != WEFT_SWITCH) {
        evidence->vertex = WEFT_NONE;
        if (!evidence->unknown_switches++)
            evidence->first_unknown_switch = line->guid;
        return WEFT_OK;
    }
    note_own_lid(evidence, line->lid);
    g_autofree char *name = g_strndup(line->name.text, line->name.length);
    uint32_t namesake = name ? names_find(&fabric->names, name) : WEFT_NONE;
    if (line->guid < LEAST_MAKERS_GUID && namesake != WEFT_NONE && namesake != evidence->vertex)
        return file_fail(line->file, line->at, error,
                         "these tables are for another fabric: they call " GUID_FORMAT
                         " '%s', but in %s it is '%s'",
                         line->guid, name, fabric->name,
                         weft_vertex_name(fabric, evidence->vertex));
    return WEFT_OK;
}

static weft_status note_line(void *data, const struct table_line *line, weft_error *error)
{
    struct lid_evidence *evidence = data;
    if (line->is_heading)
        return note_heading(evidence, line, error);
    uint64_t *known = &evidence->guid_of[line->lid];
    if (line->guid && *known && *known != line->guid)
        return file_fail(line->file, line->at, error,
                         "LID %u is port " GUID_FORMAT " here but " GUID_FORMAT " above" REMEDY
                         "dump all the tables again, at one time and from one subnet",
                         line->lid, line->guid, *known);
    *known = line->guid ? line->guid : *known;
    evidence->listed[line->lid] = true;
    evidence->routed[line->lid] |= line->port != NO_PATH;
    if (!line->port)
        note_own_lid(evidence, line->lid);
    return WEFT_OK;
}

/* A list beside the tables speaks only for the LIDs, and the ports, that they do not name. */
static void name_lids(struct lid_evidence *evidence, GHashTable *named, uint64_t guid,
                      uint64_t first, uint64_t last)
{
    if (g_hash_table_contains(named, &guid))
        return;
    for (uint64_t lid = first; lid <= last && lid < LID_COUNT; lid++) {
        if (!evidence->guid_of[lid] && evidence->routed[lid])
            evidence->guid_of[lid] = guid;
    }
}

static weft_status read_guid2lid(struct lid_evidence *evidence, GHashTable *named,
                                 const text_file *file, weft_error *error)
{
    for (const char *at = file->text; at && *at; at = line_after(at)) {
        uint64_t guid, first, last;
        if (scan_end(&at) || *at == '#')
            continue;
        if (!scan_hex(&at, &guid) || !scan_hex(&at, &first) || !scan_hex(&at, &last) ||
            last - first > UINT8_MAX)
            return file_fail(file, at, error, "expected a port's GUID and its first and last LID");
        name_lids(evidence, named, guid, first, last);
    }
    return WEFT_OK;
}

/* Every link is listed from both ends, so a line's first is enough. The list gives no LMC. */
static void read_subnet_list(struct lid_evidence *evidence, GHashTable *named,
                             const text_file *file)
{
    for (const char *line = file->text; line && *line; line = line_after(line)) {
        const char *at = g_strstr_len(line, line_end(line) - line, "PortGUID:");
        const char *lid_at = g_strstr_len(line, line_end(line) - line, "} LID:");
        uint64_t guid, lid;
        if (!at || !lid_at || !scan_literal(&at, "PortGUID:") || !scan_hex(&at, &guid) ||
            !scan_literal(&lid_at, "} LID:") || !scan_hex(&lid_at, &lid))
            continue;
        const struct fabric_port *port = g_hash_table_lookup(evidence->map->ports, &guid);
        name_lids(evidence, named, guid, lid, lid + (port ? (1U << port->lmc) - 1 : 0));
    }
}

static weft_status read_lists(struct lid_evidence *evidence, const char *folder, weft_error *error)
{
    g_autoptr(GHashTable) named = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (unsigned lid = 1; lid < LID_COUNT; lid++) {
        if (evidence->guid_of[lid])
            g_hash_table_add(named, &evidence->guid_of[lid]);
    }
    g_auto(text_file) file = {0};
    bool for_ibdmchk = g_str_has_suffix(evidence->path, "/fdbs");
    TRY(read_if_present(folder, for_ibdmchk ? "subnet.lst" : "guid2lid", &evidence->map->memory,
                        evidence->map->context, &file, error));
    if (!for_ibdmchk)
        return read_guid2lid(evidence, named, &file, error);
    read_subnet_list(evidence, named, &file);
    return WEFT_OK;
}

static uint32_t address_at(const struct lid_evidence *evidence, const struct fabric_port *port,
                           unsigned offset)
{
    return evidence
        ->addresses[evidence->first_address[port - evidence->map->fabric->fabric_ports] + offset];
}

static weft_status match_by_guid(struct lid_evidence *evidence, unsigned lid, weft_error *error)
{
    const weft_network *fabric = evidence->map->fabric;
    const struct fabric_port *port =
        g_hash_table_lookup(evidence->map->ports, &evidence->guid_of[lid]);
    evidence->named_ports++;
    evidence->unknown_ports += !port;
    if (!port)
        return WEFT_OK;
    unsigned count = 1U << port->lmc;
    bool kept = port->lid && lid - port->lid < count;
    uint32_t address = address_at(evidence, port, kept ? lid - port->lid : lid % count);
    evidence->moved_ports += port->lid && !kept;
    if (evidence->lid_of[address])
        return weft_fail_at(error, evidence->path, 0, 0,
                            "'%s' has the LIDs %u and %u on one port, which its LMC of %u in %s "
                            "does not allow" REMEDY
                            "dump the fabric again, with plain ibnetdiscover",
                            weft_vertex_name(fabric, port->vertex), evidence->lid_of[address], lid,
                            port->lmc, fabric->name);
    evidence->lid_of[address] = lid;
    evidence->map->address_of[lid] = address;
    return WEFT_OK;
}

static weft_status check_fabric(const struct lid_evidence *evidence, weft_error *error)
{
    const char *path = evidence->path, *name = evidence->map->fabric->name;
    if (!evidence->switches)
        return weft_fail_at(error, path, 0, 0, "no switch's table was found");
    if (evidence->unknown_switches * 2 > evidence->switches)
        return weft_fail_at(error, path, 0, 0,
                            "these tables are for another fabric: %s lacks %u of their %u "
                            "switches, first " GUID_FORMAT,
                            name, evidence->unknown_switches, evidence->switches,
                            evidence->first_unknown_switch);
    if (evidence->unknown_ports * 2 > evidence->named_ports)
        return weft_fail_at(error, path, 0, 0,
                            "these tables are for another fabric: %s lacks %u of the %u ports "
                            "that they lead to",
                            name, evidence->unknown_ports, evidence->named_ports);
    return WEFT_OK;
}

static uint32_t count_nameless(const struct lid_evidence *evidence)
{
    uint32_t count = 0;
    for (unsigned lid = 1; lid < LID_COUNT; lid++)
        count += evidence->routed[lid] && !evidence->guid_of[lid] &&
                 evidence->map->address_of[lid] == WEFT_NONE;
    return count;
}

static weft_status distrust_lids(const struct lid_evidence *evidence, const char *cause,
                                 weft_error *error)
{
    return weft_fail_at(
        error, evidence->path, 0, 0,
        "the entries give no port GUIDs, and %s %s" REMEDY
        "use the output of dump_fts, a folder that has their guid2lid, or a new dump",
        evidence->map->fabric->name, cause);
}

/* A port that no switch knows, together with a LID that no port has, is a LID that has changed. */
static weft_status match_by_lid(struct lid_evidence *evidence, weft_error *error)
{
    const weft_network *fabric = evidence->map->fabric;
    bool moved = evidence->moved_ports, unrouted = false;
    for (uint32_t v = 0; v < fabric->vertex_count; v++)
        moved |= evidence->has_moved[v] && !evidence->keeps_lid[v];
    for (uint32_t a = 0; a < fabric->address_count; a++) {
        const struct address *address = &fabric->addresses[a];
        if (evidence->lid_of[a] || address->fabric_port == WEFT_NONE)
            continue;
        unsigned base = fabric->fabric_ports[address->fabric_port].lid;
        unsigned lid = MIN(base + address->offset, LID_COUNT - 1);
        if (!base && !address->failed)
            return distrust_lids(evidence, "does not give every port's LID", error);
        if (!base || evidence->guid_of[lid] || !evidence->routed[lid]) {
            unrouted |= !address->failed;
            continue;
        }
        if (evidence->map->address_of[lid] != WEFT_NONE)
            return distrust_lids(evidence, "gives one LID to two ports", error);
        evidence->map->address_of[lid] = a;
        evidence->lid_of[a] = lid;
        evidence->map->guessed = true;
    }
    if (evidence->map->guessed && (moved || (unrouted && count_nameless(evidence))))
        return distrust_lids(evidence, "has other LIDs than they do", error);
    return WEFT_OK;
}

/* No entry names the port of a LID that was left out. Where the fabric's LIDs are not those of the
 * tables, it is known only if it is the one port to which no entry leads. */
static void find_omitted_address(const struct lid_evidence *evidence)
{
    lid_map *map = evidence->map;
    const weft_network *fabric = map->fabric;
    uint32_t lid = evidence->omitted_lid, candidates = 0;
    for (uint32_t a = 0; lid && !evidence->listed[lid] && a < fabric->address_count; a++) {
        const struct address *address = &fabric->addresses[a];
        if (evidence->lid_of[a] || address->failed || address->fabric_port == WEFT_NONE)
            continue;
        unsigned base = fabric->fabric_ports[address->fabric_port].lid;
        if (evidence->moved_ports || !base || base + address->offset == lid) {
            candidates++;
            map->omitted_address = a;
        }
    }
    map->omitted_lid = candidates == 1 ? lid : 0;
}

static void warn_of_changes(const struct lid_evidence *evidence, const weft_context *context)
{
    const char *name = evidence->map->fabric->name;
    uint32_t strangers = evidence->unknown_ports + count_nameless(evidence);
    if (evidence->unknown_switches)
        context_warn(context,
                     "leaving out tables of switches that %s lacks: %u, first " GUID_FORMAT, name,
                     evidence->unknown_switches, evidence->first_unknown_switch);
    if (strangers)
        context_warn(context, "routes to LIDs of no port in %s are not checked (%u in all)", name,
                     strangers);
    if (evidence->moved_ports)
        context_warn(context, "some LIDs differ from those in %s (%u in all); going by port GUIDs",
                     name, evidence->moved_ports);
}

static void index_fabric(struct lid_evidence *evidence)
{
    lid_map *map = evidence->map;
    const weft_network *fabric = map->fabric;
    for (uint32_t v = 0; v < fabric->vertex_count; v++)
        g_hash_table_insert(map->nodes, &fabric->fabric_nodes[v].guid, &fabric->fabric_nodes[v]);
    for (uint32_t p = 0, first = 0; p < fabric->fabric_port_count; p++) {
        g_hash_table_insert(map->ports, &fabric->fabric_ports[p].guid, &fabric->fabric_ports[p]);
        evidence->first_address[p] = first;
        first += 1U << fabric->fabric_ports[p].lmc;
    }
    for (uint32_t a = 0; a < fabric->address_count; a++) {
        const struct address *address = &fabric->addresses[a];
        if (address->fabric_port != WEFT_NONE)
            evidence->addresses[evidence->first_address[address->fabric_port] + address->offset] =
                a;
    }
    memset(map->address_of, 0xff, LID_COUNT * sizeof *map->address_of);
}

weft_status lid_map_create(const weft_network *fabric, const table_files *files, const char *folder,
                           const weft_context *context, lid_map *map, weft_error *error)
{
    *map = (lid_map){fabric, context, g_hash_table_new(g_int64_hash, g_int64_equal),
                     g_hash_table_new(g_int64_hash, g_int64_equal)};
    map->address_of = pool_new(&map->memory, uint32_t, LID_COUNT);
    g_auto(pool) scratch = {0};
    struct lid_evidence evidence = {
        .map = map,
        .path = files->path,
        .guid_of = pool_new(&scratch, uint64_t, LID_COUNT),
        .routed = pool_new(&scratch, bool, LID_COUNT),
        .listed = pool_new(&scratch, bool, LID_COUNT),
        .lid_of = pool_new(&scratch, uint16_t, fabric->address_count),
        .first_address = pool_new(&scratch, uint32_t, fabric->fabric_port_count),
        .addresses = pool_new(&scratch, uint32_t, fabric->address_count),
        .keeps_lid = pool_new(&scratch, bool, fabric->vertex_count),
        .has_moved = pool_new(&scratch, bool, fabric->vertex_count),
    };
    if (scratch.failed || map->memory.failed)
        return weft_out_of_memory(error);
    index_fabric(&evidence);
    TRY(visit_table_lines(files, context, true, note_line, &evidence, error));
    TRY(read_lists(&evidence, folder, error));
    for (unsigned lid = 1; lid < LID_COUNT; lid++) {
        if (evidence.guid_of[lid])
            TRY(match_by_guid(&evidence, lid, error));
    }
    TRY(check_fabric(&evidence, error));
    if (count_nameless(&evidence))
        TRY(match_by_lid(&evidence, error));
    find_omitted_address(&evidence);
    warn_of_changes(&evidence, context);
    return WEFT_OK;
}

void lid_map_clear(lid_map *map)
{
    g_clear_pointer(&map->nodes, g_hash_table_unref);
    g_clear_pointer(&map->ports, g_hash_table_unref);
    pool_clear(&map->memory);
}
