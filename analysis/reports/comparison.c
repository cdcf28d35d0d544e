/* The formats that a comparison is written in. */
#include "analysis/reports/comparison.h"

#include "analysis/reports/json.h"
#include "analysis/reports/sheet.h"

#include <math.h>
#include <string.h>

struct comparison {
    const json_t *result, *networks, *notes;
    size_t count;
    const GPtrArray *rows;
};

struct comparison_format {
    weft_info info;
    const char *extension;
    void (*write)(const struct comparison *table, GString *text);
};

static const char *name_at(const struct comparison *table, size_t index)
{
    return json_string_value(json_object_get(json_array_get(table->networks, index), "network"));
}

static const char *note_at(const struct comparison *table, size_t index)
{
    return json_string_value(json_array_get(table->notes, index));
}

static bool any_has(const struct comparison *table, enum standing standing)
{
    for (guint r = 0; r < table->rows->len; r++) {
        const struct comparison_row *row = table->rows->pdata[r];
        for (size_t i = 0; i < table->count; i++) {
            if (row->cells[i].standing == standing)
                return true;
        }
    }
    return false;
}

static const char overlap_meaning[] =
    "may be the best: bounds overlap, or a figure is a sample or an estimate";

static void write_text(const struct comparison *table, GString *text)
{
    static const char *const marks[] = {
        [STANDING_NONE] = "  ", [STANDING_BEST] = " *", [STANDING_MAYBE_BEST] = " ?"};
    g_autoptr(sheet) columns = sheet_create("lr");
    sheet_row(columns, "%s", "");
    for (size_t i = 0; i < table->count; i++)
        sheet_cell(columns, "%s  ", name_at(table, i));
    for (guint r = 0; r < table->rows->len; r++) {
        const struct comparison_row *row = table->rows->pdata[r];
        sheet_row(columns, "%s", row->label);
        for (const struct comparison_cell *cell = row->cells; cell < row->cells + table->count;
             cell++)
            sheet_cell(columns, "%s%s", cell->text ? cell->text : "-", marks[cell->standing]);
    }
    sheet_append_to(columns, text);
    g_string_append(text, "\n* the best in its row\n");
    if (any_has(table, STANDING_MAYBE_BEST))
        g_string_append_printf(text, "? %s\n", overlap_meaning);
    for (size_t n = 0; n < json_array_size(table->notes); n++)
        g_string_append_printf(text, "%s\n", note_at(table, n));
}

/* Escapes whatever could start emphasis, a link, a tag, a formula, an emoji or a new cell. */
static void append_markdown(GString *text, const char *plain)
{
    for (const char *at = plain; *at; at++) {
        bool joins_word = at[1] && at[1] != ' ' && !g_ascii_isdigit(at[1]);
        if (strchr("\\`*_[]<>|&~$#@!", *at) || (strchr(".:", *at) && joins_word))
            g_string_append_c(text, '\\');
        g_string_append_c(text, g_ascii_iscntrl(*at) ? ' ' : *at);
    }
}

static void write_markdown_row(const struct comparison_row *row, GString *text)
{
    static const char *const marks[] = {
        [STANDING_NONE] = "", [STANDING_BEST] = "**", [STANDING_MAYBE_BEST] = "*"};
    g_string_append(text, "\n| ");
    append_markdown(text, row->label);
    g_string_append(text, " |");
    for (const struct comparison_cell *cell = row->cells; cell < row->cells + row->cell_count;
         cell++) {
        g_string_append_printf(text, " %s", marks[cell->standing]);
        append_markdown(text, cell->text ? cell->text : "-");
        g_string_append_printf(text, "%s |", marks[cell->standing]);
    }
}

static void write_markdown(const struct comparison *table, GString *text)
{
    g_string_append(text, "| |");
    for (size_t i = 0; i < table->count; i++) {
        g_string_append_c(text, ' ');
        append_markdown(text, name_at(table, i));
        g_string_append(text, " |");
    }
    g_string_append(text, "\n|---|");
    for (size_t i = 0; i < table->count; i++)
        g_string_append(text, "---:|");
    for (guint r = 0; r < table->rows->len; r++)
        write_markdown_row(table->rows->pdata[r], text);
    g_string_append(text, "\n\n**Bold** is the best in its row.\n");
    if (any_has(table, STANDING_MAYBE_BEST))
        g_string_append_printf(text, "*Italic* %s.\n", overlap_meaning);
    for (size_t n = 0; n < json_array_size(table->notes); n++) {
        g_string_append(text, "\nNote: ");
        append_markdown(text, note_at(table, n));
        g_string_append_c(text, '\n');
    }
}

static void append_csv_standing(const struct comparison *table, const struct comparison_row *row,
                                enum standing standing, GString *text, char after)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < table->count; i++) {
        if (row->cells[i].standing == standing)
            g_string_append_printf(names, "%s%s", names->len ? " and " : "", name_at(table, i));
    }
    text_csv_cell(text, names->str, after);
}

