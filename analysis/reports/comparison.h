/* Networks side by side, from the JSON objects that `weft compare` makes of them. */
#ifndef WEFT_ANALYSIS_REPORTS_COMPARISON_H
#define WEFT_ANALYSIS_REPORTS_COMPARISON_H

#include "analysis/request/request.h"

enum standing {
    STANDING_NONE,
    STANDING_BEST,       /* no other can be better, and some other is worse or may be */
    STANDING_MAYBE_BEST, /* no other is proven better, but bounds, samples or estimates leave it
                            open */
};

struct comparison_cell {
    char *text; /* NULL where the network has no value */
    /* Equal unless the value is an interval; NAN for words. */
    double lower, upper;
    /* From a sample or an estimate: the truth may lie this far beyond each end, or further. */
    bool uncertain;
    double below, above;
    enum standing standing;
};

struct comparison_row {
    char *label;
    const char *unit; /* of `lower` and `upper`; NULL for a plain number */
    bool is_interval;
    struct comparison_cell *cells; /* by network */
    size_t cell_count;
};

/** The rows that some network has a value for. The array owns them. */
GPtrArray *comparison_rows(const json_t *networks);

/** What a reader must know to weigh the rows, as an array of strings. */
json_t *comparison_notes(const json_t *networks);

struct comparison_format;

weft_info comparison_format_info(size_t index);

/** From --json, --format or the extension of -o. */
weft_status comparison_choose_format(const weft_request *call,
                                     const struct comparison_format **format, weft_error *error);

/** Whether the format is HTML, whose table is only a part of a page: see page_of_comparison(). */
bool comparison_is_page(const struct comparison_format *format);

/** Adds `rows` and `notes` to a result that has `networks`, and appends the table to `text`. */
void comparison_write(json_t *result, const struct comparison_format *format, GString *text);

#endif
