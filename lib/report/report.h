/* Making a report. A figure is declared once, in the statement that adds it:
 *
 *     REPORT_NUMBER(routing, verdict->max_hops, "max_hops", "Longest route", .unit = "hop(s)");
 *
 * That puts it in every form of the result, and in the reference of keys under the FIGURE_GROUP
 * that the file defines. Reports are small beside what they describe, so running out of memory for
 * one ends the process, as it does within GLib. */
#ifndef WEFT_REPORT_REPORT_H
#define WEFT_REPORT_REPORT_H

#include "base/owned.h"

#include <weft/report.h>

/** Which way a figure is better, if a comparison has a row for it. */
enum better {
    NOT_COMPARED,
    NEITHER_IS_BETTER,
    LESS_IS_BETTER,
    MORE_IS_BETTER,
};

/** Where a cell stands among those that it is compared with. */
enum rank {
    UNRANKED,
    RANK_BEST,       /* no other can be better, and some other is worse or may be */
    RANK_MAYBE_BEST, /* no other is proven better, but bounds, samples or estimates leave it open */
};

struct figure {
    /** The key in JSON, after its path within the group: "losses[].cause". NULL where the part only
     * restates or explains other figures, for people. */
    const char *key;
    /** What people read. NULL keeps it, and its parts, for programs. A section with "" has no line
     * of its own, and its parts stand among its parent's. */
    const char *label;
    /** For the reference, where the label and the unit do not say it all. */
    const char *meaning;

    /** Such as "hop(s)" or "VC class(es)". People get Gb/s, ns, W, bits and B with a fitting
     * prefix, and a share whose unit is "%" times 100. Programs get the number as it is. */
    const char *unit;
    /** The significant digits that people get. With 0, they get 3 of an estimate, all of a whole
     * number, and otherwise 4. A bound is rounded outward. */
    int digits;
    weft_standing standing;

    bool detail;   /* it is evidence for the figure above, and stands under that */
    bool quiet;    /* people do not get it when it is 0, false, empty or undefined */
    bool headline; /* it has a card on a page, and a line in a summary */
    bool apart;    /* it starts a new paragraph */
    bool share;    /* it is a part of the headline above, and has a bar on that card */

    /** A list of values, or of sections that have words, is one line. Any other list of sections is
     * a table with a column for each figure. With this, each value has a line and each section is
     * written out in turn. */
    bool unrolled;
    /** The most items of a list that people get. 0 is 8 values on a line, or every row. */
    unsigned most;
    /** Of a column: the caption of a further table, for a list with too many columns for one. Each
     * such table repeats the first column. */
    const char *table;
    /** Of a list of sections at the top of a report: the CSV is just this list, as a grid. */
    bool sheet;

    /** A comparison has a row for the figure, or for the length of a list. */
    enum better better;
    const char *row;  /* its label there, if that is another */
    double tolerance; /* of an estimate: the share by which it may be off */

    const char *group, *file;
    int line;
};

struct weft_report {
    const struct figure *figure;
    weft_value_kind kind;
    weft_standing standing;
    double number; /* also of a flag */
    char *text;
    GPtrArray *parts;
    bool is_interval; /* a section whose first two parts are its ends */

    char *key, *label; /* in place of the figure's, where they are not known in advance */
    char *words;       /* for people, in place of the value and its unit */
    char *remark;      /* for people, after the value */
    bool hidden;       /* from people */
    bool verbatim;     /* a text that people get exactly as it is, with no label */
    uint64_t total;    /* of a list that holds only the first of so many items; else 0 */
    char *page;        /* of a whole result: its HTML page, where that has more than figures */

    /* For comparisons. */
    char *qualifier;     /* follows the labels of the rows for this part and those within it */
    bool uncertain;      /* it is from a sample or from examples, so it is never surely the best */
    double below, above; /* how far beyond each end the truth may then lie */
    enum rank rank;      /* of a table's cell */
};

/** A descriptor that the linker also gathers into the table behind weft_key_info(). */
#define FIGURE(...)                                                                                \
    ({                                                                                             \
        static const struct figure declared = {__VA_ARGS__, .group = FIGURE_GROUP,                 \
                                               .file = __FILE__, .line = __LINE__};                \
        __attribute__((used, section("weft_figures"))) static const struct figure *listed =        \
            &declared;                                                                             \
        &declared;                                                                                 \
    })

/** An empty section that belongs to no other. */
weft_report *report_create(void);

/* Each of these adds a part to a section and lends it. It replaces any part with the same key. The
 * arguments after the value are the fields of a struct figure. NAN, an infinity and a NULL text are
 * undefined values. */
