/* The rows of a comparison, who is best in each, and the notes beneath them. */
#include "analysis/reports/comparison.h"
#include "analysis/reports/json.h"
#include "report/numbers.h"

#include <math.h>
#include <string.h>

enum {
    FEWEST_TRIALS = 5 /* whose standard error says anything */
};

struct measure {
    const char *label;
    const char *path; /* keys parted by dots */
    enum better better;
    void (*read)(const json_t *value, struct comparison_cell *cell);
    const char *unit;
    /* Where not every part is known, the figure is only a lower bound. */
    const char *gaps_path;
    const char *examples_path;
    /* A routing that drops pairs or can deadlock would win by what it leaves undone. */
    bool needs_safe_routing;
    /* For a mean over random trials: their number, and the standard errors of its two ends. */
    const char *trials_path, *lower_error_path, *upper_error_path;
    /* For an estimate: the share by which it may be off. */
    double tolerance;
};

static const json_t *value_at(const json_t *value, const char *path)
{
    g_auto(GStrv) keys = g_strsplit(path ? path : "-", ".", -1);
    for (char **key = keys; *key; key++)
        value = json_object_get(value, *key);
    return json_is_null(value) ? NULL : value;
}

static double number_at(const json_t *value, const char *path)
{
    return json_number_value(value_at(value, path));
}

static void read_number(const json_t *value, const char *format, struct comparison_cell *cell)
{
    cell->lower = cell->upper = json_number_value(value);
    cell->text = g_strdup_printf(format, cell->lower);
}

static void as_count(const json_t *value, struct comparison_cell *cell)
{
    read_number(value, "%.0f", cell);
}

static void as_mean(const json_t *value, struct comparison_cell *cell)
{
    read_number(value, json_number_value(value) < 1e6 ? "%.3f" : "%.3g", cell);
}

static void as_load(const json_t *value, struct comparison_cell *cell)
{
    read_number(value, "%.1f", cell);
}

static void as_amount(const json_t *value, struct comparison_cell *cell)
{
    read_number(value, json_number_value(value) < 100 ? "%.4g" : "%.12g", cell);
}

static void as_estimate(const json_t *value, struct comparison_cell *cell)
{
    read_number(value, "%.3g", cell);
}

static void as_length(const json_t *value, struct comparison_cell *cell)
{
    cell->lower = cell->upper = (double)json_array_size(value);
    cell->text = g_strdup_printf("%zu", json_array_size(value));
}

static void as_word(const json_t *value, struct comparison_cell *cell)
{
    const char *answer = json_is_true(value) ? "yes" : "NO";
    cell->text = g_strdup(json_is_string(value) ? json_string_value(value) : answer);
}

static void as_bandwidth(const json_t *value, struct comparison_cell *cell)
{
    if (!value_at(value, "lower_gbps") || !value_at(value, "upper_gbps"))
        return;
    cell->lower = number_at(value, "lower_gbps");
    cell->upper = number_at(value, "upper_gbps");
    /* An exact throughput still has its ends rounded outward. */
    if (json_is_true(json_object_get(value, "exact")) && cell->lower != cell->upper) {
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(digits, sizeof digits, "%.7g", (cell->lower + cell->upper) / 2);
        cell->lower = cell->upper = g_ascii_strtod(digits, NULL);
    }
    cell->text = g_strdup(
        amount_of(cell->lower, cell->upper, &(struct figure){.unit = "Gb/s"}, WEFT_STANDING_BOUNDS)
            .text);
}

static void as_links(const json_t *value, struct comparison_cell *cell)
{
    cell->lower = number_at(value, "lower");
    cell->upper = number_at(value, "upper");
    cell->text = cell->lower == cell->upper
                     ? g_strdup_printf("%.0f", cell->lower)
                     : g_strdup_printf("%.0f to %.0f", cell->lower, cell->upper);
}

static void as_paths(const json_t *value, struct comparison_cell *cell)
{
    if (!value_at(value, "mean"))
        return;
    cell->uncertain = json_is_true(value_at(value, "sampled"));
    cell->lower = cell->upper = number_at(value, "mean");
    if (cell->uncertain) {
        cell->below = cell->lower - number_at(value, "min");
        cell->above = value_at(value, "max") ? number_at(value, "max") - cell->upper : INFINITY;
    }
    cell->text = g_strdup_printf("%.4g%s", cell->lower, cell->uncertain ? " (sample)" : "");
}

