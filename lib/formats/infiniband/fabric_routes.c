#include "formats/infiniband/fabric_routes.h"

#include "base/error.h"
#include "network/components.h"
#include "routing/repair/levels.h"
#include "routing/trace.h"

#include <string.h>

#define REFUSAL "InfiniBand cannot express these routes: "
#define USE_GENERAL REMEDY "use --engine general"

static const char *destination_name(const trace *routes)
{
    const weft_network *network = routes->network;
    return weft_vertex_name(network, network->addresses[routes->address].vertex);
}

/* Only hops between switches can be on a cycle, so the VC of any other does not matter. */
static weft_status check_lane(const trace *routes, const struct trace_arc *held, weft_error *error)
{
    const weft_network *network = routes->network;
    if (held->next == WEFT_NONE || !joins_routers(network, held->hop.channel))
        return WEFT_OK;
    FOR_EACH_ARC (next, routes, held->next) {
        if (next->hop.vc != held->hop.vc && joins_routers(network, next->hop.channel))
            return weft_fail(error, WEFT_INFEASIBLE,
                             REFUSAL "a packet keeps its virtual lane, but one for %s changes from "
                                     "VC %u to VC %u at %s" USE_GENERAL,
                             destination_name(routes), held->hop.vc, next->hop.vc,
                             weft_vertex_name(network, network->channels[held->hop.channel].to));
    }
    return WEFT_OK;
}

/* `ports` holds, by vertex, the port that the address's earlier states took. */
static weft_status check_state(const trace *routes, size_t index, uint16_t *ports,
                               weft_error *error)
{
    const weft_network *network = routes->network;
    const struct trace_state *state = &routes->states.items[index];
    if (!state->arc_count || !is_router(network, state->vertex))
        return WEFT_OK;
    const struct trace_arc *arc = &routes->arcs.items[state->first_arc];
    unsigned port = network->channels[arc->hop.channel].from_port;
    if (state->arc_count > 1)
        return weft_fail(error, WEFT_INFEASIBLE,
                         REFUSAL "a switch has one way to each destination, but %s has %u "
                                 "adaptive alternatives for %s" USE_GENERAL,
                         weft_vertex_name(network, state->vertex), state->arc_count,
                         destination_name(routes));
    if (ports[state->vertex] && ports[state->vertex] != port)
        return weft_fail(error, WEFT_INFEASIBLE,
                         REFUSAL "a switch goes by the destination alone, but %s sends packets for "
                                 "%s to port %u or %u by how they came in" USE_GENERAL,
                         weft_vertex_name(network, state->vertex), destination_name(routes),
                         ports[state->vertex], port);
    ports[state->vertex] = port;
    return check_lane(routes, arc, error);
}

/* Rules are judged by the packets that meet them: a case that none reaches does no harm. */
static weft_status check_rules(const weft_table *table, weft_error *error)
{
    const weft_network *network = table->network;
    g_auto(trace) routes = {0};
    g_autofree uint16_t *ports = g_try_new(uint16_t, network->vertex_count);
    if (!ports)
        return weft_out_of_memory(error);
    TRY(trace_prepare(&routes, table->function, error));
    for (uint32_t address = 0; address < network->address_count; address++) {
        memset(ports, 0, network->vertex_count * sizeof *ports);
        TRY(trace_address(&routes, address, error));
        for (size_t s = 1; s < routes.states.count; s++)
            TRY(check_state(&routes, s, ports, error));
    }
    return WEFT_OK;
}

static bool is_more_than_ports(const weft_table *table)
{
    return table->function->vc_limit > 1 || table->proof.verdict.adaptive ||
           memchr(table->function->reads_port, true, table->network->vertex_count);
}

static bool has_lids_of_its_own(const weft_network *network)
{
    if (!network->fabric_nodes)
        return false;
    g_autofree bool *taken = g_new0(bool, LID_COUNT);
    for (uint32_t a = 0; a < network->address_count; a++) {
        const struct address *address = &network->addresses[a];
        if (address->fabric_port == WEFT_NONE)
            continue;
        unsigned base = network->fabric_ports[address->fabric_port].lid;
        if (!base || base + address->offset >= LID_COUNT || taken[base + address->offset])
            return false;
        taken[base + address->offset] = true;
    }
    return true;
}

weft_status refuse_planarized(const weft_network *fabric, weft_error *error)
{
    for (uint32_t p = 1; p < fabric->fabric_port_count; p++) {
        const struct fabric_port *port = &fabric->fabric_ports[p], *before = port - 1;
        if (port->vertex == before->vertex && port->guid == before->guid)
            return weft_fail(
                error, WEFT_UNSUPPORTED,
                "ports %u and %u of '%s' are planes of one port, with the GUID " GUID_FORMAT
                "; Weft neither writes nor audits the forwarding tables "
                "of a planarized fabric, but it can analyze, route and simulate one",
                before->port, port->port, weft_vertex_name(fabric, port->vertex), port->guid);
    }
    return WEFT_OK;
}

