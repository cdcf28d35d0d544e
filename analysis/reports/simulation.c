#include "analysis/reports/simulation.h"

#include "analysis/reports/json.h"
#include "analysis/reports/legacy.h"
#include "analysis/reports/links.h"
#include "analysis/reports/multicast_simulation.h"
#include "analysis/reports/sheet.h"

#include <inttypes.h>
#include <math.h>

const char *load_status_name(weft_load_status status)
{
    static const char *const names[] = {[WEFT_STABLE] = "stable",
                                        [WEFT_UNDECIDED] = "undecided",
                                        [WEFT_SATURATED] = "saturated",
                                        [WEFT_DEADLOCK] = "deadlock"};
    return names[status];
}

size_t find_busiest_channels(const weft_network *network, const weft_load_point *point,
                             uint32_t channels[BUSIEST_CHANNELS])
{
    const double *use = point->channel_use;
    size_t count = 0;
    for (uint32_t c = 0; c < weft_network_counts(network)->channels; c++) {
        if (use[c] <= (count == BUSIEST_CHANNELS ? use[channels[count - 1]] : 0))
            continue;
        count = MIN(count + 1, BUSIEST_CHANNELS);
        size_t place = count - 1;
        for (; place && use[channels[place - 1]] < use[c]; place--)
            channels[place] = channels[place - 1];
        channels[place] = c;
    }
    return count;
}

/* Whether the table's mean and the mean distance are over the same pairs. */
static bool lengths_compare(const struct simulation_report *report)
{
    return weft_table_verdict(report->table)->unreachable == report->distances->unreachable;
}

/* No route is shorter than the shortest, so the means are equal only if every route is one. The
 * margin is for rounding, and stays below one hop in all for up to 10^12 hops. */
static bool routes_are_minimal(const struct simulation_report *report)
{
    double mean = weft_table_verdict(report->table)->mean_hops;
    return lengths_compare(report) && !(mean > report->distances->mean * (1 + 1e-12));
}

char *describe_routes(const struct simulation_report *report)
{
    if (routes_are_minimal(report))
        return g_strdup("only minimal routes were used, with no Valiant or UGAL detours");
    double times = weft_table_verdict(report->table)->mean_hops / report->distances->mean;
    g_autofree char *length =
        !lengths_compare(report) ? g_strdup("not compared with the shortest, as some are missing")
        : times >= 1.0005 && isfinite(times) ? g_strdup_printf("%.3f times the shortest", times)
                                             : g_strdup("some are longer than the shortest");
    return g_strdup_printf(
        "only the table's routes were used (%s); no Valiant or UGAL detours were added", length);
}

static void set_figure(json_t *object, const char *key, double value)
{
    json_object_set_new(object, key, json_figure(value));
}

static json_t *json_channel(const weft_network *network, uint32_t channel)
{
    json_t *object = json_hop(network, (weft_hop){channel, 0});
    json_object_del(object, "vc");
    return object;
}

static json_t *json_busiest(const weft_network *network, const weft_load_point *point)
{
    uint32_t channels[BUSIEST_CHANNELS];
    size_t count = find_busiest_channels(network, point, channels);
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        json_t *entry = json_channel(network, channels[i]);
        set_figure(entry, "use", point->channel_use[channels[i]]);
        json_array_append_new(list, entry);
    }
    return list;
}

void latency_fill_json(json_t *object, const weft_latency *latency, double clock_ghz)
{
    const struct {
        const char *key;
        double cycles;
    } figures[] = {
        {"latency", latency->mean},          {"latency_margin", latency->margin},
        {"latency_median", latency->median}, {"latency_p99", latency->p99},
        {"latency_max", latency->most},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        g_autofree char *key = g_strconcat(figures[i].key, "_ns", NULL);
        set_figure(object, figures[i].key, figures[i].cycles);
        set_figure(object, key, figures[i].cycles / clock_ghz);
    }
}