static const struct measure analysis_measures[] = {
    {"Endpoints", "endpoints", MORE_IS_BETTER, as_count},
    {"Routers", "routers", LESS_IS_BETTER, as_count},
    {"Radix", "radix", LESS_IS_BETTER, as_count},
    {"Channels", "channels", LESS_IS_BETTER, as_count},
    {"Diameter", "diameter", LESS_IS_BETTER, as_count},
    {"Mean distance", "mean_distance", LESS_IS_BETTER, as_mean},
    {"Shortest paths, mean", "shortest_paths", MORE_IS_BETTER, as_paths},
    {"Disjoint paths, mean", "disjoint_paths", MORE_IS_BETTER, as_paths},
    {"Bisection", "bisection", MORE_IS_BETTER, as_bandwidth, "Gb/s"},
    {"Throughput", "throughput", MORE_IS_BETTER, as_bandwidth, "Gb/s"},
    {"Edge connectivity", "resilience.edge_connectivity", MORE_IS_BETTER, as_links},
    {"Router connectivity", "resilience.router_edge_connectivity", MORE_IS_BETTER, as_links},
    {"Critical routers", "resilience.critical_routers", LESS_IS_BETTER, as_length,
     .gaps_path = "resilience.critical_complete"},
    {"Critical links", "resilience.critical_links", LESS_IS_BETTER, as_length,
     .gaps_path = "resilience.critical_complete"},
};

/* Of the last level of random failures. */
static const struct measure failure_measures[] = {
    {"Share of pairs joined", "reachable_share", MORE_IS_BETTER, as_mean, .trials_path = "trials",
     .lower_error_path = "reachable_share_error", .upper_error_path = "reachable_share_error"},
    {"Mean diameter", "mean_diameter", LESS_IS_BETTER, as_load, .trials_path = "connected_trials",
     .lower_error_path = "mean_diameter_error", .upper_error_path = "mean_diameter_error"},
    {"Mean bisection", "mean_bisection", MORE_IS_BETTER, as_bandwidth, "Gb/s",
     .trials_path = "trials", .lower_error_path = "mean_bisection.lower_error",
     .upper_error_path = "mean_bisection.upper_error"},
};

static const struct measure building_measures[] = {
    {"Technology", "technology", NEITHER_IS_BETTER, as_word},
    {"Cables", "cost.cables", LESS_IS_BETTER, as_count},
    {"Price", "price", LESS_IS_BETTER, as_amount, NULL, "cost.parts_without_price",
     "cost.price_from_examples"},
    {"Power", "watts", LESS_IS_BETTER, as_amount, "W", "cost.parts_without_watts",
     "cost.watts_from_examples"},
    {"Area (estimate)", "area_mm2", LESS_IS_BETTER, as_estimate, "mm²", .tolerance = 0.1},
    {"Routing engine", "routing.engine", NEITHER_IS_BETTER, as_word},
    {"Proven safe", "routing.safe", NEITHER_IS_BETTER, as_word},
    {"VC classes", "routing.vcs", LESS_IS_BETTER, as_count, .needs_safe_routing = true},
    {"Mean hops", "routing.mean_hops", LESS_IS_BETTER, as_mean, .needs_safe_routing = true},
    {"Max hops", "routing.max_hops", LESS_IS_BETTER, as_count, .needs_safe_routing = true},
    {"Max load", "routing.max_load", LESS_IS_BETTER, as_load, .needs_safe_routing = true},
    {"Load bound", "routing.load_bound", LESS_IS_BETTER, as_load, .needs_safe_routing = true},
    {"Gates (estimate)", "gates.network_gates", LESS_IS_BETTER, as_count, .tolerance = 0.1},
};

/* Three standard errors. Trials that all agree can still miss a rare outcome: the rule of three
 * allows it a chance of 3 in `trials`, and it is taken to move the figure by a tenth. */
static double margin_of(double mean, double standard_error, double trials)
{
    return trials < FEWEST_TRIALS ? INFINITY : MAX(3 * standard_error, 3 / trials * 0.1 * mean);
}

static void read_margins(const struct measure *measure, const json_t *object,
                         struct comparison_cell *cell)
{
    if (measure->trials_path) {
        double trials = number_at(object, measure->trials_path);
        cell->below = margin_of(cell->lower, number_at(object, measure->lower_error_path), trials);
        cell->above = margin_of(cell->upper, number_at(object, measure->upper_error_path), trials);
    } else if (measure->tolerance) {
        cell->below = cell->above = measure->tolerance * cell->lower;
    }
    cell->uncertain |=
        measure->trials_path || measure->tolerance || number_at(object, measure->examples_path) > 0;
}

