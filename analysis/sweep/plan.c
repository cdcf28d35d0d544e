#include "analysis/sweep/plan.h"

#include "analysis/options/traffic.h"
#include "analysis/request/farm.h"
#include "analysis/sweep/cells.h"

#include <inttypes.h>
#include <string.h>

struct plan_reader {
    const weft_request *call;
    plan *planned;
    size_t network_column;
    GPtrArray *options; /* of each column; NULL for the network and for notes */
};

static void destroy_run(void *data)
{
    struct planned_run *run = data;
    g_free(run->words);
    g_free(run->record);
    json_decref(run->failure);
    g_free(run);
}

static void destroy_row(void *data)
{
    struct plan_row *row = data;
    g_free(row->cells);
    g_ptr_array_unref(row->runs);
    json_decref(row->mistake);
    g_free(row);
}

void plan_clear(plan *planned)
{
    weft_csv_destroy(planned->csv);
    g_clear_pointer(&planned->rows, g_ptr_array_unref);
    g_clear_pointer(&planned->runs, g_ptr_array_unref);
    g_clear_pointer(&planned->run_by_words, g_hash_table_unref);
}

void plan_remark(const plan *planned, size_t row, weft_error *remark)
{
    size_t line, character, column = ((struct plan_row *)planned->rows->pdata[row])->column;
    weft_csv_locate(planned->csv, row, column, &line, &character);
    error_locate(remark, planned->path, line, character);
    context_notice(planned->context, remark);
}

static weft_status refuse_heading(const plan *planned, size_t column, const char *reason,
                                  weft_error *error)
{
    size_t line, character;
    weft_csv_locate(planned->csv, WEFT_CSV_HEADINGS, column, &line, &character);
    return weft_fail_at(error, planned->path, line, character, "column '%s' %s",
                        weft_csv_cell(planned->csv, WEFT_CSV_HEADINGS, column), reason);
}

static bool is_note(const char *heading)
{
    return g_regex_match_simple("(?i)^((note|comment|label)s?([^a-z]|$)|(id|name)$)", heading, 0,
                                0);
}

static weft_status identify_column(const plan *planned, size_t column, const struct option **found,
                                   weft_error *error)
{
    size_t index;
    if (weft_csv_identify(planned->csv, column, unplanned_options, &index, NULL) == WEFT_OK)
        return refuse_heading(planned, column, "cannot be set for a row; remove it", error);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; plan_option(i); i++)
        g_ptr_array_add(names, (void *)plan_option(i)->name);
    g_ptr_array_add(names, "D");
    g_ptr_array_add(names, NULL);
    if (weft_csv_identify(planned->csv, column, (void *)names->pdata, &index, error) != WEFT_OK) {
        error_add_detail(error,
                         "A column is network, an option that 'weft plan --help' lists, or a note, "
                         "whose heading starts with 'note'.");
        return WEFT_INVALID;
    }
    *found = plan_option(index) ? plan_option(index) : plan_option_named("define");
    return WEFT_OK;
}

static weft_status read_headings(struct plan_reader *reader, weft_error *error)
{
    const weft_csv *csv = reader->planned->csv;
    TRY(weft_csv_find(csv, "network", &reader->network_column, error));
    for (size_t c = 0; c < weft_csv_columns(csv); c++) {
        const struct option *option = NULL;
        if (c != reader->network_column && !is_note(weft_csv_cell(csv, WEFT_CSV_HEADINGS, c)))
            TRY(identify_column(reader->planned, c, &option, error));
        if (option && option->type != WEFT_OPTION_LIST &&
            g_ptr_array_find(reader->options, option, NULL))
            return refuse_heading(reader->planned, c, "is there twice; remove one", error);
        g_ptr_array_add(reader->options, (void *)option);
    }
    if (!weft_csv_rows(csv))
        return refuse_heading(reader->planned, reader->network_column,
                              "has no rows under it; add one for each simulation", error);
    return WEFT_OK;
}

/* `settings` gives each option's name an array of its values. */
static void add_setting(json_t *settings, const struct option *option, const char *word)
{
    if (option->type == WEFT_OPTION_FLAG && g_str_equal(word, "false"))
        return;
    if (!json_object_get(settings, option->name))
        json_object_set_new(settings, option->name, json_array());
    json_t *values = json_object_get(settings, option->name);
    g_auto(GStrv) items = g_strsplit_set(word, ";\n", option->type == WEFT_OPTION_LIST ? -1 : 1);
    for (char **item = items; *item; item++) {
        if (*g_strstrip(*item) && option->type == WEFT_OPTION_FLAG)
            json_array_append_new(values, json_sprintf("--%s", option->name));
        else if (**item)
            json_array_append_new(values, json_sprintf("--%s=%s", option->name, *item));
    }
}

static void note_mistake(struct plan_row *row, size_t column, const weft_error *error)
{
    if (row->mistake)
        return;
    row->mistake = error_to_json(error);
    row->column = column;
}

