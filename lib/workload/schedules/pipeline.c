#include "workload/schedules/pipeline.h"

#include "base/error.h"
#include "base/search.h"

#include <math.h>

enum {
    MOST_CHUNKS = 4096,
    LEAST_CHUNK_BYTES = 1024,
    /* Of a table by level and link, or by level and channel. */
    MOST_CELLS = 1 << 25,
};

void link_set_clear(link_set *set)
{
    g_free(set->links.items);
    g_free(set->hops.items);
    g_free(set->channels.items);
    g_free(set->numbers);
}

weft_status link_set_add(link_set *set, uint32_t from, uint32_t to, weft_error *error)
{
    const weft_network *network = set->setting->regions->network;
    if (!set->numbers && !(set->numbers = g_try_new0(uint32_t, network->channel_count + 1)))
        return weft_out_of_memory(error);
    size_t first = set->hops.count;
    TRY(route_append(set->setting, set->vertices[from], set->vertices[to], &set->hops, error));
    for (size_t i = first; i < set->hops.count; i++) {
        uint32_t channel = set->hops.items[i];
        if (!set->numbers[channel]) {
            if (!vector_push(&set->channels, channel))
                return weft_out_of_memory(error);
            set->numbers[channel] = set->channels.count;
        }
        set->hops.items[i] = set->numbers[channel] - 1;
    }
    struct member_link link = {from, to, first, set->hops.count - first};
    return vector_push(&set->links, link) ? WEFT_OK : weft_out_of_memory(error);
}

static size_t edge_count(const struct plan *plan, const struct spanning_trees *trees)
{
    return (size_t)trees->count * (plan->schedule.members - 1);
}

bool trees_create(const struct plan *plan, uint32_t count, pool *owner,
                  struct spanning_trees *trees)
{
    *trees = (struct spanning_trees){count};
    if (has_inward_phase(plan->operation))
        trees->edges[WEFT_INWARD] = pool_new(owner, struct tree_edge, edge_count(plan, trees));
    if (has_outward_phase(plan->operation))
        trees->edges[WEFT_OUTWARD] = pool_new(owner, struct tree_edge, edge_count(plan, trees));
    return !owner->failed;
}

/* The edges of all trees, counted by level and link. The inward levels come first, deepest first.
 */
struct pipeline {
    uint32_t inward_levels, levels, chunks;
    size_t link_count;
    uint32_t *before; /* by level, up to `levels`, and link: the edges of all earlier levels */
    struct member_link *links;
    struct spanning_trees trees;
};

static uint32_t level_of(const struct pipeline *pipeline, unsigned direction, struct tree_edge edge)
{
    return direction == WEFT_INWARD ? pipeline->inward_levels - edge.depth
                                    : pipeline->inward_levels + edge.depth - 1;
}

static weft_status count_edges(const struct plan *plan, const link_set *set,
                               const struct spanning_trees *trees, pool *owner,
                               struct pipeline *pipeline, weft_error *error)
{
    size_t edges = edge_count(plan, trees), links = set->links.count;
    uint32_t depths[2] = {0, 0};
    for (unsigned direction = 0; direction < 2; direction++) {
        for (size_t e = 0; trees->edges[direction] && e < edges; e++)
            depths[direction] = MAX(depths[direction], trees->edges[direction][e].depth);
    }
    *pipeline = (struct pipeline){depths[WEFT_INWARD], depths[0] + depths[1], 1, links};
    if ((double)pipeline->levels * (double)MAX(links, set->channels.count) > MOST_CELLS)
        return weft_fail(error, WEFT_LIMIT,
                         "the pipeline of %s among %u ranks is %u steps deep, which is too many to "
                         "plan" REMEDY "double-tree has a shallow one",
                         plan->schedule.algorithm, plan->schedule.members, pipeline->levels);
    uint32_t *before = pipeline->before = pool_new(owner, uint32_t, (pipeline->levels + 1) * links);
    if (!before)
        return weft_out_of_memory(error);
    for (unsigned direction = 0; direction < 2; direction++) {
        for (size_t e = 0; trees->edges[direction] && e < edges; e++) {
            struct tree_edge edge = trees->edges[direction][e];
            before[(level_of(pipeline, direction, edge) + 1) * links + edge.link]++;
        }
    }
    for (size_t cell = links; cell < (pipeline->levels + 1) * links; cell++)
        before[cell] += before[cell - links];
    return WEFT_OK;
}

/* A step, or a run of like steps, in which the levels first..<end send. */
struct window {
    uint32_t step, repeats, first, end;
};

/* `repeats` is 0 past the last. */
static struct window window_at(uint32_t levels, uint32_t chunks, uint32_t index)
{
    uint32_t full = chunks > levels ? chunks - levels + 1 : 1;
    uint32_t step = index < levels ? index : index + full - 1;
    if (!levels || step >= levels + chunks - 1)
        return (struct window){0};
    return (struct window){step, index == levels - 1 ? full : 1,
                           step < chunks ? 0 : step - chunks + 1, MIN(step + 1, levels)};
}

