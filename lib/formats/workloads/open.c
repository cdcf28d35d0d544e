/* Files are read first, since they know their size. Flows that stay on their own endpoints take
 * those, and the other jobs then take theirs in order from one list, or each from its own. */
#include "formats/workloads/open.h"

#include "base/context.h"
#include "formats/workloads/call.h"
#include "formats/workloads/files.h"

#include <string.h>

typedef struct job_opener {
    const weft_network *network;
    const weft_context *context;
    weft_status too_small; /* what it is if the network lacks the endpoints */
    size_t filled;
    const char *file; /* of the placement, or NULL */
    bool is_random, by_job;
    size_t count;
    struct job *jobs;
    struct job_call *calls; /* by job; one that is a file has no text */
    endpoint_list *lists;   /* by job, or only the first */
    const char **holders;   /* by vertex: the file of flows that stays there */
    pool memory;
} job_opener;

static void job_opener_clear(job_opener *opener)
{
    for (size_t j = 0; opener->lists && j < opener->count; j++)
        g_free(opener->lists[j].items);
    pool_clear(&opener->memory);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(job_opener, job_opener_clear)

static bool is_file(const char *word)
{
    return g_file_test(word, G_FILE_TEST_EXISTS) && !g_file_test(word, G_FILE_TEST_IS_DIR);
}

/** The first of the job's vertices that other flows hold, or WEFT_NONE. */
static uint32_t find_held(const job_opener *opener, const struct job *job)
{
    for (uint32_t r = 0; r < job->ranks; r++) {
        if (opener->holders[job->vertices[r]])
            return job->vertices[r];
    }
    return WEFT_NONE;
}

static weft_status open_flows(job_opener *opener, struct job *job, weft_error *error)
{
    const weft_network *network = opener->network;
    struct flow_endpoints endpoints;
    TRY(flows_read(job->name, network, opener->context, job, &endpoints, error));
    bool is_moved = opener->is_random || opener->file;
    uint32_t held = find_held(opener, job);
    if (endpoints.are_numbers && (is_moved || held != WEFT_NONE)) {
        if (!is_moved)
            context_warn(opener->context,
                         "%s uses '%s', as does an earlier job, so its numbers count as ranks on "
                         "the free endpoints",
                         job->name, weft_vertex_name(network, held));
        placement_release(network, job);
        return WEFT_OK;
    }
    if (endpoints.failure.status == WEFT_INVALID)
        endpoints.failure.status = opener->too_small;
    if (endpoints.failure.status != WEFT_OK)
        return error_pass_on(error, &endpoints.failure);
    if (held != WEFT_NONE)
        return weft_fail_at(error, job->name, 0, 0,
                            "'%s' is also an endpoint of %s, and jobs share none" REMEDY
                            "put the flows in one file",
                            weft_vertex_name(network, held), opener->holders[held]);
    if (is_moved)
        context_warn(opener->context, "%s names its endpoints, so the placement does not move it",
                     job->name);
    for (uint32_t r = 0; r < job->ranks; r++)
        opener->holders[job->vertices[r]] = job->name;
    return WEFT_OK;
}

static weft_status open_word(job_opener *opener, const char *word, size_t index, weft_error *error)
{
    struct job *job = &opener->jobs[index];
    job->name = pool_string(&job->memory, word);
    if (!job->name)
        return weft_out_of_memory(error);
    if (chakra_is_trace(word))
        return chakra_read(word, opener->context, job, error);
    if (is_file(word) || !job_is_call(word))
        return open_flows(opener, job, error);
    return job_call_parse(word, &opener->calls[index], error);
}

static weft_status choose_placement(job_opener *opener, const char *placement, weft_error *error)
{
    if (!placement || g_ascii_strcasecmp(placement, "consecutive") == 0)
        return WEFT_OK;
    opener->is_random = g_ascii_strcasecmp(placement, "random") == 0;
    opener->file = opener->is_random ? NULL : placement;
    if (opener->is_random || strpbrk(placement, "./") || is_file(placement))
        return WEFT_OK;
    return weft_fail(error, WEFT_INVALID,
                     "unknown placement '%s'" REMEDY "choose consecutive, random or a file",
                     placement);
}

/* Ranks that moved up past a lost GPU would split every later tensor group between two servers. */
static weft_status set_damaged_servers_aside(job_opener *opener, weft_error *error)
{
    bool trains = false;
    for (size_t j = 0; j < opener->count; j++)
        trains |= opener->calls[j].is_training;
    size_t whole = opener->lists->count;
    if (trains)
        TRY(placement_prefer_whole_servers(opener->network, opener->lists, &whole, error));
    if (whole < opener->lists->count)
        context_warn(
            opener->context,
            "training takes whole servers first, so the %zu endpoints of servers that have "
            "lost one are used only if a job asks for that many ranks",
            opener->lists->count - whole);
    opener->filled = MIN(opener->filled, whole);
    return WEFT_OK;
}

static bool fills(const job_opener *opener, size_t index)
{
    return opener->calls[index].text && training_fills(&opener->calls[index].step);
}

/* A collective among a part of the endpoints would pass for a faster one among all. */
static weft_status check_reach(const job_opener *opener, weft_error *error)
{
    if (opener->file || opener->lists->count == opener->network->counts.endpoints)
        return WEFT_OK;
    for (size_t j = 0; j < opener->count; j++) {
        if (fills(opener, j) && !opener->calls[j].is_training)
            return weft_fail(error, WEFT_INFEASIBLE,
                             "%s would take all endpoints, and some have no route to others" REMEDY
                             "give its ranks, at most %zu",
                             opener->jobs[j].name, opener->lists->count);
    }
    return WEFT_OK;
}

static weft_status list_endpoints(job_opener *opener, weft_error *error)
{
    if (opener->file)
        TRY(placement_read(opener->file, opener->network, opener->context, opener->count,
                           opener->lists, &opener->by_job, error));
    else
        TRY(placement_list(opener->network, opener->context, opener->lists, error));
    TRY(check_reach(opener, error));
    bool has_gaps = opener->lists->count < opener->network->endpoint_limit;
    if (opener->is_random)
        placement_shuffle(opener->lists, opener->context);
    for (size_t j = 0; j < opener->count; j++) {
        endpoint_list *list = &opener->lists[j];
        size_t kept = 0;
        for (size_t i = 0; i < list->count; i++) {
            if (!opener->holders[list->items[i]])
                list->items[kept++] = list->items[i];
        }
        list->count = kept;
    }
    if (has_gaps && !opener->file && !opener->is_random)
        return set_damaged_servers_aside(opener, error);
    return WEFT_OK;
}

static weft_status refuse_size(const job_opener *opener, const struct job *job, size_t offered,
                               weft_error *error)
{
    const char *state = opener->network->counts.failed_channels ? "working " : "";
    const char *owner = opener->file ? opener->file : opener->network->name;
    return weft_fail(error, opener->too_small,
                     "%s needs %u ranks, but %s has %zu %sendpoint%s%s" REMEDY "%s", job->name,
                     job->ranks, owner, offered, state, offered == 1 ? "" : "s",
                     opener->count > 1 ? " left for it" : "",
                     opener->file ? "list more endpoints, or use fewer ranks"
                                  : "use fewer ranks, or a larger network");
}

static weft_status size_job(job_opener *opener, size_t index, size_t offered, weft_error *error)
{
    struct job *job = &opener->jobs[index];
    if (opener->calls[index].text)
        TRY(job_call_make(&opener->calls[index], offered, opener->context, job, error));
    return job->ranks > offered ? refuse_size(opener, job, offered, error) : WEFT_OK;
}

/** Sizes the jobs first..<end, and places them on one list. */
static weft_status place_jobs(job_opener *opener, size_t first, size_t end, endpoint_list *list,
                              weft_error *error)
{
    size_t left = list->count, filling = 0;
    for (size_t j = first; j < end; j++) {
        filling += fills(opener, j);
        if (fills(opener, j) || opener->jobs[j].vertices)
            continue;
        TRY(size_job(opener, j, left, error));
        left -= opener->jobs[j].ranks;
    }
    size_t spare = list->count - MIN(list->count, opener->filled);
    left -= left > spare ? spare : 0;
    for (size_t j = first; j < end && filling; j++) {
        if (!fills(opener, j))
            continue;
        TRY(size_job(opener, j, left / filling--, error));
        left -= opener->jobs[j].ranks;
    }
    for (size_t j = first; j < end; j++) {
        if (!opener->jobs[j].vertices)
            TRY(placement_take(list, &opener->jobs[j], error));
        if (opener->jobs[j].tensor > 1)
            TRY(placement_check_tensor_groups(opener->network, &opener->jobs[j], opener->context,
                                              error));
    }
    if (opener->file && list->count)
        context_warn(opener->context, "%s: endpoints that no rank needs: %zu", opener->file,
                     list->count);
    return WEFT_OK;
}

static weft_status open_all(job_opener start, const char *const *words, const char *placement,
                            job_list *jobs, weft_error *error)
{
    g_auto(job_opener) opener = start;
    for (; words[opener.count]; opener.count++) {
        if (!vector_push(jobs, (struct job){0}))
            return weft_out_of_memory(error);
    }
    if (!opener.count)
        return weft_fail(error, WEFT_INVALID, "there is no job" REMEDY "try 'allreduce(1 GB)'");
    opener.jobs = jobs->items;
    opener.calls = pool_new(&opener.memory, struct job_call, opener.count);
    opener.lists = pool_new(&opener.memory, endpoint_list, opener.count);
    opener.holders = pool_new(&opener.memory, const char *, opener.network->vertex_count);
    if (opener.memory.failed)
        return weft_out_of_memory(error);
    TRY(choose_placement(&opener, placement, error));
    for (size_t j = 0; j < opener.count; j++)
        TRY(open_word(&opener, words[j], j, error));
    TRY(list_endpoints(&opener, error));
    if (!opener.by_job)
        return place_jobs(&opener, 0, opener.count, opener.lists, error);
    for (size_t j = 0; j < opener.count; j++)
        TRY(place_jobs(&opener, j, j + 1, &opener.lists[j], error));
    return WEFT_OK;
}

weft_status jobs_open(const weft_network *network, const char *const *words, const char *placement,
                      const weft_context *context, job_list *jobs, weft_error *error)
{
    return open_all((job_opener){network, context, WEFT_INVALID, SIZE_MAX}, words, placement, jobs,
                    error);
}

weft_status jobs_open_to_compare(const weft_network *network, const char *const *words,
                                 const char *placement, size_t filled, const weft_context *context,
                                 job_list *jobs, weft_error *error)
{
    return open_all((job_opener){network, context, WEFT_INFEASIBLE, filled}, words, placement, jobs,
                    error);
}