static void write_csv_row(const struct comparison *table, const struct comparison_row *row,
                          bool upper, GString *text)
{
    g_autoptr(GString) label = g_string_new(row->label);
    if (row->is_interval)
        g_string_append(label, upper ? " upper bound" : " lower bound");
    if (row->unit)
        g_string_append_printf(label, " (%s)", row->unit);
    text_csv_cell(text, label->str, ',');
    for (const struct comparison_cell *cell = row->cells; cell < row->cells + table->count;
         cell++) {
        double figure = upper ? cell->upper : cell->lower;
        if (isfinite(figure))
            g_string_append_printf(text, "%.15g,", figure);
        else
            text_csv_cell(text, cell->text && isnan(figure) ? cell->text : "", ',');
    }
    append_csv_standing(table, row, STANDING_BEST, text, ',');
    append_csv_standing(table, row, STANDING_MAYBE_BEST, text, '\n');
}

static void write_csv(const struct comparison *table, GString *text)
{
    g_string_append(text, "figure,");
    for (size_t i = 0; i < table->count; i++)
        text_csv_cell(text, name_at(table, i), ',');
    g_string_append(text, "best,maybe_best\n");
    for (guint r = 0; r < table->rows->len; r++) {
        const struct comparison_row *row = table->rows->pdata[r];
        write_csv_row(table, row, false, text);
        if (row->is_interval)
            write_csv_row(table, row, true, text);
    }
    for (size_t n = 0; n < json_array_size(table->notes); n++) {
        g_autofree char *note = g_strconcat("Note: ", note_at(table, n), NULL);
        text_csv_cell(text, note, ',');
        for (size_t i = 0; i <= table->count; i++)
            g_string_append_c(text, ',');
        g_string_append_c(text, '\n');
    }
}

static void write_json(const struct comparison *table, GString *text)
{
    g_autofree char *dump = json_dumps(table->result, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    g_string_append_printf(text, "%s\n", dump);
}

static void write_html(const struct comparison *table, GString *text)
{
    write_text(table, text);
}

static const struct comparison_format formats[] = {
    {{"text", "Aligned columns"}, ".txt", write_text},
    {{"markdown", "A table, with the best in bold"}, ".md", write_markdown},
    {{"csv", "Plain numbers, and the best by name"}, ".csv", write_csv},
    {{"json", "The same as --json"}, ".json", write_json},
    {{"html", "One page, with plots and diagrams"}, ".html", write_html},
};

bool comparison_is_page(const struct comparison_format *format)
{
    return format->write == write_html;
}

weft_info comparison_format_info(size_t index)
{
    return index < G_N_ELEMENTS(formats) ? formats[index].info : (weft_info){0};
}

weft_status comparison_choose_format(const weft_request *call,
                                     const struct comparison_format **format, weft_error *error)
{
    const char *name = option_text(call, "format"), *path = option_text(call, "output");
    const char *extension = path ? strrchr(path, '.') : NULL;
    const char *wanted = name ? name : extension ? extension + 1 : "text";
    *format = name ? NULL : &formats[0];
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (g_ascii_strcasecmp(wanted, formats[i].info.name) == 0 ||
            g_ascii_strcasecmp(wanted, formats[i].extension + 1) == 0)
            *format = &formats[i];
    }
    if (!*format)
        return weft_fail(
            error, WEFT_INVALID,
            "unknown format '%s'" REMEDY "--format takes text, markdown, csv, json or html", name);
    if (name && option_flag(call, "json") && (*format)->write != write_json)
        return weft_fail(error, WEFT_INVALID, "give either --json or --format %s", name);
    return WEFT_OK;
}

static json_t *indices_with(const struct comparison_row *row, enum standing standing)
{
    json_t *indices = json_array();
    for (size_t i = 0; i < row->cell_count; i++) {
        if (row->cells[i].standing == standing)
            json_array_append_new(indices, json_integer((json_int_t)i));
    }
    return indices;
}

void comparison_write(json_t *result, const struct comparison_format *format, GString *text)
{
    const json_t *networks = json_object_get(result, "networks");
    g_autoptr(GPtrArray) rows = comparison_rows(networks);
    json_t *standings = json_array(), *notes = comparison_notes(networks);
    for (guint r = 0; r < rows->len; r++) {
        const struct comparison_row *row = rows->pdata[r];
        json_array_append_new(standings,
                              json_pack("{sososo}", "label", json_text(row->label), "best",
                                        indices_with(row, STANDING_BEST), "maybe_best",
                                        indices_with(row, STANDING_MAYBE_BEST)));
    }
    json_object_set_new(result, "rows", standings);
    json_object_set_new(result, "notes", notes);
    format->write(&(struct comparison){result, networks, notes, json_array_size(networks), rows},
                  text);
}
