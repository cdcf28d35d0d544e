/* A list of sections, laid out as tables with a column for each figure. */
#include "report/layout.h"
#include "report/numbers.h"

#include <math.h>
#include <string.h>

/* The parts that one figure has in the rows; NULL where a row has none. */
struct gathered {
    const weft_report *first;
    const char *caption; /* of its table; NULL for the first */
    GPtrArray *parts;
};

static bool same_column(const weft_report *a, const weft_report *b)
{
    return a->figure == b->figure && !g_strcmp0(a->key, b->key) && !g_strcmp0(a->label, b->label);
}

/* A column that earlier rows lack goes before the next one that they have, so rows that differ
 * still keep their order. `end` is past the row's last column so far. */
static void gather(GArray *columns, const weft_report *section, const char *outer, size_t row,
                   size_t rows, guint *end)
{
    FOR_EACH_PART (part, section) {
        const char *caption = outer ? outer : part->figure->table;
        if (!layout_shows(part) || (!*report_label(part) && part->kind == WEFT_VALUE_LIST))
            continue;
        if (part->kind == WEFT_VALUE_SECTION && !part->is_interval && !part->words) {
            gather(columns, part, caption, row, rows, end);
            continue;
        }
        struct gathered *all = (void *)columns->data;
        guint c = 0;
        while (c < columns->len && (!same_column(all[c].first, part) ||
                                    g_strcmp0(all[c].caption, caption) || all[c].parts->pdata[row]))
            c++;
        if (c == columns->len) {
            struct gathered added = {part, caption, g_ptr_array_new()};
            g_ptr_array_set_size(added.parts, (int)rows);
            g_array_insert_val(columns, c = *end, added);
        }
        g_array_index(columns, struct gathered, c).parts->pdata[row] = (void *)part;
        *end = MAX(*end, c + 1);
    }
}

static bool is_bare_number(const weft_report *part)
{
    return weft_report_kind(part) == WEFT_VALUE_NUMBER && !part->words;
}

/* Enough for the figure's digits in the largest number, and for up to three in the smallest. -1 if
 * the numbers are too far apart for one choice, or must be rounded in their own way. */
static int choose_decimals(const struct gathered *column, double scale)
{
    const struct figure *figure = column->first->figure;
    double least = INFINITY, most = 0;
    int needed = 0;
    for (guint r = 0; r < column->parts->len; r++) {
        const weft_report *part = column->parts->pdata[r];
        if (!is_bare_number(part) || part->number == 0)
            continue;
        if (part->standing != WEFT_STANDING_PLAIN && part->standing != WEFT_STANDING_EXACT)
            return -1;
        double size = fabs(part->number * scale);
        least = fmin(least, size);
        most = fmax(most, size);
        while (needed < 9 && fabs(remainder(size * pow(10, needed), 1)) > 1e-9 * size)
            needed++;
    }
    if (most == 0)
        return 0;
    int digits = figure->digits ? figure->digits : 4;
    int for_most = digits - 1 - (int)floor(log10(most));
    int for_least = MIN(digits, 3) - 1 - (int)floor(log10(least));
    int decimals = MIN(needed, MAX(for_most, for_least));
    return decimals > 6 ? -1 : MAX(decimals, 0);
}

static char *cell_text(const weft_report *part, int decimals, double scale)
{
    if (!part || (part->kind == WEFT_VALUE_NONE && !part->words))
        return g_strdup("-");
    g_autofree char *value = NULL;
    if (!is_bare_number(part))
        value = layout_value(part);
    else if (decimals >= 0)
        value = g_strdup(amount_fixed(part->number * scale, decimals).value);
    else
        value = g_strdup(amount_of(part->number * scale, part->number * scale,
                                   &(struct figure){.digits = part->figure->digits}, part->standing)
                             .value);
    return g_strconcat(value, is_bare_number(part) && scale != 1 ? "%" : "", part->remark, NULL);
}

