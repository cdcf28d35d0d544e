/* Where nothing fits: which constraint binds, and the nearest value that a proposal meets. */
#include "analysis/explore/explore.h"
#include "base/search.h"
#include "network/network.h"

#define STAGE "finding what binds"

enum {
    ROUND_SIZE = 4, /* fixed, so that the result does not depend on the threads */
    WIDER_RADIXES_SCREENED = 8,
};

/* Descriptions propose nothing that they know to have too many ports, so ask them about more. The
 * steps double until something new is proposed, and then halve back to the least such radix. */
static weft_status propose_wider(design_search *search, uint32_t *radix, weft_error *error)
{
    size_t count = search->candidates.count;
    uint32_t low = *radix, high = MAX_PORT + 1;
    for (uint32_t step = 1; high - low > 1; step = MIN(2 * step, MAX_PORT)) {
        uint32_t tried = low + MIN(step, (high - low) / 2);
        TRY(search_propose(search, tried, error));
        *(search->candidates.count > count ? &high : &low) = tried;
        search->candidates.count = count;
    }
    *radix = high;
    return high > MAX_PORT ? WEFT_OK : search_propose(search, high, error);
}

static bool has_enough_endpoints(const design_search *search)
{
    FOR_EACH_CANDIDATE (candidate, search) {
        if (candidate->figures[FIGURE_ENDPOINTS] >= search->options.endpoints &&
            !(candidate->figures[FIGURE_UNREACHABLE] > 0))
            return true;
    }
    return false;
}

static weft_status widen_if_none_is_sound(design_search *search, weft_error *error)
{
    FOR_EACH_CANDIDATE (candidate, search) {
        if (is_sound(candidate))
            return WEFT_OK;
    }
    uint32_t radix = search->options.radix;
    for (int i = 0; i < WIDER_RADIXES_SCREENED && radix < MAX_PORT && !has_enough_endpoints(search);
         i++) {
        TRY(propose_wider(search, &radix, error));
        TRY(search_screen(search, error));
    }
    return WEFT_OK;
}

/* Whether it could yet be shown to meet the constraints, once they are loose enough. */
static bool is_usable(const design_search *search, const struct candidate *candidate)
{
    const double *figures = candidate->figures;
    bool lacks_price = search->options.max_price >= 0 && isnan(figures[FIGURE_FULL_PRICE]);
    return figures[FIGURE_ENDPOINTS] >= 2 && !(figures[FIGURE_UNREACHABLE] > 0) && !lacks_price &&
           !is_deferred(search, candidate);
}

/* Lower is nearer to what was asked for, and what is not known yet may be nearest of all. */
static double shortfall(const struct constraint *constraint, double value)
{
    return isnan(value) ? -INFINITY : constraint->is_floor ? -value : value;
}

static int compare_hopes(const void *left, const void *right, void *data)
{
    const struct candidate *const *a = left, *const *b = right;
    const struct constraint *constraint = data;
    double x = shortfall(constraint, (*a)->figures[constraint->hopeful]);
    double y = shortfall(constraint, (*b)->figures[constraint->hopeful]);
    return THREE_WAY(x, y);
}

/* Of those proven to meet all the other constraints, the one that comes nearest to this. */
static const struct candidate *nearest_known(const design_search *search, size_t number)
{
    const struct constraint *constraint = &constraints[number];
    const struct candidate *best = NULL;
    FOR_EACH_CANDIDATE (candidate, search) {
        double value = candidate->figures[constraint->safe];
        if (is_sound(candidate) && !isnan(value) &&
            constraints_unmet(&search->options, candidate->figures) == 1U << number &&
            (!best ||
             shortfall(constraint, value) < shortfall(constraint, best->figures[constraint->safe])))
            best = candidate;
    }
    return best;
}