#define REPORT_NUMBER(parent, value, ...) report_number(parent, FIGURE(__VA_ARGS__), value)
#define REPORT_FLAG(parent, value, ...) report_flag(parent, FIGURE(__VA_ARGS__), value)
#define REPORT_TEXT(parent, value, ...) report_text(parent, FIGURE(__VA_ARGS__), value)
/** A name from a registry, for which people get its summary. */
#define REPORT_INFO(parent, info, ...)                                                             \
    report_say(REPORT_TEXT(parent, (info).name, __VA_ARGS__), "%s", (info).summary)
#define REPORT_LIST(parent, ...) report_add(parent, FIGURE(__VA_ARGS__), WEFT_VALUE_LIST)
#define REPORT_SECTION(parent, ...) report_add(parent, FIGURE(__VA_ARGS__), WEFT_VALUE_SECTION)
/** A section with `lower` and `upper`, or in Gb/s `lower_gbps` and `upper_gbps`. Its standing is
 * the figure's, or else BOUNDS. Further parts are its evidence. */
#define REPORT_INTERVAL(parent, lower, upper, ...)                                                 \
    report_interval(parent, FIGURE(__VA_ARGS__), lower, upper)

/* With a NULL figure, these add an item to a list. The item has the list's unit. */
weft_report *report_add(weft_report *parent, const struct figure *figure, weft_value_kind kind);
weft_report *report_number(weft_report *parent, const struct figure *figure, double value);
weft_report *report_flag(weft_report *parent, const struct figure *figure, bool value);
weft_report *report_text(weft_report *parent, const struct figure *figure, const char *value);
weft_report *report_interval(weft_report *parent, const struct figure *figure, double lower,
                             double upper);

/** Adds a section to a list. */
weft_report *report_row(weft_report *list);

/** Adds `exact` to an interval, and sets its standing by that. */
void report_exact(weft_report *interval, bool exact);

/** Makes a part undefined, and drops its own parts. */
weft_report *report_undefined(weft_report *part);

/** Adds keys that are declared elsewhere, without values, so that a script finds them in a refusal.
 * The list ends with NULL. */
void report_undefined_keys(weft_report *section, const char *const *keys);

/** Hides from people all of a section's parts but those with these keys, which end with NULL. */
void report_show_only(weft_report *section, const char *const *keys);

/** Gives a part a key, or a label, that is known only at run time. NULL leaves the figure's. */
weft_report *report_name(weft_report *part, const char *key, const char *label);

/** Words for people in place of a part's value, or on a section's own line. */
weft_report *report_say(weft_report *part, const char *format, ...) G_GNUC_PRINTF(2, 3);

/** Words for people after the value or a table's caption, with their own punctuation. */
weft_report *report_remark(weft_report *part, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* These add words for people alone: a line with a label; a line under the figure above, whose label
 * may be ""; and a paragraph of its own. No figure may be given only in this way. */
weft_report *report_note(weft_report *parent, const char *label, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
weft_report *report_evidence(weft_report *parent, const char *label, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
weft_report *report_paragraph(weft_report *parent, const char *format, ...) G_GNUC_PRINTF(2, 3);

/** Words after the label of a part's row in a comparison, with their own punctuation. Of the
 * sections in a list, only those that have such words are compared. */
weft_report *report_qualify(weft_report *part, const char *format, ...) G_GNUC_PRINTF(2, 3);

/** Makes a figure uncertain, by so much below and above. */
void report_margins(weft_report *part, double below, double above);

/** Leaves people only a section's own line. */
void report_hide_parts(weft_report *section);

/** Of a section's first `count` parts, leaves people only headlines and texts, without evidence. */
void report_summarise(weft_report *section, size_t count);

/** Moves every part of `from` to the end of another section. */
void report_move_parts(weft_report *section, weft_report *from);

void report_clear(weft_report *section);

/** As weft_report_find(), for a report that is still being made. */
static inline weft_report *report_find(weft_report *report, const char *path)
{
    return (weft_report *)weft_report_find(report, path);
}

static inline const char *report_label(const weft_report *part)
{
    return part->label ? part->label : part->figure->label;
}

#define FOR_EACH_PART(part, report)                                                                \
    for (size_t part##_index = 0, part##_once = 1; part##_once; part##_once = 0)                   \
        for (const weft_report *(part); ((part) = weft_report_at(report, part##_index));           \
             part##_index++)

/** The caller's to release. */
json_t *report_to_json(const weft_report *report);

/** What programs get of a section's parts, with their figures and standings, in a form for another
 * process that runs this same library. The caller's to release. */
json_t *report_pack(const weft_report *section);

/** Adds packed parts to a section. */
void report_unpack(weft_report *section, const json_t *packed);

#endif
