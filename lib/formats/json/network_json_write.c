/* Streams network.json, an element to a line, leaving out keys that have their default. */
#include "formats/json/network_json.h"
#include "formats/writing.h"
#include "language/language.h"

#include <inttypes.h>

static bool is_plain(const char *text)
{
    while ((unsigned char)*text >= ' ' && *text != '"' && *text != '\\')
        text++;
    return !*text;
}

static void write_string(FILE *stream, const char *before, const char *text)
{
    fputs(before, stream);
    if (is_plain(text)) {
        fputc('"', stream);
        fputs(text, stream);
        fputc('"', stream);
        return;
    }
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    json_t *string = json_string(valid);
    json_dumpf(string, stream, JSON_ENCODE_ANY);
    json_decref(string);
}

/* With as many digits as it takes to read back the same. */
static void write_number(FILE *stream, const char *before, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    fputs(before, stream);
    fputs(isfinite(value) ? figure_text(value, text) : "null", stream);
}

static void write_figure(FILE *stream, const char *before, double value)
{
    if (!isnan(value))
        write_number(stream, before, value);
}

static void write_cable(FILE *stream, const weft_network *network, uint32_t index)
{
    const struct cable *cable = &network->cables[index];
    write_string(stream, "\"name\": ", cable->name);
    write_number(stream, ", \"gbps\": ", cable->gbps);
    fprintf(stream, ", \"gbps_stated\": %s", cable->gbps_stated ? "true" : "false");
    write_figure(stream, ", \"latency_ns\": ", cable->latency_ns);
    write_figure(stream, ", \"length_m\": ", cable->length_m);
    if (cable->medium)
        write_string(stream, ", \"medium\": ", cable->medium);
    write_figure(stream, ", \"price\": ", cable->price);
    write_figure(stream, ", \"watts\": ", cable->watts);
    if (cable->lanes)
        write_number(stream, ", \"lanes\": ", cable->lanes);
    write_figure(stream, ", \"conversion_ns\": ", cable->conversion_ns);
    write_figure(stream, ", \"pj_per_bit\": ", cable->pj_per_bit);
}

static void write_model(FILE *stream, const weft_network *network, uint32_t index)
{
    const struct model *model = &network->models[index];
    fputs("\"port_names\": [", stream);
    for (uint32_t p = 0; p < model->named_ports; p++)
        write_string(stream, p ? ", " : "", model->port_names[p]);
    fputc(']', stream);
    if (model->radix)
        fprintf(stream, ", \"radix\": %u", model->radix);
    write_figure(stream, ", \"price\": ", model->price);
    write_figure(stream, ", \"watts\": ", model->watts);
}

static void write_array(FILE *stream, const weft_network *network, uint32_t index)
{
    write_string(stream, "\"name\": ", network->arrays[index].name);
    fprintf(stream, ", \"rank\": %u", network->arrays[index].rank);
}

static void write_fabric_node(FILE *stream, const weft_network *network, uint32_t vertex)
{
    const struct fabric_node *node = &network->fabric_nodes[vertex];
    fprintf(stream, ", \"guid\": \"0x%016" PRIx64 "\"", node->guid);
    if (node->system_guid)
        fprintf(stream, ", \"system_guid\": \"0x%016" PRIx64 "\"", node->system_guid);
    if (node->vendor_id || node->device_id)
        fprintf(stream, ", \"vendor_id\": %u, \"device_id\": %u", node->vendor_id, node->device_id);
    if (node->description)
        write_string(stream, ", \"description\": ", node->description);
    fputs(", \"fabric_ports\": [", stream);
    uint32_t first = fabric_port_place(network, vertex, 0),
             end = fabric_port_place(network, vertex + 1, 0);
    for (uint32_t p = first; p < end; p++) {
        const struct fabric_port *port = &network->fabric_ports[p];
        fprintf(stream,
                "%s{\"port\": %u, \"guid\": \"0x%016" PRIx64 "\", \"lid\": %u, \"lmc\": %u}",
                p > first ? ", " : "", port->port, port->guid, port->lid, port->lmc);
    }
    fputc(']', stream);
}

static void write_vertex(FILE *stream, const weft_network *network, uint32_t v)
{
    const struct vertex *vertex = &network->vertices[v];
    write_string(stream, "\"name\": ", weft_vertex_name(network, v));
    write_string(stream, ", \"kind\": ", vertex_kind_name(vertex->kind));
    if (vertex->endpoint != WEFT_NONE)
        fprintf(stream, ", \"endpoint\": %u", vertex->endpoint);
    fprintf(stream, ", \"service\": %s, \"ports\": %u", vertex->service ? "true" : "false",
            vertex->ports);
    if (vertex->role != WEFT_BOTH_ROLES)
        write_string(stream, ", \"role\": ", weft_role_info(vertex->role).name);
    if (vertex->failed)
        fprintf(stream, ", \"order\": %u", v);
    if (vertex->model)
        fprintf(stream, ", \"model\": %u", vertex->model);
    if (vertex->array != WEFT_NONE) {
        fprintf(stream, ", \"array\": %u, \"index\": [", vertex->array);
        for (uint32_t i = 0; i < network->arrays[vertex->array].rank; i++)
            fprintf(stream, "%s%d", i ? ", " : "", vertex_index(network, v)[i]);
        fputc(']', stream);
    }
    if (network->positions && !(isnan(network->positions[v].x) && isnan(network->positions[v].y))) {
        write_number(stream, ", \"position\": [", network->positions[v].x);
        write_number(stream, ", ", network->positions[v].y);
        fputc(']', stream);
    }
    if (network->fabric_nodes)
        write_fabric_node(stream, network, v);
}