/* Fills `busy`, by level and channel, with the seconds that all earlier levels keep the channel
 * busy. Returns the longest delay of a link that is used. */
static double add_up_channels(const struct plan *plan, const link_set *set,
                              const struct pipeline *pipeline, uint32_t tree_count, double *busy)
{
    const struct schedule_setting *setting = set->setting;
    size_t channels = set->channels.count, links = pipeline->link_count;
    double longest = 0, gigabits = plan->bytes * 8e-9 / tree_count;
    for (size_t l = 0; set->links.items && l < links; l++) {
        struct member_link link = set->links.items[l];
        double delay = 0;
        for (uint32_t h = 0; pipeline->before[pipeline->levels * links + l] && h < link.hop_count;
             h++) {
            uint32_t hop = set->hops.items[link.first + h], channel = set->channels.items[hop];
            double seconds = gigabits / channel_gbps(setting->regions->network, channel);
            for (uint32_t level = 1; level <= pipeline->levels; level++)
                busy[level * channels + hop] += pipeline->before[level * links + l] * seconds;
            delay += setting->channel_seconds ? setting->channel_seconds[channel] : 0;
        }
        longest = fmax(longest, delay);
    }
    return longest;
}

/* A step is taken to last as long as its busiest channel, and the longest delay. */
static double estimate(const double *busy, size_t channels, uint32_t levels, uint32_t chunks,
                       double delay)
{
    double seconds = 0;
    struct window window;
    for (uint32_t index = 0; (window = window_at(levels, chunks, index)).repeats; index++) {
        const double *upto = busy + window.end * channels, *before = busy + window.first * channels;
        double most = 0;
        for (size_t c = 0; c < channels; c++)
            most = MAX(most, upto[c] - before[c]);
        seconds += window.repeats * (most / chunks + delay);
    }
    return seconds;
}

weft_status pipeline_choose(const struct plan *plan, const link_set *set,
                            const struct spanning_trees *trees, struct pipeline_choice *choice,
                            weft_error *error)
{
    g_auto(pool) scratch = {0};
    struct pipeline pipeline;
    TRY(count_edges(plan, set, trees, &scratch, &pipeline, error));
    double *busy = pool_new(&scratch, double, (pipeline.levels + 1) * set->channels.count);
    if (!busy)
        return weft_out_of_memory(error);
    double delay =
        add_up_channels(plan, set, &pipeline, trees->count, busy) + set->setting->overhead_seconds;
    double most = CLAMP(plan->bytes / trees->count / LEAST_CHUNK_BYTES, 1, MOST_CHUNKS);
    *choice = (struct pipeline_choice){1, INFINITY};
    for (uint32_t chunks = 1; chunks <= most && chunks * delay < choice->seconds; chunks *= 2) {
        double seconds = estimate(busy, set->channels.count, pipeline.levels, chunks, delay);
        if (seconds < choice->seconds * (1 - 1e-9))
            *choice = (struct pipeline_choice){chunks, seconds};
    }
    return WEFT_OK;
}

static void send_each_chunk(const struct plan *plan, uint32_t time, struct schedule_step *step)
{
    const struct pipeline *pipeline = plan->data;
    const struct spanning_trees *trees = &pipeline->trees;
    for (unsigned direction = 0; direction < 2; direction++) {
        for (size_t e = 0; trees->edges[direction] && e < edge_count(plan, trees); e++) {
            struct tree_edge edge = trees->edges[direction][e];
            struct member_link link = pipeline->links[edge.link];
            uint32_t level = level_of(pipeline, direction, edge);
            if (level <= time && time - level < pipeline->chunks)
                step_send(step, plan, link.from, link.to,
                          e / (plan->schedule.members - 1) * pipeline->chunks + time - level, 1,
                          direction == WEFT_INWARD);
        }
    }
}

/* Each chunk is a message of its own. Messages of one size that start together all end by the time
 * that the busiest channel needs, which under max-min sharing is not so of unequal ones. Chunks
 * that cross just one channel keep it busy either way, so they travel as one. */
static bool pipeline_step(const struct schedule *schedule, uint32_t strand, uint32_t index,
                          struct schedule_step *step)
{
    (void)strand;
    const struct plan *plan = (const struct plan *)schedule;
    const struct pipeline *pipeline = plan->data;
    struct window window = window_at(pipeline->levels, pipeline->chunks, index);
    if (!step_begin(step, window.repeats))
        return false;
    step->repeats = window.repeats;
    if (step->itemised) {
        send_each_chunk(plan, window.step + step->turn, step);
        return !step->out_of_memory;
    }
    size_t links = pipeline->link_count;
    for (size_t l = 0; l < links; l++) {
        uint32_t count =
            pipeline->before[window.end * links + l] - pipeline->before[window.first * links + l];
        struct member_link link = pipeline->links[l];
        for (uint32_t each = link.hop_count == 1 ? count : 1; count; count -= each)
            step_send(step, plan, link.from, link.to, 0, each, false);
    }
    return !step->out_of_memory;
}

