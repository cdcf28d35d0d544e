#include "analysis/sweep/run.h"

#include "analysis/commands/commands.h"
#include "analysis/reports/simulation.h"
#include "analysis/request/farm.h"
#include "analysis/sweep/cells.h"
#include "analysis/sweep/sharing.h"

#include <zlib.h>

static bool pass_progress(void *log, const char *stage, double fraction)
{
    return context_progress(&((struct run_log *)log)->task->context, stage, fraction);
}

static void note_warning(void *log, const char *message)
{
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    json_array_append_new(((struct run_log *)log)->warnings, json_string(valid));
}

static void note_file(void *log, const char *path, const void *bytes, size_t size)
{
    g_autofree char *digest = g_compute_checksum_for_data(G_CHECKSUM_SHA256, bytes, size);
    g_autofree char *name = g_utf8_make_valid(path, -1);
    json_object_set_new(((struct run_log *)log)->files, name, json_string(digest));
}

/* Lists do not fit in a cell. An undefined `without_multicast` stands for a section. The results
 * repeat the plan's columns, so a key such as `cycles` has to give way. */
static void add_figures(json_t *flat, const char *prefix, const weft_report *section)
{
    FOR_EACH_PART (part, section) {
        const char *key = weft_report_key(part);
        if (!key)
            continue;
        bool nested = part->kind == WEFT_VALUE_SECTION,
             clashes = !*prefix && !nested && plan_option_named(key);
        g_autofree char *name =
            g_strconcat(clashes ? "measured_" : prefix, key, nested ? "_" : "", NULL);
        if (nested)
            add_figures(flat, name, part);
        else if (part->kind != WEFT_VALUE_LIST && !g_str_equal(key, "without_multicast"))
            json_object_set_new(flat, name, report_to_json(part));
    }
}

static void add_points(json_t *points, const variant *run)
{
    g_autoptr(weft_report) report = report_create();
    report_load_points(report, run);
    const char *technology =
        weft_technology_info(weft_simulator_get_setup(run->simulator)->technology).name;
    FOR_EACH_PART (point, weft_report_find(report, "points")) {
        json_t *flat = json_pack("{sn sn sn sn}", "offered", "accepted", "latency", "status");
        add_figures(flat, "", point);
        add_figures(flat, "saturation_", weft_report_find(report, "saturation"));
        json_object_set_new(flat, "technology", json_string(technology));
        json_array_append_new(points, flat);
    }
}

static weft_status start_run(weft_request *row, const json_t *words, struct run_log *log,
                             weft_error *error)
{
    for (size_t i = 0; i < json_array_size(words); i++) {
        const char *word = json_string_value(json_array_get(words, i));
        if (i + 1 == json_array_size(words)) {
            weft_request_add_argument(row, word);
        } else if (!g_str_equal(word, "--")) {
            g_auto(GStrv) parts = g_strsplit(word + strlen("--"), "=", 2);
            TRY(weft_request_set(row, parts[0], parts[1], error));
        }
    }
    weft_context context = log->task->context;
    context.time_limit = 0;
    context.progress = pass_progress;
    context.warn = note_warning;
    context.read = note_file;
    context.data = log;
    return request_start(row, &context, error);
}

static weft_status simulate(const json_t *words, struct run_log *log, json_t *points,
                            weft_error *error)
{
    g_autoptr(weft_request) row = request_create(&simulate_command);
    g_auto(simulation_choices) chosen = {0};
    g_auto(scenario) scene = {0};
    g_auto(variant) run = {0};
    TRY(start_run(row, words, log, error));
    TRY(read_simulation_choices(row, &chosen, error));
    if (chosen.variant_count > 1)
        return weft_fail(error, WEFT_INVALID,
                         "only load may be a list" REMEDY "give each other value a row of its own");
    TRY(share_network(row, log, &scene.network, error));
    TRY(scenario_open_traffic(row, &scene, error));
    TRY(share_table(row, log, scene.network, &scene.table, error));
    TRY(scenario_plan_multicasts(row, &scene, error));
    TRY(variant_init(row, &chosen, &scene, 0, &run, error));
    TRY(weft_simulator_create(scene.table, &run.routers, &run.simulator, error));
    TRY(variant_simulate(row, &run, error));
    add_points(points, &run);
    return WEFT_OK;
}

weft_status perform_run(const weft_request *call, const json_t *task, json_t **record,
                        weft_error *error)
{
    json_t *words = json_loads(json_string_value(json_object_get(task, "words")), 0, NULL),
           *points = json_array();
    struct run_log log = {call, json_object(), json_array()};
    *record = json_pack("{so ss so so so}", "words", words, "weft", weft_version(), "files",
                        log.files, "points", points, "warnings", log.warnings);
    if (!*record)
        return weft_out_of_memory(error);
    weft_status status = simulate(words, &log, points, error);
    if (status == WEFT_OK || status == WEFT_INTERRUPTED)
        return status;
    const char *failure = status == WEFT_INFEASIBLE ? "infeasible"
                          : status == WEFT_SYSTEM   ? "system"
                                                    : "invalid";
    json_object_set_new(*record, "failure", json_string(failure));
    json_object_set_new(*record, "error", json_string(error->message));
    json_object_set_new(*record, "fields", error_to_json(error));
    return WEFT_OK;
}

weft_status record_status(const json_t *record)
{
    const char *failure = json_string_value(json_object_get(record, "failure"));
    if (!failure)
        return WEFT_OK;
    return g_str_equal(failure, "infeasible") ? WEFT_INFEASIBLE
           : g_str_equal(failure, "system")   ? WEFT_SYSTEM
                                              : WEFT_INVALID;
}

/* Of the bytes that a reader is shown, which are uncompressed. Null for a pipe or a file that is
 * gone, which equals no digest. */
static json_t *digest_file(const char *path)
{
    gzFile stream = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? gzopen(path, "rbe") : NULL;
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    guchar bytes[1 << 14];
    int count;
    while ((count = gzread(stream, bytes, sizeof bytes)) > 0)
        g_checksum_update(digest, bytes, count);
    bool whole = gzclose(stream) == Z_OK && count == 0;
    return whole ? json_string(g_checksum_get_string(digest)) : json_null();
}

/* Bad input and a failure of the system may have been put right in ways that no digest shows. */
bool record_is_current(const json_t *record, json_t *digests)
{
    weft_status status = record_status(record);
    if ((status != WEFT_INFEASIBLE && !json_array_size(json_object_get(record, "points"))) ||
        g_strcmp0(json_string_value(json_object_get(record, "weft")), weft_version()))
        return false;
    const char *path;
    json_t *digest;
    json_object_foreach (json_object_get(record, "files"), path, digest) {
        if (!json_object_get(digests, path))
            json_object_set_new(digests, path, digest_file(path));
        if (!json_equal(digest, json_object_get(digests, path)))
            return false;
    }
    return true;
}
