/* Dominance between designs whose throughput is an interval, and the rounds that it prunes.
 * A round costs O(candidates^2) comparisons, which is little beside one analysis. */
#include "analysis/explore/explore.h"

/* Throughputs this close count as equal: even an exact one is rounded outward. */
#define TOLERANCE 1e-6

static double lower(const struct candidate *candidate)
{
    return candidate->figures[FIGURE_THROUGHPUT_LOWER];
}

static double upper(const struct candidate *candidate)
{
    return fmin(candidate->figures[FIGURE_THROUGHPUT_UPPER], candidate->figures[FIGURE_CEILING]);
}

static bool exceeds(double a, double b)
{
    return a > b * (1 + TOLERANCE);
}

unsigned candidate_league(const struct candidate *candidate)
{
    return (candidate->figures[FIGURE_NODES] > 0 ? LEAGUE_HAS_NODES : 0) |
           (isnan(candidate->figures[FIGURE_FULL_PRICE]) ? LEAGUE_LACKS_PRICES : 0);
}

bool candidate_fits(const design_search *search, const struct candidate *candidate)
{
    return !isnan(lower(candidate)) && !constraints_unmet(&search->options, candidate->figures);
}

/* Whether a dominates b, if their throughputs are taken to be these. */
static bool dominates(const struct candidate *a, double a_gbps, const struct candidate *b,
                      double b_gbps)
{
    double saving = b->figures[FIGURE_PRICE] - a->figures[FIGURE_PRICE];
    double shortening = b->figures[FIGURE_DIAMETER] - a->figures[FIGURE_DIAMETER];
    return a != b && saving >= 0 && shortening >= 0 && !exceeds(b_gbps, a_gbps) &&
           (saving > 0 || shortening > 0 || exceeds(a_gbps, b_gbps)) &&
           candidate_league(a) == candidate_league(b);
}

/* Whether a ranks above b in one family. Candidates are sorted, so a tie goes to the cheaper. */
static bool outranks(const struct candidate *a, double a_gbps, const struct candidate *b,
                     double b_gbps)
{
    return a->source == b->source && candidate_league(a) == candidate_league(b) &&
           (a < b ? !exceeds(b_gbps, a_gbps) : exceeds(a_gbps, b_gbps));
}

typedef bool relation(const struct candidate *, double, const struct candidate *, double);

/* Whether a design that fits, taken at one end of its interval, is so related to this one. */
static bool is_beaten(const design_search *search, relation *beats,
                      double (*end)(const struct candidate *), const struct candidate *candidate,
                      double gbps)
{
    FOR_EACH_CANDIDATE (rival, search) {
        if (beats(rival, end(rival), candidate, gbps) && candidate_fits(search, rival))
            return true;
    }
    return false;
}

static bool awaits_analysis(const design_search *search, const struct candidate *candidate)
{
    return is_sound(candidate) && !(candidate->measured & MEASURE_THROUGHPUT) &&
           !(constraints_unmet(&search->options, candidate->figures) & ~COSTLY_CONSTRAINTS);
}

/* Adds those that are not yet beaten, and that no other such would beat at its ceiling. The rest
 * wait, since this round's results may rule them out. */
static void choose_leaders(const design_search *search, relation *beats, GPtrArray *chosen)
{
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    FOR_EACH_CANDIDATE (candidate, search) {
        if (awaits_analysis(search, candidate) &&
            !is_beaten(search, beats, lower, candidate, upper(candidate)))
            g_ptr_array_add(open, candidate);
    }
    for (guint i = 0; i < open->len; i++) {
        struct candidate *candidate = open->pdata[i];
        bool leads = !g_ptr_array_find(chosen, candidate, NULL);
        for (guint j = 0; leads && j < open->len; j++)
            leads = !beats(open->pdata[j], upper(open->pdata[j]), candidate, upper(candidate));
        if (leads)
            g_ptr_array_add(chosen, candidate);
    }
    /* Within the tolerance, rivals could beat one another in a circle. */
    if (open->len && !chosen->len)
        g_ptr_array_add(chosen, open->pdata[0]);
}

weft_status search_judge(design_search *search, weft_error *error)
{
    for (;;) {
        g_autoptr(GPtrArray) chosen = g_ptr_array_new();
        choose_leaders(search, dominates, chosen);
        choose_leaders(search, outranks, chosen);
        if (!chosen->len)
            return WEFT_OK;
        TRY(search_measure(search, "comparing designs", chosen,
                           MEASURE_CONSTRAINTS | MEASURE_THROUGHPUT, error));
    }
}

static bool is_family_best(const design_search *search, const struct candidate *candidate)
{
    const struct candidate *best = NULL;
    FOR_EACH_CANDIDATE (rival, search) {
        if (rival->source == candidate->source && candidate_fits(search, rival) &&
            candidate_league(rival) == candidate_league(candidate) &&
            (!best || outranks(rival, lower(rival), best, lower(best))))
            best = rival;
    }
    return best == candidate;
}

weft_design candidate_design(const design_search *search, const struct candidate *candidate)
{
    const double *figures = candidate->figures;
    bool pareto = !is_beaten(search, dominates, lower, candidate, upper(candidate));
    return (weft_design){
        .network = candidate->network,
        .family = search->sources.items[candidate->source].name,
        .has_nodes = candidate_league(candidate) & LEAGUE_HAS_NODES,
        .lacks_prices = candidate_league(candidate) & LEAGUE_LACKS_PRICES,
        .technology = (weft_technology)figures[FIGURE_TECHNOLOGY],
        .pareto = pareto,
        .contested = pareto && is_beaten(search, dominates, upper, candidate, lower(candidate)),
        .family_best = is_family_best(search, candidate),
        .endpoints = (uint32_t)figures[FIGURE_ENDPOINTS],
        .routers = (uint32_t)figures[FIGURE_ROUTERS],
        .price = figures[FIGURE_PRICE],
        .price_from_examples = figures[FIGURE_EXAMPLE_PRICE],
        .bisection_lower_gbps = figures[FIGURE_BISECTION_LOWER],
        .bisection_upper_gbps = figures[FIGURE_BISECTION_UPPER],
        .throughput_lower_gbps = lower(candidate),
        .throughput_upper_gbps = fmax(lower(candidate), upper(candidate)),
        .diameter = (uint32_t)figures[FIGURE_DIAMETER],
        .vcs = isnan(figures[FIGURE_VCS]) ? 0 : (uint32_t)figures[FIGURE_VCS],
    };
}
