/* Every split of a small core, by branch and bound in integers.
 *
 * A bisection pays for its split of the core, and for parting as many pendants from their
 * neighbours as that split is out of balance. Routing cannot see the second term, which is most of
 * the bisection where a few switches have many hosts each. */
#include "analysis/bisection/bisection.h"

#include <string.h>

/* Work is counted in arcs, and in branches at the cost of several arcs. */
#define ENUMERATION_WORK 4e7

enum {
    BRANCH_WORK = 12,
    WORK_PER_CHECK = 100000,
    MOST_VERTICES = 256,
    NO_REPAIR = -1,
};

/** The turn of one vertex to take a side. */
struct vertex_turn {
    uint32_t vertex;
    uint32_t twin; /* the last before it with the same endpoints and arcs, or WEFT_NONE */
    /* The endpoints of this and the later vertices: their sum and greatest common divisor. */
    uint32_t endpoints, grain;
};

struct enumeration {
    struct bisector *search;
    const struct cut_graph *core;
    struct vertex_turn turns[MOST_VERTICES + 1];
    uint32_t turn_of[MOST_VERTICES];
    /* By vertex and side: what it would add to the cut among the vertices before it. */
    int64_t price[MOST_VERTICES][2];
    bool side[MOST_VERTICES], best_side[MOST_VERTICES];
    int64_t best; /* no split that has been tried is part of a smaller bisection */
    uint64_t work, next_check;
    bool stopped;
};

static bool are_twins(const struct cut_graph *core, uint32_t u, uint32_t v)
{
    uint32_t degree = cut_degree(core, u);
    bool same = core->endpoints[u] == core->endpoints[v] && degree == cut_degree(core, v);
    for (uint32_t i = 0; same && i < degree; i++) {
        const struct cut_arc *a = &core->arcs[core->first[u] + i];
        const struct cut_arc *b = &core->arcs[core->first[v] + i];
        same = a->to == b->to && a->out == b->out && a->in == b->in;
    }
    return same;
}

/** Next is always the vertex most tied to those before it, so that cuts show early. */
static void order_vertices(struct enumeration *work)
{
    const struct cut_graph *core = work->core;
    int64_t ties[MOST_VERTICES] = {0};
    for (uint32_t t = 0; t < core->vertex_count; t++) {
        uint32_t next = 0;
        for (uint32_t v = 0; v < core->vertex_count; v++)
            next = ties[v] > ties[next] ? v : next;
        ties[next] = -1;
        for (uint32_t a = core->first[next]; a < core->first[next + 1]; a++) {
            const struct cut_arc *arc = &core->arcs[a];
            ties[arc->to] += ties[arc->to] < 0 ? 0 : arc->out + arc->in;
        }
        work->turn_of[next] = t;
        work->turns[t] = (struct vertex_turn){next, WEFT_NONE};
        for (const struct vertex_turn *earlier = work->turns; earlier < work->turns + t;
             earlier++) {
            if (are_twins(core, earlier->vertex, next))
                work->turns[t].twin = earlier->vertex;
        }
    }
    for (uint32_t t = core->vertex_count; t-- > 0;) {
        uint32_t here = core->endpoints[work->turns[t].vertex];
        work->turns[t].endpoints = work->turns[t + 1].endpoints + here;
        work->turns[t].grain = greatest_common_divisor(work->turns[t + 1].grain, here);
    }
}

/** The nearest that a side can come to a half, if it has `inside` endpoints before this turn. */
static uint32_t least_imbalance(const struct cut_graph *core, const struct vertex_turn *turn,
                                uint32_t inside)
{
    uint32_t half = core->endpoint_count / 2;
    if (inside >= half)
        return cut_imbalance(core, inside);
    if (inside + turn->endpoints <= half)
        return cut_imbalance(core, inside + turn->endpoints);
    uint32_t below = half - (half - inside) % turn->grain;
    return MIN(cut_imbalance(core, below), cut_imbalance(core, below + turn->grain));
}

