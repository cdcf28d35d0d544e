#include "analysis/budget/boards.h"
#include "base/context.h"
#include "base/error.h"
#include "base/lookup.h"
#include "network/cable.h"

#include <math.h>
#include <weft/bisection.h>
#include <weft/budget.h>

/* A bisection of capacities that have no common unit is bounded this closely at best. */
#define TOLERANCE 1e-6
#define MOST_GBPS 1e12

enum {
    MOST_PROBES = 12,
};

/** A network that borrows all but its channels and cables. The second half of its cables are those
 * between routers. */
struct budget_fit {
    weft_network scaled;
    const weft_network *network;
    weft_budget_options options;
    bool has_host_links;
    pool *memory;
};

/** Channels that carry `scalable` times the scale, plus `fixed`, in Gb/s. */
struct cut_width {
    double scalable, fixed;
    uint32_t channels; /* the scalable ones */
};

static double unscaled_gbps(const struct budget_fit *fitting, uint32_t cable)
{
    double given = fitting->options.link_gbps;
    return given > 0 ? given : fitting->network->cables[cable].gbps;
}

static void set_scale(struct budget_fit *fitting, double scale)
{
    uint32_t count = fitting->network->cable_count;
    struct cable *to_hosts = fitting->scaled.cables, *between_routers = to_hosts + count;
    for (uint32_t i = 0; i < count; i++) {
        to_hosts[i] = between_routers[i] = fitting->network->cables[i];
        to_hosts[i].gbps = unscaled_gbps(fitting, i);
        between_routers[i].gbps = to_hosts[i].gbps * scale;
    }
}

static weft_status start_fitting(struct budget_fit *fitting, weft_budget *budget, weft_error *error)
{
    const weft_network *network = fitting->network;
    weft_network *scaled = &fitting->scaled;
    *scaled = *network;
    scaled->cable_count *= 2;
    scaled->cables = pool_new(fitting->memory, struct cable, scaled->cable_count);
    scaled->channels = pool_copy(fitting->memory, network->channels, network->channel_count,
                                 sizeof *network->channels);
    if (fitting->memory->failed)
        return weft_out_of_memory(error);
    budget->narrowest_gbps = INFINITY;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        fitting->has_host_links |= !joins_routers(network, c);
        if (!joins_routers(network, c))
            continue;
        double gbps = unscaled_gbps(fitting, network->channels[c].cable);
        budget->narrowest_gbps = MIN(budget->narrowest_gbps, gbps);
        budget->widest_gbps = MAX(budget->widest_gbps, gbps);
        scaled->channels[c].cable += network->cable_count;
    }
    if (budget->widest_gbps == 0)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "%s has no links between routers to fit to a budget", network->name);
    set_scale(fitting, 1);
    return WEFT_OK;
}

static void add_channel(const struct budget_fit *fitting, uint32_t channel,
                        struct cut_width *crossing)
{
    bool scales = joins_routers(fitting->network, channel);
    *(scales ? &crossing->scalable : &crossing->fixed) +=
        unscaled_gbps(fitting, fitting->network->channels[channel].cable);
    crossing->channels += scales;
}

static double scale_to_spend(const struct cut_width *crossing, double gbps)
{
    return (gbps - crossing->fixed) / crossing->scalable;
}

/* Finds the least cut at one scale, and a lower bound on every cut there. */
static weft_status probe(struct budget_fit *fitting, double scale, struct cut_width *cut,
                         double *lower, weft_error *error)
{
    const weft_network *network = fitting->network;
    set_scale(fitting, scale);
    weft_bisection_options options = WEFT_BISECTION_OPTIONS_INIT;
    options.context = fitting->options.context;
    g_autoptr(weft_bisection) found = NULL;
    TRY(weft_bisect(&fitting->scaled, &options, &found, error));
    if (found->interrupted)
        return weft_interrupted(error);
    *cut = (struct cut_width){0};
    for (uint32_t c = 0; c < network->channel_count; c++) {
        if (found->side[network->channels[c].from] && !found->side[network->channels[c].to])
            add_channel(fitting, c, cut);
    }
    *lower = found->lower_gbps;
    return WEFT_OK;
}