static struct comparison_cell read_cell(const struct measure *measure, const json_t *object)
{
    struct comparison_cell cell = {.lower = NAN, .upper = NAN};
    if (measure->needs_safe_routing && !json_is_true(value_at(object, "routing.safe")))
        return cell;
    if (value_at(object, measure->path))
        measure->read(value_at(object, measure->path), &cell);
    if (!cell.text)
        return cell;
    read_margins(measure, object, &cell);
    const json_t *gaps = value_at(object, measure->gaps_path);
    if (json_is_false(gaps) || json_number_value(gaps) > 0)
        cell.upper = INFINITY;
    g_autofree char *figure = cell.text;
    bool needs_unit = measure->unit && measure->read == as_amount;
    cell.text = g_strconcat(isinf(cell.upper) ? "at least " : "", figure, needs_unit ? " " : "",
                            needs_unit ? measure->unit : "", NULL);
    return cell;
}

/** The best and the worst that a value may be, signed so that more is better. */
static double at_best(const struct comparison_cell *cell, enum better better)
{
    return better == MORE_IS_BETTER ? cell->upper + cell->above : cell->below - cell->lower;
}

static double at_worst(const struct comparison_cell *cell, enum better better)
{
    return better == MORE_IS_BETTER ? cell->lower - cell->below : -cell->upper - cell->above;
}

/* Figures that differ only by rounding are a tie. */
static bool exceeds(double a, double b)
{
    return a > b && (isinf(b) || a - b > 1e-9 * fabs(b));
}

static enum standing standing_of(const struct comparison_row *row, size_t index, enum better better)
{
    const struct comparison_cell *own = &row->cells[index];
    bool may_lose = own->uncertain;
    for (size_t i = 0; i < row->cell_count; i++) {
        if (i == index || !row->cells[i].text)
            continue;
        if (exceeds(at_worst(&row->cells[i], better), at_best(own, better)))
            return STANDING_NONE;
        may_lose |= row->cells[i].uncertain ||
                    exceeds(at_best(&row->cells[i], better), at_worst(own, better));
    }
    return may_lose ? STANDING_MAYBE_BEST : STANDING_BEST;
}

/* Where all are equal there is nothing to mark. */
static void mark_best(struct comparison_row *row, enum better better)
{
    bool all_tie = true;
    for (size_t i = 0; i < row->cell_count; i++) {
        if (row->cells[i].text) {
            row->cells[i].standing = standing_of(row, i, better);
            all_tie &= row->cells[i].standing == STANDING_BEST;
        }
    }
    for (size_t i = 0; all_tie && i < row->cell_count; i++)
        row->cells[i].standing = STANDING_NONE;
}

static void destroy_row(void *data)
{
    struct comparison_row *row = data;
    for (size_t i = 0; i < row->cell_count; i++)
        g_free(row->cells[i].text);
    g_free(row->cells);
    g_free(row->label);
    g_free(row);
}

static void add_row(GPtrArray *rows, const struct measure *measure, const json_t *objects,
                    const char *suffix)
{
    struct comparison_row *row = g_new0(struct comparison_row, 1);
    row->cell_count = json_array_size(objects);
    row->cells = g_new(struct comparison_cell, row->cell_count);
    row->unit = measure->unit;
    row->is_interval = measure->read == as_bandwidth || measure->read == as_links;
    bool any = false, examples = false;
    for (size_t i = 0; i < row->cell_count; i++) {
        row->cells[i] = read_cell(measure, json_array_get(objects, i));
        row->is_interval |= isinf(row->cells[i].upper) != 0;
        any |= row->cells[i].text != NULL;
        examples |= number_at(json_array_get(objects, i), measure->examples_path) > 0;
    }
    row->label = g_strconcat(measure->label, suffix, examples ? " (example figures)" : "", NULL);
    if (measure->better != NEITHER_IS_BETTER)
        mark_best(row, measure->better);
    if (any)
        g_ptr_array_add(rows, row);
    else
        destroy_row(row);
}

/* An interrupted network's last level may not be the others'. */
static void add_failure_rows(GPtrArray *rows, const json_t *networks)
{
    const json_t *longest = NULL;
    for (size_t i = 0; i < json_array_size(networks); i++) {
        const json_t *levels = value_at(json_array_get(networks, i), "resilience.random_failures");
        longest = json_array_size(levels) > json_array_size(longest) ? levels : longest;
    }
    if (!longest)
        return;
    size_t last = json_array_size(longest) - 1;
    json_t *objects = json_array();
    for (size_t i = 0; i < json_array_size(networks); i++) {
        const json_t *levels = value_at(json_array_get(networks, i), "resilience.random_failures");
        json_array_append(objects, last < json_array_size(levels) ? json_array_get(levels, last)
                                                                  : json_null());
    }
    g_autofree char *suffix = g_strdup_printf(
        ", %s failed", json_string_value(value_at(json_array_get(longest, last), "failures")));
    for (size_t m = 0; m < G_N_ELEMENTS(failure_measures); m++)
        add_row(rows, &failure_measures[m], objects, suffix);
    json_decref(objects);
}

