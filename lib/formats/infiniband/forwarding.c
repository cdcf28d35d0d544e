/* From switches' forwarding tables to a table of the whole fabric. */
#include "formats/infiniband/forwarding.h"

#include "base/context.h"
#include "base/error.h"
#include "multicast/proofs/assumptions.h"
#include "network/components.h"
#include "routing/path.h"

struct table_filler {
    weft_table *table;
    const lid_map *map;
    uint32_t vertex; /* whose table is being read, or WEFT_NONE */
    bool *has_table;
};

/* What a switch's table says, even of a port that it lacks; 0 if nothing. */
static unsigned port_for(const weft_table *table, uint32_t vertex, uint32_t address)
{
    struct choices ways =
        routing_choices(table->function, vertex, 0, (struct packet_header){address});
    return ways.count ? ways.cases->out.port : 0;
}

static weft_status write_port(weft_table *table, uint32_t vertex, uint32_t address, unsigned port,
                              weft_error *error)
{
    return table_write(table, vertex, address,
                       &(struct rule_case){WEFT_ANY, WEFT_ANY, {port, WEFT_ANY}}, 1, error);
}

static weft_status fill_line(void *data, const struct table_line *line, weft_error *error)
{
    struct table_filler *filler = data;
    weft_table *table = filler->table;
    if (line->is_heading) {
        uint32_t vertex = lid_map_vertex(filler->map, line->guid);
        bool works = vertex != WEFT_NONE && is_router(table->network, vertex);
        filler->vertex = works ? vertex : WEFT_NONE;
        if (works)
            filler->has_table[vertex] = true;
        return WEFT_OK;
    }
    uint32_t address = filler->map->address_of[line->lid];
    if (filler->vertex == WEFT_NONE || address == WEFT_NONE || !line->port || line->port == NO_PATH)
        return WEFT_OK;
    unsigned earlier = port_for(table, filler->vertex, address);
    if (earlier && earlier != line->port)
        return file_fail(line->file, line->at, error,
                         "'%s' has another port for LID %u above" REMEDY
                         "keep one table for each switch",
                         weft_vertex_name(table->network, filler->vertex), line->lid);
    return write_port(table, filler->vertex, address, line->port, error);
}

static weft_status fill_switches(weft_table *table, const lid_map *map, const table_files *files,
                                 weft_error *error)
{
    const weft_network *fabric = table->network;
    g_autofree bool *has_table = g_try_new0(bool, fabric->vertex_count);
    if (!has_table)
        return weft_out_of_memory(error);
    struct table_filler filler = {table, map, WEFT_NONE, has_table};
    TRY(visit_table_lines(files, map->context, false, fill_line, &filler, error));
    uint32_t missing = 0, first = 0;
    for (uint32_t v = 0; v < fabric->vertex_count; v++) {
        if (is_router(fabric, v) && !has_table[v] && !missing++)
            first = v;
    }
    uint32_t subnets;
    TRY(count_subnets(fabric, &subnets, error));
    if (missing && subnets > 1)
        context_warn(map->context,
                     "%s is %u separate subnets, and a dump of tables covers only one; audit each "
                     "with a dump of that subnet alone",
                     fabric->name, subnets);
    if (missing)
        context_warn(
            map->context,
            "%s is incomplete or cut short, unless the fabric has grown: it has no table for "
            "%u of the %u switches, first '%s', and routes through those count as lost",
            files->path, missing, fabric->counts.switches, weft_vertex_name(fabric, first));
    return WEFT_OK;
}

/* Whatever the routing, a host's own switch sends its packets down its cable. Where most do not,
 * the tables are not wrong but misread. */
static weft_status check_last_hops(const weft_table *table, const lid_map *map, const char *path,
                                   weft_error *error)
{
    const weft_network *fabric = table->network;
    uint32_t entries = 0, wrong = 0;
    for (uint32_t a = 0; a < fabric->address_count; a++) {
        const struct address *address = &fabric->addresses[a];
        uint32_t channel = channel_into_port(fabric, address->vertex, address->port);
        if (!address->port || channel == WEFT_NONE)
            continue;
        const struct channel *c = &fabric->channels[channel];
        uint32_t entry = is_router(fabric, c->from) ? port_for(table, c->from, a) : 0;
        entries += entry != 0;
        wrong += entry && entry != c->from_port;
    }
    if (wrong > 1 && wrong * 2 > entries)
        return weft_fail_at(error, path, 0, 0,
                            "these tables are for another fabric%s: %u of %u host ports are not "
                            "where %s has them",
                            map->guessed ? ", or the LIDs have changed" : "", wrong, entries,
                            fabric->name);
    if (wrong && map->guessed)
        context_warn(map->context,
                     "some hosts' own switches send their LIDs elsewhere (%u in all); the entries "
                     "give no port GUIDs, so check that the LIDs in %s are current",
                     wrong, fabric->name);
    return WEFT_OK;
}

/* The switch through which an address is reached, or a host where there is none. */
static uint32_t last_switch(const weft_network *fabric, const struct address *address)
{
    uint32_t channel =
        address->port ? channel_into_port(fabric, address->vertex, address->port) : WEFT_NONE;
    return channel == WEFT_NONE ? address->vertex : fabric->channels[channel].from;
}

/* A host may send from any port. So a port that loses packets, although cables lead from it to the
 * address, is the one to report; failing that, the nearest stands for the host. */
