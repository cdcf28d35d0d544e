/* A report as people get it: a sequence of facts, paragraphs and tables, already in words. Text,
 * Markdown and HTML differ only in how they mark these up. */
#ifndef WEFT_REPORT_LAYOUT_H
#define WEFT_REPORT_LAYOUT_H

#include "report/numbers.h"

enum block_kind {
    BLOCK_FACT,
    BLOCK_PARAGRAPH,
    BLOCK_VERBATIM,
    BLOCK_TABLE,
};

struct table_column {
    char *heading;
    bool numeric;
    GPtrArray *cells; /* of strings, one for each row */
    GPtrArray *parts; /* that the cells show; NULL where a row has none */
};

struct block {
    enum block_kind kind;
    const weft_report *part;
    unsigned depth; /* above 0 for evidence, under the last fact of a lower depth */
    bool apart;     /* from the block before */
    char *label;    /* or a table's caption; may be "" */
    char *text;     /* may have several lines; under a table, how many rows it leaves out */
    GPtrArray *columns;
    size_t rows;
    const weft_report *item; /* the innermost item of a list that it stands in, or NULL */
};

/** An array that owns its blocks, which borrow from the report. */
GPtrArray *layout_report(const weft_report *report);

/** A part's value in words, with neither its standing nor its remark. The caller frees it. */
char *layout_value(const weft_report *part);

/** The same in two pieces, if it is a number or an interval. */
bool layout_amount(const weft_report *part, struct amount *amount);

/** Such as "proven bounds". "" for a plain figure. */
const char *standing_name(weft_standing standing);

static inline const char *table_cell(const struct block *table, size_t row, size_t column)
{
    return ((const struct table_column *)table->columns->pdata[column])->cells->pdata[row];
}

enum rank table_rank(const struct block *table, size_t row, size_t column);

/* For the legend under a table. */
bool table_has_rank(const struct block *table, enum rank rank);
const char *rank_meaning(enum rank rank);

/* What layout.c and tables.c share. */
bool layout_shows(const weft_report *part);
struct block *layout_add(GPtrArray *blocks, enum block_kind kind, const weft_report *part,
                         unsigned depth);
void layout_tables(GPtrArray *blocks, const weft_report *list, unsigned depth);

#endif
