#include "workload/jobs/placement.h"

#include "base/context.h"
#include "base/error.h"
#include "base/random.h"
#include "network/components.h"
#include "workload/regions.h"

#include <string.h>

enum {
    PLACEMENT_STREAM = 0x706c6163 /* apart from the faults that the same seed chooses */
};

/* A piece is a component of the routers, and a host is one by itself. Hosts forward nothing, so
 * they do not join pieces: a GPU that has lost its leaf reaches only its own server. */
static bool is_on_piece(const weft_network *network, const uint32_t *piece_of, uint32_t endpoint,
                        uint32_t piece)
{
    if (is_router(network, endpoint) || piece_of[endpoint] == piece)
        return piece_of[endpoint] == piece;
    FOR_EACH_OUTPUT (c, network, endpoint) {
        if (piece_of[network->channels[c].to] == piece)
            return true;
    }
    return false;
}

static bool share_a_piece(const weft_network *network, const uint32_t *piece_of, uint32_t a,
                          uint32_t b)
{
    FOR_EACH_OUTPUT (c, network, a) {
        uint32_t next = network->channels[c].to;
        if (is_router(network, next) && is_on_piece(network, piece_of, b, piece_of[next]))
            return true;
    }
    return is_on_piece(network, piece_of, b, piece_of[a]);
}

struct piece_size {
    uint32_t endpoints;
    uint32_t counted; /* the latest of them, plus 1 */
};

static uint32_t count_endpoint(struct piece_size *sizes, uint32_t piece, uint32_t endpoint,
                               uint32_t largest)
{
    sizes[piece].endpoints += sizes[piece].counted != endpoint + 1;
    sizes[piece].counted = endpoint + 1;
    return sizes[piece].endpoints > sizes[largest].endpoints ? piece : largest;
}

static uint32_t find_largest_piece(const weft_network *network, const uint32_t *piece_of,
                                   const endpoint_list *endpoints, struct piece_size *sizes)
{
    uint32_t largest = network->vertex_count;
    for (size_t i = 0; i < endpoints->count; i++) {
        uint32_t vertex = endpoints->items[i];
        largest = count_endpoint(sizes, piece_of[vertex], vertex, largest);
        if (is_router(network, vertex))
            continue;
        FOR_EACH_OUTPUT (c, network, vertex)
            largest = count_endpoint(sizes, piece_of[network->channels[c].to], vertex, largest);
    }
    return largest;
}

weft_status placement_list(const weft_network *network, const weft_context *context,
                           endpoint_list *endpoints, weft_error *error)
{
    g_auto(pool) scratch = {0};
    uint32_t *piece_of = pool_new(&scratch, uint32_t, network->vertex_count);
    uint32_t *members = pool_new(&scratch, uint32_t, network->endpoint_limit), member_count = 0;
    struct piece_size *sizes = pool_new(&scratch, struct piece_size, network->vertex_count + 1);
    if (scratch.failed || !vector_reserve(endpoints, network->endpoint_limit + 1))
        return weft_out_of_memory(error);
    TRY(router_components(network, false, piece_of, error));
    for (uint32_t e = 0; e < network->endpoint_limit; e++) {
        if (is_endpoint(network, network->addresses[e].vertex))
            endpoints->items[endpoints->count++] = network->addresses[e].vertex;
    }
    uint32_t largest = find_largest_piece(network, piece_of, endpoints, sizes);
    size_t working = endpoints->count;
    for (size_t i = 0; i < working; i++) {
        if (is_on_piece(network, piece_of, endpoints->items[i], largest))
            members[member_count++] = endpoints->items[i];
    }
    endpoints->count = 0;
    for (size_t i = 0; i < working; i++) {
        uint32_t vertex = endpoints->items[i];
        uint32_t reached = is_on_piece(network, piece_of, vertex, largest) ? member_count : 0;
        while (reached < member_count && share_a_piece(network, piece_of, vertex, members[reached]))
            reached++;
        if (reached == member_count)
            endpoints->items[endpoints->count++] = vertex;
    }
    if (endpoints->count < working)
        context_warn(context,
                     "%s is in pieces, so jobs are placed on the largest, which has %zu of the %zu "
                     "working endpoints",
                     network->name, endpoints->count, working);
    return WEFT_OK;
}

/** The servers that some endpoints are in. */
struct server_census {
    uint32_t *server_of; /* by vertex */
    uint32_t *sizes;     /* by server: how many of the endpoints it has */
    uint32_t fullest;    /* the greatest of those */
};

static bool count_servers(const weft_network *network, const uint32_t *endpoints, size_t count,
                          pool *memory, struct server_census *census)
{
    *census = (struct server_census){pool_new(memory, uint32_t, network->vertex_count),
                                     pool_new(memory, uint32_t, network->vertex_count)};
    if (memory->failed || !servers_find(network, census->server_of))
        return false;
    for (size_t i = 0; i < count; i++) {
        uint32_t size = ++census->sizes[census->server_of[endpoints[i]]];
        census->fullest = MAX(census->fullest, size);
    }
    return true;
}

weft_status placement_prefer_whole_servers(const weft_network *network, endpoint_list *endpoints,
                                           size_t *whole, weft_error *error)
{
    g_auto(pool) scratch = {0};
    uint32_t *others = pool_new(&scratch, uint32_t, endpoints->count);
    struct server_census census;
    if (!count_servers(network, endpoints->items, endpoints->count, &scratch, &census))
        return weft_out_of_memory(error);
    *whole = 0;
    for (size_t i = 0; i < endpoints->count; i++) {
        uint32_t vertex = endpoints->items[i];
        if (census.sizes[census.server_of[vertex]] == census.fullest)
            endpoints->items[(*whole)++] = vertex;
        else
            others[i - *whole] = vertex;
    }
    memcpy(endpoints->items + *whole, others, (endpoints->count - *whole) * sizeof *others);
    return WEFT_OK;
}

weft_status placement_check_tensor_groups(const weft_network *network, const struct job *job,
                                          const weft_context *context, weft_error *error)
{
    g_auto(pool) scratch = {0};
    struct server_census census;
    if (!count_servers(network, job->vertices, job->ranks, &scratch, &census))
        return weft_out_of_memory(error);
    uint32_t tensor = job->tensor, split = 0;
    for (uint32_t first = 0; first < job->ranks; first += tensor) {
        const uint32_t *group = job->vertices + first;
        uint32_t together = 1;
        while (together < tensor && census.server_of[group[together]] == census.server_of[*group])
            together++;
        split += together < tensor;
    }
    if (split && census.fullest > 1)
        context_warn(context,
                     "%s: %u of its %u tensor groups span several servers, and so use the slower "
                     "links between them",
                     job->name, split, job->ranks / tensor);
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
