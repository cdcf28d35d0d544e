/* The rows of a comparison, and who is best in each. */
#include "analysis/reports/comparison.h"

#include "report/numbers.h"

#include <math.h>

#define FIGURE_GROUP "compare"

/* One network's value for a figure. */
struct compared_cell {
    const weft_report *part; /* NULL where it has none */
    double lower, upper;     /* equal unless it is an interval; NAN for words */
    enum rank rank;
};

struct compared_row {
    const struct figure *figure;
    const char *label, *qualifier;
    size_t count;
    struct compared_cell cells[];
};

/* A walk through one network's figures. */
struct row_gatherer {
    GPtrArray *rows;
    size_t network, count;
    guint end; /* past its last row so far, which is where a new one goes */
};

static struct compared_cell read_cell(const weft_report *part)
{
    struct compared_cell cell = {part, NAN, NAN};
    if (part->is_interval) {
        cell.lower = weft_report_number(weft_report_at(part, 0), "");
        cell.upper = weft_report_number(weft_report_at(part, 1), "");
    } else if (part->kind == WEFT_VALUE_NUMBER) {
        cell.lower = cell.upper = part->number;
    } else if (part->kind == WEFT_VALUE_LIST) {
        cell.lower = cell.upper = (double)weft_report_count(part);
    }
    if (isnan(cell.lower + cell.upper) && part->kind != WEFT_VALUE_TEXT &&
        part->kind != WEFT_VALUE_FLAG)
        cell.part = NULL;
    /* An exact interval may still have its ends rounded outward. */
    if (part->standing == WEFT_STANDING_EXACT && cell.lower < cell.upper) {
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(digits, sizeof digits, "%.7g", (cell.lower + cell.upper) / 2);
        cell.lower = cell.upper = g_ascii_strtod(digits, NULL);
    }
    /* A figure that is a bound by its definition is compared as it stands. */
    if (cell.part && part->standing == WEFT_STANDING_AT_LEAST && !part->figure->standing)
        cell.upper = INFINITY;
    return cell;
}

static bool is_row_for(const struct compared_row *row, const char *label, const char *qualifier)
{
    return g_str_equal(row->label, label) &&
           (!row->qualifier || !qualifier || g_str_equal(row->qualifier, qualifier));
}

static void add_cell(struct row_gatherer *gatherer, const weft_report *part, const char *qualifier)
{
    const char *label = part->figure->row ? part->figure->row : report_label(part);
    GPtrArray *rows = gatherer->rows;
    guint r = 0;
    while (r < rows->len && !is_row_for(rows->pdata[r], label, qualifier))
        r++;
    if (r == rows->len) {
        struct compared_row *added =
            g_malloc0(sizeof *added + gatherer->count * sizeof *added->cells);
        *added = (struct compared_row){part->figure, label, NULL, gatherer->count};
        r = gatherer->end;
        g_ptr_array_insert(rows, (int)r, added);
    }
    struct compared_row *row = rows->pdata[r];
    row->qualifier = qualifier ? qualifier : row->qualifier;
    row->cells[gatherer->network] = read_cell(part);
    gatherer->end = MAX(gatherer->end, r + 1);
}

static void gather_cells(struct row_gatherer *gatherer, const weft_report *parent,
                         const char *qualifier)
{
    /* A routing that drops pairs or can deadlock would win by what it leaves undone. */
    bool unsafe = weft_report_find(parent, "safe") && !weft_report_flag(parent, "safe");
    FOR_EACH_PART (part, parent) {
        const char *own = part->qualifier ? part->qualifier : qualifier;
        enum better better = part->figure->better;
        if (better == NEITHER_IS_BETTER || (better && !unsafe))
            add_cell(gatherer, part, own);
        if (parent->kind == WEFT_VALUE_SECTION || part->qualifier)
            gather_cells(gatherer, part, own);
    }
}

static bool is_uncertain(const struct compared_cell *cell)
{
    return cell->part->uncertain || cell->part->standing == WEFT_STANDING_ESTIMATE;
}

/* The best or the worst that a value may be, signed so that more is better. */
static double extreme(const struct compared_cell *cell, bool best)
{
    const struct figure *figure = cell->part->figure;
    double most = cell->upper + cell->part->above + figure->tolerance * cell->lower;
    double least = cell->lower - cell->part->below - figure->tolerance * cell->lower;
    if (figure->better == MORE_IS_BETTER)
        return best ? most : least;
    return best ? -least : -most;
}

/* Figures that differ only by rounding are a tie. */
static bool exceeds(double a, double b)
{
    return a > b && (isinf(b) || a - b > 1e-9 * fabs(b));
}

static enum rank rank_of(const struct compared_row *row, const struct compared_cell *own)
{
    bool may_lose = is_uncertain(own);
    for (const struct compared_cell *other = row->cells; other < row->cells + row->count; other++) {
        if (other == own || !other->part)
            continue;
        if (exceeds(extreme(other, false), extreme(own, true)))
            return UNRANKED;
        may_lose |= is_uncertain(other) || exceeds(extreme(other, true), extreme(own, false));
    }
    return may_lose ? RANK_MAYBE_BEST : RANK_BEST;
}

/* Returns whether any network has a value. Where all are equal there is nothing to mark. */
static bool rank_cells(struct compared_row *row)
{
    bool any = false, all_tie = true;
    for (struct compared_cell *cell = row->cells; cell < row->cells + row->count; cell++) {
        any |= cell->part != NULL;
        if (cell->part && row->figure->better != NEITHER_IS_BETTER) {
            cell->rank = rank_of(row, cell);
            all_tie &= cell->rank == RANK_BEST;
        }
    }
    for (size_t i = 0; all_tie && i < row->count; i++)
        row->cells[i].rank = UNRANKED;
    return any;
}

