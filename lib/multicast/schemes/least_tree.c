/* The program has a 0-1 column for each hop that could serve some member, and for each member a
 * unit of flow over the chosen hops. Flow may leave a vertex only at a higher level than it came in
 * at. Levels rise along every path, so chosen hops that carry all the flows contain a tree. */
#include "multicast/schemes/least_tree.h"

#include "base/effort.h"
#include "base/error.h"
#include "base/search.h"
#include "solvers/linear_program.h"

#include <math.h>

enum {
    /* What counts as small: members times the network's hops, and the columns of all flows. */
    MAX_SCAN = 1 << 16,
    MAX_FLOWS = 2000,
    /* Effort is counted in simplex steps times the program's rows and columns. */
    PLAN_EFFORT = 20000000,
    PROGRAM_EFFORT = 10000000,
    SETUP_EFFORT = 20000,
};

/* A hop that a tree might take. */
struct candidate_hop {
    weft_hop hop;
    uint32_t level, from, to;
    uint32_t column; /* in the program being solved, or WEFT_NONE */
    /* In the tree being read from a solution: */
    uint32_t feeder, depth, index;
    bool needed, delivers;
};

struct tree_solver {
    const weft_network *network;
    struct effort effort;
    struct candidate_hop *arcs; /* by level; none if the network is too large */
    uint32_t arc_count;
    uint32_t *earliest, *latest, *arrival, *counted; /* by vertex */
    uint32_t trees;                                  /* so far, which marks `counted` */
    /* The arcs that could serve member m are flows[first_flow[m]..<first_flow[m + 1]], highest
     * level first. */
    uint32_t flows[MAX_FLOWS], first_flow[MAX_FLOWS + 1];
    double values[2 * MAX_FLOWS + 1];
    uint64_t size, steps; /* of the program being solved */
};

/* What a program asks for: fewer channels, or as few and a shorter longest path. */
enum tree_objective {
    FEWER_CHANNELS,
    SHORTER_PATHS,
};

static gint compare_levels(gconstpointer left, gconstpointer right, gpointer data G_GNUC_UNUSED)
{
    const struct candidate_hop *a = left, *b = right;
    return THREE_WAY(a->level, b->level);
}

weft_status tree_solver_create(const weft_network *network, const struct hop_levels *levels,
                               pool *owner, tree_solver **solver, weft_error *error)
{
    size_t hops = (size_t)network->channel_count * levels->vcs;
    tree_solver *made = *solver = pool_new(owner, tree_solver, 1);
    if (!made)
        return weft_out_of_memory(error);
    made->network = network;
    made->effort.budget = hops <= MAX_SCAN ? PLAN_EFFORT : 0;
    made->arcs = pool_new(owner, struct candidate_hop, made->effort.budget ? hops : 0);
    made->earliest = pool_new(owner, uint32_t, network->vertex_count);
    made->latest = pool_new(owner, uint32_t, network->vertex_count);
    made->arrival = pool_new(owner, uint32_t, network->vertex_count);
    made->counted = pool_new(owner, uint32_t, network->vertex_count);
    if (owner->failed)
        return weft_out_of_memory(error);
    for (size_t i = 0; made->effort.budget && i < hops; i++) {
        weft_hop hop = {i / levels->vcs, i % levels->vcs};
        const struct channel *c = &network->channels[hop.channel];
        uint32_t level = hop_level(levels, hop);
        /* Of a channel's classes with one level, the first stands for all. */
        if (hop_above(levels, hop.channel, level - 1).vc == hop.vc)
            made->arcs[made->arc_count++] = (struct candidate_hop){hop, level, c->from, c->to};
    }
    g_qsort_with_data(made->arcs, (gint)made->arc_count, sizeof *made->arcs, compare_levels, NULL);
    return WEFT_OK;
}

/* A lower bound: a channel into each member, and into each router that is a member's only way in.
 */
static size_t fewest_possible(tree_solver *solver, const struct tree_draft *draft)
{
    const weft_network *network = solver->network;
    size_t count = draft->members->count;
    solver->counted[draft->source] = ++solver->trees;
    for (size_t m = 0; m < draft->members->count; m++)
        solver->counted[draft->members->items[m].vertex] = solver->trees;
    for (size_t m = 0; m < draft->members->count; m++) {
        uint32_t member = draft->members->items[m].vertex;
        uint32_t from = network->channels[network->in_channels[network->in_first[member]]].from;
        if (in_degree(network, member) > 1 || solver->counted[from] == solver->trees)
            continue;
        solver->counted[from] = solver->trees;
        count++;
    }
    return count;
}

