/* The description stored in network.json. The graph is the file's own, which may have been edited;
 * the description is compiled again for its routes, and those hold only for the graph it makes. */
#include "base/files/capture.h"
#include "formats/json/network_json.h"
#include "language/language.h"

#include <string.h>

static bool same_vertex(const weft_network *a, const weft_network *b, uint32_t v)
{
    const struct vertex *x = &a->vertices[v], *y = &b->vertices[v];
    if (x->kind != y->kind || x->service != y->service || x->ports != y->ports ||
        x->array != y->array || !g_str_equal(weft_vertex_name(a, v), weft_vertex_name(b, v)))
        return false;
    if (x->array == WEFT_NONE)
        return true;
    uint32_t rank = a->arrays[x->array].rank;
    return rank == b->arrays[y->array].rank &&
           memcmp(vertex_index(a, v), vertex_index(b, v), rank * sizeof(int32_t)) == 0;
}

/* Whether `read` is wired as `compiled` is, once its faults are mended. */
static bool same_wiring(const weft_network *read, const weft_network *compiled)
{
    if (read->vertex_count != compiled->vertex_count ||
        built_channel_count(read) != compiled->channel_count)
        return false;
    for (uint32_t v = 0; v < read->vertex_count; v++) {
        if (!same_vertex(read, compiled, v))
            return false;
    }
    for (uint32_t i = 0; i < built_channel_count(read); i++) {
        const struct channel *wanted = built_channel(read, i);
        uint32_t c = channel_from_port(compiled, wanted->from, wanted->from_port);
        if (c == WEFT_NONE || compiled->channels[c].to != wanted->to ||
            compiled->channels[c].to_port != wanted->to_port)
            return false;
    }
    return true;
}

static weft_status read_description(const json_item *item, pool *memory,
                                    struct description *description, weft_error *error)
{
    json_t *listed = NULL;
    *description = (struct description){.arguments = ""};
    TRY(item_require(item, (const char *[]){"network", "sources", NULL}, error));
    TRY(item_string(item, "network", &description->network, error));
    TRY(item_string(item, "arguments", &description->arguments, error));
    TRY(item_array(item, "sources", &listed, error));
    description->source_count = json_array_size(listed);
    if (!description->source_count)
        return item_fail(item, error,
                         "\"sources\" is empty" REMEDY "remove the whole \"description\"");
    struct description_source *sources =
        pool_new(memory, struct description_source, description->source_count);
    if (!sources)
        return weft_out_of_memory(error);
    description->sources = sources;
    for (size_t i = 0; i < description->source_count; i++) {
        json_item source = {item->file, item->at, json_array_get(listed, i)};
        TRY(item_require(&source, (const char *[]){"name", "text", NULL}, error));
        TRY(item_string(&source, "name", &sources[i].name, error));
        TRY(item_string(&source, "text", &sources[i].text, error));
    }
    return WEFT_OK;
}

/* New parameters make a new graph, which would silently lose any faults and edits. */
static weft_status recompile(const json_item *item, const struct description *description,
                             weft_network *compiled, const weft_open_options *options,
                             weft_network **network, weft_error *error)
{
    weft_technology stored = (*network)->technology;
    bool overruled = stored != compiled->technology;
    compiled->technology = stored;
    g_autofree char *as_read = NULL, *as_compiled = NULL;
    TRY(CAPTURE(&as_read, error, network_json_write(*network, NULL, captured, error)));
    TRY(CAPTURE(&as_compiled, error, network_json_write(compiled, NULL, captured, error)));
    if (!g_str_equal(as_read, as_compiled))
        return item_fail(item, error,
                         "the network has faults, bandwidths or edits that its description lacks, "
                         "and -D would lose them" REMEDY "use -D on the description itself");
    g_autofree char *changes = g_strjoinv(", ", (char **)options->parameters);
    g_autofree char *name = g_strdup_printf("%s with %s", compiled->name, changes);
    g_clear_pointer(network, weft_network_destroy);
    TRY(language_compile_stored(description, name, options->parameters, options->context, network,
                                error));
    if (overruled)
        (*network)->technology = stored;
    return WEFT_OK;
}

static void recall_stated_bandwidths(weft_network *read, const weft_network *compiled)
{
    for (uint32_t i = 0; read->cable_count == compiled->cable_count && i < read->cable_count; i++) {
        if (read->cables[i].gbps == compiled->cables[i].gbps)
            read->cables[i].gbps_stated = compiled->cables[i].gbps_stated;
    }
}

weft_status json_restore_description(const text_file *file, const char *at, bool from_0_1,
                                     const weft_open_options *options, weft_network **network,
                                     weft_error *error)
{
    g_auto(json_item) item = {0};
    g_auto(pool) memory = {0};
    struct description description;
    TRY(json_parse_item(file, at, &item, error));
    TRY(read_description(&item, &memory, &description, error));

    bool has_parameters = options->parameters && options->parameters[0];
    g_autoptr(weft_network) compiled = NULL;
    weft_error failure;
    weft_status status = language_compile_stored(&description, (*network)->name, NULL,
                                                 options->context, &compiled, &failure);
    if (status == WEFT_INVALID && !has_parameters) {
        file_warn(file, at, options->context,
                  "the stored description does not compile, so its routes are not used\n%s",
                  failure.message);
        return WEFT_OK;
    }
    if (status != WEFT_OK)
        return file_blame(file, at, error_pass_on(error, &failure), error);
    if (from_0_1)
        recall_stated_bandwidths(*network, compiled);
    if (same_wiring(*network, compiled))
        network_share_attachments(*network, compiled);
    else if (!has_parameters)
        file_warn(file, at, options->context,
                  "the vertices or channels are no longer those of the stored description, so its "
                  "routes are not used");
    return has_parameters ? recompile(&item, &description, compiled, options, network, error)
                          : WEFT_OK;
}
