#include "simulator/engine/worms.h"

#include "base/adjacency.h"
#include "base/error.h"
#include "base/search.h"

/* By worm, in order of vertex and input. */
struct worm_tables {
    ADJACENCY(struct worm_row) rows;
    const weft_worm *first_worm;
};

static void add_row(void *data, const weft_multicast_row *row)
{
    struct worm_tables *tables = data;
    adjacency_add(
        &tables->rows, row->worm - tables->first_worm,
        (struct worm_row){row->vertex, row->in_port, row->in_vc, row->out_port, row->out_vc});
}

static uint64_t input_key(const struct worm_row *row)
{
    return (uint64_t)row->vertex << 32 | (uint64_t)row->in_port << 16 | row->in_vc;
}

/* A path worm asks for its outputs in the order of its rows, and must have its hosts' before it
 * asks for the next router. */
static void put_next_hops_last(const weft_network *network, struct worm_row *rows, size_t count)
{
    for (size_t i = 0; i + 1 < count; i++) {
        struct worm_row row = rows[i];
        if (row.out_port && input_key(&row) == input_key(&rows[i + 1]) &&
            joins_routers(network, channel_from_port(network, row.vertex, row.out_port))) {
            rows[i] = rows[i + 1];
            rows[i + 1] = row;
        }
    }
}

weft_status worms_index(weft_simulator *simulator, weft_error *error)
{
    const weft_multicast *plan = simulator->plan;
    struct worm_tables *tables = pool_new(result_pool(simulator), struct worm_tables, 1);
    if (!tables)
        return weft_out_of_memory(error);
    tables->first_worm = plan->worms.items;
    BUILD_ADJACENCY (&tables->rows, plan->worms.count, result_pool(simulator))
        TRY(plan_visit_rows(plan, tables->rows.items, add_row, tables, error));
    if (result_pool(simulator)->failed)
        return weft_out_of_memory(error);
    for (size_t w = 0; plan->scheme->kind == PATH_WORMS && w < plan->worms.count; w++)
        put_next_hops_last(plan->network, tables->rows.items + tables->rows.first[w],
                           adjacency_count(&tables->rows, w));
    simulator->worms = tables;
    return WEFT_OK;
}

static int compare_inputs(const void *left, const void *right)
{
    return THREE_WAY(input_key(left), input_key(right));
}

static const struct worm_row *find_rows(const struct worm_tables *worms, uint32_t worm,
                                        struct worm_row input, uint32_t *count)
{
    const struct worm_row *rows = worms->rows.items + worms->rows.first[worm],
                          *end = rows + adjacency_count(&worms->rows, worm);
    rows += lower_bound(&input, rows, end - rows, sizeof *rows, compare_inputs);
    *count = 0;
    while (rows + *count < end && !compare_inputs(&input, rows + *count))
        ++*count;
    return rows;
}

uint32_t worm_packets(const weft_simulator *simulator, uint32_t worm, uint32_t endpoint)
{
    uint32_t vertex = simulator->network->addresses[endpoint].vertex, count;
    find_rows(simulator->worms, worm, (struct worm_row){vertex}, &count);
    return is_router(simulator->network, vertex) ? count > 0 : count;
}

struct way worm_way_from_source(const weft_simulator *simulator, const struct packet *packet)
{
    uint32_t vertex = simulator->network->addresses[packet->source].vertex, count;
    if (is_router(simulator->network, vertex))
        return (struct way){simulator->endpoints[vertex].first_output, .vcs = simulator->all_vcs};
    const struct worm_row *rows =
        find_rows(simulator->worms, packet->message.worm - 1, (struct worm_row){vertex}, &count);
    return worm_way(simulator, &rows[packet->message.destination]);
}

const struct worm_row *worm_rows(const weft_simulator *simulator, uint32_t input_vc,
                                 const struct packet *packet, uint32_t *count)
{
    const struct input_port *input = &simulator->inputs[input_vc >> simulator->vc_bits];
    struct worm_row key = {input->vertex, input->port, simulator_class(simulator, input_vc)};
    return find_rows(simulator->worms, packet->message.worm - 1, key, count);
}

struct way worm_way(const weft_simulator *simulator, const struct worm_row *row)
{
    return (struct way){simulator_output(simulator, row->vertex, row->out_port), row->out_vc,
                        .vcs =
                            row->out_port ? simulator->class_vcs[row->out_vc] : simulator->all_vcs};
}

uint64_t ejection_vcs(const weft_simulator *simulator, uint32_t input_vc)
{
    const weft_multicast *plan = simulator->plan;
    if (!simulator->ejection)
        return simulator->all_vcs;
    uint32_t channel =
        simulator->outputs[simulator->inputs[input_vc >> simulator->vc_bits].feeder].channel;
    uint64_t vcs = 0;
    for (unsigned vc = channel == WEFT_NONE ? 0 : plan->ejection.class_of[channel];
         vc < simulator->ejection; vc += plan->ejection.classes)
        vcs |= (uint64_t)1 << vc;
    return vcs;
}
