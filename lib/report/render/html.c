/* A report's blocks as HTML. The markup still reads well where a notebook drops its styles. */
#include "report/render/html.h"

#include "report/layout.h"

#include <string.h>

enum {
    MOST_LARGE_CHARACTERS = 24 /* of a card's value; longer words are set as a sentence */
};

void html_element(GString *html, const char *tag, const char *plain)
{
    g_autofree char *valid = g_utf8_make_valid(plain ? plain : "", -1);
    g_autofree char *escaped = g_markup_escape_text(valid, -1);
    g_string_append_printf(html, "<%s>%s</%.*s>", tag, escaped, (int)strcspn(tag, " "), tag);
}

static const struct block *block_at(const GPtrArray *blocks, guint index)
{
    return blocks->pdata[index];
}

static bool is_headline(const struct block *block)
{
    return block->kind == BLOCK_FACT && block->part->figure->headline;
}

/* The index past a card's evidence. A table would not fit in a card, so it ends that. */
static guint card_end(const GPtrArray *blocks, guint headline)
{
    guint end = headline + 1;
    while (end < blocks->len && block_at(blocks, end)->kind == BLOCK_FACT &&
           block_at(blocks, end)->depth > block_at(blocks, headline)->depth &&
           !is_headline(block_at(blocks, end)))
        end++;
    return end;
}

/* The fact that a block stands under, or NULL. */
static const struct block *parent_of(const GPtrArray *blocks, guint index)
{
    for (guint i = index; i-- > 0 && block_at(blocks, index)->depth;) {
        if (block_at(blocks, i)->depth < block_at(blocks, index)->depth)
            return block_at(blocks, i);
    }
    return NULL;
}

static void append_title(GString *html, const struct block *block, const struct block *parent)
{
    static const char *const badges[] = {
        [WEFT_STANDING_EXACT] = "sure",      [WEFT_STANDING_PROVEN] = "sure",
        [WEFT_STANDING_BOUNDS] = "bound",    [WEFT_STANDING_AT_LEAST] = "bound",
        [WEFT_STANDING_AT_MOST] = "bound",   [WEFT_STANDING_ESTIMATE] = "estimate",
        [WEFT_STANDING_SAMPLE] = "estimate", [WEFT_STANDING_REFUTED] = "bad",
        [WEFT_STANDING_UNPROVEN] = "bad",
    };
    g_autofree char *title =
        g_strjoin(" · ", parent ? parent->label : block->label, parent ? block->label : NULL, NULL);
    html_element(g_string_append(html, "<div class=\"title\">"), "h3", title);
    weft_standing standing = block->part->standing;
    if (!standing && block->part->uncertain)
        standing = WEFT_STANDING_ESTIMATE;
    bool has_value = layout_amount(block->part, &(struct amount){0});
    if (standing >= WEFT_STANDING_PROVEN || (standing && has_value))
        g_string_append_printf(html, "<span class=\"badge %s\">%s</span>", badges[standing],
                               standing_name(standing));
    g_string_append(html, "</div>");
}

static void append_value(GString *html, const weft_report *part)
{
    struct amount amount;
    if (!part->words && layout_amount(part, &amount)) {
        html_element(g_string_append(html, "<p class=\"value\">"), "strong", amount.value);
        html_element(g_string_append_c(html, ' '), "small", amount.unit);
    } else {
        g_autofree char *words = layout_value(part);
        bool large = g_utf8_strlen(words, -1) <= MOST_LARGE_CHARACTERS;
        html_element(g_string_append(html, "<p class=\"value\">"), large ? "strong" : "span",
                     words);
    }
    g_string_append(html, "</p>");
}

static void append_line(GString *list, const char *label, const char *text)
{
    g_autofree char *lead = g_strdup_printf("%c%s: ", g_ascii_toupper(*label), label + !!*label);
    g_string_append(list, "<li>");
    if (*label)
        html_element(list, "b", lead);
    html_element(list, "span", text);
}

static char *evidence_list(const GPtrArray *blocks, guint headline)
{
    const weft_report *whole = block_at(blocks, headline)->part;
    const struct block *parent = parent_of(blocks, headline);
    GString *list = g_string_new(NULL);
    if (whole->remark)
        append_line(list, "", whole->remark + strspn(whole->remark, ",.:; "));
    if (parent && *parent->text)
        append_line(list, "", parent->text);
    for (guint i = headline + 1, end = card_end(blocks, headline); i < end; i++) {
        const struct block *line = block_at(blocks, i);
        /* Lines wrap in a card, so only a list's items keep their breaks. */
        g_autoptr(GString) text = g_string_new(line->text);
        if (line->part->kind != WEFT_VALUE_LIST)
            g_string_replace(text, "\n", " ", 0);
        g_auto(GStrv) items = g_strsplit(text->str, "\n", -1);
        append_line(list, line->label, *items ? *items : "");
        for (size_t k = 1; *items && items[k]; k++)
            append_line(list, "", items[k]);
        double percent = 100 * line->part->number / whole->number;
        if (line->part->figure->share && whole->number > 0)
            g_string_append_printf(list, " <span>(%.1f%%)</span><i style=\"width:%.1f%%\"></i>",
                                   percent, percent);
    }
    return g_string_free(list, false);
}

