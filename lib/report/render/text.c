#include "report/render/render.h"

enum {
    LEAST_LABEL_WIDTH = 16,
    INDENT = 2,
};

static int width_of(const char *text)
{
    return (int)g_utf8_strlen(text, -1);
}

/* A name from a file may hold a terminal's control characters. */
static void write_line(GString *line, FILE *stream)
{
    for (char *at = g_strchomp(line->str); *at; at++)
        fputc(g_ascii_iscntrl(*at) ? ' ' : *at, stream);
    fputc('\n', stream);
    g_string_truncate(line, 0);
}

static void append_padded(GString *line, const char *text, int width, bool right)
{
    int padding = MAX(width - width_of(text), 0);
    g_string_append_printf(line, "%*s%s%*s", right ? padding : 0, "", text, right ? 0 : padding,
                           "");
}

static void write_lines(const struct block *block, int label_width, GString *line, FILE *stream)
{
    g_autofree char *label = g_strdup_printf("%*s%s", INDENT * (int)block->depth, "", block->label);
    g_auto(GStrv) lines = g_strsplit(*block->text ? block->text : " ", "\n", -1);
    for (char **text = lines; *text; text++) {
        if (block->kind == BLOCK_FACT)
            append_padded(line, text == lines ? label : "", label_width + 1, false);
        write_line(g_string_append(line, *text), stream);
    }
}

static void write_table(const struct block *table, GString *line, FILE *stream)
{
    static const char marks[] = {[UNRANKED] = ' ', [RANK_BEST] = '*', [RANK_MAYBE_BEST] = '?'};
    bool ranked = table_has_rank(table, RANK_BEST) || table_has_rank(table, RANK_MAYBE_BEST);
    int indent = INDENT * (int)table->depth;
    if (*table->label) {
        g_string_printf(line, "%*s%s:", indent, "", table->label);
        write_line(line, stream);
        indent += INDENT;
    }
    g_autofree int *widths = g_new0(int, table->columns->len);
    for (guint c = 0; c < table->columns->len; c++) {
        widths[c] = width_of(((struct table_column *)table->columns->pdata[c])->heading);
        for (size_t r = 0; r < table->rows; r++)
            widths[c] = MAX(widths[c], width_of(table_cell(table, r, c)));
    }
    for (size_t r = 0; r <= table->rows; r++) {
        for (guint c = 0; c < table->columns->len; c++) {
            const struct table_column *column = table->columns->pdata[c];
            append_padded(line, "", c ? INDENT : indent, false);
            append_padded(line, r ? table_cell(table, r - 1, c) : column->heading, widths[c],
                          column->numeric);
            if (ranked && c)
                g_string_append_printf(line, " %c", marks[r ? table_rank(table, r - 1, c) : 0]);
        }
        write_line(line, stream);
    }
    if (*table->text)
        fprintf(stream, "%*s%s\n", indent, "", table->text);
    fputs(ranked ? "\n" : "", stream);
    for (enum rank rank = RANK_BEST; rank <= RANK_MAYBE_BEST; rank++) {
        if (table_has_rank(table, rank))
            fprintf(stream, "%*s%c %s\n", indent, "", marks[rank], rank_meaning(rank));
    }
}

static bool stands_alone(const struct block *block)
{
    return block->kind == BLOCK_TABLE && !block->depth;
}

void render_text(const weft_report *report, FILE *stream)
{
    g_autoptr(GPtrArray) blocks = layout_report(report);
    struct block **all = (void *)blocks->pdata;
    g_autoptr(GString) line = g_string_new(NULL);
    int label_width = LEAST_LABEL_WIDTH;
    for (guint i = 0; i < blocks->len; i++) {
        if (all[i]->kind == BLOCK_FACT)
            label_width = MAX(label_width, INDENT * (int)all[i]->depth + width_of(all[i]->label));
    }
    for (guint i = 0; i < blocks->len; i++) {
        if (i && (all[i]->apart || stands_alone(all[i]) || stands_alone(all[i - 1])))
            fputc('\n', stream);
        if (all[i]->kind == BLOCK_VERBATIM)
            fputs(all[i]->text, stream);
        else if (all[i]->kind == BLOCK_TABLE)
            write_table(all[i], line, stream);
        else
            write_lines(all[i], label_width, line, stream);
    }
}
