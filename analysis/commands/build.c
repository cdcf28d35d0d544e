/* The main job: every stage in turn, and a file for each. */
#include "analysis/commands/build_folder.h"
#include "analysis/commands/commands.h"
#include "analysis/options/multicast.h"
#include "analysis/options/router.h"
#include "analysis/page/page.h"
#include "analysis/reports/analysis.h"
#include "analysis/reports/audit.h"
#include "analysis/reports/drawing.h"
#include "analysis/reports/gates.h"
#include "analysis/reports/json.h"
#include "analysis/reports/legacy.h"
#include "analysis/reports/multicast.h"
#include "analysis/reports/sheet.h"

#include "formats/tables/table_folder.h"

static const struct option build_options[] = {
    {"unsafe", WEFT_OPTION_FLAG, NULL, "Write the files even if the routing fails its check"},
    {0},
};

typedef struct job {
    weft_request *call;
    const char *folder;
    weft_table_write_options writing;
    weft_network *network;
    weft_groups *groups;
    analysis figures;
    weft_table *table;
    weft_multicast *plan;
    char *svg;
    weft_drawing *drawing;
    GString *facts;
    size_t summary_length; /* of the analysis's part of the text */
    GPtrArray *paths;
    build_folder files;
} job;

static void job_clear(job *j)
{
    weft_drawing_destroy(j->drawing);
    g_free(j->svg);
    if (j->facts)
        g_string_free(j->facts, true);
    weft_multicast_destroy(j->plan);
    weft_table_destroy(j->table);
    analysis_clear(&j->figures);
    weft_groups_destroy(j->groups);
    weft_network_destroy(j->network);
    g_ptr_array_unref(j->paths);
    build_folder_clear(&j->files);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(job, job_clear)

static const char *add_path(job *j, const char *name)
{
    char *path = g_build_filename(j->folder, name, NULL);
    g_ptr_array_add(j->paths, path);
    return path;
}

static weft_status add_file(job *j, const char *name, FILE **stream, weft_error *error)
{
    return weft_output_open(j->call->output, add_path(j, name), stream, error);
}

static json_t *add_section(job *j, const char *key)
{
    json_t *section = json_object();
    json_object_set_new(j->call->json, key, section);
    g_string_append_c(j->call->text, '\n');
    return section;
}

/* Everything that the user gave is read before the long stages start. */
static weft_status read_input(job *j, weft_error *error)
{
    TRY(open_clocked_network(j->call, 0, &j->network, error));
    TRY(open_groups(j->call, j->network, &j->groups, error));
    return build_folder_open(j->call, j->folder, j->network, j->groups, &j->files, error);
}

static weft_status analyse(job *j, weft_error *error)
{
    g_autoptr(weft_report) report = report_create();
    TRY(analysis_run(j->call, j->network, &j->figures, report, error));
    legacy_add(report, j->call->json, j->facts = g_string_new(NULL));
    report_summarise(report);
    legacy_add(report, NULL, j->call->text);
    j->summary_length = j->call->text->len;
    return WEFT_OK;
}

static weft_status route(job *j, weft_error *error)
{
    TRY(open_table(j->call, j->network, &j->table, error));
    TRY(build_folder_keep_inputs(j->call, &j->files, j->network, error));
    TRY(weft_table_claim_folder(j->table, "csv", j->folder, &j->call->context, j->call->output,
                                error));
    json_t *section = add_section(j, "routing");
    routing_fill_json(section, j->network, j->table, j->figures.distances);
    json_object_set_new(section, "load_histogram",
                        json_load_histogram(j->network, weft_table_verdict(j->table)));
    routing_append_text(j->call->text, j->network, j->table, j->figures.distances);
    j->call->answer_is_no |= !weft_table_verdict(j->table)->safe;
    const char *path = add_path(j, "routes.csv");
    if (j->files.keeps_routes && (weft_table_verdict(j->table)->safe || j->writing.unsafe))
        return WEFT_OK;
    return weft_table_write(j->table, &j->writing, j->call->output, path, error);
}

static weft_status plan_groups(job *j, weft_error *error)
{
    FILE *stream;
    weft_multicast_options options = multicast_options(j->call);
    /* Here --vcs counts physical VCs, and the gate model explains too few for unicast. */
    if (options.vcs < weft_table_verdict(j->table)->vcs)
        options.vcs = 0;
    TRY(weft_multicast_plan(j->table, j->groups, &options, &j->plan, error));
    multicast_fill_json(add_section(j, "multicast"), j->plan, j->network, j->table);
    multicast_append_text(j->call->text, j->plan);
    j->call->answer_is_no |= !weft_multicast_get_verdict(j->plan)->safe;
    TRY(build_folder_write_groups(j->call, &j->files, add_path(j, "groups.csv"), error));
    TRY(add_file(j, "multicast.csv", &stream, error));
    return weft_multicast_write(j->plan, &j->writing, stream, error);
}

/* The router priced is the one that the multicast proof assumes. */
static weft_status count_gates(job *j, weft_error *error)
{
    weft_router_options options;
    TRY(read_hardware_options(j->call, &options, error));
    options.multicast = j->plan;
    g_autoptr(weft_gates) gates = NULL;
    TRY(weft_estimate_gates(j->table, &options, &gates, error));
    json_t *section = add_section(j, "gates");
    gates_to_json(gates, section);
    gates_to_text(gates, j->call->text);
    FILE *stream;
    TRY(add_file(j, "gates.json", &stream, error));
    json_print(section, stream);
    return WEFT_OK;
}

static weft_status draw(job *j, weft_error *error)
{
    FILE *stream;
    TRY(add_file(j, "diagram.svg", &stream, error));
    TRY(page_draw(j->call, j->network, &j->svg, &j->drawing, error));
    fputs(j->svg, stream);
    LEGACY(add_section(j, "diagram"), NULL, report_drawing, j->drawing);
    return WEFT_OK;
}

static weft_status write_page(job *j, weft_error *error)
{
    g_autoptr(GString) facts = g_steal_pointer(&j->facts);
    g_string_append(facts, j->call->text->str + j->summary_length);
    const page_network subject = {
        .network = j->network,
        .argument = j->call->arguments[0],
        .result = j->call->json,
        .facts = g_strchomp(facts->str),
        .known = {.cut = j->figures.bisection,
                  .table = j->table,
                  .groups = j->groups,
                  .plan = j->plan},
        .svg = j->svg,
        .drawing = j->drawing,
    };
    g_autoptr(GString) html = g_string_new(NULL);
    TRY(page_of_network(j->call, &subject, html, error));
    FILE *stream;
    TRY(add_file(j, "report.html", &stream, error));
    fputs(html->str, stream);
    return WEFT_OK;
}

static weft_status write_records(job *j, weft_error *error)
{
    FILE *stream;
    if (j->files.keeps_network) {
        add_path(j, "network.json");
    } else {
        TRY(add_file(j, "network.json", &stream, error));
        TRY(weft_network_write(j->network, NULL, stream, error));
    }
    TRY(add_file(j, "report.json", &stream, error));
    json_print(j->call->json, stream);

    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < j->paths->len; i++) {
        g_autofree char *name = g_path_get_basename(j->paths->pdata[i]);
        g_string_append_printf(names, " %s", name);
    }
    g_string_append_printf(j->call->text, "In %s:%s\n", j->folder, names->str);
    return WEFT_OK;
}

