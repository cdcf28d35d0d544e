#include "workload/jobs/placement.h"

#include "base/context.h"
#include "base/error.h"
#include "base/random.h"
#include "network/components.h"

#include <string.h>

enum {
    PLACEMENT_STREAM = 0x706c6163 /* apart from the faults that the same seed chooses */
};

weft_status placement_list(const weft_network *network, const weft_context *context,
                           endpoint_list *endpoints, weft_error *error)
{
    g_auto(pool) scratch = {0};
    uint32_t *piece_of = pool_new(&scratch, uint32_t, network->vertex_count);
    uint32_t *sizes = pool_new(&scratch, uint32_t, network->vertex_count + 1);
    if (scratch.failed || !vector_reserve(endpoints, network->endpoint_limit + 1))
        return weft_out_of_memory(error);
    TRY(network_components(network, piece_of, error));
    uint32_t largest = network->vertex_count, working = 0;
    for (uint32_t e = 0; e < network->endpoint_limit; e++) {
        uint32_t vertex = network->addresses[e].vertex;
        if (!is_endpoint(network, vertex))
            continue;
        working++;
        if (++sizes[piece_of[vertex]] > sizes[largest])
            largest = piece_of[vertex];
    }
    for (uint32_t e = 0; e < network->endpoint_limit; e++) {
        uint32_t vertex = network->addresses[e].vertex;
        if (is_endpoint(network, vertex) && piece_of[vertex] == largest)
            endpoints->items[endpoints->count++] = vertex;
    }
    if (endpoints->count < working)
        context_warn(context,
                     "%s is in pieces, so jobs are placed on the largest, which has %zu of the %u "
                     "working endpoints",
                     network->name, endpoints->count, working);
    return WEFT_OK;
}

void placement_shuffle(endpoint_list *endpoints, const weft_context *context)
{
    struct random random = random_stream(context_seed(context), PLACEMENT_STREAM);
    random_shuffle(&random, endpoints->items, endpoints->count, endpoints->count);
}

weft_status placement_take(endpoint_list *endpoints, struct job *job, weft_error *error)
{
    job->vertices = pool_copy(&job->memory, endpoints->items, job->ranks, sizeof *job->vertices);
    if (!job->vertices)
        return weft_out_of_memory(error);
    endpoints->count -= job->ranks;
    memmove(endpoints->items, endpoints->items + job->ranks,
            endpoints->count * sizeof *endpoints->items);
    return WEFT_OK;
}

void placement_release(const weft_network *network, struct job *job)
{
    job->ranks = 0;
    for (struct task *task = job->tasks; task < job->tasks + job->task_count; task++) {
        task->source = network->vertices[job->vertices[task->source]].endpoint;
        task->destination = network->vertices[job->vertices[task->destination]].endpoint;
        job->ranks = MAX(job->ranks, MAX(task->source, task->destination) + 1);
    }
    job->vertices = NULL;
}