/* Measures the most hopeful candidates, until none of the others could come nearer. */
static weft_status relax_one(design_search *search, size_t number, const struct candidate **best,
                             weft_error *error)
{
    const struct constraint *constraint = &constraints[number];
    unsigned bit = 1U << number;
    unsigned wanted = MEASURE_CONSTRAINTS | (bit & COSTLY_CONSTRAINTS ? MEASURE_SHORTFALL : 0);
    for (;;) {
        *best = nearest_known(search, number);
        double nearest =
            *best ? shortfall(constraint, (*best)->figures[constraint->safe]) : INFINITY;
        g_autoptr(GPtrArray) chosen = g_ptr_array_new();
        FOR_EACH_CANDIDATE (candidate, search) {
            const double *figures = candidate->figures;
            if (is_usable(search, candidate) && wanted & ~candidate->measured &&
                constraints_missed(&search->options, figures) == bit &&
                shortfall(constraint, figures[constraint->hopeful]) < nearest)
                g_ptr_array_add(chosen, candidate);
        }
        if (!chosen->len)
            return WEFT_OK;
        g_ptr_array_sort_with_data(chosen, compare_hopes, (void *)constraint);
        g_ptr_array_set_size(chosen, (int)MIN(chosen->len, ROUND_SIZE));
        TRY(search_measure(search, STAGE, chosen, wanted | MEASURE_DISTANCES, error));
    }
}

static weft_relaxation relaxation_to(size_t number, const struct candidate *candidate)
{
    return (weft_relaxation){constraints[number].name, candidate->figures[constraints[number].safe],
                             candidate->network};
}

/* The cheapest of those that miss the fewest constraints, leaving out any that was measured in
 * full and still has no figure for one. */
static struct candidate *least_amiss(const design_search *search)
{
    struct candidate *best = NULL;
    int fewest = CONSTRAINT_COUNT + 1;
    FOR_EACH_CANDIDATE (candidate, search) {
        int misses = __builtin_popcount(constraints_missed(&search->options, candidate->figures));
        bool unroutable = candidate->measured & MEASURE_SHORTFALL && search->options.max_vcs > 0 &&
                          isnan(candidate->figures[FIGURE_VCS]);
        if (is_usable(search, candidate) && !unroutable && misses < fewest) {
            best = candidate;
            fewest = misses;
        }
    }
    return best;
}

static weft_status relax_together(design_search *search, weft_relaxation *found,
                                  weft_exploration *result, weft_error *error)
{
    struct candidate *best;
    while ((best = least_amiss(search)) && !(best->measured & MEASURE_SHORTFALL)) {
        g_autoptr(GPtrArray) chosen = g_ptr_array_new();
        g_ptr_array_add(chosen, best);
        TRY(search_measure(search, STAGE, chosen,
                           MEASURE_DISTANCES | MEASURE_CONSTRAINTS | MEASURE_SHORTFALL, error));
        if (is_sound(best) && (search->options.max_vcs < 0 || !isnan(best->figures[FIGURE_VCS])))
            break;
    }
    for (size_t i = 0; best && i < CONSTRAINT_COUNT; i++) {
        if (constraints_unmet(&search->options, best->figures) >> i & 1)
            found[result->relaxation_count++] = relaxation_to(i, best);
    }
    result->together = result->relaxation_count > 1;
    return WEFT_OK;
}

weft_status search_relax(design_search *search, weft_exploration *result, weft_error *error)
{
    weft_relaxation *found = pool_new(search->memory, weft_relaxation, CONSTRAINT_COUNT);
    const weft_relaxation **list =
        pool_new(search->memory, const weft_relaxation *, CONSTRAINT_COUNT);
    if (search->memory->failed)
        return weft_out_of_memory(error);
    result->relaxations = list;
    TRY(widen_if_none_is_sound(search, error));
    for (size_t i = 0; i < CONSTRAINT_COUNT; i++) {
        const struct candidate *best;
        list[i] = &found[i];
        TRY(relax_one(search, i, &best, error));
        if (best)
            found[result->relaxation_count++] = relaxation_to(i, best);
    }
    return result->relaxation_count ? WEFT_OK : relax_together(search, found, result, error);
}
