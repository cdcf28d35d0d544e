#include "tests/analysis/bounds.h"

const struct bisection_method *const certified_bounds[] = {
    &worst_permutation_bound,
    &all_pairs_bound,
    &sampled_pairs_bound,
    &evened_pairs_bound,
    &spectral_bound,
    &packed_trees_bound,
    NULL,
};

double split_gbps(const weft_network *network, const bool *side)
{
    int surplus = 0;
    for (uint32_t v = 0; v < network->vertex_count; v++)
        surplus += is_endpoint(network, v) * (side[v] ? 1 : -1);
    if (abs(surplus) > 1)
        return INFINITY;
    double gbps = 0;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        if (side[network->channels[c].from] && !side[network->channels[c].to])
            gbps += channel_gbps(network, c);
    }
    return gbps;
}

double try_every_split(const weft_network *network)
{
    double least = INFINITY;
    bool side[32] = {0};
    for (uint32_t split = 0; split < 1U << network->vertex_count; split++) {
        for (uint32_t v = 0; v < network->vertex_count; v++)
            side[v] = split >> v & 1;
        least = fmin(least, split_gbps(network, side));
    }
    return least;
}

void lone_search_run(lone_search *lone, const weft_network *network,
                     const struct bisection_method *method)
{
    struct bisector *search = &lone->search;
    *search = (struct bisector){
        .network = network,
        .memory = &lone->memory,
        .running = method,
        .upper = 1,
        .budget_scale = method == &integer_program_bound || method == &enumeration_bound ? 1 : 0.05,
    };
    g_assert_true(bisector_prepare(search));
    for (uint32_t a = 0; a < search->model.whole.arc_count; a++)
        search->upper += search->model.whole.arcs[a].out;
    assert_ok(symmetry_search.run(search, &error));
    assert_ok(method->run(search, &error));
    lone->lower_gbps = (double)search->lower * search->model.gbps_times / search->model.gbps_over;
}

void lone_search_clear(lone_search *lone)
{
    pool_clear(&lone->search.evidence.memory);
    pool_clear(&lone->memory);
}