static weft_status run_build(weft_request *call, weft_error *error)
{
    static weft_status (*const stages[])(job *, weft_error *) = {
        read_input, analyse, route, plan_groups, count_gates, draw, write_page, write_records,
    };
    g_auto(job) j = {call, option_text(call, "output"), WEFT_TABLE_WRITE_OPTIONS_INIT,
                     .paths = g_ptr_array_new_with_free_func(g_free)};
    j.writing.context = &call->context;
    j.writing.unsafe = option_flag(call, "unsafe");
    if (!j.folder || !*j.folder)
        return weft_fail(error, WEFT_INVALID, "build needs a folder for its files: add -o DIR");
    if (g_file_test(j.folder, G_FILE_TEST_EXISTS) && !g_file_test(j.folder, G_FILE_TEST_IS_DIR))
        return weft_fail(error, WEFT_INVALID, "%s is not a folder", j.folder);
    weft_status status = WEFT_OK;
    for (size_t i = 0; status == WEFT_OK && i < G_N_ELEMENTS(stages); i++)
        status = stages[i](&j, error);
    if (status == WEFT_INFEASIBLE)
        g_string_append_printf(call->text, "\nNo file in %s was written or changed.\n", j.folder);
    return status;
}

const struct command build_command = {
    .name = "build",
    .arguments = "NET -o DIR",
    .least_arguments = 1,
    .most_arguments = 1,
    .summary = "Analyse, route, price and draw a network, and write it all to a folder",
    .example = "'fat_tree(8)' -o out",
    .options = {build_options, group_options, router_options, vc_options, circuit_options,
                engine_options, table_options, bandwidth_options, network_options,
                throughput_options, trial_options, catalogue_options},
    .run = run_build,
};
