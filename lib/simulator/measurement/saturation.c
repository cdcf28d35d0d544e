/* The search for the highest stable load. Each round tries two loads, however many threads there
 * are, so that the answer does not depend on them. */
#include "base/error.h"
#include "base/search.h"
#include "simulator/measurement/measure.h"

#include <math.h>

enum {
    USUAL_RUNS = 12,
    /* Enough to find a knee at a thousandth of the ceiling. */
    MOST_ROUNDS = 12,
    LOAD_DIGITS = 4,
};

#define TOLERANCE 0.01
/* A network that accepts less when it is overloaded stays congested once chance has made it so. Its
 * knee then moves by about this much with the seed and the length of the run. */
#define COLLAPSE_TOLERANCE 0.03
/* Runs are thorough once the interval is down to this share of its top. */
#define THOROUGH_INTERVAL 0.125

struct saturation_search {
    struct experiment experiment;
    point_list *points;
    size_t first; /* of its own points */
    weft_saturation *found;
    /* The loads between the stable and the unstable one are undecided. These are the lowest and the
     * highest of them, or 0. */
    double first_undecided, last_undecided;
};

double round_load(double load, int digits)
{
    double scale = pow(10, digits - 1 - floor(log10(load)));
    return round(load * scale) / scale;
}

int compare_offered(const void *left, const void *right)
{
    weft_load_point *const *a = left, *const *b = right;
    return THREE_WAY((*a)->offered, (*b)->offered);
}

/* The knee lies below the lowest load that failed, even if a higher one happened to pass. */
static weft_status try_loads(struct saturation_search *search, const double *loads, size_t count,
                             weft_error *error)
{
    point_list *points = search->points;
    struct stage stage = {"Searching for saturation", points->count - search->first, USUAL_RUNS};
    TRY(measure_loads(&search->experiment, loads, count, stage, points, error));
    qsort(points->items + search->first, points->count - search->first, sizeof(weft_load_point *),
          compare_offered);
    weft_saturation *found = search->found;
    *found = (weft_saturation){.full = points->items[points->count - 1]};
    search->first_undecided = search->last_undecided = 0;
    for (size_t i = search->first; i < points->count && !found->unstable; i++) {
        const weft_load_point *point = points->items[i];
        if (point->offered > search->experiment.ceiling)
            break;
        if (point->status == WEFT_SATURATED || point->status == WEFT_DEADLOCK) {
            found->unstable = point;
        } else if (point->status == WEFT_STABLE && search->first_undecided == 0) {
            found->stable = point;
        } else {
            search->first_undecided =
                search->first_undecided ? search->first_undecided : point->offered;
            search->last_undecided = point->offered;
        }
    }
    return WEFT_OK;
}

/* Cuts the interval in three. Once some loads are undecided, it halves the gaps on either side of
 * them instead, until those are small beside the loads that no run can decide. */
static size_t next_loads(const struct saturation_search *search, double loads[2])
{
    const weft_saturation *found = search->found;
    double low = found->stable ? found->stable->offered : 0, high = found->unstable->offered;
    if (high - low <= TOLERANCE * low)
        return 0;
    if (search->first_undecided == 0) {
        loads[0] = round_load(low + (high - low) / 3, LOAD_DIGITS);
        loads[1] = round_load(low + 2 * (high - low) / 3, LOAD_DIGITS);
        return 2;
    }
    double small = fmax(TOLERANCE * low, search->last_undecided - search->first_undecided) / 2;
    size_t count = 0;
    if (search->first_undecided - low > fmin(small, TOLERANCE * low))
        loads[count++] = round_load((low + search->first_undecided) / 2, LOAD_DIGITS);
    if (high - search->last_undecided > small)
        loads[count++] = round_load((search->last_undecided + high) / 2, LOAD_DIGITS);
    return count;
}

/* Whether the stable load has yet to be tried in a thorough run. If so, its point is dropped. */
static bool reopen_stable(struct saturation_search *search, double *load)
{
    point_list *points = search->points;
    for (size_t i = search->first; i < points->count; i++) {
        struct load_point *point = (struct load_point *)points->items[i];
        if (&point->result != search->found->stable || point->thorough)
            continue;
        *load = point->result.offered;
        result_destroy(point);
        points->items[i] = points->items[--points->count];
        return true;
    }
    return false;
}

/* Another seed moves the knee a little, so no search claims more than its tolerance. */
static double precision_of(const weft_saturation *found)
{
    if (!found->stable)
        return NAN;
    double load = found->stable->offered;
    double least = found->full->accepted < load * (1 - TOLERANCE) ? COLLAPSE_TOLERANCE : TOLERANCE;
    double above = found->unstable ? fmax(found->unstable->offered / load - 1, least) : 0;
    return fmax(above, found->stable->resolution);
}

weft_status find_saturation(const struct experiment *experiment, point_list *points,
                            weft_saturation *saturation, weft_error *error)
{
    struct saturation_search search = {*experiment, points, points->count, saturation};
    double loads[] = {experiment->offer->full_load, experiment->ceiling};
    TRY(try_loads(&search, loads, loads[1] < loads[0] ? 2 : 1, error));
    for (unsigned round = 0; round < MOST_ROUNDS && saturation->unstable; round++) {
        size_t count = next_loads(&search, loads);
        double low = saturation->stable ? saturation->stable->offered : 0;
        search.experiment.thorough |=
            low >= (1 - THOROUGH_INTERVAL) * saturation->unstable->offered || !count;
        if (!count && !(count = reopen_stable(&search, loads)))
            break;
        TRY(try_loads(&search, loads, count, error));
    }
    saturation->precision = precision_of(saturation);
    return WEFT_OK;
}
