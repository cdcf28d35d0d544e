/* A result, as a tree of figures. Its keys are those of the JSON. It borrows nothing, and any
 * number of threads may read it. */
#ifndef WEFT_REPORT_H
#define WEFT_REPORT_H

#include <stdio.h>
#include <weft/base.h>

/** A whole result, or any part of one. The functions that read one accept NULL, as a part that has
 * no value. */
typedef struct weft_report weft_report;

typedef enum weft_value_kind {
    WEFT_VALUE_NONE, /**< The figure is undefined, or does not apply. */
    WEFT_VALUE_FLAG,
    WEFT_VALUE_NUMBER,
    WEFT_VALUE_TEXT,
    WEFT_VALUE_LIST,
    WEFT_VALUE_SECTION, /**< Parts with keys. An interval is one, with its two ends among them. */
} weft_value_kind;

/** How far a figure can be trusted. */
typedef enum weft_standing {
    WEFT_STANDING_PLAIN, /**< A name, a setting or a count. */
    WEFT_STANDING_EXACT,
    WEFT_STANDING_BOUNDS,
    WEFT_STANDING_AT_LEAST,
    WEFT_STANDING_AT_MOST,
    WEFT_STANDING_ESTIMATE,
    WEFT_STANDING_SAMPLE,
    WEFT_STANDING_PROVEN,
    WEFT_STANDING_REFUTED,
    WEFT_STANDING_UNPROVEN,
} weft_standing;

/** Destroys a whole result. Its parts are lent. */
WEFT_API void weft_report_destroy(weft_report *report);

/** The part at a path of keys and list positions, such as "points.0.latency"; or NULL. */
WEFT_API const weft_report *weft_report_find(const weft_report *report, const char *path);

/** The items of a list or the parts of a section, and NULL past the last. O(1). */
WEFT_API size_t weft_report_count(const weft_report *report);
WEFT_API const weft_report *weft_report_at(const weft_report *report, size_t index);

WEFT_API weft_value_kind weft_report_kind(const weft_report *report);
WEFT_API weft_standing weft_report_standing(const weft_report *report);

/** NULL for a list's item, and for a part that only explains others to people. */
WEFT_API const char *weft_report_key(const weft_report *report);

/** The value of the part at `path`, or with "" of `report` itself. Where there is none of that
 * kind, these give NAN, false and NULL. */
WEFT_API double weft_report_number(const weft_report *report, const char *path);
WEFT_API bool weft_report_flag(const weft_report *report, const char *path);
WEFT_API const char *weft_report_text(const weft_report *report, const char *path);

/** Writes it in one of weft_report_format_info(); NULL is "text". O(its size). */
WEFT_API weft_status weft_report_write(const weft_report *report, const char *format, FILE *stream,
                                       weft_error *error);

WEFT_API weft_info weft_report_format_info(size_t index);

/** A key that results may have. */
typedef struct weft_key {
    /** A command's name, or the name of a part that several commands have. */
    const char *group;
    /** From the group's top, as in "losses[].cause". */
    const char *path;
    /** Any of these may be NULL. In a meaning, [name] stands for the keys of another group. */
    const char *label, *unit, *meaning;
} weft_key;

/** Every key, group by group. `path` is NULL past the end. */
WEFT_API weft_key weft_key_info(size_t index);

#endif