/** What the `count` cheapest pendants cost to part, or NO_REPAIR if there are fewer. */
static int64_t repair_cost(const struct cut_model *model, uint32_t count)
{
    int64_t cost = 0;
    for (uint32_t k = 0; count && k < model->pendant_kind_count; k++) {
        uint32_t taken = MIN(count, model->pendant_kinds[k].count);
        cost += taken * model->pendant_kinds[k].cost;
        count -= taken;
    }
    return count ? NO_REPAIR : cost;
}

/** Adds a vertex's arcs to the prices of the later vertices, or with a `sign` of -1 takes them
 * off. Returns the change in the sum of their lower prices. */
static int64_t charge_later(struct enumeration *work, uint32_t vertex, int sign)
{
    const struct cut_graph *core = work->core;
    bool inside = work->side[vertex];
    int64_t change = 0;
    for (uint32_t a = core->first[vertex]; a < core->first[vertex + 1]; a++) {
        const struct cut_arc *arc = &core->arcs[a];
        if (work->turn_of[arc->to] < work->turn_of[vertex])
            continue;
        int64_t *price = work->price[arc->to];
        change -= MIN(price[0], price[1]);
        price[!inside] += sign * (inside ? arc->out : arc->in);
        change += MIN(price[0], price[1]);
    }
    work->work += cut_degree(core, vertex);
    return change;
}

static bool may_branch(struct enumeration *work)
{
    work->work += BRANCH_WORK;
    if (!work->stopped && work->work >= work->next_check) {
        work->next_check = work->work + WORK_PER_CHECK;
        work->stopped = !bisector_affords(work->search, (double)work->work, ENUMERATION_WORK);
    }
    return !work->stopped;
}

/* Twins can trade places, so those inside come first. Where a cut equals its opposite, the first
 * vertex is inside. */
static bool may_take_side(const struct enumeration *work, const struct vertex_turn *turn,
                          bool inside)
{
    if (inside)
        return turn->twin == WEFT_NONE || work->side[turn->twin];
    return turn > work->turns || !work->core->eulerian;
}

/** `cut` is that among the vertices before `turn`, plus the lower price of each of the others. */
static void branch(struct enumeration *work, const struct vertex_turn *turn, uint32_t inside,
                   int64_t cut)
{
    int64_t repair = repair_cost(&work->search->model, least_imbalance(work->core, turn, inside));
    if (repair == NO_REPAIR || cut + repair >= work->best || !may_branch(work))
        return;
    if (turn == work->turns + work->core->vertex_count) {
        work->best = cut + repair;
        memcpy(work->best_side, work->side, sizeof work->side);
        return;
    }
    uint32_t v = turn->vertex;
    const int64_t *price = work->price[v];
    bool cheaper = price[true] <= price[false];
    for (int second = 0; second < 2; second++) {
        bool side = work->side[v] = cheaper != second;
        int64_t with_vertex = cut + price[side] - price[cheaper];
        if (with_vertex + repair >= work->best || !may_take_side(work, turn, side))
            continue;
        branch(work, turn + 1, inside + side * work->core->endpoints[v],
               with_vertex + charge_later(work, v, 1));
        charge_later(work, v, -1);
    }
}

static weft_status enumerate_if_small(struct bisector *search, weft_error *error G_GNUC_UNUSED)
{
    const struct cut_model *model = &search->model;
    if (model->core.vertex_count > MOST_VERTICES)
        return WEFT_OK;
    struct enumeration work = {.search = search, .core = &model->core, .best = search->upper};
    order_vertices(&work);
    branch(&work, work.turns, 0, 0);
    if (work.best < search->upper)
        bisector_offer_core_split(search, work.best_side);
    if (!work.stopped)
        bisector_offer_bound(search, work.best);
    return WEFT_OK;
}

const struct bisection_method enumeration_bound = {
    .info = {"enumeration", "a search through every split of the routers"},
    .deadline = 0.9,
    .costly = true,
    .run = enumerate_if_small,
};
