/* Gathers a plot, and has gnuplot render it. */
#include "base/files/capture.h"
#include "base/lookup.h"
#include "drawing/image.h"
#include "report/plot/layout.h"

#include <errno.h>
#include <math.h>
#include <string.h>

enum {
    MOST_NAME_CHARACTERS = 80,
    MOST_NOTE_CHARACTERS = 1000,
    ID_DIGITS = 10,
};

/* One line of valid UTF-8, without the characters that XML has no way to write. A long text loses
 * its middle, since names tend to differ at their ends. */
static const char *keep_text(plot_data *plot, const char *text, glong most)
{
    if (!text || !*text)
        return NULL;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) line = g_string_new(NULL);
    glong length = g_utf8_strlen(valid, -1), index = 0;
    for (const char *at = valid; *at; at = g_utf8_next_char(at), index++) {
        gunichar character = g_utf8_get_char(at);
        bool blank = g_unichar_iscntrl(character) || (character | 1) == 0xffff;
        if (length <= most || index < most / 2 || index > length - most / 2)
            g_string_append_unichar(line, blank ? ' ' : character);
        else if (index == most / 2)
            g_string_append(line, "…");
    }
    return g_string_chunk_insert_const(plot->texts, line->str);
}

static const char *keep_name(plot_data *plot, const char *name)
{
    return keep_text(plot, name, MOST_NAME_CHARACTERS);
}

plot_data *plot_create(const struct plot_settings *settings)
{
    plot_data *plot = g_new(plot_data, 1);
    *plot = (plot_data){
        .series = g_array_new(false, false, sizeof(struct plot_series)),
        .points = g_array_new(false, false, sizeof(struct plot_point)),
        .x_names = g_array_new(false, false, sizeof(struct plot_tick)),
        .y_names = g_array_new(false, false, sizeof(struct plot_tick)),
        .texts = g_string_chunk_new(1024),
    };
    struct plot_settings *own = &plot->settings;
    if (settings)
        *own = *settings;
    own->title = keep_text(plot, own->title, MOST_NOTE_CHARACTERS);
    own->note = keep_text(plot, own->note, MOST_NOTE_CHARACTERS);
    own->x_label = keep_name(plot, own->x_label);
    own->y_label = keep_name(plot, own->y_label);
    return plot;
}

void plot_destroy(plot_data *plot)
{
    g_array_unref(plot->series);
    g_array_unref(plot->points);
    g_array_unref(plot->x_names);
    g_array_unref(plot->y_names);
    g_string_chunk_free(plot->texts);
    g_free(plot);
}

void plot_add_note(plot_data *plot, const char *format, ...)
{
    g_autoptr(GString) note = g_string_new(plot->settings.note);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(g_string_append(note, note->len ? " " : ""), format, arguments);
    va_end(arguments);
    plot->settings.note = keep_text(plot, note->str, MOST_NOTE_CHARACTERS);
}

void plot_add_series(plot_data *plot, const char *name, enum plot_style style)
{
    struct plot_series series = {keep_name(plot, name), style, plot->points->len, 0};
    g_array_append_val(plot->series, series);
}

static void append_point(plot_data *plot, struct plot_point point)
{
    g_array_append_val(plot->points, point);
    g_array_index(plot->series, struct plot_series, plot->series->len - 1).count++;
}

void plot_add_point(plot_data *plot, double x, double y_lower, double y_upper, const char *label)
{
    append_point(plot, (struct plot_point){x, y_lower, y_lower, y_upper, keep_name(plot, label)});
}

void plot_add_estimate(plot_data *plot, double x, double y, double margin)
{
    double reach = isfinite(margin) ? fabs(margin) : 0;
    append_point(plot, (struct plot_point){x, y, y - reach, y + reach});
}

void plot_add_span(plot_data *plot, double start, double end, double y)
{
    append_point(plot, (struct plot_point){start, y, y, y, .x_end = end});
}

void plot_flag_point(plot_data *plot, const char *reason)
{
    g_array_index(plot->points, struct plot_point, plot->points->len - 1).flag =
        keep_name(plot, reason);
}

