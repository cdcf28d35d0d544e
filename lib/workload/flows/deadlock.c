/* Whether the paths that ECMP or spraying gave the jobs could deadlock one lossless VC. */
#include "base/context.h"
#include "base/error.h"
#include "routing/proof/dependencies.h"
#include "workload/flows/plans.h"

enum {
    PATH_WORK = 16,
    POLL_PATHS = 1024,
};

struct path_waits {
    simulation *run;
    dependencies *graph;
    share_list *shares;
    /* The path's channels that leave each vertex, as linked lists. */
    uint32_t *first_out, *next_out; /* by vertex and by channel; a channel plus 1, or 0 */
    uint64_t budget, paths;
    bool cut_short;
};

/* Any way into a vertex of the shortest paths goes on by any way out. */
static weft_status add_path(struct path_waits *waits, uint32_t source, uint32_t destination,
                            uint32_t label, weft_error *error)
{
    flow_paths *paths = &waits->run->paths;
    waits->cut_short = paths->work > waits->budget;
    if (waits->cut_short)
        return WEFT_OK;
    if (waits->paths++ % POLL_PATHS == 0 &&
        !context_progress(waits->run->context, "looking for a deadlock",
                          (double)paths->work / (double)waits->budget))
        return weft_interrupted(error);
    share_list *shares = waits->shares;
    shares->count = 0;
    TRY(flow_path(paths, source, destination, label, shares, error));
    const struct channel *channels = paths->network->channels;
    for (size_t i = 0; i < shares->count; i++) {
        uint32_t c = shares->items[i].channel;
        waits->next_out[c] = waits->first_out[channels[c].from];
        waits->first_out[channels[c].from] = c + 1;
    }
    for (size_t i = 0; i < shares->count; i++) {
        uint32_t c = shares->items[i].channel;
        for (uint32_t out = waits->first_out[channels[c].to]; out; out = waits->next_out[out - 1]) {
            dependencies_add(waits->graph, (weft_hop){c}, (weft_hop){out - 1});
            paths->work++;
        }
    }
    for (size_t i = 0; i < shares->count; i++)
        waits->first_out[channels[shares->items[i].channel].from] = 0;
    paths->work += PATH_WORK;
    return WEFT_OK;
}

static weft_status add_schedule(struct path_waits *waits, const struct schedule *schedule,
                                weft_error *error)
{
    struct schedule_step *step = &waits->run->step;
    for (uint32_t s = 0; s < schedule->strands; s++) {
        for (uint32_t k = 0; !waits->cut_short && schedule->step(schedule, s, k, step); k++) {
            for (size_t i = 0; i < step->transfers.count; i++) {
                const struct transfer *transfer = &step->transfers.items[i];
                if (!transfer->channels)
                    TRY(add_path(waits, schedule->vertices[transfer->from],
                                 schedule->vertices[transfer->to], 0, error));
            }
        }
    }
    return step->out_of_memory ? weft_out_of_memory(error) : WEFT_OK;
}

static weft_status add_messages(struct path_waits *waits, const struct job *job, weft_error *error)
{
    for (uint32_t t = 0; t < job->task_count; t++) {
        const struct task *task = &job->tasks[t];
        if (task->kind == TASK_MESSAGE)
            TRY(add_path(waits, job->vertices[task->source], job->vertices[task->destination],
                         message_label(job, t), error));
    }
    return WEFT_OK;
}

weft_status find_path_cycle(simulation *run, const struct job *jobs, size_t job_count,
                            const plan_list *list, struct workload_result *result,
                            weft_error *error)
{
    const weft_network *network = run->paths.network;
    g_autoptr(dependencies) graph = NULL;
    g_auto(pool) scratch = {0};
    AUTO_VECTOR share_list shares = {0};
    AUTO_VECTOR hop_list cycle = {0};
    TRY(dependencies_create(network, 1, NULL, run->context, &graph, error));
    struct path_waits waits = {run,
                               graph,
                               &shares,
                               pool_new(&scratch, uint32_t, network->vertex_count),
                               pool_new(&scratch, uint32_t, network->channel_count),
                               run->work_limit};
    if (scratch.failed)
        return weft_out_of_memory(error);
    run->paths.work = 0;
    for (size_t j = 0; j < job_count; j++)
        TRY(add_messages(&waits, &jobs[j], error));
    for (size_t p = 0; p < list->plans.count; p++)
        TRY(add_schedule(&waits, list->plans.items[p]->schedule, error));
    TRY(dependencies_find_cycle(graph, &cycle, error));
    result->cycle = pool_new(result_pool(result), uint32_t, cycle.count);
    if (!result->cycle)
        return weft_out_of_memory(error);
    for (; result->cycle_length < cycle.count; result->cycle_length++)
        result->cycle[result->cycle_length] = cycle.items[result->cycle_length].channel;
    if (cycle.count || !waits.cut_short)
        result->deadlock_free = cycle.count ? WEFT_REFUTED : WEFT_PROVEN;
    return WEFT_OK;
}