static void destroy_column(void *data)
{
    struct table_column *column = data;
    g_free(column->heading);
    g_ptr_array_unref(column->cells);
    g_ptr_array_unref(column->parts);
    g_free(column);
}

/* A bare number's unit goes into the heading, unless the label says it. */
static void add_column(struct block *table, const struct gathered *gathered)
{
    const char *label = report_label(gathered->first), *unit = gathered->first->figure->unit;
    double scale = unit && *unit == '%' ? 100 : 1;
    int decimals = choose_decimals(gathered, scale);
    struct table_column *column = g_new(struct table_column, 1);
    *column = (struct table_column){.cells = g_ptr_array_new_with_free_func(g_free),
                                    .parts = g_ptr_array_ref(gathered->parts)};
    bool bare = false;
    for (guint r = 0; r < table->rows; r++) {
        const weft_report *part = gathered->parts->pdata[r];
        bare |= is_bare_number(part);
        column->numeric |= part && (part->kind == WEFT_VALUE_NUMBER || part->is_interval);
        g_ptr_array_add(column->cells, cell_text(part, decimals, scale));
    }
    struct amount plural = amount_unit(unit && bare && scale == 1 ? unit : "", false);
    column->heading = strcasestr(label, plural.unit)
                          ? g_strdup(label)
                          : g_strdup_printf("%s (%s)", label, plural.unit);
    g_ptr_array_add(table->columns, column);
}

static struct block *start_table(GPtrArray *blocks, const weft_report *list, unsigned depth,
                                 const char *caption, size_t rows, size_t more)
{
    struct block *table = layout_add(blocks, BLOCK_TABLE, list, depth);
    g_autofree char *own = table->label;
    table->label = caption ? g_strdup(caption) : g_strconcat(own, list->remark, NULL);
    table->columns = g_ptr_array_new_with_free_func(destroy_column);
    table->rows = rows;
    table->text = more ? g_strdup_printf("and %s more", AMOUNT((double)more, NULL)) : g_strdup("");
    return table;
}

void layout_tables(GPtrArray *blocks, const weft_report *list, unsigned depth)
{
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    size_t more = MAX(weft_report_count(list), list->total) - weft_report_count(list);
    FOR_EACH_PART (row, list) {
        if (!row->hidden && list->figure->most && shown->len == list->figure->most)
            more++;
        else if (!row->hidden)
            g_ptr_array_add(shown, (void *)row);
    }
    size_t rows = shown->len;
    g_autoptr(GArray) columns = g_array_new(false, false, sizeof(struct gathered));
    for (size_t r = 0; r < rows; r++)
        gather(columns, shown->pdata[r], NULL, r, rows, &(guint){0});
    const struct gathered *all = (void *)columns->data;
    g_autoptr(GHashTable) tables = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint c = 0; c < columns->len; c++) {
        const char *caption = all[c].caption;
        struct block *table = g_hash_table_lookup(tables, caption ? caption : "");
        if (!table) {
            table = start_table(blocks, list, depth, caption, rows, more);
            g_hash_table_insert(tables, (void *)(caption ? caption : ""), table);
            if (c)
                add_column(table, &all[0]);
        }
        add_column(table, &all[c]);
    }
    for (guint c = 0; c < columns->len; c++)
        g_ptr_array_unref(all[c].parts);
}

enum rank table_rank(const struct block *table, size_t row, size_t column)
{
    const weft_report *part =
        ((const struct table_column *)table->columns->pdata[column])->parts->pdata[row];
    return part ? part->rank : UNRANKED;
}

bool table_has_rank(const struct block *table, enum rank rank)
{
    for (size_t i = 0; i < table->rows * table->columns->len; i++) {
        if (table_rank(table, i % table->rows, i / table->rows) == rank)
            return true;
    }
    return false;
}

const char *rank_meaning(enum rank rank)
{
    return rank == RANK_BEST
               ? "the best in its row"
               : "may be the best: bounds overlap, or a figure is a sample or an estimate";
}