static unsigned choose_host_port(const weft_table *table, const uint32_t *islands, uint32_t host,
                                 uint32_t address)
{
    const weft_network *fabric = table->network;
    uint32_t last = last_switch(fabric, &fabric->addresses[address]);
    uint32_t best = fabric->out_first[host], least = WEFT_NONE;
    FOR_EACH_OUTPUT (channel, fabric, host) {
        uint32_t length = route_hops_after(table->function, (weft_hop){channel}, address);
        uint32_t first = fabric->channels[channel].to;
        if (length == WEFT_NONE && is_router(fabric, first) && is_router(fabric, last) &&
            islands[first] == islands[last])
            return fabric->channels[channel].from_port;
        if (length != WEFT_NONE && length + is_router(fabric, first) < least) {
            least = length + is_router(fabric, first);
            best = channel;
        }
    }
    return fabric->channels[best].from_port;
}

static weft_status fill_hosts(weft_table *table, const weft_context *context, weft_error *error)
{
    const weft_network *fabric = table->network;
    g_auto(pool) scratch = {0};
    uint32_t *islands = pool_new(&scratch, uint32_t, fabric->vertex_count);
    uint32_t *hosts = pool_new(&scratch, uint32_t, fabric->vertex_count), count = 0;
    if (scratch.failed)
        return weft_out_of_memory(error);
    for (uint32_t v = 0; v < fabric->vertex_count; v++) {
        if (table->function->has_rules[v] && !is_router(fabric, v))
            hosts[count++] = v;
    }
    TRY(router_components(fabric, false, islands, error));
    for (uint32_t a = 0; a < fabric->address_count; a++) {
        if (!context_progress(context, "choosing hosts' ports", (double)a / fabric->address_count))
            return weft_interrupted(error);
        for (const uint32_t *host = hosts; host < hosts + count; host++) {
            if (*host != fabric->addresses[a].vertex)
                TRY(write_port(table, *host, a, choose_host_port(table, islands, *host, a), error));
        }
    }
    return WEFT_OK;
}

static char *describe_lanes(const char *path, const char *folder, const char *levels)
{
    if (levels)
        return g_strdup_printf("with the service levels of %s, each on its own virtual lane",
                               levels);
    g_autofree char *around = g_path_get_dirname(path);
    g_autofree char *policy = g_build_filename(around, POLICY_FILE, NULL);
    g_autofree char *paths = g_build_filename(around, "path.sl", NULL);
    bool beside = !folder && (g_file_test(policy, G_FILE_TEST_EXISTS) ||
                              g_file_test(paths, G_FILE_TEST_EXISTS));
    return g_strconcat("forwarding tables alone give no service levels, so they are checked as one "
                       "virtual lane",
                       beside ? "; name their folder to use the service levels in it" : "", NULL);
}

static weft_status check_forwarding(weft_table *table, const lid_map *map, bool audit,
                                    weft_error *error)
{
    const weft_context *context = map->context;
    const struct address *omitted =
        map->omitted_lid ? &table->network->addresses[map->omitted_address] : NULL;
    const char *name = omitted ? weft_vertex_name(table->network, omitted->vertex) : NULL;
    if (omitted)
        context_warn(context,
                     "routes to LID %u ('%s') %s: dump_fts and ibroute leave out the top LID when "
                     "it is a multiple of 64. To fetch it, use the opensm-lfts.dump that OpenSM "
                     "writes when it runs with -D 0x43, or ibdiagnet's .fdbs file",
                     map->omitted_lid, name, audit ? "were not checked" : "are missing");
    uint32_t unchecked = audit && omitted ? map->omitted_address : WEFT_NONE;
    TRY(routing_prove(table->function, unchecked, context, &table->proof, error));
    weft_verdict *verdict = &table->proof.verdict;
    TRY(assumptions_add(&verdict->assumes,
                        "routing is static: these tables do not show the ports that adaptive "
                        "routing may take",
                        &table->proof.memory, error));
    if (unchecked == WEFT_NONE)
        return WEFT_OK;
    verdict->unchecked_lid = map->omitted_lid;
    g_autofree char *text =
        g_strdup_printf("the routes to LID %u (%s), which were not checked, close no cycle",
                        map->omitted_lid, name);
    const char *kept = pool_string(&table->proof.memory, text);
    return kept ? assumptions_add(&verdict->assumes, kept, &table->proof.memory, error)
                : weft_out_of_memory(error);
}

weft_status table_read_forwarding(const table_files *files, const char *folder, bool audit,
                                  const weft_network *network, const weft_context *context,
                                  weft_table **table, weft_error *error)
{
    g_autoptr(weft_network) made_fabric = NULL;
    weft_fabric_options options = WEFT_FABRIC_OPTIONS_INIT;
    options.context = context;
    if (!network->fabric_nodes)
        TRY(weft_network_as_fabric(network, &options, &made_fabric, error));
    const weft_network *fabric = made_fabric ? made_fabric : network;

    g_auto(lid_map) map = {0};
    g_autoptr(weft_table) made = NULL;
    const char *levels = NULL;
    TRY(refuse_planarized(fabric, error));
    TRY(lid_map_create(fabric, files, folder, context, &map, error));
    TRY(table_create(fabric, NULL, context, &made, error));
    TRY(fill_switches(made, &map, files, error));
    TRY(check_last_hops(made, &map, files->path, error));
    TRY(fill_hosts(made, context, error));
    TRY(apply_service_levels(made, &map, folder, !g_str_has_suffix(files->path, "/fdbs"), &levels,
                             error));
    made->reason = describe_lanes(files->path, folder, levels);
    made->design = made_fabric ? network : NULL;
    made->own_network = g_steal_pointer(&made_fabric);
    TRY(check_forwarding(made, &map, audit, error));
    *table = g_steal_pointer(&made);
    return WEFT_OK;
}