weft_status plot_rename(plot_data *plot, const char *const *names, weft_error *error)
{
    bool of_points = plot->series->len == 1 && !plot_series_at(plot, 0)->name &&
                     plot->points->len && plot_point_at(plot, 0)->label;
    guint given = g_strv_length((char **)names);
    of_points &= given > 1;
    guint wanted = of_points ? plot->points->len : plot->series->len;
    if (given != wanted)
        return weft_fail(error, WEFT_INVALID,
                         "the plot has %u %s, so it needs as many names, not %u", wanted,
                         of_points ? "labelled points" : "series", given);
    for (guint i = 0; i < wanted; i++) {
        if (of_points)
            g_array_index(plot->points, struct plot_point, i).label = keep_name(plot, names[i]);
        else
            g_array_index(plot->series, struct plot_series, i).name = keep_name(plot, names[i]);
    }
    return WEFT_OK;
}

static void add_name(plot_data *plot, GArray *names, double value, const char *name)
{
    const char *text = keep_name(plot, name);
    struct plot_tick tick = {value, text ? text : ""};
    g_array_append_val(names, tick);
}

void plot_name_x(plot_data *plot, double x, const char *name)
{
    add_name(plot, plot->x_names, x, name);
}

void plot_name_y(plot_data *plot, double y, const char *name)
{
    add_name(plot, plot->y_names, y, name);
}

static const char *const gnuplot[] = {"gnuplot", "--default-settings", NULL};

static void replace_all(char **text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    g_autofree char *before = *text;
    *text = g_regex_replace(regex, before, -1, 0, replacement, 0, NULL);
}

/* gnuplot gives every SVG the same ids, which would clash in one page, and tooltips that name its
 * own parts. It escapes < in text, so that what follows one is a tag; but not ]]>, which XML
 * forbids. */
static weft_status render_svg(const char *script, const weft_context *context, FILE *stream,
                              weft_error *error)
{
    g_autofree char *svg = NULL;
    TRY(CAPTURE(&svg, error,
                render_image("gnuplot-nox", gnuplot, script, "svg", context, captured, error)));
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, script, -1);
    g_autofree char *prefixed = g_strdup_printf("\\g<1>plot%.*s-", ID_DIGITS, digest);
    replace_all(&svg, "<(title|desc)>[^<]*</\\1>", "");
    replace_all(&svg, "(<[^<>]*\\sid=['\"])", prefixed);
    replace_all(&svg, "(<[^<>]*(?:href=['\"]|url\\()#)", prefixed);
    replace_all(&svg, "]]>", "]]&gt;");
    replace_all(&svg, "(<[^<>]*font-family=\")Helvetica", "\\1Helvetica, Arial, sans-serif");
    fputs(svg, stream);
    return WEFT_OK;
}

static const struct {
    weft_info info;
    struct plot_terminal terminal;
} formats[] = {
    {{"svg", "For browsers and papers"}, {"svg", 1, "", 0.85, 0.85}},
    {{"png", "1,440 pixels wide"}, {"pngcairo", 2, " fontscale 1.5 linewidth 2", 2.2, 1.2}},
    {{"pdf", "One page, 7.5 inches wide"},
     {"pdfcairo", 1 / 96.0, " fontscale 0.5625 linewidth 1.5", 1, 1}},
    {{"gp", "gnuplot's script, with the data, to edit; needs no gnuplot"},
     {"svg", 1, "", 0.85, 0.85}},
};

weft_info plot_format_info(size_t index)
{
    return index < G_N_ELEMENTS(formats) ? formats[index].info : (weft_info){0};
}

weft_status plot_render(const plot_data *plot, const char *format, const weft_context *context,
                        FILE *stream, weft_error *error)
{
    size_t index;
    TRY(info_find(plot_format_info, "plot format", format, &index, error));
    if (plot->series->len > PLOT_MAX_SERIES)
        return weft_fail(error, WEFT_LIMIT,
                         "a plot can tell %d series apart, and this has %u" REMEDY
                         "plot fewer at a time",
                         PLOT_MAX_SERIES, plot->series->len);
    g_autofree char *script = plot_script(plot, &formats[index].terminal);
    format = formats[index].info.name;
    if (g_str_equal(format, "gp"))
        fputs(script, stream);
    else if (g_str_equal(format, "svg"))
        TRY(render_svg(script, context, stream, error));
    else
        TRY(render_image("gnuplot-nox", gnuplot, script, format, context, stream, error));
    if (ferror(stream))
        return weft_fail(error, WEFT_SYSTEM, "cannot write the plot: %s", g_strerror(errno));
    return WEFT_OK;
}