static void set_channel_use(json_t *object, const weft_network *network,
                            const weft_load_point *point)
{
    uint32_t channels = weft_network_counts(network)->channels;
    double sum = 0, most = 0;
    for (uint32_t c = 0; c < channels; c++) {
        sum += point->channel_use[c];
        most = MAX(most, point->channel_use[c]);
    }
    set_figure(object, "mean_channel_use", channels ? sum / channels : NAN);
    set_figure(object, "max_channel_use", channels ? most : NAN);
    json_object_set_new(object, "busiest_channels", json_busiest(network, point));
}

/** One entry of `points`. */
static json_t *json_load_point(const struct simulation_report *report, const weft_load_point *point)
{
    const weft_network *network = report->network;
    double flit_gbps = report->setup->flit_bits * report->setup->clock_ghz;
    json_t *object = json_object();
    set_figure(object, "offered", point->offered);
    set_figure(object, "accepted", point->accepted);
    set_figure(object, "latency", point->latency->mean);
    json_object_set_new(object, "status", json_string(load_status_name(point->status)));
    set_figure(object, "resolution", point->resolution);
    latency_fill_json(object, point->latency, report->setup->clock_ghz);
    set_figure(object, "accepted_gbps", point->accepted * flit_gbps);
    set_figure(object, "total_accepted", point->total_accepted);
    set_figure(object, "total_accepted_gbps", point->total_accepted * flit_gbps);
    json_object_set_new(
        object, "worst_endpoint",
        point->worst_sender == WEFT_NONE ? json_null() : json_vertex(network, point->worst_sender));
    set_figure(object, "worst_offered", point->worst_offered);
    set_figure(object, "worst_accepted", point->worst_accepted);
    set_figure(object, "mean_hops", point->mean_hops);
    set_figure(object, "packets", (double)point->latency->packets);
    set_figure(object, "cycles", (double)point->cycles);
    set_figure(object, "judged_cycles", point->judged_cycles ? (double)point->judged_cycles : NAN);
    set_channel_use(object, network, point);
    energy_fill_json(report, point, object);
    multicast_point_fill_json(report, point, object);
    json_object_set_new(object, "cycle", json_cycle(network, point->cycle, point->cycle_length));
    return object;
}

static json_t *json_storage(const weft_storage *storage)
{
    return json_pack("{so so}", "buffer_bits", json_figure((double)storage->buffer_bits),
                     "routing_bits", json_figure((double)storage->routing_bits));
}

static json_t *json_setup(const weft_simulator_setup *setup)
{
    json_t *object = json_pack("{ss ss ss sb sb}", "router", setup->router, "switching",
                               setup->switching, "select", setup->selection, "lookahead",
                               setup->lookahead, "speculative", setup->speculative);
    set_figure(object, "vcs", setup->vcs);
    set_figure(object, "buffer", setup->buffer_flits);
    set_figure(object, "least_buffer", setup->least_buffer_flits);
    set_figure(object, "queue", setup->queue_unit ? (double)setup->queue_depth : NAN);
    set_figure(object, "packet", setup->packet_flits);
    set_figure(object, "flit_bits", setup->flit_bits);
    set_figure(object, "clock_ghz", setup->clock_ghz);
    set_figure(object, "link_scale", setup->link_scale);
    set_figure(object, "router_cycles", setup->router_cycles);
    set_figure(object, "router_delay", setup->router_delay);
    set_figure(object, "round_trip_flits", setup->round_trip_flits);
    json_object_set_new(object, "storage", json_storage(setup->storage));
    json_object_set_new(object, "baseline_storage", json_storage(setup->baseline_storage));
    return object;
}

static json_t *json_routing(const struct simulation_report *report)
{
    json_t *object = json_object();
    routing_fill_json(object, report->network, report->table, report->distances);
    g_autofree char *note = describe_routes(report);
    json_object_set_new(object, "minimal", json_boolean(routes_are_minimal(report)));
    json_object_set_new(object, "ports_spread", json_boolean(report->simulation->ports_spread));
    json_object_set_new(object, "note", json_string(note));
    return object;
}

