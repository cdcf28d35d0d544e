#include "analysis/bisection/bisection.h"
#include "base/error.h"
#include "base/search.h"

#include <stdlib.h>

/** Links that are all equally congested. */
struct link_class {
    wide load;
    double capacity, congestion;
};

static uint64_t total_weight(const struct hub_traffic *traffic)
{
    uint64_t weight = 0;
    for (uint32_t h = 0; h < traffic->hub_count; h++)
        weight += traffic->hubs[h].weight;
    return weight;
}

uint64_t traffic_crossing(const struct hub_traffic *traffic, const struct cut_model *model)
{
    uint64_t endpoints = model->core.endpoint_count, weight = total_weight(traffic);
    /* The larger side of an odd number has one hub more to send from or to. */
    if (traffic->all_pairs && endpoints % 2 && !model->pendant_kind_count)
        weight += weight / endpoints;
    uint64_t crossing = weight * (endpoints / 2);
    for (uint32_t h = 0; h < traffic->hub_count; h++)
        crossing -= MIN(crossing, traffic->hubs[h].undelivered);
    return crossing;
}

static struct link_class burden_of(wide load, double capacity)
{
    return (struct link_class){load, capacity, (double)load / capacity};
}

static int compare_burdens(const void *left, const void *right)
{
    const struct link_class *a = left, *b = right;
    ORDER_BY(b->congestion, a->congestion);
    return THREE_WAY(b->load, a->load);
}

/* A fractional knapsack. The capacities add up exactly, and the few roundings in the order and in
 * the last share are far within the margin that bound_from_real takes off. */
static double least_capacity(struct link_class *burdens, size_t count, wide crossing)
{
    qsort(burdens, count, sizeof *burdens, compare_burdens);
    double capacity = 0;
    for (const struct link_class *next = burdens; next < burdens + count && crossing; next++) {
        wide taken = MIN(crossing, next->load);
        capacity += next->capacity * ((double)taken / (double)next->load);
        crossing -= taken;
    }
    return capacity;
}

weft_status traffic_bound(const struct hub_traffic *traffic, const struct bisector *search,
                          int64_t *bound, weft_error *error)
{
    const struct cut_model *model = &search->model;
    const struct core_symmetry *symmetry = &search->symmetry;
    g_autofree struct link_class *burdens =
        g_try_new(struct link_class, (size_t)symmetry->class_count + model->pendant_kind_count + 1);
    if (!burdens)
        return weft_out_of_memory(error);
    size_t count = 0;
    for (uint32_t c = 0; c < symmetry->class_count; c++) {
        if (traffic->loads[c])
            burdens[count++] =
                burden_of(traffic->loads[c], (double)symmetry->class_capacity[c] / 2);
    }
    wide weight = total_weight(traffic);
    for (uint32_t k = 0; k < model->pendant_kind_count && weight; k++) {
        const struct pendant_kind *kind = &model->pendant_kinds[k];
        burdens[count++] = burden_of(weight * kind->count, (double)(kind->cost * kind->count));
    }
    *bound = bound_from_real(least_capacity(burdens, count, traffic_crossing(traffic, model)));
    return WEFT_OK;
}
