/* Writing ibnetdiscover's records, in a form that ibsim loads. */
#include "base/context.h"
#include "formats/infiniband/dump.h"
#include "formats/infiniband/link_speed.h"
#include "formats/writing.h"

#include <inttypes.h>
#include <string.h>

enum {
    DESCRIPTION_BYTES = 64
};

struct ibnetdiscover_writer {
    const weft_network *fabric;
    FILE *stream;
    unsigned *speed_of; /* by cable */
};

static void choose_speeds(struct ibnetdiscover_writer *writer, const weft_context *context)
{
    const weft_network *fabric = writer->fabric;
    bool warned = false;
    for (uint32_t c = 0; c < fabric->channel_count; c++) {
        uint32_t number = fabric->channels[c].cable;
        if (writer->speed_of[number])
            continue;
        const struct cable *cable = &fabric->cables[number];
        unsigned speed = writer->speed_of[number] = link_speed_nearest(cable->gbps, cable->name);
        char name[LINK_SPEED_NAME_SIZE];
        if (link_speed_gbps(speed) != cable->gbps && !warned) {
            warned = true;
            context_warn(context,
                         "some bandwidths are not InfiniBand's, and are written as the nearest "
                         "that is: %g Gb/s as %s, which is %g Gb/s",
                         cable->gbps, link_speed_name(speed, name), link_speed_gbps(speed));
        }
    }
}

static const char *description_of(const weft_network *fabric, uint32_t vertex)
{
    const char *description = fabric->fabric_nodes[vertex].description;
    return description ? description : weft_vertex_name(fabric, vertex);
}

/* Only its description makes an adapter a service host. */
static bool needs_service_mark(const weft_network *fabric, uint32_t vertex)
{
    return fabric->vertices[vertex].service &&
           !describes_service_host(description_of(fabric, vertex));
}

static void warn_of_names(const weft_network *fabric, const weft_context *context)
{
    uint32_t marked = 0, too_long = 0;
    for (uint32_t v = 0; v < fabric->vertex_count; v++) {
        marked += needs_service_mark(fabric, v);
        too_long += strlen(description_of(fabric, v)) > DESCRIPTION_BYTES;
    }
    if (marked)
        context_warn(context, "adding 'Aggregation Node' to the names of service hosts");
    if (too_long)
        context_warn(context,
                     "some names are longer than the %d bytes that InfiniBand allows; ibsim will "
                     "cut or refuse them",
                     DESCRIPTION_BYTES);
}

static struct fabric_port port_of(const struct ibnetdiscover_writer *writer, uint32_t vertex,
                                  unsigned number)
{
    const weft_network *fabric = writer->fabric;
    number = fabric->vertices[vertex].kind == WEFT_SWITCH ? 0 : number;
    struct fabric_port port = {fabric->fabric_nodes[vertex].guid + number, vertex, number};
    const struct fabric_port *known = bsearch(
        &port, fabric->fabric_ports, fabric->fabric_port_count, sizeof port, fabric_port_compare);
    return known ? *known : port;
}

static void write_id(const struct ibnetdiscover_writer *writer, uint32_t vertex)
{
    fprintf(writer->stream, "\"%c-%016" PRIx64 "\"",
            writer->fabric->vertices[vertex].kind == WEFT_SWITCH ? 'S' : 'H',
            writer->fabric->fabric_nodes[vertex].guid);
}

static void write_port(const struct ibnetdiscover_writer *writer, uint32_t vertex, unsigned number)
{
    fprintf(writer->stream, "[%u]", number);
    if (writer->fabric->vertices[vertex].kind == WEFT_HOST)
        fprintf(writer->stream, "(%" PRIx64 ") ", port_of(writer, vertex, number).guid);
}

