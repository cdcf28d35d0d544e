#include "analysis/bisection/bisection.h"
#include "base/search.h"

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

static struct link_class class_with(wide load, double capacity)
{
    return (struct link_class){load, capacity, (double)load / capacity};
}

static int compare_classes(const void *left, const void *right)
{
    const struct link_class *a = left, *b = right;
    ORDER_BY(b->congestion, a->congestion);
    return THREE_WAY(b->load, a->load);
}

/* A fractional knapsack. The capacities add up exactly, and the few roundings in the order and in
 * the last share are far within the margin that bound_from_real takes off. */
static double least_capacity(struct link_class *classes, size_t count, wide crossing)
{
    qsort(classes, count, sizeof *classes, compare_classes);
    double capacity = 0;
    for (const struct link_class *next = classes; next < classes + count && crossing; next++) {
        wide taken = MIN(crossing, next->load);
        capacity += next->capacity * ((double)taken / (double)next->load);
        crossing -= taken;
    }
    return capacity;
}

int64_t traffic_bound(const struct hub_traffic *traffic, const struct bisector *search)
{
    const struct cut_model *model = &search->model;
    const struct core_symmetry *symmetry = &search->symmetry;
    struct link_class *classes = search->link_classes;
    size_t count = 0;
    for (uint32_t c = 0; c < symmetry->class_count; c++) {
        if (traffic->loads[c])
            classes[count++] =
                class_with(traffic->loads[c], (double)symmetry->class_capacity[c] / 2);
    }
    wide weight = total_weight(traffic);
    for (uint32_t k = 0; k < model->pendant_kind_count && weight; k++) {
        const struct pendant_kind *kind = &model->pendant_kinds[k];
        classes[count++] = class_with(weight * kind->count, (double)(kind->cost * kind->count));
    }
    return bound_from_real(least_capacity(classes, count, traffic_crossing(traffic, model)));
}
