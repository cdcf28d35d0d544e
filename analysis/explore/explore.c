/* The steps of a design search, and the account of what became of each proposal. */
#include "analysis/explore/explore.h"

#include "base/context.h"
#include "base/limits.h"
#include "network/network.h"

static const weft_info unbuildable = {"invalid",
                                      "the description refuses the call, or is over a limit"};
static const weft_info disconnected = {"disconnected", "some endpoints cannot reach others"};
static const weft_info too_large = {"too-large", "too many routers to measure at this --effort"};
static const weft_info pruned = {"pruned", "dominated even at the most that its links could carry"};
static const weft_info dominated = {"dominated", "analysed, and proven to be dominated"};

static weft_status check_options(const weft_explore_options *options, weft_error *error)
{
    if (options->endpoints < 2)
        return weft_fail(error, WEFT_INVALID, "a search needs at least 2 endpoints");
    if (options->radix < 1 || options->radix > MAX_PORT)
        return weft_fail(error, WEFT_INVALID, "the radix must be from 1 to %d", MAX_PORT);
    if (options->max_vcs == 0)
        return weft_fail(error, WEFT_INVALID, "a routing needs at least 1 VC");
    if (!(options->effort >= 0))
        return weft_fail(error, WEFT_INVALID, "the effort must be 0 or more");
    return limit_check(options->context, LIMIT_VERTICES, options->endpoints, error);
}

/* A user's mistake must not pass for a design that lost. */
static weft_status review_file(const design_search *search, size_t number, weft_error *error)
{
    const struct design_source *source = &search->sources.items[number];
    const struct candidate *first = NULL;
    size_t proposed = 0, refused = 0;
    FOR_EACH_CANDIDATE (candidate, search) {
        proposed += candidate->source == number;
        if (candidate->source == number && candidate->refusal && !refused++)
            first = candidate;
    }
    const char *advice = "to search its parameters, give the network a block such as: "
                         "explore(endpoints, radix) { for n in 1..<9 { try(leaves = n) } }";
    if (first && !source->has_ranges)
        return weft_fail(error, WEFT_INVALID, "%s\n%s has no explore block; %s", first->refusal,
                         source->name, advice);
    if (first && refused == proposed)
        return weft_fail(error, WEFT_INVALID,
                         "%s\nin %s; nothing that the file proposes can be built", first->refusal,
                         first->network);
    if (first)
        context_warn(search->options.context,
                     "%zu of %zu proposals cannot be built, such as %s:\n%s", refused, proposed,
                     first->network, first->refusal);
    if (!source->has_ranges)
        context_warn(search->options.context, "%s is tried only with its defaults; %s",
                     source->name, advice);
    return WEFT_OK;
}

static weft_omission omission_of(const design_search *search, const struct candidate *candidate)
{
    unsigned missed = constraints_missed(&search->options, candidate->figures);
    unsigned unmet = constraints_unmet(&search->options, candidate->figures);
    bool analysed = candidate->measured & MEASURE_THROUGHPUT;
    unmet &= analysed ? ~0U : ~(unsigned)COSTLY_CONSTRAINTS;
    if (candidate->refusal)
        return (weft_omission){unbuildable};
    if (candidate->figures[FIGURE_UNREACHABLE] > 0)
        return (weft_omission){disconnected};
    if (missed)
        return (weft_omission){constraints[__builtin_ctz(missed)].missed};
    if (is_deferred(search, candidate))
        return (weft_omission){too_large, .undecided = true};
    if (unmet)
        return (weft_omission){constraints[__builtin_ctz(unmet)].undecided, .undecided = true};
    return (weft_omission){analysed ? dominated : pruned};
}

static void count_omission(weft_omission *omissions, size_t *count, weft_omission omission)
{
    size_t i = 0;
    while (i < *count && omissions[i].reason.name != omission.reason.name)
        i++;
    if (i == *count)
        omissions[(*count)++] = omission;
    omissions[i].count++;
}

static weft_status list_designs(const design_search *search, weft_exploration *exploration,
                                weft_error *error)
{
    size_t count = exploration->proposed = search->candidates.count;
    weft_design *designs = pool_new(search->memory, weft_design, count);
    const weft_design **list = pool_new(search->memory, const weft_design *, count);
    weft_omission *omissions = pool_new(search->memory, weft_omission, count);
    const weft_omission **omission_list = pool_new(search->memory, const weft_omission *, count);
    if (search->memory->failed)
        return weft_out_of_memory(error);
    exploration->designs = list;
    exploration->omissions = omission_list;
    for (size_t i = 0; i < count; i++)
        omission_list[i] = &omissions[i];
    for (unsigned league = 0; league < LEAGUE_COUNT; league++) {
        FOR_EACH_CANDIDATE (candidate, search) {
            if (candidate_league(candidate) != league)
                continue;
            weft_design *design = &designs[exploration->design_count];
            *design = candidate_fits(search, candidate) ? candidate_design(search, candidate)
                                                        : (weft_design){0};
            if (design->pareto || design->family_best)
                list[exploration->design_count++] = design;
            else
                count_omission(omissions, &exploration->omission_count,
                               omission_of(search, candidate));
        }
    }
    return WEFT_OK;
}

static weft_status list_unmatched(const design_search *search, weft_exploration *exploration,
                                  weft_error *error)
{
    const char **names = pool_new(search->memory, const char *, search->sources.count + 1);
    if (!names)
        return weft_out_of_memory(error);
    exploration->unmatched = names;
    for (size_t s = 0; s < search->sources.count; s++) {
        bool matched = false;
        FOR_EACH_CANDIDATE (candidate, search)
            matched |= candidate->source == s && candidate_fits(search, candidate);
        if (!matched)
            *names++ = search->sources.items[s].name;
    }
    return WEFT_OK;
}

static weft_status explore(design_search *search, weft_exploration *made, weft_error *error)
{
    TRY(check_options(&search->options, error));
    TRY(search_open_sources(search, error));
    TRY(search_propose(search, search->options.radix, error));
    TRY(search_screen(search, error));
    for (size_t s = 0; s < search->sources.count && search->sources.items[s].path; s++)
        TRY(review_file(search, s, error));
    TRY(search_judge(search, error));
    TRY(list_designs(search, made, error));
    TRY(list_unmatched(search, made, error));
    return made->design_count ? WEFT_OK : search_relax(search, made, error);
}

weft_status weft_explore(const weft_explore_options *options, weft_exploration **exploration,
                         weft_error *error)
{
    g_autoptr(weft_exploration) made = result_new(weft_exploration);
    design_search search = {options ? *options : (weft_explore_options)WEFT_EXPLORE_OPTIONS_INIT,
                            .memory = result_pool(made)};
    weft_status status = explore(&search, made, error);
    g_free(search.sources.items);
    g_free(search.candidates.items);
    *exploration = status == WEFT_OK ? g_steal_pointer(&made) : NULL;
    return status;
}

void weft_exploration_destroy(weft_exploration *exploration)
{
    result_destroy(exploration);
}
