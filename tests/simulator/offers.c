#include "offers.h"

#include "base/random.h"

static void note_warning(void *data, const char *message)
{
    scene *opened = data;
    g_strlcat(opened->warnings, message, sizeof opened->warnings);
}

static void make_simulator(scene *opened)
{
    const char *name = opened->name;
    opened->network = strchr(name, '\n') ? compile_network(name) : open_network(name);
    if (opened->failed) {
        g_autoptr(weft_network) whole = opened->network;
        weft_fault_options faults = WEFT_FAULT_OPTIONS_INIT;
        const char *names[] = {opened->failed, NULL};
        faults.names = names;
        assert_ok(weft_network_fail(whole, &faults, &opened->network, &error));
    }
    weft_route_options routing = WEFT_ROUTE_OPTIONS_INIT;
    routing.route = opened->route;
    assert_ok(weft_route(opened->network, &routing, &opened->table, &error));
    weft_simulator_options options = WEFT_SIMULATOR_OPTIONS_INIT;
    options.packet_flits = MAX(opened->flits, 1);
    assert_ok(weft_simulator_create(opened->table, &options, &opened->simulator, &error));
}

weft_status scene_open(scene *opened, weft_error *error)
{
    make_simulator(opened);
    weft_context context = WEFT_CONTEXT_INIT;
    context.warn = note_warning;
    context.data = opened;
    weft_traffic_options options = WEFT_TRAFFIC_OPTIONS_INIT;
    options.context = &context;
    weft_status status = WEFT_OK;
    if (opened->pattern)
        status =
            weft_traffic_open(opened->network, opened->pattern, &options, &opened->traffic, error);
    opened->settings.traffic = opened->traffic;
    if (status != WEFT_OK)
        return status;
    weft_simulation_options settings = opened->settings;
    settings.context = &context;
    return offer_create(opened->simulator, &settings, &opened->offer, error);
}

void scene_clear(scene *opened)
{
    offer_destroy(opened->offer);
    weft_traffic_destroy(opened->traffic);
    weft_simulator_destroy(opened->simulator);
    weft_table_destroy(opened->table);
    weft_network_destroy(opened->network);
}

struct message next_message(struct workload *workload, uint32_t endpoint)
{
    struct message message;
    if (workload->take(workload, endpoint, 0, &message) || message.created == NEVER)
        return message;
    uint64_t due = message.created;
    g_assert_false(workload->take(workload, endpoint, due - 1, &message));
    g_assert_true(workload->take(workload, endpoint, due, &message));
    g_assert_cmpuint(message.created, ==, due);
    return message;
}

const char *random_matrix(uint32_t count, uint64_t seed, rate_matrix rates)
{
    struct random random = {seed};
    g_autoptr(GString) text = g_string_new("source,destination,rate\n");
    for (uint32_t i = 0; i < count * count; i++) {
        unsigned rate = random_below(&random, 3) ? 1U << random_below(&random, 7) : 0;
        rates[i / count][i % count] = rate;
        g_string_append_printf(text, "%u,%u,%u\n", i / count, i % count, rate);
    }
    return scratch_file("matrix.csv", text->str);
}

double row_sum(const double *row)
{
    double sum = 0;
    for (int i = 0; i < MOST_ENDPOINTS; i++)
        sum += row[i];
    return sum;
}

void fit_rates(const scene *s, rate_matrix rates)
{
    const weft_network *network = s->network;
    size_t senders = s->settings.senders ? s->settings.senders : network->counts.endpoints;
    double peak = 0;
    for (uint32_t from = 0; from < network->endpoint_limit; from++) {
        bool sends = senders && !network->addresses[from].failed;
        senders -= sends;
        for (uint32_t to = 0; to < network->endpoint_limit; to++)
            rates[from][to] *=
                sends && !network->addresses[to].failed && (from != to || s->settings.self_traffic);
        peak = MAX(peak, row_sum(rates[from]));
    }
    for (uint32_t i = 0; i < MOST_ENDPOINTS * MOST_ENDPOINTS; i++)
        rates[i / MOST_ENDPOINTS][i % MOST_ENDPOINTS] /= peak;
}
