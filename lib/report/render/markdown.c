#include "report/render/render.h"

#include <string.h>

/* Escapes whatever could start emphasis, a link, a tag, a formula, an emoji or a new cell. */
static void write_escaped(const char *plain, FILE *stream)
{
    for (const char *at = plain; *at; at++) {
        bool joins_word = at[1] && at[1] != ' ' && !g_ascii_isdigit(at[1]);
        if (strchr("\\`*_[]<>|&~$#@!", *at) || (strchr(".:", *at) && joins_word))
            fputc('\\', stream);
        if (*at == '\n')
            fputs("<br>", stream);
        else
            fputc(g_ascii_iscntrl(*at) ? ' ' : *at, stream);
    }
}

static void write_between(const char *before, const char *plain, const char *after, FILE *stream)
{
    if (!*plain)
        return;
    fputs(before, stream);
    write_escaped(plain, stream);
    fputs(after, stream);
}

static void write_table(const struct block *table, FILE *stream)
{
    static const char *const marks[] = {
        [UNRANKED] = "", [RANK_BEST] = "**", [RANK_MAYBE_BEST] = "*"};
    write_between("**", table->label, "**\n\n", stream);
    for (size_t line = 0; line < table->rows + 2; line++) {
        for (guint c = 0; c < table->columns->len; c++) {
            const struct table_column *column = table->columns->pdata[c];
            fputc('|', stream);
            if (line == 1) {
                fputs(column->numeric ? "---:" : "---", stream);
                continue;
            }
            const char *cell = line ? table_cell(table, line - 2, c) : column->heading;
            const char *mark = marks[line ? table_rank(table, line - 2, c) : UNRANKED];
            fputs(*cell ? " " : "", stream);
            write_between(mark, cell, mark, stream);
            fputc(' ', stream);
        }
        fputs("|\n", stream);
    }
    write_between("\n", table->text, "\n", stream);
    if (table_has_rank(table, RANK_BEST))
        fprintf(stream, "\n**Bold** is %s.\n", rank_meaning(RANK_BEST));
    if (table_has_rank(table, RANK_MAYBE_BEST))
        fprintf(stream, "\n*Italic* %s.\n", rank_meaning(RANK_MAYBE_BEST));
}

static void write_block(const struct block *block, FILE *stream)
{
    if (block->kind == BLOCK_FACT) {
        fprintf(stream, "%*s- ", 2 * (int)block->depth, "");
        write_between("**", block->label, ":** ", stream);
        write_escaped(block->text, stream);
        fputc('\n', stream);
    } else if (block->kind == BLOCK_TABLE) {
        write_table(block, stream);
    } else if (block->kind == BLOCK_PARAGRAPH) {
        write_between("", block->text, "\n", stream);
    } else {
        /* An indented block of code, which nothing in the text can end. */
        g_auto(GStrv) lines = g_strsplit_set(block->text, "\r\n", -1);
        fputs("<!-- -->\n\n", stream);
        for (char **line = lines; *line; line++)
            fprintf(stream, "    %s\n", *line);
    }
}

void render_markdown(const weft_report *report, FILE *stream)
{
    g_autoptr(GPtrArray) blocks = layout_report(report);
    struct block **all = (void *)blocks->pdata;
    for (guint i = 0; i < blocks->len; i++) {
        if (i && (all[i]->apart || all[i]->kind != BLOCK_FACT || all[i - 1]->kind != BLOCK_FACT))
            fputc('\n', stream);
        write_block(all[i], stream);
    }
}
