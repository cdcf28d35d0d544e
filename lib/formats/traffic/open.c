/* From what a user writes after --traffic to the traffic itself. */
#include "base/context.h"
#include "base/lookup.h"
#include "formats/traffic/files.h"

#include <string.h>

#define GRAPH "graph"

weft_status csv_next_traffic(csv_reader *reader, const weft_network *network,
                             const weft_context *context, bool *found, weft_error *error)
{
    if (!context_progress(context, "reading traffic", csv_progress(reader)))
        return weft_interrupted(error);
    for (bool is_total = true; is_total;) {
        TRY(csv_next(reader, found, error));
        is_total = *found && csv_says_total(reader);
        for (size_t c = 0; is_total && c < 3; c++) {
            const char *text = csv_text(reader, c);
            is_total = !g_ascii_isalpha(*text) ||
                       weft_vertex_find(network, text, &(uint32_t){0}, NULL) != WEFT_OK;
        }
    }
    return WEFT_OK;
}

weft_status csv_endpoint(const csv_reader *reader, size_t column, const weft_network *network,
                         uint32_t *vertex, weft_error *error)
{
    TRY(csv_vertex(reader, column, network, vertex, error));
    const struct vertex *found = &network->vertices[*vertex];
    if (found->kind == WEFT_SWITCH || found->service)
        return csv_fail(reader, column, error, "'%s' is a %s" REMEDY "name a host or a node",
                        weft_vertex_name(network, *vertex),
                        found->service ? "service host" : "switch");
    return WEFT_OK;
}

static weft_status read_graph(weft_traffic *traffic, const char *path, const weft_context *context,
                              weft_error *error)
{
    if (!*path)
        return weft_fail(error, WEFT_INVALID, "name an edge list, as in " GRAPH ":web.txt");
    g_auto(text_file) file = {0};
    TRY(text_file_read(path, context, &file, error));
    return traffic_read_graph(&file, traffic, context, error);
}

static weft_status read_csv(weft_traffic *traffic, const weft_context *context, weft_error *error)
{
    g_auto(text_file) file = {0};
    TRY(text_file_read(traffic->name, context, &file, error));
    csv_separate_blanks(&file);
    return traffic_is_trace(&file) ? traffic_read_trace(&file, traffic, context, error)
                                   : traffic_read_matrix(&file, traffic, context, error);
}

static weft_status refuse_name(const char *name, weft_error *error)
{
    weft_status status = info_find(weft_traffic_info, "traffic pattern", name, &(size_t){0}, error);
    error_add_detail(error, "traffic may also be a CSV file, or " GRAPH ":FILE");
    return status;
}

weft_status weft_traffic_open(const weft_network *network, const char *name,
                              const weft_traffic_options *options, weft_traffic **traffic,
                              weft_error *error)
{
    weft_traffic_options settings =
        options ? *options : (weft_traffic_options)WEFT_TRAFFIC_OPTIONS_INIT;
    *traffic = NULL;
    g_autofree char *word = g_strndup(name, strcspn(name, ":"));
    const char *parameters = name + strlen(word) + (name[strlen(word)] == ':');
    const struct traffic_pattern *pattern = traffic_pattern_find(word);
    g_autoptr(weft_traffic) made =
        traffic_create(network, pattern && !*parameters ? pattern->info.name : name);
    if (pattern)
        TRY(traffic_fill(made, pattern, parameters, settings.context, error));
    else if (g_ascii_strcasecmp(word, GRAPH) == 0)
        TRY(read_graph(made, parameters, settings.context, error));
    else if (strpbrk(word, "./") || g_file_test(name, G_FILE_TEST_EXISTS))
        TRY(read_csv(made, settings.context, error));
    else
        return refuse_name(word, error);
    *traffic = g_steal_pointer(&made);
    return WEFT_OK;
}