/* On a port's line ibsim takes any = for an option, and the name there is only a reminder. */
static void write_description(const struct ibnetdiscover_writer *writer, uint32_t vertex,
                              bool of_peer)
{
    const char *description = description_of(writer->fabric, vertex);
    fputc('"', writer->stream);
    for (const char *c = description; *c; c++)
        fputc(g_ascii_iscntrl(*c) || (of_peer && *c == '=') ? ' ' : *c, writer->stream);
    fputs(needs_service_mark(writer->fabric, vertex) ? " Aggregation Node\"" : "\"",
          writer->stream);
}

static void write_link(const struct ibnetdiscover_writer *writer, const struct channel *channel)
{
    FILE *stream = writer->stream;
    write_port(writer, channel->from, channel->from_port);
    fputc('\t', stream);
    write_id(writer, channel->to);
    write_port(writer, channel->to, channel->to_port);
    fputs("\t\t# ", stream);
    struct fabric_port near = port_of(writer, channel->from, channel->from_port);
    if (writer->fabric->vertices[channel->from].kind == WEFT_HOST)
        fprintf(stream, "lid %u lmc %u ", near.lid, near.lmc);
    write_description(writer, channel->to, true);
    char speed[LINK_SPEED_NAME_SIZE];
    fprintf(stream, " lid %u %s\n", port_of(writer, channel->to, channel->to_port).lid,
            link_speed_name(writer->speed_of[channel->cable], speed));
}

static void write_record(const struct ibnetdiscover_writer *writer, uint32_t vertex)
{
    FILE *stream = writer->stream;
    const weft_network *fabric = writer->fabric;
    const struct fabric_node *node = &fabric->fabric_nodes[vertex];
    bool is_switch = fabric->vertices[vertex].kind == WEFT_SWITCH;
    struct fabric_port management = port_of(writer, vertex, 0);
    fprintf(stream, "\nvendid=0x%x\ndevid=0x%x\n", node->vendor_id, node->device_id);
    if (node->system_guid)
        fprintf(stream, "sysimgguid=0x%" PRIx64 "\n", node->system_guid);
    if (is_switch)
        fprintf(stream, "switchguid=0x%" PRIx64 "(%" PRIx64 ")\nSwitch", node->guid,
                management.guid);
    else
        fprintf(stream, "caguid=0x%" PRIx64 "\nCa", node->guid);
    fprintf(stream, "\t%u ", MAX(fabric->vertices[vertex].ports, 1));
    write_id(writer, vertex);
    fputs("\t\t# ", stream);
    write_description(writer, vertex, false);
    if (is_switch)
        fprintf(stream, " base port 0 lid %u lmc %u", management.lid, management.lmc);
    fputc('\n', stream);
    FOR_EACH_OUTPUT (c, fabric, vertex)
        write_link(writer, &fabric->channels[c]);
}

weft_status dump_write(const weft_network *network, const weft_write_options *options, FILE *stream,
                       weft_error *error)
{
    weft_fabric_options addressing = WEFT_FABRIC_OPTIONS_INIT;
    addressing.context = options->context;
    g_autoptr(weft_network) fabric = NULL;
    TRY(weft_network_as_fabric(network, &addressing, &fabric, error));
    g_autofree unsigned *speed_of = g_new0(unsigned, fabric->cable_count);
    struct ibnetdiscover_writer writer = {fabric, stream, speed_of};
    choose_speeds(&writer, options->context);
    warn_of_names(fabric, options->context);
    warn_of_losses(fabric, options,
                   LOSES_DELAYS | LOSES_COSTS |
                       (network->technology == WEFT_CHIP ? LOSES_TECHNOLOGY : 0));
    fputs("#\n# Topology file: written by Weft\n#\n", stream);
    for (weft_kind kind = WEFT_SWITCH; kind <= WEFT_HOST; kind++) {
        for (uint32_t v = 0; v < fabric->vertex_count; v++) {
            if (fabric->vertices[v].kind == kind && !fabric->vertices[v].failed)
                write_record(&writer, v);
        }
    }
    return WEFT_OK;
}