/* Those of one item of a list, or of none. Cards without evidence are smaller, and come first. */
static void append_cards(GString *html, const GPtrArray *blocks, const weft_report *item)
{
    g_autoptr(GString) small = g_string_new(NULL);
    g_autoptr(GString) large = g_string_new(NULL);
    for (guint i = 0; i < blocks->len; i++) {
        const struct block *block = block_at(blocks, i);
        if (!is_headline(block) || block->item != item)
            continue;
        g_autofree char *evidence = evidence_list(blocks, i);
        GString *cards = g_string_append(*evidence ? large : small, "<div class=\"card\">");
        append_title(cards, block, parent_of(blocks, i));
        append_value(cards, block->part);
        g_string_append_printf(cards, "<ul>%s</ul></div>\n", evidence);
    }
    if (small->len)
        g_string_append_printf(html, "<div class=\"cards small\">\n%s</div>\n", small->str);
    if (large->len)
        g_string_append_printf(html, "<div class=\"cards\">\n%s</div>\n", large->str);
}

void html_cards(GString *html, const weft_report *report)
{
    g_autoptr(GPtrArray) blocks = layout_report(report);
    append_cards(html, blocks, NULL);
}

static void append_table(GString *html, const struct block *table)
{
    static const char *const ranks[] = {
        [UNRANKED] = "", [RANK_BEST] = " best", [RANK_MAYBE_BEST] = " maybe-best"};
    if (*table->label)
        html_element(html, "h4", table->label);
    g_string_append(html, "<div class=\"scroll\"><table class=\"columns\">");
    for (size_t r = 0; r <= table->rows; r++) {
        g_string_append(html, r == 0 ? "<thead><tr>" : r == 1 ? "\n<tbody><tr>" : "\n<tr>");
        for (guint c = 0; c < table->columns->len; c++) {
            const struct table_column *column = table->columns->pdata[c];
            g_autofree char *tag = g_strdup_printf("%s class=\"%s%s\"", r ? "td" : "th",
                                                   column->numeric ? "number" : "words",
                                                   r ? ranks[table_rank(table, r - 1, c)] : "");
            html_element(html, tag, r ? table_cell(table, r - 1, c) : column->heading);
        }
    }
    g_string_append(html, "</table></div>\n");
    if (*table->text)
        html_element(html, "p class=\"note\"", table->text);
    for (enum rank rank = RANK_BEST; rank <= RANK_MAYBE_BEST; rank++) {
        g_autofree char *tag = g_strdup_printf("span class=\"legend%s\"", ranks[rank]);
        if (table_has_rank(table, rank))
            html_element(html, tag, rank_meaning(rank));
    }
}

static void append_fact(GString *html, const struct block *fact, bool apart)
{
    g_autofree char *tag = g_strdup_printf("th scope=\"row\" style=\"--depth:%u\"", fact->depth);
    g_string_append_printf(html, "<tr class=\"%s%s\">", fact->depth ? "evidence" : "fact",
                           apart ? " apart" : "");
    html_element(html, tag, fact->label);
    html_element(html, "td", fact->text);
    g_string_append_c(html, '\n');
}

/* Successive facts are gathered in `facts`, to make one table. */
static void end_facts(GString *html, GString *facts)
{
    if (facts->len)
        g_string_append_printf(html, "<table class=\"facts\">\n%s</table>\n", facts->str);
    g_string_truncate(facts, 0);
}

/* An item of a list has its own cards, where the first of them stands. */
void html_other_figures(GString *html, const weft_report *report)
{
    g_autoptr(GPtrArray) blocks = layout_report(report);
    g_autoptr(GString) facts = g_string_new(NULL);
    g_autoptr(GHashTable) with_cards = g_hash_table_new(NULL, NULL);
    bool apart = false;
    for (guint i = 0; i < blocks->len; i++) {
        const struct block *block = block_at(blocks, i);
        apart |= block->apart;
        if (is_headline(block)) {
            if (block->item && g_hash_table_add(with_cards, (void *)block->item)) {
                end_facts(html, facts);
                append_cards(html, blocks, block->item);
            }
            /* Evidence that the card has no room for needs its figure's line above it. */
            i = card_end(blocks, i) - 1;
            if (i + 1 == blocks->len || block_at(blocks, i + 1)->depth <= block->depth)
                continue;
        }
        if (block->kind != BLOCK_FACT)
            end_facts(html, facts);
        if (block->kind == BLOCK_FACT)
            append_fact(facts, block, apart);
        else if (block->kind == BLOCK_TABLE)
            append_table(html, block);
        else
            html_element(html, block->kind == BLOCK_VERBATIM ? "pre" : "p class=\"text\"",
                         block->text);
        apart = false;
    }
    end_facts(html, facts);
}