static bool can_take(const tree_solver *solver, uint32_t source, const struct candidate_hop *arc)
{
    return solver->earliest[arc->from] < arc->level && arc->to != source &&
           (arc->from == source || is_router(solver->network, arc->from));
}

/* Lists the arcs on legal paths to each member. False if they are too many. */
static bool list_flows(tree_solver *solver, const struct tree_draft *draft)
{
    uint32_t count = 0;
    for (struct candidate_hop *arc = solver->arcs; arc < solver->arcs + solver->arc_count; arc++)
        solver->earliest[arc->from] = solver->earliest[arc->to] = LEVEL_NEVER;
    solver->earliest[draft->source] = LEVEL_SOURCE;
    for (struct candidate_hop *arc = solver->arcs; arc < solver->arcs + solver->arc_count; arc++) {
        if (can_take(solver, draft->source, arc))
            solver->earliest[arc->to] = MIN(solver->earliest[arc->to], arc->level);
    }
    for (size_t m = 0; m < draft->members->count; m++) {
        uint32_t member = draft->members->items[m].vertex, next = solver->arc_count;
        solver->latest[member] = LEVEL_NEVER;
        while (next && count < MAX_FLOWS) {
            const struct candidate_hop *arc = &solver->arcs[--next];
            if (arc->level >= solver->latest[arc->to] || arc->from == member ||
                !can_take(solver, draft->source, arc))
                continue;
            solver->latest[arc->from] = MAX(solver->latest[arc->from], arc->level);
            solver->flows[count++] = next;
        }
        solver->latest[member] = LEVEL_SOURCE;
        for (uint32_t f = solver->first_flow[m]; f < count; f++)
            solver->latest[solver->arcs[solver->flows[f]].from] = LEVEL_SOURCE;
        solver->first_flow[m + 1] = count;
        if (count == MAX_FLOWS)
            return false;
    }
    return true;
}

/* What leaves a vertex up to the level of flow `f` has come in below that level. One row serves all
 * the arcs that leave at one level. */
static void add_passage(const tree_solver *solver, linear_program *program, size_t m, uint32_t f)
{
    const struct candidate_hop *out = &solver->arcs[solver->flows[f]];
    for (uint32_t g = solver->first_flow[m]; g < f; g++) {
        const struct candidate_hop *other = &solver->arcs[solver->flows[g]];
        if (other->from == out->from && other->level == out->level)
            return;
    }
    uint32_t row = linear_add_row(program, 0, INFINITY);
    for (uint32_t g = f; g < solver->first_flow[m + 1]; g++) {
        const struct candidate_hop *other = &solver->arcs[solver->flows[g]];
        if (other->from == out->from)
            linear_add_term(program, row, g, -1);
        else if (other->to == out->from && other->level < out->level)
            linear_add_term(program, row, g, 1);
    }
}

/* The flows' columns come first, so that flow f is column f. */
static void write_program(tree_solver *solver, const struct tree_draft *draft,
                          enum tree_objective aim, uint32_t longest, linear_program *program)
{
    for (uint32_t f = 0; f < solver->first_flow[draft->members->count]; f++)
        linear_add_column(program, (struct linear_column){0, 1});
    for (uint32_t a = 0; a < solver->arc_count; a++)
        solver->arcs[a].column = WEFT_NONE;
    uint32_t total =
        linear_add_row(program, 0, (double)draft->hops->count - (aim == FEWER_CHANNELS));
    uint32_t length = linear_add_column(program, (struct linear_column){0, longest - 1, 1, true});
    for (size_t m = 0; m < draft->members->count; m++) {
        uint32_t arrives = linear_add_row(program, 1, INFINITY);
        uint32_t path = aim == SHORTER_PATHS ? linear_add_row(program, -INFINITY, 0) : WEFT_NONE;
        if (path != WEFT_NONE)
            linear_add_term(program, path, length, -1);
        for (uint32_t f = solver->first_flow[m]; f < solver->first_flow[m + 1]; f++) {
            struct candidate_hop *arc = &solver->arcs[solver->flows[f]];
            if (arc->column == WEFT_NONE) {
                arc->column = linear_add_column(
                    program, (struct linear_column){0, 1, aim == FEWER_CHANNELS, true});
                linear_add_term(program, total, arc->column, 1);
            }
            uint32_t chosen = linear_add_row(program, 0, INFINITY);
            linear_add_term(program, chosen, arc->column, 1);
            linear_add_term(program, chosen, f, -1);
            if (path != WEFT_NONE)
                linear_add_term(program, path, f, 1);
            if (arc->to == draft->members->items[m].vertex)
                linear_add_term(program, arrives, f, 1);
            if (arc->from != draft->source)
                add_passage(solver, program, m, f);
        }
    }
}