weft_status count_subnets(const weft_network *fabric, uint32_t *count, weft_error *error)
{
    g_auto(pool) scratch = {0};
    uint32_t *subnet_of = pool_new(&scratch, uint32_t, fabric->vertex_count);
    bool *counted = pool_new(&scratch, bool, fabric->vertex_count);
    if (scratch.failed)
        return weft_out_of_memory(error);
    TRY(router_components(fabric, false, subnet_of, error));
    *count = 0;
    for (const struct channel *c = fabric->channels; c < fabric->channels + fabric->channel_count;
         c++) {
        if (is_router(fabric, c->from) && is_endpoint(fabric, c->to)) {
            *count += !counted[subnet_of[c->from]];
            counted[subnet_of[c->from]] = true;
        }
    }
    return WEFT_OK;
}

weft_status fabric_routes_check(const weft_table *table, weft_error *error)
{
    TRY(refuse_planarized(table->network, error));
    if (is_more_than_ports(table))
        TRY(check_rules(table, error));
    if (table->proof.verdict.vcs > DATA_VLS)
        return weft_fail(error, WEFT_INFEASIBLE,
                         REFUSAL "it has %d virtual lanes for data, and they use %u" REMEDY
                                 "lower --vcs",
                         DATA_VLS, table->proof.verdict.vcs);
    if (!has_lids_of_its_own(table->network))
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "InfiniBand's tables need a GUID and a LID for every port" REMEDY
                         "route the network that weft_network_as_fabric() makes");
    return WEFT_OK;
}

unsigned forwarding_port(const weft_table *table, uint32_t vertex, uint32_t address)
{
    const weft_network *fabric = table->network;
    weft_choice choice;
    if (fabric->addresses[address].vertex == vertex)
        return 0;
    if (!weft_table_lookup(table, vertex, 0, 0, address, &choice, 1))
        return NO_PATH;
    return choice.port && choice.port <= fabric->vertices[vertex].ports ? choice.port : NO_PATH;
}

unsigned table_lanes(const weft_table *table)
{
    return table->is_stage ? table->function->vc_limit : table->proof.verdict.vcs;
}

unsigned service_level(const weft_table *table, const struct fabric_port *source, uint32_t address)
{
    const weft_network *fabric = table->network;
    uint32_t vertex = source->vertex;
    unsigned in_port = 0;
    if (source->port) {
        const struct channel *c =
            &fabric->channels[channel_from_port(fabric, vertex, source->port)];
        vertex = c->to;
        in_port = c->to_port;
    }
    unsigned level = is_router(fabric, vertex) ? sender_level(table, vertex, in_port, address) : 0;
    return level < table_lanes(table) ? level : 0;
}

bool port_is_up(const weft_network *fabric, const struct fabric_port *port)
{
    return port->port ? channel_from_port(fabric, port->vertex, port->port) != WEFT_NONE
                      : !fabric->vertices[port->vertex].failed;
}

unsigned highest_lmc(const weft_network *fabric)
{
    unsigned lmc = 0;
    for (uint32_t p = 0; p < fabric->fabric_port_count; p++)
        lmc = MAX(lmc, fabric->fabric_ports[p].lmc);
    return lmc;
}

uint32_t *addresses_by_lid(const weft_network *fabric)
{
    uint32_t *addresses = g_new(uint32_t, LID_COUNT);
    memset(addresses, 0xff, LID_COUNT * sizeof *addresses);
    for (uint32_t a = 0; a < fabric->address_count; a++) {
        const struct address *address = &fabric->addresses[a];
        if (address->fabric_port == WEFT_NONE)
            continue;
        const struct fabric_port *port = &fabric->fabric_ports[address->fabric_port];
        if (port_is_up(fabric, port))
            addresses[port->lid + address->offset] = a;
    }
    return addresses;
}

const struct fabric_port *fabric_port_of(const weft_network *fabric, uint32_t vertex,
                                         unsigned number)
{
    number = fabric->vertices[vertex].kind == WEFT_SWITCH ? 0 : number;
    return &fabric->fabric_ports[fabric_port_place(fabric, vertex, number)];
}

const char *vertex_label(const weft_network *fabric, uint32_t vertex, char label[LABEL_SIZE])
{
    const char *end;
    g_strlcpy(label, weft_vertex_name(fabric, vertex), LABEL_SIZE);
    g_utf8_validate(label, -1, &end);
    label[end - label] = '\0';
    for (char *c = label; *c; c++) {
        if (g_ascii_iscntrl(*c) || strchr("'{}", *c))
            *c = ' ';
    }
    return label;
}

weft_status open_in_folder(weft_output *output, const char *folder, const char *name, FILE **stream,
                           weft_error *error)
{
    if (!folder || !*folder || g_str_equal(folder, "-"))
        return weft_fail(error, WEFT_INVALID,
                         "this format is several files" REMEDY "give them a folder with -o");
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return weft_output_open(output, path, stream, error);
}

char *shell_path(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    bool plain = !path[strspn(path, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "/._-")];
    return plain ? g_steal_pointer(&path) : g_shell_quote(path);
}