static const char *name_of(const weft_report *networks, size_t index)
{
    return weft_report_text(weft_report_at(networks, index), "network");
}

/* Adds one end of a value, or its words, in the column of a network. */
static weft_report *report_cell(weft_report *row, const char *network,
                                const struct compared_cell *cell, bool upper)
{
    const weft_report *part = cell->part;
    weft_report *added;
    if (!part || part->kind == WEFT_VALUE_TEXT)
        added = report_text(row, NULL, part ? part->text : NULL);
    else if (part->kind == WEFT_VALUE_FLAG)
        added = report_text(row, NULL, weft_report_flag(part, "") ? "yes" : "NO");
    else
        added = report_number(row, NULL, upper ? cell->upper : cell->lower);
    return report_name(added, NULL, network);
}

/* A row has the unit that suits its smallest value above 0, so that none starts with zeros. */
static double smallest_size(const struct compared_row *row)
{
    double least = INFINITY;
    for (const struct compared_cell *cell = row->cells; cell < row->cells + row->count; cell++) {
        double size = fabs(isinf(cell->upper) ? cell->lower : cell->upper);
        if (cell->part && size > 0)
            least = fmin(least, size);
    }
    return isinf(least) ? 0 : least;
}

/* The label says what is counted, so people get only the symbol of a unit. */
static void say_amount(weft_report *shown, const struct compared_cell *cell, double size)
{
    const weft_report *part = cell->part;
    const char *unit = part->figure->unit;
    const struct figure brief = {.unit = !g_strcmp0(unit, "%") ? unit : unit_symbol(unit),
                                 .digits = part->figure->digits};
    bool open = isinf(cell->upper);
    report_say(shown, "%s%s%s", open ? "at least " : "",
               amount_in_unit_of(size, cell->lower, open ? cell->lower : cell->upper, &brief,
                                 part->standing)
                   .text,
               part->standing == WEFT_STANDING_SAMPLE ? " (sample)" : "");
}

static void report_compared_row(weft_report *section, const weft_report *networks,
                                const struct compared_row *row, const char *label)
{
    REPORT_TEXT(section, label, "rows[].label", "", "The figure that is compared");
    weft_report *best = REPORT_LIST(section, "rows[].best", NULL,
                                    "The networks that no other can beat, as indices into "
                                    "`networks`. It is empty if all are equal");
    weft_report *maybe = REPORT_LIST(
        section, "rows[].maybe_best", NULL,
        "Those still in the running, where bounds overlap or a figure is a sample or an estimate");
    for (size_t i = 0; i < row->count; i++) {
        const struct compared_cell *cell = &row->cells[i];
        weft_report *shown = report_cell(section, name_of(networks, i), cell, false);
        if (shown->kind == WEFT_VALUE_NUMBER)
            say_amount(shown, cell, smallest_size(row));
        shown->rank = cell->rank;
        if (cell->rank)
            report_number(cell->rank == RANK_BEST ? best : maybe, NULL, (double)i);
    }
}

static void name_ranked(weft_report *line, const char *heading, const weft_report *networks,
                        const struct compared_row *row, enum rank rank)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < row->count; i++) {
        if (row->cells[i].rank == rank)
            g_string_append_printf(names, "%s%s", names->len ? " and " : "", name_of(networks, i));
    }
    report_note(line, heading, "%s", names->str);
}

/* A spreadsheet gets plain numbers, so an interval takes two lines. */
static void add_to_sheet(weft_report *sheet, const weft_report *networks,
                         const struct compared_row *row, const char *label)
{
    const char *unit = unit_symbol(row->figure->unit);
    bool is_interval = false;
    for (const struct compared_cell *cell = row->cells; cell < row->cells + row->count; cell++)
        is_interval |= cell->part && (cell->part->is_interval || isinf(cell->upper));
    for (int upper = 0; upper <= is_interval; upper++) {
        weft_report *line = report_row(sheet);
        const char *end = upper ? " upper bound" : " lower bound";
        report_note(line, "figure", "%s%s%s%s%s", label, is_interval ? end : "", unit ? " (" : "",
                    unit ? unit : "", unit ? ")" : "");
        for (size_t i = 0; i < row->count; i++)
            report_cell(line, name_of(networks, i), &row->cells[i], upper);
        name_ranked(line, "best", networks, row, RANK_BEST);
        name_ranked(line, "maybe_best", networks, row, RANK_MAYBE_BEST);
    }
}

void report_comparison(weft_report *report, bool as_sheet)
{
    const weft_report *networks = weft_report_find(report, "networks");
    size_t count = weft_report_count(networks);
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < count; i++)
        gather_cells(&(struct row_gatherer){rows, i, count}, weft_report_at(networks, i), NULL);
    weft_report *table = REPORT_LIST(report, "rows", "", "The figures that some network has");
    weft_report *sheet = as_sheet ? REPORT_LIST(report, .sheet = true) : NULL;
    for (guint r = 0; r < rows->len; r++) {
        struct compared_row *row = rows->pdata[r];
        if (!rank_cells(row))
            continue;
        g_autofree char *label = g_strconcat(row->label, row->qualifier, NULL);
        report_compared_row(report_row(table), networks, row, label);
        if (sheet)
            add_to_sheet(sheet, networks, row, label);
    }
    report_comparison_notes(report);
    FOR_EACH_PART (note, sheet ? weft_report_find(report, "notes") : NULL)
        report_note(report_row(sheet), "figure", "Note: %s", note->text);
}