/* To three binary digits. Bounds are tighter where capacities share a large unit. */
static double round_scale_up(double scale)
{
    double step = ldexp(1, ilogb(scale) - 2);
    return ceil(scale / step) * step;
}

/* Each cut grows linearly with the scale, and the bisection is the least of them, so it is concave.
 * Newton's method then rises to the answer: spend the budget on the least cut, and look for a cut
 * that is less at that scale. Below a probed scale, no cut shrinks faster than in proportion. */
static weft_status fit_bisection(struct budget_fit *fitting, weft_budget *budget, weft_error *error)
{
    const char *name = fitting->network->name;
    if (budget->gbps == 0)
        budget->gbps = sqrt(fitting->network->counts.endpoints) * DEFAULT_GBPS;
    double scale = 1;
    for (int round = 0; round < MOST_PROBES; round++) {
        struct cut_width cut;
        double lower;
        TRY(probe(fitting, scale, &cut, &lower, error));
        if (!cut.channels && cut.fixed < budget->gbps)
            return weft_fail(error, WEFT_UNSUPPORTED,
                             "%s has a bisection of %g Gb/s that cuts no link between routers, so "
                             "no width of those reaches the budget of %g Gb/s",
                             name, cut.fixed, budget->gbps);
        double wanted = cut.channels ? scale_to_spend(&cut, budget->gbps) : 0;
        bool rises = wanted > budget->link_scale * (1 + TOLERANCE);
        if (rises || (!budget->link_scale && cut.fixed == budget->gbps && !cut.channels)) {
            budget->link_scale = rises ? wanted : scale;
            budget->channels = cut.channels;
        }
        if (!budget->link_scale) {
            scale /= 4; /* until the links between routers are the ones to cut */
            continue;
        }
        double ratio = budget->link_scale / scale;
        budget->lower_gbps =
            MAX(budget->lower_gbps, lower * (fitting->has_host_links ? MIN(ratio, 1) : ratio));
        budget->exact = budget->lower_gbps >= budget->gbps * (1 - TOLERANCE);
        bool settled = ratio == 1 || (ratio < 1 && cut.fixed == 0) || !fitting->has_host_links;
        if (budget->exact || settled)
            return WEFT_OK;
        scale = cut.fixed == 0 ? round_scale_up(budget->link_scale) : budget->link_scale;
    }
    if (!budget->link_scale)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "links to hosts alone put more than the budget of %g Gb/s across the "
                         "bisection of %s" REMEDY "raise the budget",
                         budget->gbps, name);
    return WEFT_OK;
}

/* What leaves a square tile of a square mesh: on four sides, unless there are too few tiles. */
static double mesh_pins_gbps(double endpoints, double board)
{
    double tiles_across = sqrt(endpoints / board);
    return MIN(4, MAX(tiles_across, 2 * tiles_across - 2)) * sqrt(board) * DEFAULT_GBPS;
}

/* The board that allows the least scale, which is INFINITY if no board limits it. */
static double tightest_board(const struct budget_fit *fitting, const struct boards *boards,
                             double gbps, struct cut_width *pins, uint32_t *channels)
{
    const weft_network *network = fitting->network;
    for (uint32_t b = 0; b < boards->count; b++)
        pins[b] = (struct cut_width){0};
    for (uint32_t c = 0; c < network->channel_count; c++) {
        uint32_t board = boards->of[network->channels[c].from];
        if (board != WEFT_NONE && board != boards->of[network->channels[c].to])
            add_channel(fitting, c, &pins[board]);
    }
    double least = INFINITY;
    for (uint32_t b = 0; b < boards->count; b++) {
        if (pins[b].fixed > gbps)
            return 0;
        if (pins[b].channels && scale_to_spend(&pins[b], gbps) < least) {
            least = scale_to_spend(&pins[b], gbps);
            *channels = pins[b].channels;
        }
    }
    return least;
}