/* `word` stays NULL unless the cell sets an option. */
static weft_status check_cell(const struct plan_reader *reader, size_t row, size_t column,
                              char **word, weft_error *error)
{
    const struct option *option = reader->options->pdata[column];
    const char *cell = weft_csv_cell(reader->planned->csv, row, column);
    if (column == reader->network_column && !*cell)
        return weft_fail(error, WEFT_INVALID,
                         "the network is missing" REMEDY
                         "give a call such as mesh(8, 8), or a file");
    if (g_str_equal(cell, "-") && (option || column == reader->network_column))
        return weft_fail(error, WEFT_INVALID,
                         "'-' is not a value" REMEDY "an empty cell gives an option its default");
    return option && *cell ? read_cell(reader->planned->csv, row, column, option, word, error)
                           : WEFT_OK;
}

static void read_cells(const struct plan_reader *reader, size_t index, struct plan_row *row,
                       json_t *settings)
{
    const weft_csv *csv = reader->planned->csv;
    GString *cells = g_string_new(NULL);
    for (size_t c = 0; c < reader->options->len; c++) {
        const struct option *option = reader->options->pdata[c];
        const char *cell = weft_csv_cell(csv, index, c);
        g_autofree char *word = NULL;
        weft_error error;
        if (check_cell(reader, index, c, &word, &error) != WEFT_OK)
            note_mistake(row, c, &error);
        else if (word)
            add_setting(settings, option, word);
        /* The results have decimal points, whatever the plan had. */
        bool respelt = word && option->type != WEFT_OPTION_FLAG && strchr(cell, ',');
        csv_append_cell(cells, respelt ? word : cell, ',');
    }
    row->cells = g_string_free(cells, false);
}

static void add_run(plan *planned, struct plan_row *row, const json_t *settings,
                    const char *network)
{
    g_autoptr(json_t) words = json_array();
    const struct option *option;
    for (size_t i = 0; (option = plan_option(i)); i++)
        json_array_extend(words, json_object_get(settings, option->name));
    json_array_append_new(words, json_string("--"));
    json_array_append_new(words, json_string(network));
    g_autofree char *text = json_dumps(words, JSON_COMPACT);
    struct planned_run *run = g_hash_table_lookup(planned->run_by_words, text);
    if (!run) {
        run = g_new(struct planned_run, 1);
        *run = (struct planned_run){g_strdup(text)};
        g_ptr_array_add(planned->runs, run);
        g_hash_table_insert(planned->run_by_words, run->words, run);
    }
    g_ptr_array_add(row->runs, run);
}

static void set_word(json_t *settings, const char *name, json_t *word)
{
    json_object_set_new(settings, name, json_pack("[o]", word));
}

/* A load's figures do not depend on the others in its list, so each can be a run of its own, to be
 * shared out and saved. A search for saturation would be repeated, and so stays whole. */
static void add_runs(plan *planned, struct plan_row *row, json_t *settings, const char *network)
{
    const char *word = json_string_value(json_array_get(json_object_get(settings, "load"), 0));
    bool multicasts =
        json_object_get(settings, "groups") || json_object_get(settings, "multicast-size");
    g_autoptr(GArray) loads = g_array_new(false, false, sizeof(double));
    weft_error error;
    if (word && parse_loads(strchr(word, '=') + 1, multicasts, loads, &error) != WEFT_OK) {
        size_t column = row->column;
        weft_csv_find(planned->csv, "load", &column, NULL);
        note_mistake(row, column, &error);
    } else if (!word || json_object_get(settings, "saturation")) {
        add_run(planned, row, settings, network);
    } else {
        for (guint i = 0; i < loads->len; i++) {
            g_autofree char *load = spell_number(g_array_index(loads, double, i));
            set_word(settings, "load", json_sprintf("--load=%s", load));
            add_run(planned, row, settings, network);
        }
    }
}

static struct plan_row *read_row(const struct plan_reader *reader, size_t index)
{
    struct plan_row *row = g_new(struct plan_row, 1);
    *row = (struct plan_row){.runs = g_ptr_array_new(), .column = reader->network_column};
    g_autoptr(json_t) settings = json_object();
    read_cells(reader, index, row, settings);
    if (!json_object_get(settings, "seed"))
        set_word(settings, "seed", json_sprintf("--seed=%" PRIu64, reader->call->context.seed));
    if (!row->mistake)
        add_runs(reader->planned, row, settings,
                 weft_csv_cell(reader->planned->csv, index, reader->network_column));
    return row;
}

weft_status plan_read(const weft_request *call, plan *into, weft_error *error)
{
    *into = (plan){
        .path = call->arguments[0],
        .rows = g_ptr_array_new_with_free_func(destroy_row),
        .runs = g_ptr_array_new_with_free_func(destroy_run),
        .context = &call->context,
        .run_by_words = g_hash_table_new(g_str_hash, g_str_equal),
    };
    TRY(weft_csv_open(into->path, "network", &call->context, &into->csv, error));
    g_autoptr(GPtrArray) options = g_ptr_array_new();
    struct plan_reader reader = {call, into, .options = options};
    TRY(read_headings(&reader, error));
    size_t rows = weft_csv_rows(into->csv), runs = rows;
    size_t most = (size_t)MOST_RUNS * call->context.limit_scale;
    for (size_t i = 0; i < rows && runs <= most; i++) {
        struct plan_row *row = read_row(&reader, i);
        g_ptr_array_add(into->rows, row);
        runs += MAX(row->runs->len, 1) - 1;
    }
    if (runs > most)
        return weft_fail(error, WEFT_LIMIT,
                         "%s is over the limit of %zu runs" REMEDY
                         "--limit-scale N raises it N times",
                         into->path, most);
    return WEFT_OK;
}