GPtrArray *comparison_rows(const json_t *networks)
{
    GPtrArray *rows = g_ptr_array_new_with_free_func(destroy_row);
    for (size_t m = 0; m < G_N_ELEMENTS(analysis_measures); m++)
        add_row(rows, &analysis_measures[m], networks, "");
    add_failure_rows(rows, networks);
    for (size_t m = 0; m < G_N_ELEMENTS(building_measures); m++)
        add_row(rows, &building_measures[m], networks, "");
    return rows;
}

static void add_note(json_t *notes, const json_t *network, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

static void add_note(json_t *notes, const json_t *network, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_array_append_new(
        notes, json_sprintf("%s: %s", json_string_value(value_at(network, "network")), note));
}

static void add_advice_note(json_t *notes, const json_t *network)
{
    const json_t *advice = value_at(network, "routing.more_vcs");
    if (advice)
        add_note(notes, network, "%.0f VC classes would carry %.1f times as much",
                 number_at(advice, "vcs"), number_at(advice, "gain"));
}

static void add_failed_note(json_t *notes, const json_t *network)
{
    double count = number_at(network, "failed_endpoint_count");
    const json_t *names = value_at(network, "failed_endpoints");
    g_autoptr(GString) list = g_string_new(NULL);
    size_t shown = MIN(json_array_size(names), 4);
    for (size_t i = 0; i < shown; i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "",
                               json_string_value(json_array_get(names, i)));
    if (count > (double)shown)
        g_string_append_printf(list, " and %.0f more", count - (double)shown);
    if (shown)
        add_note(notes, network, "the figures leave out its failed endpoints: %s", list->str);
}

/* Each condition of any network's proof, once. */
static void add_conditions_note(json_t *notes, const json_t *networks)
{
    g_autoptr(GString) all = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(networks); i++) {
        const json_t *routing = value_at(json_array_get(networks, i), "routing");
        const json_t *assumes = value_at(routing, "assumes");
        bool proven = json_is_true(value_at(routing, "safe"));
        for (size_t k = 0; proven && k < json_array_size(assumes); k++) {
            const char *condition = json_string_value(json_array_get(assumes, k));
            if (!strstr(all->str, condition))
                g_string_append_printf(all, "%s%s", all->len ? "; " : "", condition);
        }
    }
    if (all->len)
        json_array_append_new(notes, json_sprintf("The proofs assume that %s.", all->str));
}

static void add_network_notes(json_t *notes, const json_t *network)
{
    bool interrupted = value_at(network, "interrupted");
    if (interrupted)
        add_note(notes, network, "interrupted; the figures and bounds shown hold");
    if (number_at(network, "unreachable") > 0)
        add_note(notes, network, "disconnected, so it has no diameter or mean distance");
    const json_t *levels = value_at(network, "resilience.random_failures");
    double trials = number_at(json_array_get(levels, 0), "trials");
    if (!interrupted && number_at(network, "resilience.router_links") &&
        trials < WEFT_DEFAULT_TRIALS)
        add_note(notes, network, "%.0f trial%s of random failures; --trials N runs more", trials,
                 trials == 1 ? "" : "s");
    double price = number_at(network, "price");
    double examples = number_at(network, "cost.price_from_examples");
    if (examples < price && examples > 0)
        add_note(notes, network, "%.12g of its price comes from example figures", examples);
    add_failed_note(notes, network);
    add_advice_note(notes, network);
    if (value_at(network, "error"))
        add_note(notes, network, "%s", json_string_value(value_at(network, "error")));
}

json_t *comparison_notes(const json_t *networks)
{
    json_t *notes = json_array();
    bool nodes = false, hosts = false, examples = false, mixed = false;
    for (size_t i = 0; i < json_array_size(networks); i++) {
        const json_t *network = json_array_get(networks, i);
        nodes |= number_at(network, "nodes") > 0;
        hosts |= number_at(network, "hosts") > 0;
        examples |= number_at(network, "cost.price_from_examples") > 0;
        mixed |= !json_equal(value_at(network, "technology"),
                             value_at(json_array_get(networks, 0), "technology"));
    }
    if (mixed)
        json_array_append_new(notes, json_string("These networks are of different technologies, so "
                                                 "their routers and costs are not alike; "
                                                 "--technology gives them all one."));
    if (nodes && hosts)
        json_array_append_new(notes,
                              json_string("These networks mix nodes with hosts. A node's own "
                                          "port is unlimited, while a host's links limit its "
                                          "throughput and count as cables."));
    for (size_t i = 0; i < json_array_size(networks); i++) {
        const json_t *network = json_array_get(networks, i);
        add_network_notes(notes, network);
        if (examples && value_at(network, "price") &&
            !number_at(network, "cost.price_from_examples"))
            add_note(notes, network, "none of its price comes from example figures");
    }
    add_conditions_note(notes, networks);
    return notes;
}