static weft_status fit_pins(struct budget_fit *fitting, weft_budget *budget, weft_error *error)
{
    const weft_network *network = fitting->network;
    uint32_t capacity = MIN(fitting->options.board_endpoints, UINT32_MAX);
    if (budget->gbps == 0)
        budget->gbps = mesh_pins_gbps(network->counts.endpoints, MAX(capacity, 1));
    struct boards boards = {.of = pool_new(fitting->memory, uint32_t, network->vertex_count)};
    struct cut_width *pins = pool_new(fitting->memory, struct cut_width, network->vertex_count);
    if (fitting->memory->failed)
        return weft_out_of_memory(error);
    for (size_t i = 0; grouping_info(i).name && (capacity > 1 || i == 0); i++) {
        if (!context_progress(fitting->options.context, "boards", 0))
            return weft_interrupted(error);
        TRY(boards_assign(&fitting->scaled, i, capacity, &boards, error));
        uint32_t channels = 0;
        double scale = tightest_board(fitting, &boards, budget->gbps, pins, &channels);
        if (scale <= budget->link_scale * (1 + TOLERANCE))
            continue;
        budget->link_scale = scale;
        budget->channels = channels;
        budget->boards = boards.count;
        budget->grouping = capacity ? grouping_info(i) : (weft_info){"router", "one router each"};
    }
    if (capacity >= network->counts.endpoints || isinf(budget->link_scale))
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "one board holds all that is connected in %s" REMEDY "use smaller boards",
                         network->name);
    if (!budget->link_scale)
        return weft_fail(
            error, WEFT_UNSUPPORTED,
            "links to hosts on other boards use up the %g Gb/s that may leave a board of %s" REMEDY
            "raise the budget",
            budget->gbps, network->name);
    budget->exact = true;
    return WEFT_OK;
}

static const struct budget_kind {
    weft_info info;
    bool has_boards;
    weft_status (*fit)(struct budget_fit *fitting, weft_budget *budget, weft_error *error);
} kinds[] = {
    {{"bisection", "The same bandwidth across the narrowest halving"}, false, fit_bisection},
    {{"pins", "The same bandwidth out of the busiest board"}, true, fit_pins},
};

weft_info weft_budget_info(size_t index)
{
    return index < G_N_ELEMENTS(kinds) ? kinds[index].info : (weft_info){0};
}

static weft_status check_options(const weft_budget_options *options, size_t *kind,
                                 weft_error *error)
{
    *kind = 0;
    if (options->kind)
        TRY(info_find(weft_budget_info, "budget", options->kind, kind, error));
    if (!(options->gbps == 0 || (options->gbps >= MIN_GBPS && options->gbps <= MOST_GBPS)))
        return weft_fail(error, WEFT_INVALID, "a budget must be between %g and %g Gb/s", MIN_GBPS,
                         MOST_GBPS);
    if (options->board_endpoints && !kinds[*kind].has_boards)
        return weft_fail(error, WEFT_INVALID, "the size of a board matters only for equal pins");
    return options->link_gbps == 0 ? WEFT_OK : cable_check_gbps(options->link_gbps, error);
}

weft_status weft_fit_budget(const weft_network *network, const weft_budget_options *options,
                            weft_budget **budget, weft_error *error)
{
    *budget = NULL;
    g_auto(pool) memory = {0};
    struct budget_fit fitting = {
        .network = network, .options = WEFT_BUDGET_OPTIONS_INIT, .memory = &memory};
    if (options)
        fitting.options = *options;
    size_t kind;
    TRY(check_options(&fitting.options, &kind, error));
    if (network->counts.endpoints < 2)
        return weft_fail(error, WEFT_UNSUPPORTED, "a budget needs at least two endpoints");
    weft_budget fitted = {.kind = kinds[kind].info.name, .gbps = fitting.options.gbps};
    TRY(start_fitting(&fitting, &fitted, error));
    TRY(kinds[kind].fit(&fitting, &fitted, error));
    if (fitted.exact)
        fitted.lower_gbps = fitted.gbps;
    fitted.narrowest_gbps *= fitted.link_scale;
    fitted.widest_gbps *= fitted.link_scale;
    *budget = g_memdup2(&fitted, sizeof fitted);
    return WEFT_OK;
}

void weft_budget_destroy(weft_budget *budget)
{
    g_free(budget);
}
