#include "report/report.h"

#include "base/c_locale.h"

#include <math.h>
#include <string.h>

#define FIGURE_GROUP "interval"

void weft_report_destroy(weft_report *report)
{
    if (!report)
        return;
    g_clear_pointer(&report->parts, g_ptr_array_unref);
    g_free(report->text);
    g_free(report->key);
    g_free(report->label);
    g_free(report->words);
    g_free(report->remark);
    g_free(report->qualifier);
    g_free(report->page);
    g_free(report);
}

weft_report *report_create(void)
{
    static const struct figure whole = {.label = ""};
    return report_add(NULL, &whole, WEFT_VALUE_SECTION);
}

const char *weft_report_key(const weft_report *report)
{
    if (!report || report->key)
        return report ? report->key : NULL;
    const char *path = report->figure->key, *dot = path ? strrchr(path, '.') : NULL;
    return dot ? dot + 1 : path;
}

static weft_report *find_key(const weft_report *section, const char *key, size_t length)
{
    FOR_EACH_PART (part, section) {
        const char *own = weft_report_key(part);
        if (own && strncmp(own, key, length) == 0 && !own[length])
            return (weft_report *)part;
    }
    return NULL;
}

static void attach(weft_report *parent, weft_report *part)
{
    const char *key = weft_report_key(part);
    weft_report *earlier =
        key && parent->kind == WEFT_VALUE_SECTION ? find_key(parent, key, strlen(key)) : NULL;
    if (earlier)
        g_ptr_array_remove(parent->parts, earlier);
    g_ptr_array_add(parent->parts, part);
}

weft_report *report_add(weft_report *parent, const struct figure *figure, weft_value_kind kind)
{
    static const struct figure item = {.label = ""};
    weft_report *part = g_new(weft_report, 1);
    *part = (weft_report){figure ? figure : &item, kind};
    part->standing = part->figure->standing;
    if (kind == WEFT_VALUE_LIST || kind == WEFT_VALUE_SECTION)
        part->parts = g_ptr_array_new_with_free_func((GDestroyNotify)weft_report_destroy);
    if (parent)
        attach(parent, part);
    return part;
}

weft_report *report_number(weft_report *parent, const struct figure *figure, double value)
{
    weft_report *part =
        report_add(parent, figure, isfinite(value) ? WEFT_VALUE_NUMBER : WEFT_VALUE_NONE);
    part->number = value;
    return part;
}

weft_report *report_flag(weft_report *parent, const struct figure *figure, bool value)
{
    weft_report *part = report_add(parent, figure, WEFT_VALUE_FLAG);
    part->number = value;
    return part;
}

weft_report *report_text(weft_report *parent, const struct figure *figure, const char *value)
{
    weft_report *part = report_add(parent, figure, value ? WEFT_VALUE_TEXT : WEFT_VALUE_NONE);
    part->text = value ? g_utf8_make_valid(value, -1) : NULL;
    return part;
}

weft_report *report_interval(weft_report *parent, const struct figure *figure, double lower,
                             double upper)
{
    weft_report *part = report_add(parent, figure, WEFT_VALUE_SECTION);
    part->is_interval = true;
    if (!part->standing)
        part->standing = WEFT_STANDING_BOUNDS;
    if (part->figure->unit && g_str_has_prefix(part->figure->unit, "Gb/s")) {
        REPORT_NUMBER(part, lower, "lower_gbps", NULL, "Its lower end, if a bandwidth", "Gb/s");
        REPORT_NUMBER(part, upper, "upper_gbps", NULL, "Its upper end, if a bandwidth", "Gb/s");
    } else {
        REPORT_NUMBER(part, lower, "lower", NULL, "The lower end of any other");
        REPORT_NUMBER(part, upper, "upper", NULL, "The upper end of any other");
    }
    return part;
}

void report_exact(weft_report *interval, bool exact)
{
    REPORT_FLAG(interval, exact, "exact", NULL, "Whether the two ends meet");
    interval->standing = exact ? WEFT_STANDING_EXACT : WEFT_STANDING_BOUNDS;
}

weft_report *report_row(weft_report *list)
{
    return report_add(list, NULL, WEFT_VALUE_SECTION);
}

weft_report *report_undefined(weft_report *part)
{
    part->kind = WEFT_VALUE_NONE;
    part->is_interval = false;
    g_clear_pointer(&part->parts, g_ptr_array_unref);
    return part;
}

void report_undefined_keys(weft_report *section, const char *const *keys)
{
    static const struct figure elsewhere = {0};
    for (; *keys; keys++)
        report_name(report_add(section, &elsewhere, WEFT_VALUE_NONE), *keys, NULL);
}

