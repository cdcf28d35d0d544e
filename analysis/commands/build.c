/* The main job: every stage in turn, and a file for each. */
#include "analysis/commands/build_folder.h"
#include "analysis/commands/commands.h"
#include "analysis/options/multicast.h"
#include "analysis/options/router.h"
#include "analysis/page/page.h"
#include "analysis/reports/analysis.h"
#include "analysis/reports/cabling.h"
#include "analysis/reports/gates.h"
#include "analysis/reports/loads.h"
#include "analysis/reports/multicast.h"
#include "analysis/reports/network.h"
#include "analysis/reports/routing.h"
#include "analysis/request/destination.h"
#include "formats/tables/table_formats.h"

#include <stdlib.h>

#define FIGURE_GROUP "build"

typedef struct build_job {
    weft_request *call;
    const char *folder;
    weft_table_write_options writing;
    weft_network *network;
    weft_groups *groups;
    analysis figures;
    weft_table *table;
    weft_multicast *plan;
    struct page_subject drawn;
    size_t analysis_parts; /* the first so many of the report */
    GString *names;        /* of the files so far */
    build_folder files;
} build_job;

static void job_clear(build_job *j)
{
    weft_drawing_destroy(j->drawn.drawing);
    free(j->drawn.svg);
    weft_multicast_destroy(j->plan);
    weft_table_destroy(j->table);
    analysis_clear(&j->figures);
    weft_groups_destroy(j->groups);
    weft_network_destroy(j->network);
    g_string_free(j->names, true);
    build_folder_clear(&j->files);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(build_job, job_clear)

static char *add_path(build_job *j, const char *name)
{
    g_string_append_printf(j->names, " %s", name);
    return g_build_filename(j->folder, name, NULL);
}

static weft_status add_file(build_job *j, const char *name, FILE **stream, weft_error *error)
{
    g_autofree char *path = add_path(j, name);
    return weft_output_open(j->call->output, path, stream, error);
}

static weft_status add_report(build_job *j, const char *name, const weft_report *report,
                              const char *format, weft_error *error)
{
    FILE *stream;
    TRY(add_file(j, name, &stream, error));
    return weft_report_write(report, format, stream, error);
}

/* Everything that the user gave is read before the long stages start. */
static weft_status read_input(build_job *j, weft_error *error)
{
    TRY(open_clocked_network(j->call, 0, &j->network, error));
    TRY(open_groups(j->call, j->network, &j->groups, error));
    return build_folder_open(j->call, j->folder, j->network, j->groups, &j->files, error);
}

static weft_status analyse(build_job *j, weft_error *error)
{
    weft_status status = analysis_run(j->call, j->network, &j->figures, j->call->report, error);
    j->analysis_parts = weft_report_count(j->call->report);
    return status;
}

static weft_status route(build_job *j, weft_error *error)
{
    TRY(open_table(j->call, j->network, &j->table, error));
    TRY(build_folder_keep_inputs(j->call, &j->files, j->network, error));
    TRY(table_claim_folder(j->table, "csv", j->folder, &j->call->context, j->call->output, error));
    weft_report *section =
        REPORT_SECTION(j->call->report, "routing", "",
                       "The [routing] in routes.csv, and its [proof]", .apart = true);
    report_routing(section, j->network, j->table, j->figures.distances);
    TRY(report_loads_beside_optimum(j->call, section, j->table, &j->figures, j->call->report,
                                    error));
    TRY(report_cabling(j->call->report, j->network, error));
    /* The page plots it. */
    report_load_histogram(section, j->network, weft_table_verdict(j->table))->hidden = true;
    j->call->answer_is_no |= !weft_table_verdict(j->table)->safe;
    g_autofree char *path = add_path(j, "routes.csv");
    if (j->files.keeps_routes && (weft_table_verdict(j->table)->safe || j->writing.unsafe))
        return WEFT_OK;
    return weft_table_write(j->table, &j->writing, j->call->output, path, error);
}

static weft_status plan_groups(build_job *j, weft_error *error)
{
    FILE *stream;
    weft_multicast_options options = multicast_options(j->call);
    /* Here --vcs counts physical VCs, and the gate model explains too few for unicast. */
    if (options.vcs < weft_table_verdict(j->table)->vcs)
        options.vcs = 0;
    TRY(weft_multicast_plan(j->table, j->groups, &options, &j->plan, error));
    report_multicast_section(j->call->report, j->plan);
    j->call->answer_is_no |= !weft_multicast_get_verdict(j->plan)->safe;
    REPORT_TEXT(j->call->report, j->files.groups_digest, GROUPS_DIGEST_KEY, NULL,
                "The digest by which a later build knows groups.csv, or null if that is the user's "
                "own file");
    if (j->files.keeps_groups) {
        g_string_append(j->names, " groups.csv");
    } else {
        TRY(add_file(j, "groups.csv", &stream, error));
        fputs(j->files.groups_text, stream);
    }
    TRY(add_file(j, "multicast.csv", &stream, error));
    return weft_multicast_write(j->plan, &j->writing, stream, error);
}

/* The router priced is the one that the multicast proof assumes. */
static weft_status count_gates(build_job *j, weft_error *error)
{
    weft_router_options options;
    TRY(read_hardware_options(j->call, &options, error));
    options.multicast = j->plan;
    g_autoptr(weft_gates) gates = NULL;
    TRY(weft_estimate_gates(j->table, &options, &gates, error));
    weft_report *section = REPORT_SECTION(j->call->report, "gates", "",
                                          "The [gate count], as in gates.json", .apart = true);
    report_gates(section, gates);
    return add_report(j, "gates.json", section, "json", error);
}

static weft_status write_diagram_and_page(build_job *j, weft_error *error)
{
    j->drawn =
        (struct page_subject){j->network,      j->call->arguments[0],
                              j->call->report, {.cut = j->figures.bisection, .table = j->table},
                              j->groups,       j->plan};
    FILE *stream;
    TRY(add_file(j, "diagram.svg", &stream, error));
    TRY(page_draw(j->call, &j->drawn, error));
    fputs(j->drawn.svg, stream);
    report_drawing(REPORT_SECTION(j->call->report, "diagram", NULL, "The [drawing] in diagram.svg"),
                   j->drawn.drawing);
    TRY(page_of_network(j->call, &j->drawn, error));
    return add_report(j, "report.html", j->call->report, "html", error);
}

static weft_status write_records(build_job *j, weft_error *error)
{
    FILE *stream;
    if (j->files.keeps_network) {
        g_string_append(j->names, " network.json");
    } else {
        TRY(add_file(j, "network.json", &stream, error));
        TRY(weft_network_write(j->network, NULL, stream, error));
    }
    return add_report(j, "report.json", j->call->report, "json", error);
}

/* The terminal gets the headlines of the analysis, and what qualifies its throughput. The later
 * stages keep their evidence, since it has the conditions of a proof or the reason for a refusal.
 */
static void summarise(const build_job *j)
{
    static const char *const details[] = {"gates.parts", "gates.routing", "gates.delay_ns",
                                          "gates.buffer_bits", "gates.routers"};
    weft_report *report = j->call->report;
    report_summarise(report, j->analysis_parts);
    FOR_EACH_PART (part, weft_report_find(report, "throughput")) {
        bool is_on_tables = part->figure->better == MORE_IS_BETTER;
        if (is_on_tables || !g_strcmp0(weft_report_key(part), "limited_by"))
            ((weft_report *)part)->hidden = false;
    }
    for (size_t i = 0; report_find(report, "gates") && i < G_N_ELEMENTS(details); i++)
        report_find(report, details[i])->hidden = true;
}

static weft_status run_build(weft_request *call, weft_error *error)
{
    static weft_status (*const stages[])(build_job *, weft_error *) = {
        read_input, analyse, route, plan_groups, count_gates, write_diagram_and_page, write_records,
    };
    g_auto(build_job) j = {
        call, option_text(call, "output"), {&call->context}, .names = g_string_new(NULL)};
    options_fill(call, unsafe_options, &j.writing);
    if (!j.folder || !*j.folder)
        return weft_fail(error, WEFT_INVALID, "build needs a folder for its files: add -o DIR");
    if (g_file_test(j.folder, G_FILE_TEST_EXISTS) && !g_file_test(j.folder, G_FILE_TEST_IS_DIR))
        return weft_fail(error, WEFT_INVALID, "%s is not a folder", j.folder);
    weft_status status = WEFT_OK;
    for (size_t i = 0; status == WEFT_OK && i < G_N_ELEMENTS(stages); i++)
        status = stages[i](&j, error);
    if (g_str_equal(call->format, "text"))
        summarise(&j);
    if (status == WEFT_OK)
        report_paragraph(call->report, "In %s:%s", j.folder, j.names->str);
    if (status == WEFT_INFEASIBLE)
        report_paragraph(call->report, "No file in %s was written or changed.", j.folder);
    return status;
}

const struct command build_command = {
    .name = "build",
    .arguments = "NET -o DIR",
    .least_arguments = 1,
    .summary = "Analyse, route, price and draw a network, and write it all to a folder",
    .example = "'fat_tree(8)' -o out",
    .result = "[network], [analysis], [cable audit], and `multicast` as in [multicast plan]",
    .options = {unsafe_options, group_options, router_options, vc_options, circuit_options,
                engine_options, table_options, bandwidth_options, network_options,
                throughput_options, trial_options, catalogue_options},
    .run = run_build,
};
