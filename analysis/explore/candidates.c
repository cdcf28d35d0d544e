/* Gathering the descriptions' proposals, and having them measured. */
#include "analysis/explore/explore.h"
#include "base/context.h"
#include "base/files/text.h"
#include "base/lookup.h"
#include "base/search.h"
#include "language/language.h"

#include <string.h>
#include <weft/families.h>

static weft_status add_source(design_search *search, struct design_source source, weft_error *error)
{
    if (search->memory->failed)
        return weft_out_of_memory(error);
    for (size_t i = 0; i < search->sources.count; i++) {
        if (g_str_equal(search->sources.items[i].name, source.name))
            return WEFT_OK;
    }
    return vector_push(&search->sources, source) ? WEFT_OK : weft_out_of_memory(error);
}

/* Every proposal opens the file again by name, and so does whoever uses a result. */
static weft_status check_file(const char *name, const char *path, const char *network,
                              weft_error *error)
{
    bool exists = g_file_test(path, G_FILE_TEST_EXISTS);
    g_autofree char *word = g_strndup(name, strcspn(name, " ("));
    if (!exists && language_family_text(word))
        return weft_fail(error, WEFT_INVALID,
                         "%s: no such file" REMEDY "for the family, give --families %s", name,
                         word);
    if (g_str_equal(path, "-") || (exists && !g_file_test(path, G_FILE_TEST_IS_REGULAR)))
        return weft_fail(error, WEFT_INVALID,
                         "%s is not a plain file" REMEDY "save the description in one", path);
    if (network && strchr(network, '('))
        return weft_fail(
            error, WEFT_INVALID,
            "%s: the explore block chooses the arguments" REMEDY "give just FILE:NETWORK", name);
    if (!g_utf8_validate(name, -1, NULL))
        return weft_fail(error, WEFT_INVALID, "a file's name is not UTF-8 text" REMEDY "rename it");
    return WEFT_OK;
}

static weft_status open_file(design_search *search, const char *name, weft_error *error)
{
    const char *network = language_call_in_file(name);
    g_autofree char *path = g_strndup(name, network ? (size_t)(network - 1 - name) : strlen(name));
    TRY(check_file(name, path, network, error));
    g_auto(text_file) file = {0};
    TRY(text_file_read(path, search->options.context, &file, error));
    pool *memory = search->memory;
    struct design_source source = {pool_string(memory, name), pool_string(memory, path),
                                   pool_string(memory, file.text), pool_string(memory, network)};
    return add_source(search, source, error);
}

weft_status search_open_sources(design_search *search, weft_error *error)
{
    const weft_explore_options *options = &search->options;
    for (const char *const *file = options->files; file && *file; file++)
        TRY(open_file(search, *file, error));
    for (size_t i = 0; options->families ? options->families[i] : weft_family_name(i); i++) {
        size_t index = i;
        if (options->families)
            TRY(info_find(language_family_info, "family", options->families[i], &index, error));
        const char *name = weft_family_name(index);
        TRY(add_source(search, (struct design_source){name, .network = name}, error));
    }
    if (!search->sources.count)
        return weft_fail(error, WEFT_INVALID,
                         "there is nothing to search" REMEDY "name a file or a family");
    return WEFT_OK;
}

weft_status search_propose(design_search *search, uint32_t radix, weft_error *error)
{
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH_CANDIDATE (candidate, search)
        g_hash_table_add(known, (char *)candidate->network);
    for (size_t s = 0; s < search->sources.count; s++) {
        struct design_source *source = &search->sources.items[s];
        struct proposal_request request = {
            search->options.context,   source->path, source->text, source->network,
            search->options.endpoints, radix};
        g_auto(proposals) found = {0};
        TRY(language_propose(&request, &found, error));
        source->has_ranges = found.has_ranges;
        for (guint i = 0; i < found.calls->len; i++) {
            const char *call = found.calls->pdata[i];
            g_autofree char *name =
                source->path ? g_strconcat(source->path, ":", call, NULL) : g_strdup(call);
            if (g_hash_table_contains(known, name))
                continue;
            struct candidate candidate = {pool_string(search->memory, name), s,
                                          search->candidates.count};
            for (size_t f = 0; f < FIGURE_COUNT; f++)
                candidate.figures[f] = NAN;
            if (!candidate.network || !vector_push(&search->candidates, candidate))
                return weft_out_of_memory(error);
            g_hash_table_add(known, (char *)candidate.network);
        }
    }
    return WEFT_OK;
}