void report_show_only(weft_report *section, const char *const *keys)
{
    for (guint i = 0; i < section->parts->len; i++) {
        weft_report *part = section->parts->pdata[i];
        part->hidden |= !weft_report_key(part) || !g_strv_contains(keys, weft_report_key(part));
    }
}

static void replace_text(char **field, const char *text)
{
    g_free(*field);
    *field = g_utf8_make_valid(text, -1);
}

weft_report *report_name(weft_report *part, const char *key, const char *label)
{
    if (key)
        replace_text(&part->key, key);
    if (label)
        replace_text(&part->label, label);
    return part;
}

#define FORMAT_INTO(field, format)                                                                 \
    USE_C_LOCALE;                                                                                  \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    g_autofree char *formatted = g_strdup_vprintf(format, arguments);                              \
    va_end(arguments);                                                                             \
    replace_text(field, formatted)

weft_report *report_say(weft_report *part, const char *format, ...)
{
    FORMAT_INTO(&part->words, format);
    return part;
}

weft_report *report_remark(weft_report *part, const char *format, ...)
{
    FORMAT_INTO(&part->remark, format);
    return part;
}

weft_report *report_qualify(weft_report *part, const char *format, ...)
{
    FORMAT_INTO(&part->qualifier, format);
    return part;
}

weft_report *report_note(weft_report *parent, const char *label, const char *format, ...)
{
    weft_report *part = report_name(report_add(parent, NULL, WEFT_VALUE_TEXT), NULL, label);
    FORMAT_INTO(&part->text, format);
    return part;
}

weft_report *report_evidence(weft_report *parent, const char *label, const char *format, ...)
{
    static const struct figure evidence = {.detail = true};
    weft_report *part = report_name(report_add(parent, &evidence, WEFT_VALUE_TEXT), NULL, label);
    FORMAT_INTO(&part->text, format);
    return part;
}

weft_report *report_paragraph(weft_report *parent, const char *format, ...)
{
    static const struct figure paragraph = {.label = "", .apart = true};
    weft_report *part = report_add(parent, &paragraph, WEFT_VALUE_TEXT);
    FORMAT_INTO(&part->text, format);
    return part;
}

void report_margins(weft_report *part, double below, double above)
{
    part->uncertain = true;
    part->below = below;
    part->above = above;
}

void report_hide_parts(weft_report *section)
{
    FOR_EACH_PART (part, section)
        ((weft_report *)part)->hidden = true;
}

void report_summarise(weft_report *section, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        weft_report *part = section->parts->pdata[i];
        if (part->kind == WEFT_VALUE_SECTION && !g_strcmp0(report_label(part), "")) {
            report_summarise(part, weft_report_count(part));
            continue;
        }
        bool is_text = part->kind == WEFT_VALUE_TEXT && !part->figure->detail;
        part->hidden |= !part->figure->headline && !is_text;
        report_hide_parts(part);
    }
}

void report_move_parts(weft_report *section, weft_report *from)
{
    gsize count;
    g_autofree void **parts = g_ptr_array_steal(from->parts, &count);
    for (gsize i = 0; i < count; i++)
        attach(section, parts[i]);
}

void report_clear(weft_report *section)
{
    g_ptr_array_set_size(section->parts, 0);
}

size_t weft_report_count(const weft_report *report)
{
    return report && report->parts ? report->parts->len : 0;
}

const weft_report *weft_report_at(const weft_report *report, size_t index)
{
    return index < weft_report_count(report) ? report->parts->pdata[index] : NULL;
}

const weft_report *weft_report_find(const weft_report *report, const char *path)
{
    while (report && *path) {
        size_t length = strcspn(path, ".");
        if (report->kind == WEFT_VALUE_LIST && length && strspn(path, G_CSET_DIGITS) == length)
            report = weft_report_at(report, g_ascii_strtoull(path, NULL, 10));
        else
            report = find_key(report, path, length);
        path += length + (path[length] == '.');
    }
    return report;
}

weft_value_kind weft_report_kind(const weft_report *report)
{
    return report ? report->kind : WEFT_VALUE_NONE;
}

weft_standing weft_report_standing(const weft_report *report)
{
    return report ? report->standing : WEFT_STANDING_PLAIN;
}

double weft_report_number(const weft_report *report, const char *path)
{
    const weft_report *part = weft_report_find(report, path);
    return weft_report_kind(part) == WEFT_VALUE_NUMBER ? part->number : NAN;
}

bool weft_report_flag(const weft_report *report, const char *path)
{
    const weft_report *part = weft_report_find(report, path);
    return weft_report_kind(part) == WEFT_VALUE_FLAG && part->number != 0;
}

const char *weft_report_text(const weft_report *report, const char *path)
{
    const weft_report *part = weft_report_find(report, path);
    return weft_report_kind(part) == WEFT_VALUE_TEXT ? part->text : NULL;
}
