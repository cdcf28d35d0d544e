/* The input of ibdmchk, the credit-loop checker of ibutils. */
#include "base/context.h"
#include "base/error.h"
#include "formats/infiniband/fabric_routes.h"
#include "formats/infiniband/link_speed.h"
#include "formats/infiniband/mcfdbs.h"

/* path.sl has one service level for all the ports of a node. A host never forwards, so where its
 * ports may need different ones each can stand as a node of its own, under its port's GUID. */
static uint64_t node_guid(const weft_table *table, const struct fabric_port *port)
{
    const weft_network *fabric = table->network;
    bool split = port->port && table_lanes(table) > 1 && out_degree(fabric, port->vertex) > 1;
    return split ? port->guid : fabric->fabric_nodes[port->vertex].guid;
}

/* ibdmchk would merge the adapters whose names start with the same word and "HCA-". */
static void write_end(const weft_table *table, uint32_t vertex, unsigned number, FILE *stream)
{
    const weft_network *fabric = table->network;
    const struct fabric_port *port = fabric_port_of(fabric, vertex, number);
    uint64_t guid = node_guid(table, port);
    char label[LABEL_SIZE];
    vertex_label(fabric, vertex, label);
    fprintf(stream,
            "{ %s Ports:%02X SystemGUID:%016" PRIx64 " NodeGUID:%016" PRIx64 " PortGUID:%016" PRIx64
            " VenID:%06X DevID:%04X Rev:00000000 {%s} LID:%04X PN:%02X } ",
            port->port ? "CA" : "SW", fabric->vertices[vertex].ports, guid, guid, port->guid,
            fabric->fabric_nodes[vertex].vendor_id, fabric->fabric_nodes[vertex].device_id,
            g_strdelimit(label, " ", '_'), port->lid, number);
}

static void write_subnet(const weft_table *table, FILE *stream)
{
    for (uint32_t c = 0; c < table->network->channel_count; c++) {
        const struct channel *channel = &table->network->channels[c];
        write_end(table, channel->from, channel->from_port, stream);
        write_end(table, channel->to, channel->to_port, stream);
        const struct cable *cable = &table->network->cables[channel->cable];
        unsigned speed = link_speed_nearest(cable->gbps, cable->name);
        fprintf(stream, "PHY=%ux LOG=ACT SPD=%s\n", link_speed_lanes(speed),
                link_speed_rate(speed));
    }
}

static void write_fdb(const weft_table *table, uint32_t vertex, const uint32_t *by_lid,
                      FILE *stream)
{
    fprintf(stream, "dump_ucast_routes: Switch " GUID_FORMAT "\n",
            table->network->fabric_nodes[vertex].guid);
    for (unsigned lid = 1; lid < LID_COUNT; lid++) {
        unsigned port =
            by_lid[lid] == WEFT_NONE ? NO_PATH : forwarding_port(table, vertex, by_lid[lid]);
        if (port != NO_PATH)
            fprintf(stream, "0x%04X : %03u\n", lid, port);
    }
}

static void write_path_levels(const weft_table *table, const struct fabric_port *source,
                              const uint32_t *by_lid, FILE *stream)
{
    uint64_t guid = node_guid(table, source);
    for (unsigned lid = 1; lid < LID_COUNT; lid++) {
        if (by_lid[lid] != WEFT_NONE)
            fprintf(stream, GUID_FORMAT " %u %u\n", guid, lid,
                    service_level(table, source, by_lid[lid]));
    }
}

/* ibdmchk counts lanes by the highest that it sees, so unused levels go to lane 0. */
static void write_lane_map(const weft_table *table, uint32_t vertex, FILE *stream)
{
    const weft_network *fabric = table->network;
    g_autoptr(GString) lanes = g_string_new(NULL);
    for (unsigned level = 0; level <= DATA_VLS; level++)
        g_string_append_printf(lanes, "%s%x", level % 2 ? "" : " 0x",
                               level < table_lanes(table) ? level : 0);
    for (unsigned in_port = 0; in_port <= fabric->vertices[vertex].ports; in_port++) {
        if (in_port && channel_from_port(fabric, vertex, in_port) == WEFT_NONE)
            continue;
        FOR_EACH_OUTPUT (c, fabric, vertex)
            fprintf(stream, GUID_FORMAT " %u %u%s\n", fabric->fabric_nodes[vertex].guid, in_port,
                    fabric->channels[c].from_port, lanes->str);
    }
}

static weft_status write_table(const weft_table *table, const weft_table_write_options *options,
                               weft_output *output, const char *path, weft_error *error)
{
    const weft_network *fabric = table->network;
    FILE *subnet, *fdbs, *levels, *lanes;
    TRY(open_in_folder(output, path, "subnet.lst", &subnet, error));
    TRY(open_in_folder(output, path, "fdbs", &fdbs, error));
    TRY(open_in_folder(output, path, "path.sl", &levels, error));
    TRY(open_in_folder(output, path, "sl2vl", &lanes, error));
    write_subnet(table, subnet);
    g_autofree uint32_t *by_lid = addresses_by_lid(fabric);
    uint64_t last_node = 0;
    for (uint32_t p = 0; p < fabric->fabric_port_count; p++) {
        const struct fabric_port *port = &fabric->fabric_ports[p];
        if (!context_progress(options->context, "writing tables",
                              (double)p / fabric->fabric_port_count))
            return weft_interrupted(error);
        if (!port_is_up(fabric, port) || node_guid(table, port) == last_node)
            continue;
        last_node = node_guid(table, port);
        write_path_levels(table, port, by_lid, levels);
        if (port->port)
            continue;
        write_fdb(table, port->vertex, by_lid, fdbs);
        write_lane_map(table, port->vertex, lanes);
    }
    return WEFT_OK;
}

/* Its option -l would give the switches an LMC too, and then fails. */
static void write_command(const weft_table *table G_GNUC_UNUSED, unsigned lanes G_GNUC_UNUSED,
                          const char *path, FILE *stream)
{
    g_autofree char *folder = shell_path(path, NULL);
    fprintf(
        stream,
        "  (cd %s && stdbuf -oL ibdmchk -s subnet.lst -f fdbs -m mcfdbs -c path.sl -d sl2vl -M)\n",
        folder);
}

static void write_caveats(const weft_table *table, unsigned lanes G_GNUC_UNUSED, FILE *stream)
{
    fputs("Go by its verdict on credit loops, not its exit status: it may crash afterwards.\n",
          stream);
    if (highest_lmc(table->network))
        fputs("It follows only the first LID of each port.\n", stream);
}

const struct table_format ibdmchk_table_format = {
    .name = "ibdmchk",
    .summary = "A folder for ibdmchk, an independent checker",
    .needs_fabric = true,
    .check = fabric_routes_check,
    .write = write_table,
    .write_groups = mcfdbs_write,
    .verb = "Check",
    .command = write_command,
    .caveats = write_caveats,
};