static weft_status do_in_turn(const design_search *search, const char *stage,
                              const GPtrArray *tasks, char **results, weft_error *error)
{
    for (guint i = 0; i < tasks->len; i++) {
        if (!context_progress(search->options.context, stage, (double)i / tasks->len))
            return weft_interrupted(error);
        TRY(weft_explore_work(&search->options, tasks->pdata[i], &results[i], error));
    }
    return WEFT_OK;
}

static weft_status read_result(design_search *search, const char *text, struct candidate *candidate,
                               weft_error *error)
{
    g_autoptr(json_t) result = text ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
    if (!json_is_string(result) && json_array_size(result) != FIGURE_COUNT)
        return weft_fail(error, WEFT_SYSTEM, "no result came back for %s", candidate->network);
    candidate->refusal = pool_string(search->memory, json_string_value(result));
    for (size_t i = 0; i < FIGURE_COUNT; i++) {
        if (json_is_real(json_array_get(result, i)))
            candidate->figures[i] = json_real_value(json_array_get(result, i));
    }
    return search->memory->failed ? weft_out_of_memory(error) : WEFT_OK;
}

weft_status search_measure(design_search *search, const char *stage, const GPtrArray *chosen,
                           unsigned measurements, weft_error *error)
{
    if (!chosen->len)
        return WEFT_OK;
    g_autoptr(GPtrArray) tasks = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func(free);
    for (guint i = 0; i < chosen->len; i++) {
        struct candidate *candidate = chosen->pdata[i];
        unsigned wanted = measurements & ~(is_sound(candidate) ? MEASURE_DISTANCES : 0);
        candidate->measured |= measurements;
        g_ptr_array_add(tasks, g_strdup_printf("%u %s", wanted, candidate->network));
        g_ptr_array_add(results, NULL);
    }
    const weft_explore_options *options = &search->options;
    if (options->distribute)
        TRY(options->distribute(options->data, stage, (const char *const *)tasks->pdata, tasks->len,
                                (char **)results->pdata, error));
    else
        TRY(do_in_turn(search, stage, tasks, (char **)results->pdata, error));
    for (guint i = 0; i < chosen->len; i++)
        TRY(read_result(search, results->pdata[i], chosen->pdata[i], error));
    return WEFT_OK;
}

bool is_deferred(const design_search *search, const struct candidate *candidate)
{
    return !candidate->refusal && isnan(candidate->figures[FIGURE_UNREACHABLE]) &&
           !(constraints_missed(&search->options, candidate->figures) & SIZE_CONSTRAINTS);
}

static int compare_candidates(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    ORDER_BY(fmin(a->figures[FIGURE_PRICE], INFINITY), fmin(b->figures[FIGURE_PRICE], INFINITY));
    ORDER_BY(fmin(a->figures[FIGURE_DIAMETER], INFINITY),
             fmin(b->figures[FIGURE_DIAMETER], INFINITY));
    return THREE_WAY(a->number, b->number);
}

/* Designs that are slow to measure wait, unless there are no others. */
static weft_status measure_deferred(design_search *search, weft_error *error)
{
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    FOR_EACH_CANDIDATE (candidate, search) {
        unsigned missed = constraints_missed(&search->options, candidate->figures);
        if (is_sound(candidate) && !(missed & SIZE_CONSTRAINTS))
            return WEFT_OK;
        if (is_deferred(search, candidate))
            g_ptr_array_add(chosen, candidate);
    }
    return search_measure(search, "measuring large designs", chosen, MEASURE_DISTANCES, error);
}

weft_status search_screen(design_search *search, weft_error *error)
{
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    FOR_EACH_CANDIDATE (candidate, search) {
        if (!candidate->measured)
            g_ptr_array_add(chosen, candidate);
    }
    TRY(search_measure(search, "screening designs", chosen, MEASURE_SCREEN, error));
    TRY(measure_deferred(search, error));
    if (search->candidates.count)
        qsort(search->candidates.items, search->candidates.count, sizeof *search->candidates.items,
              compare_candidates);
    return WEFT_OK;
}