static void write_channel(FILE *stream, const weft_network *network, uint32_t index)
{
    const struct channel *channel = built_channel(network, index);
    write_string(stream, "\"from\": ", weft_vertex_name(network, channel->from));
    fprintf(stream, ", \"from_port\": %u", channel->from_port);
    write_string(stream, ", \"to\": ", weft_vertex_name(network, channel->to));
    fprintf(stream, ", \"to_port\": %u", channel->to_port);
    write_number(stream, ", \"gbps\": ", network->cables[channel->cable].gbps);
    if (channel->cable)
        fprintf(stream, ", \"cable\": %u", channel->cable);
    if (channel->one_way)
        fputs(", \"one_way\": true", stream);
}

static void write_address(FILE *stream, const weft_network *network, uint32_t index)
{
    const struct address *address = &network->addresses[index];
    fprintf(stream, "\"address\": %u", index);
    write_string(stream, ", \"vertex\": ", weft_vertex_name(network, address->vertex));
    if (address->port)
        fprintf(stream, ", \"port\": %u", address->port);
    if (address->offset)
        fprintf(stream, ", \"offset\": %u", address->offset);
    if (address->fabric_port != WEFT_NONE && network->fabric_ports[address->fabric_port].lid)
        fprintf(stream, ", \"lid\": %d",
                network->fabric_ports[address->fabric_port].lid + address->offset);
    if (address->failed)
        fputs(", \"failed\": true", stream);
}

static void write_source(FILE *stream, const weft_network *network, uint32_t index)
{
    const struct description_source *source = &language_description(network)->sources[index];
    write_string(stream, "\"name\": ", source->name);
    write_string(stream, ", \"text\": ", source->text);
}

/* An array of objects, of which `write` gives the members. */
struct json_list {
    const char *key;
    uint32_t end;
    void (*write)(FILE *stream, const weft_network *network, uint32_t index);
    uint32_t first;
    bool failed; /* a list of vertices has either those that have failed or those that work */
};

static void write_list(FILE *stream, const weft_network *network, int indent, struct json_list list)
{
    g_autofree char *opening = g_strdup_printf(",\n%*s{", indent + 2, "");
    bool first = true;
    fprintf(stream, "\n%*s\"%s\": [", indent, "", list.key);
    for (uint32_t i = list.first; i < list.end && !ferror(stream); i++) {
        if (list.write == write_vertex && network->vertices[i].failed != list.failed)
            continue;
        fputs(opening + first, stream);
        list.write(stream, network, i);
        fputc('}', stream);
        first = false;
    }
    fprintf(stream, "%s%*s]", first ? "" : "\n", first ? 0 : indent, "");
}

static void write_failures(FILE *stream, const weft_network *network)
{
    fputs(",\n  \"failed\": {", stream);
    write_list(stream, network, 4,
               (struct json_list){"vertices", network->vertex_count, write_vertex, .failed = true});
    fputc(',', stream);
    write_list(stream, network, 4,
               (struct json_list){"channels", built_channel_count(network), write_channel,
                                  network->channel_count});
    fputs("\n  }", stream);
}

static void write_description(FILE *stream, const weft_network *network)
{
    const struct description *description = language_description(network);
    write_string(stream, ",\n  \"description\": {\n    \"network\": ", description->network);
    write_string(stream, ",\n    \"arguments\": ", description->arguments);
    fputc(',', stream);
    write_list(stream, network, 4,
               (struct json_list){"sources", description->source_count, write_source});
    fputs("\n  }", stream);
}

weft_status network_json_write(const weft_network *network, const weft_write_options *options,
                               FILE *stream, weft_error *error)
{
    (void)options;
    (void)error;
    const struct json_list lists[] = {
        {"cables", network->cable_count, write_cable},
        {"models", network->model_count, write_model},
        {"arrays", network->array_count, write_array},
        {"vertices", network->vertex_count, write_vertex},
        {"channels", network->channel_count, write_channel},
        {"addresses", network->address_count, write_address},
    };
    fprintf(stream, "{\n  \"format\": \"%s\",\n  \"version\": %d", NETWORK_JSON_FORMAT,
            NETWORK_JSON_VERSION);
    write_string(stream, ",\n  \"name\": ", network->name);
    write_string(stream, ",\n  \"technology\": ", weft_technology_info(network->technology).name);
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        fputc(',', stream);
        write_list(stream, network, 2, lists[i]);
    }
    if (network->counts.failed_vertices || network->counts.failed_channels)
        write_failures(stream, network);
    if (language_description(network))
        write_description(stream, network);
    fputs("\n}\n", stream);
    return WEFT_OK;
}
