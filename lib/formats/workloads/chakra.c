/* A set of Chakra traces, one file for each rank, as a job. */
#include "formats/workloads/chakra.h"

#include "base/context.h"

#include <string.h>

static const char *const endings[] = {".et", ".et.gz"};

static void chakra_trace_clear(chakra_trace *trace)
{
    g_ptr_array_unref(trace->paths);
    g_free(trace->nodes.items);
    g_free(trace->dependencies.items);
    names_clear(&trace->groups);
    g_free(trace->group_sizes.items);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(chakra_trace, chakra_trace_clear)

/** Where a path's ending starts, or NULL if it has neither. */
static const char *find_ending(const char *path)
{
    for (size_t e = 0; e < G_N_ELEMENTS(endings); e++) {
        if (g_str_has_suffix(path, endings[e]))
            return path + strlen(path) - strlen(endings[e]);
    }
    return NULL;
}

/** The PREFIX of PREFIX.RANK.et, or NULL. The caller frees it. */
static char *split_path(const char *path, guint64 *rank)
{
    const char *ending = find_ending(path);
    g_autofree char *prefix = ending ? g_strndup(path, ending - path) : NULL;
    char *point = prefix ? strrchr(prefix, '.') : NULL;
    if (!point || !g_ascii_string_to_unsigned(point + 1, 10, 0, UINT32_MAX, rank, NULL))
        return NULL;
    *point = '\0';
    return g_steal_pointer(&prefix);
}

/** NULL if there is no such file. The caller frees it. */
static char *find_file(const char *prefix, uint32_t rank)
{
    for (size_t e = 0; e < G_N_ELEMENTS(endings); e++) {
        g_autofree char *path = g_strdup_printf("%s.%u%s", prefix, rank, endings[e]);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    return NULL;
}

bool chakra_is_trace(const char *word)
{
    g_autofree char *first = g_file_test(word, G_FILE_TEST_IS_REGULAR) ? NULL : find_file(word, 0);
    return first || find_ending(word);
}

/* A set with a gap would otherwise pass for a smaller one. */
static weft_status refuse_gap(const char *prefix, uint32_t ranks, weft_error *error)
{
    g_autofree char *missing = g_strdup_printf("%s.%u.et", prefix, ranks);
    g_autofree char *folder = g_path_get_dirname(missing), *name = g_path_get_basename(missing);
    guint64 rank = 0;
    g_autofree char *own = split_path(name, &rank);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    bool has_gap = false;
    for (const char *entry; listing && !has_gap && (entry = g_dir_read_name(listing));) {
        g_autofree char *other = split_path(entry, &rank);
        has_gap = g_strcmp0(other, own) == 0 && rank > ranks;
    }
    if (has_gap || !ranks)
        return weft_fail_at(error, missing, 0, 0,
                            "there is no such file" REMEDY "give a trace for each rank from 0 on");
    return WEFT_OK;
}

static weft_status list_files(const char *word, chakra_trace *trace, weft_error *error)
{
    guint64 rank = 0;
    g_autofree char *prefix = split_path(word, &rank), *first = find_file(word, 0);
    if (!prefix && !first)
        return weft_fail_at(error, word, 0, 0,
                            "this name has no rank" REMEDY
                            "name the traces PREFIX.0.et, PREFIX.1.et and so on");
    if (prefix && rank)
        return weft_fail_at(error, word, 0, 0,
                            "the files of all ranks are one job" REMEDY "give only %s.0.et",
                            prefix);
    for (char *path; (path = find_file(prefix ? prefix : word, trace->ranks)); trace->ranks++)
        g_ptr_array_add(trace->paths, path);
    return refuse_gap(prefix ? prefix : word, trace->ranks, error);
}

/* A collective goes by the node of its lowest rank. */
static weft_status add_waits_and_ids(const chakra_trace *trace, const uint32_t *task_of,
                                     job_builder *builder, struct job *job, weft_error *error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree size_t *offsets = g_try_new0(size_t, builder->tasks.count);
    if (!offsets || builder->failed)
        return weft_out_of_memory(error);
    for (size_t n = 0; n < trace->nodes.count; n++) {
        const struct trace_node *node = &trace->nodes.items[n];
        for (uint32_t d = 0; d < node->dependency_count; d++)
            job_add_wait(builder, task_of[n],
                         task_of[trace->dependencies.items[node->first_dependency + d].id]);
        if (!offsets[task_of[n]]) {
            offsets[task_of[n]] = g_string_append_c(text, '\0')->len;
            g_string_append_printf(text, "%u:%" PRIu64, node->rank, node->id);
        }
    }
    const char *kept = pool_copy(&job->memory, text->str, text->len + 1, 1);
    job->ids = pool_new(&job->memory, const char *, builder->tasks.count);
    if (job->memory.failed)
        return weft_out_of_memory(error);
    for (size_t t = 0; t < builder->tasks.count; t++)
        job->ids[t] = kept + offsets[t];
    return WEFT_OK;
}

static weft_status make_job(const chakra_trace *trace, struct job *job, weft_error *error)
{
    g_auto(job_builder) builder = {0};
    g_autofree uint32_t *task_of = g_try_new0(uint32_t, trace->nodes.count);
    if (!task_of)
        return weft_out_of_memory(error);
    TRY(trace_make_tasks(trace, &builder, task_of, error));
    TRY(add_waits_and_ids(trace, task_of, &builder, job, error));
    job->ranks = trace->ranks;
    AUTO_VECTOR wait_cycle cycle = {0};
    weft_status status = job_freeze(&builder, job, &cycle, error);
    if (status != WEFT_INVALID)
        return status;
    size_t n = 0;
    while (n + 1 < trace->nodes.count && task_of[n] != cycle.items[0])
        n++;
    g_autofree char *waits = cycle_describe(&cycle, job->ids);
    return node_fail(trace, &trace->nodes.items[n], error,
                     "there is a cycle of dependencies, given as rank:node: %s", waits);
}

weft_status chakra_read(const char *word, const weft_context *context, struct job *job,
                        weft_error *error)
{
    g_auto(chakra_trace) trace = {context, g_ptr_array_new_with_free_func(g_free)};
    TRY(list_files(word, &trace, error));
    for (uint32_t rank = 0; rank < trace.ranks; rank++) {
        if (!context_progress(context, "reading traces", (double)rank / trace.ranks))
            return weft_interrupted(error);
        TRY(trace_read_rank(&trace, rank, error));
    }
    if (!trace.nodes.count)
        return weft_fail_at(error, trace.paths->pdata[0], 0, 0, "the traces have no nodes");
    if (trace.untimed)
        context_warn(context,
                     "%s: computations that have num_ops but no duration, and so take no "
                     "time: %zu",
                     word, trace.untimed);
    return make_job(&trace, job, error);
}
