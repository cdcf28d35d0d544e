/* Shift permutations, in which the i-th of N working endpoints sends to number i + s modulo N. */
#include "base/context.h"
#include "base/error.h"
#include "base/parallel.h"
#include "base/random.h"
#include "routing/proof/sources.h"

struct shifting {
    const weft_table *table;
    uint64_t seed;
    uint32_t count;
    uint32_t *endpoints;
    uint32_t *shifts;
    struct busiest {
        uint32_t flows, channel;
    } * busiest; /* by place in `shifts` */
};

struct flow {
    uint32_t vertex, address;
    uint16_t in_port, vc;
};

struct shifter {
    uint32_t *flows; /* by channel */
    struct flow *moving;
    weft_choice *choices;
};

enum {
    MOST_CHOICES = 4096
};

/* Every flow takes one hop, so that their look-ups wait for memory side by side. Returns how many
 * have yet to arrive. */
static uint32_t advance(const weft_table *table, struct shifter *shifter, struct random *random,
                        uint32_t count)
{
    const weft_network *network = table->network;
    uint32_t left = 0;
    for (uint32_t i = 0; i < count; i++) {
        struct flow flow = shifter->moving[i];
        size_t ways = weft_table_lookup(table, flow.vertex, flow.in_port, flow.vc, flow.address,
                                        shifter->choices, MOST_CHOICES);
        const weft_choice *choice =
            &shifter->choices[ways > 1 ? random_below(random, MIN(ways, MOST_CHOICES)) : 0];
        uint32_t c = channel_from_port(network, flow.vertex, choice->port);
        const struct channel *channel = &network->channels[c];
        shifter->flows[c]++;
        shifter->moving[left] =
            (struct flow){channel->to, flow.address, channel->to_port, choice->vc};
        left += channel->to != network->addresses[flow.address].vertex;
    }
    return left;
}

static weft_status try_shift(void *data, void *worker, size_t item, weft_error *error)
{
    const struct shifting *s = data;
    struct shifter *shifter = worker;
    const weft_network *network = s->table->network;
    struct random random = random_stream(s->seed, s->shifts[item]);
    struct busiest busiest = {0, WEFT_NONE};
    (void)error;
    for (uint32_t i = 0; i < s->count; i++)
        shifter->moving[i] = (struct flow){network->addresses[s->endpoints[i]].vertex,
                                           s->endpoints[(i + s->shifts[item]) % s->count]};
    for (uint32_t left = s->count; left;)
        left = advance(s->table, shifter, &random, left);
    for (uint32_t c = 0; c < network->channel_count; c++) {
        if (shifter->flows[c] > busiest.flows && joins_routers(network, c))
            busiest = (struct busiest){shifter->flows[c], c};
        shifter->flows[c] = 0;
    }
    s->busiest[item] = busiest;
    return WEFT_OK;
}

static weft_status start_shifter(void *data, void *worker, weft_error *error)
{
    const struct shifting *s = data;
    struct shifter *shifter = worker;
    shifter->flows = g_try_new0(uint32_t, s->table->network->channel_count);
    shifter->choices = g_new(weft_choice, MOST_CHOICES);
    shifter->moving = g_try_new(struct flow, s->count);
    return shifter->flows && shifter->moving ? WEFT_OK : weft_out_of_memory(error);
}

static void finish_shifter(void *data, void *worker)
{
    struct shifter *shifter = worker;
    (void)data;
    g_free(shifter->flows);
    g_free(shifter->moving);
    g_free(shifter->choices);
}

static weft_shifts *summarise(const struct shifting *s, uint32_t tried)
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
    const weft_network *network = table->network;
    weft_shift_options given = options ? *options : (weft_shift_options)WEFT_SHIFT_OPTIONS_INIT;
    if (network->counts.endpoints < 2 || table->verdict.unreachable || !given.count)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "a shift needs two endpoints, and routes that all arrive");
    g_auto(pool) scratch = {0};
    struct shifting s = {table, context_seed(given.context)};
    s.endpoints = pool_new(&scratch, uint32_t, network->endpoint_limit);
    s.shifts = pool_new(&scratch, uint32_t, network->endpoint_limit);
    s.busiest = pool_new(&scratch, struct busiest, network->endpoint_limit);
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
    struct parallel_job job = {"trying shifts",        tried,         &s,
                               sizeof(struct shifter), start_shifter, try_shift,
                               finish_shifter};
    TRY(parallel_run(&job, given.context, error));
    *shifts = summarise(&s, tried);
    return WEFT_OK;
}

void weft_shifts_destroy(weft_shifts *shifts)
{
    g_free(shifts);
}
