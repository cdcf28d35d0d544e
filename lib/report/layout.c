#include "report/layout.h"

#include "report/numbers.h"

#include <math.h>

enum {
    VALUES_ON_A_LINE = 8
};

const char *standing_name(weft_standing standing)
{
    static const char *const names[] = {
        [WEFT_STANDING_PLAIN] = "",
        [WEFT_STANDING_EXACT] = "exact",
        [WEFT_STANDING_BOUNDS] = "proven bounds",
        [WEFT_STANDING_AT_LEAST] = "at least",
        [WEFT_STANDING_AT_MOST] = "at most",
        [WEFT_STANDING_ESTIMATE] = "estimate",
        [WEFT_STANDING_SAMPLE] = "sample",
        [WEFT_STANDING_PROVEN] = "proven",
        [WEFT_STANDING_REFUTED] = "refuted",
        [WEFT_STANDING_UNPROVEN] = "unproven",
    };
    return names[standing];
}

static bool has_amount(const weft_report *part)
{
    return weft_report_kind(part->is_interval ? weft_report_at(part, 1) : part) ==
           WEFT_VALUE_NUMBER;
}

static char *list_values(const weft_report *list)
{
    const struct figure *figure = list->figure;
    size_t count = weft_report_count(list), total = MAX(count, list->total);
    size_t shown = MIN(count, figure->most       ? figure->most
                              : figure->unrolled ? count
                                                 : VALUES_ON_A_LINE);
    GString *text = g_string_new(total ? "" : "none");
    for (size_t i = 0; i < shown; i++) {
        weft_report item = *weft_report_at(list, i);
        item.figure = figure;
        g_autofree char *value = layout_value(&item);
        g_string_append_printf(text, "%s%s", !i ? "" : figure->unrolled ? "\n" : ", ", value);
    }
    if (total > shown)
        g_string_append_printf(text, "%sand %s more", figure->unrolled ? "\n" : " ",
                               AMOUNT((double)(total - shown), NULL));
    return g_string_free(text, false);
}

bool layout_amount(const weft_report *part, struct amount *amount)
{
    if (!has_amount(part))
        return false;
    double lower = (part->is_interval ? weft_report_at(part, 0) : part)->number;
    double upper = (part->is_interval ? weft_report_at(part, 1) : part)->number;
    *amount = amount_of(lower, upper, part->figure, part->standing);
    return true;
}

char *layout_value(const weft_report *part)
{
    if (part->words)
        return g_strdup(part->words);
    struct amount amount;
    if (layout_amount(part, &amount))
        return g_strdup(amount.text);
    if (part->kind == WEFT_VALUE_LIST)
        return list_values(part);
    if (part->kind == WEFT_VALUE_FLAG)
        return g_strdup(part->number != 0 ? "yes" : "no");
    if (part->kind == WEFT_VALUE_NONE || part->is_interval)
        return g_strdup("undefined");
    return g_strdup(part->kind == WEFT_VALUE_TEXT ? part->text : "");
}

/* Words that stand in for a value state its standing themselves, the details of an estimate do not
 * repeat it, and "exact" is news only of an interval. */
static char *fact_text(const weft_report *part)
{
    g_autofree char *value = layout_value(part);
    weft_standing standing =
        has_amount(part) && !part->words ? part->standing : WEFT_STANDING_PLAIN;
    const char *name = standing_name(standing), *remark = part->remark ? part->remark : "";
    if ((standing == WEFT_STANDING_ESTIMATE && part->figure->detail) ||
        (standing == WEFT_STANDING_EXACT && !part->is_interval))
        return g_strconcat(value, remark, NULL);
    if (standing == WEFT_STANDING_AT_LEAST || standing == WEFT_STANDING_AT_MOST)
        return g_strconcat(name, " ", value, remark, NULL);
    if (standing == WEFT_STANDING_ESTIMATE || standing == WEFT_STANDING_SAMPLE)
        return g_strconcat(value, " (", name, ")", remark, NULL);
    return g_strconcat(value, *name ? ", " : "", name, remark, NULL);
}

static bool is_empty(const weft_report *part)
{
    if (part->kind == WEFT_VALUE_NUMBER || part->kind == WEFT_VALUE_FLAG)
        return part->number == 0;
    if (part->is_interval)
        return !has_amount(part);
    return part->kind == WEFT_VALUE_TEXT ? !*part->text : !weft_report_count(part);
}

bool layout_shows(const weft_report *part)
{
    if (!report_label(part) || part->hidden)
        return false;
    return part->words || !is_empty(part) || !(part->figure->quiet || !*report_label(part));
}

static void destroy_block(void *data)
{
    struct block *block = data;
    g_free(block->label);
    g_free(block->text);
    g_clear_pointer(&block->columns, g_ptr_array_unref);
    g_free(block);
}

struct block *layout_add(GPtrArray *blocks, enum block_kind kind, const weft_report *part,
                         unsigned depth)
{
    struct block *block = g_new(struct block, 1);
    *block = (struct block){kind, part, depth, .label = g_strdup(report_label(part))};
    g_ptr_array_add(blocks, block);
    return block;
}

static void lay_out(GPtrArray *blocks, const weft_report *part, unsigned depth, bool is_item)
{
    if (!layout_shows(part))
        return;
    guint first = blocks->len;
    bool labelled = *report_label(part);
    const weft_report *item = weft_report_at(part, 0);
    bool has_rows = part->kind == WEFT_VALUE_LIST && !part->words &&
                    weft_report_kind(item) == WEFT_VALUE_SECTION &&
                    (!item->words || part->figure->unrolled);
    depth += part->figure->detail;
    if (part->verbatim) {
        layout_add(blocks, BLOCK_VERBATIM, part, 0)->text = g_strdup(part->text);
    } else if (has_rows && !part->figure->unrolled) {
        layout_tables(blocks, part, depth);
    } else if (labelled || !(has_rows || part->kind == WEFT_VALUE_SECTION)) {
        enum block_kind kind = labelled || depth ? BLOCK_FACT : BLOCK_PARAGRAPH;
        layout_add(blocks, kind, part, depth)->text = has_rows ? g_strdup("") : fact_text(part);
    }
    if (part->kind == WEFT_VALUE_SECTION || (has_rows && part->figure->unrolled)) {
        FOR_EACH_PART (inner, part)
            lay_out(blocks, inner, depth + labelled, has_rows);
    }
    if (blocks->len > first && (is_item || part->figure->apart))
        ((struct block *)blocks->pdata[first])->apart = true;
    for (guint i = first; is_item && i < blocks->len; i++) {
        struct block *block = blocks->pdata[i];
        block->item = block->item ? block->item : part;
    }
}

GPtrArray *layout_report(const weft_report *report)
{
    GPtrArray *blocks = g_ptr_array_new_with_free_func(destroy_block);
    lay_out(blocks, report, 0, false);
    return blocks;
}