/* Feeds each chosen arc from the arrival nearest the source, of those at lower levels. */
static void link_chosen_arcs(tree_solver *solver, uint32_t source)
{
    struct candidate_hop *arcs = solver->arcs;
    for (uint32_t a = 0; a < solver->arc_count; a++)
        solver->arrival[arcs[a].from] = solver->arrival[arcs[a].to] = WEFT_NONE;
    for (uint32_t first = 0, end = 0; first < solver->arc_count; first = end) {
        for (; end < solver->arc_count && arcs[end].level == arcs[first].level; end++) {
            struct candidate_hop *arc = &arcs[end];
            bool chosen = arc->column != WEFT_NONE && solver->values[arc->column] > 0.5;
            arc->feeder = solver->arrival[arc->from];
            arc->depth =
                arc->feeder != WEFT_NONE ? arcs[arc->feeder].depth + 1 : arc->from == source;
            arc->depth = chosen ? arc->depth : 0;
            arc->needed = arc->delivers = false;
        }
        for (uint32_t a = first; a < end; a++) {
            uint32_t *known = &solver->arrival[arcs[a].to];
            if (arcs[a].depth && (*known == WEFT_NONE || arcs[a].depth < arcs[*known].depth))
                *known = a;
        }
    }
}

static weft_status read_tree(tree_solver *solver, struct tree_draft *draft, weft_error *error)
{
    struct candidate_hop *arcs = solver->arcs;
    link_chosen_arcs(solver, draft->source);
    for (size_t m = 0; m < draft->members->count; m++) {
        uint32_t a = solver->arrival[draft->members->items[m].vertex];
        if (a == WEFT_NONE)
            return weft_fail(error, WEFT_SYSTEM, "GLPK gave a multicast tree that misses a member");
        arcs[a].delivers = true;
        for (; a != WEFT_NONE; a = arcs[a].feeder)
            arcs[a].needed = true;
    }
    draft->hops->count = 0;
    for (struct candidate_hop *arc = arcs; arc < arcs + solver->arc_count; arc++) {
        uint32_t after = arc->feeder == WEFT_NONE ? WEFT_NONE : arcs[arc->feeder].index;
        arc->index = draft->hops->count;
        if (arc->needed &&
            !vector_push(draft->hops, (weft_worm_hop){arc->hop, after, arc->delivers}))
            return weft_out_of_memory(error);
    }
    return WEFT_OK;
}

static bool may_continue(void *data, uint64_t steps)
{
    tree_solver *solver = data;
    solver->steps = MAX(solver->steps, steps);
    return steps * solver->size < PROGRAM_EFFORT;
}

static uint32_t longest_path(const worm_hops *hops)
{
    uint32_t longest = 0;
    for (uint32_t i = 0; i < hops->count; i++) {
        uint32_t length = 0;
        for (uint32_t at = i; at != WEFT_NONE; at = hops->items[at].after)
            length++;
        longest = MAX(longest, length);
    }
    return longest;
}

/* The program admits only trees better than the draft, so having no solution proves the draft best.
 */
static weft_status solve(tree_solver *solver, struct tree_draft *draft, enum tree_objective aim,
                         weft_error *error)
{
    g_auto(linear_program) program = {0};
    write_program(solver, draft, aim, longest_path(draft->hops), &program);
    solver->size = program.rows.count + program.columns.count;
    /* GLPK does not report the steps of a relaxation that has no solution. */
    solver->steps = program.rows.count / 2;
    struct linear_search search = {may_continue, solver, .values = solver->values};
    TRY(linear_minimise(&program, &search, error));
    solver->effort.spent += SETUP_EFFORT + solver->steps * solver->size;
    draft->least |= aim == FEWER_CHANNELS && search.complete;
    return search.found ? read_tree(solver, draft, error) : WEFT_OK;
}

static bool has_detour(const struct tree_draft *draft)
{
    return longest_path(draft->hops) > draft->members->items[draft->members->count - 1].rank;
}

weft_status tree_solver_improve(tree_solver *solver, struct tree_draft *draft, weft_error *error)
{
    size_t members = draft->members->count, scan = members * solver->arc_count;
    draft->least = draft->hops->count == fewest_possible(solver, draft);
    if (solver->effort.spent >= solver->effort.budget || !members || members > MAX_FLOWS ||
        scan > MAX_SCAN || (draft->least && !has_detour(draft)))
        return WEFT_OK;
    solver->effort.spent += scan;
    if (!list_flows(solver, draft))
        return WEFT_OK;
    if (!draft->least)
        TRY(solve(solver, draft, FEWER_CHANNELS, error));
    return has_detour(draft) ? solve(solver, draft, SHORTER_PATHS, error) : WEFT_OK;
}
