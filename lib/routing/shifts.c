/* Shift permutations, in which the i-th of N working endpoints sends to number i + s modulo N. */
#include "base/context.h"
#include "base/error.h"
#include "base/parallel.h"
#include "routing/loads.h"
#include "routing/protocol/protocol.h"

struct shift_job {
    const weft_table *table;
    uint64_t seed;
    uint32_t count;
    uint32_t *endpoints;
    uint32_t *shifts;
    struct busiest_channel {
        uint32_t flows, channel;
    } * busiest; /* by place in `shifts` */
};

struct shift_worker {
    double *loads; /* by channel */
    struct flow *flows;
};

static weft_status try_shift(void *data, void *state, size_t item, weft_error *error)
{
    const struct shift_job *s = data;
    struct shift_worker *worker = state;
    const weft_network *network = s->table->network;
    struct random random = random_stream(s->seed, s->shifts[item]);
    struct routed_traffic shift = {
        .flows = worker->flows, .flow_count = s->count, .random = &random};
    for (uint32_t i = 0; i < s->count; i++)
        worker->flows[i] = (struct flow){network->addresses[s->endpoints[i]].vertex,
                                         0,
                                         {s->endpoints[(i + s->shifts[item]) % s->count]},
                                         1};
    TRY(routing_loads(s->table, &shift, NULL, worker->loads, error));
    double most = 0;
    uint32_t busiest = WEFT_NONE;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        if (worker->loads[c] > most && joins_routers(network, c))
            most = worker->loads[busiest = c];
        worker->loads[c] = 0;
    }
    s->busiest[item] = (struct busiest_channel){(uint32_t)most, busiest};
    return WEFT_OK;
}

static weft_status start_worker(void *data, void *state, weft_error *error)
{
    const struct shift_job *s = data;
    struct shift_worker *worker = state;
    worker->loads = g_try_new0(double, s->table->network->channel_count);
    worker->flows = g_try_new(struct flow, s->count);
    return worker->loads && worker->flows ? WEFT_OK : weft_out_of_memory(error);
}

static void finish_worker(void *data G_GNUC_UNUSED, void *state)
{
    struct shift_worker *worker = state;
    g_free(worker->loads);
    g_free(worker->flows);
}

static weft_shifts *summarise(const struct shift_job *s, uint32_t tried)
{
    weft_shifts *result = g_new(weft_shifts, 1);
    *result = (weft_shifts){.tried = tried, .channel = WEFT_NONE};
    uint64_t sum = 0;
    for (uint32_t i = 0; i < tried; i++) {
        sum += s->busiest[i].flows;
        if (s->busiest[i].flows > result->max_flows) {
            result->max_flows = s->busiest[i].flows;
            result->channel = s->busiest[i].channel;
            result->shift = s->shifts[i];
        }
    }
    result->mean_max_flows = (double)sum / tried;
    return result;
}

weft_status weft_measure_shifts(const weft_table *table, const weft_shift_options *options,
                                weft_shifts **shifts, weft_error *error)
{
    table = table_without_protocol(table);
    const weft_network *network = table->network;
    weft_shift_options given = options ? *options : (weft_shift_options)WEFT_SHIFT_OPTIONS_INIT;
    if (network->counts.endpoints < 2 || table->proof.verdict.unreachable || !given.count)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "a shift needs two endpoints, and routes that all arrive");
    TRY(table_require_plain(table, "a shift's whole flows cannot", error));
    g_auto(pool) scratch = {0};
    struct shift_job s = {table, context_seed(given.context)};
    s.endpoints = pool_new(&scratch, uint32_t, network->endpoint_limit);
    s.shifts = pool_new(&scratch, uint32_t, network->endpoint_limit);
    s.busiest = pool_new(&scratch, struct busiest_channel, network->endpoint_limit);
    if (scratch.failed)
        return weft_out_of_memory(error);
    for (uint32_t e = 0; e < network->endpoint_limit; e++) {
        s.shifts[e] = e + 1;
        if (!network->addresses[e].failed)
            s.endpoints[s.count++] = e;
    }
    uint32_t tried = MIN(given.count, s.count - 1);
    if (tried < s.count - 1)
        random_shuffle(&(struct random){s.seed}, s.shifts, s.count - 1, tried);
    struct parallel_job job = {
        "trying shifts", tried,     &s,           sizeof(struct shift_worker),
        start_worker,    try_shift, finish_worker};
    TRY(parallel_run(&job, given.context, error));
    *shifts = summarise(&s, tried);
    return WEFT_OK;
}

void weft_shifts_destroy(weft_shifts *shifts)
{
    g_free(shifts);
}
