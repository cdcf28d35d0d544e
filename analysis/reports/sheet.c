#include "analysis/reports/sheet.h"

#include <stdarg.h>
#include <stdbool.h>
#include <string.h>

struct sheet {
    const char *alignment;
    GPtrArray *rows; /* of arrays of strings */
    GArray *widths;
};

void text_fact(GString *text, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_printf(text, "%-16s ", label);
    g_string_append_vprintf(text, format, arguments);
    g_string_append_c(text, '\n');
    va_end(arguments);
}

/* An apostrophe keeps a spreadsheet from running the text as a formula. */
void text_csv_cell(GString *text, const char *plain, char after)
{
    char first = plain[strspn(plain, " '")];
    g_autoptr(GString) cell = g_string_new(first && strchr("=+-@\t\r\n", first) ? "'" : "");
    g_string_append(cell, plain);
    g_string_replace(cell, "\"", "\"\"", 0);
    const char *quote = strpbrk(plain, ",;\"\t\r\n") ? "\"" : "";
    g_string_append_printf(text, "%s%s%s%c", quote, cell->str, quote, after);
}

const char *plural(guint64 count)
{
    return count == 1 ? "" : "s";
}

sheet *sheet_create(const char *alignment)
{
    sheet *table = g_new(sheet, 1);
    table->alignment = alignment;
    table->rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    table->widths = g_array_new(false, true, sizeof(int));
    return table;
}

void sheet_destroy(sheet *table)
{
    g_ptr_array_unref(table->rows);
    g_array_unref(table->widths);
    g_free(table);
}

static int width_of(const char *cell)
{
    return (int)g_utf8_strlen(cell, -1);
}

static void add_cell(sheet *table, char *cell)
{
    GPtrArray *row = table->rows->pdata[table->rows->len - 1];
    g_ptr_array_add(row, cell);
    g_array_set_size(table->widths, MAX(table->widths->len, row->len));
    int *width = &g_array_index(table->widths, int, row->len - 1);
    *width = MAX(*width, width_of(cell));
}

void sheet_row(sheet *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(table->rows, g_ptr_array_new_with_free_func(g_free));
    g_autofree char **cells = g_strsplit(line, "\t", -1);
    if (!*cells)
        add_cell(table, g_strdup(""));
    for (char **cell = cells; *cell; cell++)
        add_cell(table, *cell);
}

void sheet_cell(sheet *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_cell(table, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void sheet_append_to(const sheet *table, GString *text)
{
    size_t last = strlen(table->alignment) - 1;
    for (guint r = 0; r < table->rows->len; r++) {
        const GPtrArray *row = table->rows->pdata[r];
        for (guint c = 0; c < row->len; c++) {
            const char *cell = row->pdata[c];
            int padding = g_array_index(table->widths, int, c) - width_of(cell);
            int before = table->alignment[MIN(c, last)] == 'r' ? padding : 0;
            g_string_append_printf(text, "%*s%s%*s", before, "", cell, padding - before + 2, "");
        }
        while (text->len && text->str[text->len - 1] == ' ')
            g_string_truncate(text, text->len - 1);
        g_string_append_c(text, '\n');
    }
}
