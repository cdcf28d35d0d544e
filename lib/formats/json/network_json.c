/* Reading network.json: its outline, and the lists that vertices and channels refer to. */
#include "formats/json/network_json.h"
#include "network/cable.h"
#include "network/faults.h"
#include "network/technology.h"

#include <string.h>

enum section {
    FORMAT,
    VERSION,
    NAME,
    TECHNOLOGY,
    CABLES,
    MODELS,
    ARRAYS,
    VERTICES,
    CHANNELS,
    ADDRESSES,
    FAILED,
    DESCRIPTION,
    SECTION_COUNT,
};

static const char *const section_keys[SECTION_COUNT + 1] = {
    "format", "version",  "name",     "technology", "cables", "models",
    "arrays", "vertices", "channels", "addresses",  "failed", "description",
};

static void json_reader_clear(json_reader *reader)
{
    builder_destroy(reader->builder);
    g_free(reader->cables.items);
    g_free(reader->models.items);
    g_free(reader->ranks.items);
    g_free(reader->vertices.items);
    g_free(reader->channels.items);
    names_clear(&reader->variants);
    pool_clear(&reader->memory);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(json_reader, json_reader_clear)

static weft_status check_version(const text_file *file, const char *const *sections,
                                 weft_error *error)
{
    g_auto(json_item) format = {0}, version = {0};
    if (sections[FORMAT]) {
        TRY(json_parse_item(file, sections[FORMAT], &format, error));
        if (g_strcmp0(json_string_value(format.value), NETWORK_JSON_FORMAT) != 0)
            return item_fail(&format, error, "this is not a network: its \"format\" is not \"%s\"",
                             NETWORK_JSON_FORMAT);
    }
    if (!sections[VERSION])
        return WEFT_OK;
    TRY(json_parse_item(file, sections[VERSION], &version, error));
    if (!json_is_whole(version.value, 1, INFINITY))
        return item_fail(&version, error, "\"version\" must be a whole number from 1");
    if (json_number_value(version.value) > NETWORK_JSON_VERSION)
        return item_fail(
            &version, error,
            "this file has version %.0f of the format, and Weft %s reads up to version %d" REMEDY
            "use a newer Weft",
            json_number_value(version.value), weft_version(), NETWORK_JSON_VERSION);
    return WEFT_OK;
}

static weft_status find_sections(const text_file *file, const char **sections, weft_error *error)
{
    TRY(json_find_members(file, file->text, section_keys, sections, error));
    TRY(check_version(file, sections, error));
    if (!sections[VERTICES] || !sections[CHANNELS])
        return file_fail(file, file->text, error,
                         "this is not a network: it has no \"%s\"" REMEDY
                         "'weft export' writes one",
                         section_keys[sections[VERTICES] ? CHANNELS : VERTICES]);
    return WEFT_OK;
}

static bool is_default_cable(const struct cable *cable)
{
    return g_str_equal(cable->name, ((struct cable)CABLE_INIT).name) && !cable->medium &&
           cable_has_no_figures(cable);
}

/* The builder starts with the default cable and model, which head their lists unless edited. */
static weft_status read_cable(void *data, const json_item *item, weft_error *error)
{
    json_reader *reader = data;
    struct listed_cable listed = {CABLE_INIT};
    struct cable *cable = &listed.cable;
    TRY(item_string(item, "name", &cable->name, error));
    TRY(item_string(item, "medium", &cable->medium, error));
    TRY(item_figure(item, "gbps", &cable->gbps, error));
    cable->gbps_stated =
        item_member(item, "gbps") && !g_str_equal(cable->name, ((struct cable)CABLE_INIT).name);
    TRY(item_flag(item, "gbps_stated", &cable->gbps_stated, error));
    cable->gbps_stated |= cable->gbps != DEFAULT_GBPS;
    TRY(item_figure(item, "latency_ns", &cable->latency_ns, error));
    TRY(item_figure(item, "length_m", &cable->length_m, error));
    TRY(item_figure(item, "price", &cable->price, error));
    TRY(item_figure(item, "watts", &cable->watts, error));
    TRY(item_count(item, "lanes", 1, MAX_LANES, &cable->lanes, error));
    TRY(item_figure(item, "conversion_ns", &cable->conversion_ns, error));
    TRY(item_figure(item, "pj_per_bit", &cable->pj_per_bit, error));
    if (reader->cables.count || !is_default_cable(cable))
        TRY(file_blame(item->file, item->at,
                       builder_add_cable(reader->builder, cable, &listed.number, error), error));
    cable->name = pool_string(&reader->memory, cable->name);
    cable->medium = pool_string(&reader->memory, cable->medium);
    bool ok = !reader->memory.failed && vector_push(&reader->cables, listed);
    return ok ? WEFT_OK : weft_out_of_memory(error);
}

static weft_status read_model(void *data, const json_item *item, weft_error *error)
{
    json_reader *reader = data;
    struct model model = MODEL_INIT;
    json_t *listed_names = NULL;
    TRY(item_count(item, "radix", 0, UINT32_MAX, &model.radix, error));
    TRY(item_figure(item, "price", &model.price, error));
    TRY(item_figure(item, "watts", &model.watts, error));
    TRY(item_array(item, "port_names", &listed_names, error));
    if (json_array_size(listed_names) > MAX_PORT)
        return item_fail(item, error, "no vertex can have more than %d ports", MAX_PORT);
    model.named_ports = json_array_size(listed_names);
    g_autofree const char **names = g_new(const char *, model.named_ports);
    for (uint32_t p = 0; p < model.named_ports; p++) {
        names[p] = json_string_value(json_array_get(listed_names, p));
        if (!names[p])
            return item_fail(item, error, "\"port_names\" must hold strings");
    }
    model.port_names = names;
    uint32_t number = 0;
    if (reader->models.count || model.radix || model.named_ports || !isnan(model.price) ||
        !isnan(model.watts))
        TRY(builder_add_model(reader->builder, &model, &number, error));
    return vector_push(&reader->models, number) ? WEFT_OK : weft_out_of_memory(error);
}

static weft_status read_array(void *data, const json_item *item, weft_error *error)
{
    json_reader *reader = data;
    struct vertex_array array = {0};
    uint32_t number;
    TRY(item_require(item, (const char *[]){"name", "rank", NULL}, error));
    TRY(item_string(item, "name", &array.name, error));
    TRY(item_count(item, "rank", 0, UINT16_MAX, &array.rank, error));
    TRY(builder_add_array(reader->builder, &array, &number, error));
    return vector_push(&reader->ranks, array.rank) ? WEFT_OK : weft_out_of_memory(error);
}

static weft_status read_kinds(json_reader *reader, const char *const *sections, weft_error *error)
{
    const text_file *file = reader->file;
    TRY(json_for_each(file, sections[CABLES], reader->context, read_cable, reader, error));
    TRY(json_for_each(file, sections[MODELS], reader->context, read_model, reader, error));
    TRY(json_for_each(file, sections[ARRAYS], reader->context, read_array, reader, error));
    bool ok =
        (reader->cables.count || vector_push(&reader->cables, (struct listed_cable){CABLE_INIT})) &&
        (reader->models.count || vector_push(&reader->models, 0));
    return ok ? WEFT_OK : weft_out_of_memory(error);
}

static weft_status list_both(json_reader *reader, const char *working, const char *failed,
                             json_visitor *visit, weft_error *error)
{
    reader->in_failed = false;
    TRY(json_for_each(reader->file, working, reader->context, visit, reader, error));
    reader->in_failed = true;
    return json_for_each(reader->file, failed, reader->context, visit, reader, error);
}

static weft_status read_graph(const text_file *file, const char *const *sections,
                              const weft_context *context, weft_network **network,
                              weft_error *error)
{
    g_auto(json_item) item = {0};
    g_autofree char *file_name = g_path_get_basename(file->path);
    const char *name = file_name;
    TRY(json_parse_member(file, "name", sections[NAME], &item, error));
    TRY(item_string(&item, "name", &name, error));
    g_auto(json_reader) reader = {file, context, builder_create(name, context)};
    const char *failed[2];
    TRY(json_find_members(file, sections[FAILED], (const char *[]){"vertices", "channels", NULL},
                          failed, error));
    TRY(read_kinds(&reader, sections, error));
    TRY(list_both(&reader, sections[VERTICES], failed[0], json_list_vertex, error));
    TRY(json_add_vertices(&reader, error));
    TRY(list_both(&reader, sections[CHANNELS], failed[1], json_list_channel, error));
    TRY(json_add_channels(&reader, error));
    TRY(builder_fail_cut_off(reader.builder, error));
    return file_blame(file, sections[VERTICES], builder_freeze(reader.builder, network, error),
                      error);
}

static weft_status read_technology(const text_file *file, const char *at, weft_network *network,
                                   weft_error *error)
{
    g_auto(json_item) item = {0};
    const char *name = "";
    TRY(json_parse_member(file, "technology", at, &item, error));
    TRY(item_string(&item, "technology", &name, error));
    return file_blame(file, at, technology_find(name, &network->technology, error), error);
}

static weft_status read_network(const text_file *file, const weft_open_options *options,
                                weft_network **network, weft_error *error)
{
    const char *sections[SECTION_COUNT];
    TRY(find_sections(file, sections, error));
    if (!sections[DESCRIPTION] && options->parameters && options->parameters[0])
        return weft_fail(error, WEFT_INVALID,
                         "%s holds no description, so it has no parameters" REMEDY
                         "leave out -D %s",
                         file->path, options->parameters[0]);
    g_autoptr(weft_network) made = NULL;
    TRY(read_graph(file, sections, options->context, &made, error));
    if (sections[TECHNOLOGY])
        TRY(read_technology(file, sections[TECHNOLOGY], made, error));
    if (sections[DESCRIPTION])
        TRY(json_restore_description(file, sections[DESCRIPTION], !sections[TECHNOLOGY], options,
                                     &made, error));
    *network = g_steal_pointer(&made);
    return WEFT_OK;
}

struct address_reader {
    const weft_network *network;
    address_list *addresses;
};

static weft_status read_address(void *data, const json_item *item, weft_error *error)
{
    struct address_reader *reader = data;
    const char *name = NULL;
    uint32_t number = reader->addresses->count, port = 0, offset = 0;
    TRY(item_require(item, (const char *[]){"vertex", NULL}, error));
    TRY(item_string(item, "vertex", &name, error));
    TRY(item_count(item, "address", 0, WEFT_NONE - 1, &number, error));
    TRY(item_count(item, "port", 0, MAX_PORT, &port, error));
    TRY(item_count(item, "offset", 0, UINT8_MAX, &offset, error));
    if (number != reader->addresses->count)
        return item_fail(item, error,
                         "address %zu should come here" REMEDY "list them all, in order",
                         reader->addresses->count);
    struct address address = {names_find(&reader->network->names, name), WEFT_NONE, port, offset};
    return vector_push(reader->addresses, address) ? WEFT_OK : weft_out_of_memory(error);
}

weft_status network_json_read_addresses(const text_file *file, const weft_context *context,
                                        weft_network **network, address_list *addresses,
                                        weft_error *error)
{
    const char *sections[SECTION_COUNT];
    g_autoptr(weft_network) made = NULL;
    TRY(find_sections(file, sections, error));
    TRY(read_graph(file, sections, context, &made, error));
    struct address_reader reader = {made, addresses};
    TRY(json_for_each(file, sections[ADDRESSES], context, read_address, &reader, error));
    for (uint32_t a = 0; !sections[ADDRESSES] && a < made->address_count; a++) {
        if (!vector_push(addresses, made->addresses[a]))
            return weft_out_of_memory(error);
    }
    *network = g_steal_pointer(&made);
    return WEFT_OK;
}

static bool recognise(const text_file *file)
{
    return file->text[strspn(file->text, " \t\n")] == '{' && !node_link_format.recognise(file);
}

const struct network_format json_format = {
    .name = "json",
    .summary = "Weft's network.json, which keeps everything",
    .extensions = {".json"},
    .has_parameters = true,
    .recognise = recognise,
    .read = read_network,
    .write = network_json_write,
};