static json_t *json_traffic(const struct simulation_report *report)
{
    const weft_simulation_options *options = report->options;
    json_t *object =
        json_pack("{so sb sb so so}", "name", json_text(weft_traffic_name(options->traffic)),
                  "trace", report->simulation->is_trace, "self_traffic", options->self_traffic,
                  "senders", json_figure(report->simulation->senders), "burst",
                  json_figure(report->simulation->burst > 0 ? report->simulation->burst : NAN));
    set_figure(object, "least_flits", report->simulation->least_flits);
    set_figure(object, "most_flits", report->simulation->most_flits);
    set_figure(object, "full_load", report->simulation->full_load);
    return object;
}

static json_t *json_bound(const weft_network *network, const weft_simulation *simulation)
{
    if (simulation->is_trace)
        return json_null();
    uint32_t channel = simulation->bound_channel;
    return json_pack("{so sb so so}", "load", json_figure(simulation->bound), "estimate",
                     simulation->bound_is_estimate, "vertex",
                     json_vertex(network, simulation->bound_vertex), "channel",
                     channel == WEFT_NONE ? json_null() : json_channel(network, channel));
}

static json_t *json_saturation(const weft_simulation *simulation)
{
    const weft_saturation *found = simulation->saturation;
    json_t *object = json_object();
    set_figure(object, "load", found->stable ? found->stable->offered : NAN);
    set_figure(object, "unstable_load", found->unstable ? found->unstable->offered : NAN);
    set_figure(object, "precision", found->precision);
    set_figure(object, "bound", simulation->bound);
    set_figure(object, "accepted_at_full_load", found->full->accepted);
    return object;
}

void simulation_to_json(const struct simulation_report *report, json_t *object)
{
    const weft_simulation *simulation = report->simulation;
    json_object_set_new(object, "network", json_text(weft_network_name(report->network)));
    technology_fill_json(object, report->setup->technology);
    set_figure(object, "endpoints", weft_network_counts(report->network)->endpoints);
    failed_endpoints_fill_json(object, report->network);
    json_object_set_new(object, "routing", json_routing(report));
    json_object_set_new(object, "setup", json_setup(report->setup));
    set_figure(object, "clock_above_ghz", report->reached_ghz);
    links_fill_json(report, object);
    json_object_set_new(object, "traffic", json_traffic(report));
    multicasts_fill_json(report, object);
    set_figure(object, "warmup", simulation->is_trace ? NAN : (double)simulation->warmup);
    set_figure(object, "cycles", simulation->is_trace ? NAN : (double)simulation->cycles);
    json_object_set_new(object, "lengthened", json_boolean(simulation->lengthened));
    json_object_set_new(object, "bound", json_bound(report->network, simulation));
    if (simulation->saturation)
        json_object_set_new(object, "saturation", json_saturation(simulation));
    json_t *points = json_array();
    for (size_t i = 0; i < simulation->point_count; i++)
        json_array_append_new(points, json_load_point(report, simulation->points[i]));
    json_object_set_new(object, "points", points);
}

void write_channel_header(FILE *stream)
{
    fputs("network,offered,from,from_port,to,to_port,gbps,flits,use\n", stream);
}

void write_channel_rows(const struct simulation_report *report, FILE *stream)
{
    const weft_network *network = report->network;
    g_autoptr(GString) row = g_string_new(NULL);
    for (size_t i = 0; i < report->simulation->point_count; i++) {
        const weft_load_point *point = report->simulation->points[i];
        for (uint32_t c = 0; c < weft_network_counts(network)->channels; c++) {
            weft_channel channel = weft_network_channel(network, c);
            text_csv_cell(g_string_truncate(row, 0), weft_network_name(network), ',');
            g_string_append_printf(row, "%.15g,", point->offered);
            text_csv_cell(row, weft_vertex_name(network, channel.from), ',');
            g_string_append_printf(row, "%u,", channel.from_port);
            text_csv_cell(row, weft_vertex_name(network, channel.to), ',');
            fprintf(stream, "%s%u,%.15g,%" PRIu64 ",%.6g\n", row->str, channel.to_port,
                    weft_simulator_channel_gbps(report->simulator, c), point->channel_flits[c],
                    point->channel_use[c]);
        }
    }
}