weft_status pipeline_install(struct plan *plan, const link_set *set,
                             const struct spanning_trees *trees, uint32_t chunks, weft_error *error)
{
    pool *memory = result_pool(plan);
    struct pipeline *pipeline = pool_new(memory, struct pipeline, 1);
    if (!pipeline)
        return weft_out_of_memory(error);
    TRY(count_edges(plan, set, trees, memory, pipeline, error));
    double at_once = 0;
    for (size_t l = 0; l < set->links.count; l++) {
        uint32_t edges = pipeline->before[pipeline->levels * set->links.count + l];
        at_once += set->links.items[l].hop_count == 1 ? MIN(edges, 1) : edges;
    }
    TRY(check_at_once(plan, at_once, "name another algorithm", error));
    pipeline->chunks = chunks;
    pipeline->links =
        pool_copy(memory, set->links.items, set->links.count, sizeof *pipeline->links);
    pipeline->trees.count = trees->count;
    for (unsigned direction = 0; direction < 2; direction++) {
        if (trees->edges[direction])
            pipeline->trees.edges[direction] = pool_copy(
                memory, trees->edges[direction], edge_count(plan, trees), sizeof(struct tree_edge));
    }
    plan->data = pipeline;
    plan->schedule.step = pipeline_step;
    plan->schedule.pieces = (uint64_t)trees->count * chunks;
    return memory->failed ? weft_out_of_memory(error) : WEFT_OK;
}

/* Finds a place's depth and those of its ancestors, which are 0 until known. */
static void find_depth(const uint32_t *parents, uint32_t *depths, uint32_t place)
{
    uint32_t known = place, steps = 0;
    for (; known && !depths[known]; known = parents[known])
        steps++;
    for (; place != known; place = parents[place])
        depths[place] = depths[known] + steps--;
}

/* Gives the edges their depths, and puts their ends in `pairs`, by direction, tree and edge. */
static bool list_edges(const struct plan *plan, parent_rule *rule, const void *data,
                       struct spanning_trees *trees, uint64_t *pairs)
{
    g_auto(pool) scratch = {0};
    uint32_t members = plan->schedule.members, *parents = pool_new(&scratch, uint32_t, members);
    uint32_t *depths = pool_new(&scratch, uint32_t, members);
    for (unsigned direction = 0; direction < 2 && !scratch.failed; direction++) {
        struct tree_edge *edge = trees->edges[direction];
        for (uint32_t tree = 0; edge && tree < trees->count; tree++) {
            memset(depths, 0, members * sizeof *depths);
            for (uint32_t place = 1; place < members; place++)
                parents[place] = rule(data, tree, place);
            for (uint64_t place = 1; place < members; place++) {
                find_depth(parents, depths, place);
                (edge++)->depth = depths[place];
                *pairs++ = direction == WEFT_INWARD ? place << 32 | parents[place]
                                                    : (uint64_t)parents[place] << 32 | place;
            }
        }
    }
    return !scratch.failed;
}

weft_status pipeline_by_rule(const struct schedule_setting *setting, struct plan *plan,
                             uint32_t tree_count, parent_rule *rule, const void *data,
                             weft_error *error)
{
    g_auto(pool) scratch = {0};
    g_auto(link_set) set = {setting, plan->order};
    struct spanning_trees trees;
    if (!trees_create(plan, tree_count, &scratch, &trees))
        return weft_out_of_memory(error);
    size_t edges = edge_count(plan, &trees), count = edges * phase_count(plan->operation);
    uint64_t *pairs = pool_new(&scratch, uint64_t, count), *distinct = NULL;
    if (!pairs || !list_edges(plan, rule, data, &trees, pairs) ||
        !(distinct = pool_copy(&scratch, pairs, count, sizeof *pairs)))
        return weft_out_of_memory(error);
    count = sort_distinct(distinct, count, sizeof *distinct, compare_uint64);
    for (size_t i = 0; i < count; i++)
        TRY(link_set_add(&set, distinct[i] >> 32, (uint32_t)distinct[i], error));
    for (unsigned direction = 0; direction < 2; direction++) {
        for (size_t e = 0; trees.edges[direction] && e < edges; e++)
            trees.edges[direction][e].link =
                lower_bound(pairs++, distinct, count, sizeof *distinct, compare_uint64);
    }
    struct pipeline_choice choice;
    TRY(pipeline_choose(plan, &set, &trees, &choice, error));
    return pipeline_install(plan, &set, &trees, choice.chunks, error);
}
