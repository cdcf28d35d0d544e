/* A picture as DOT, with everything in its place. Shapes are named by number, so users' text
 * appears only in values. */
#include "base/c_locale.h"
#include "drawing/style.h"

#include <math.h>

#define FONT "DejaVu Sans,Verdana,sans-serif"

enum {
    POINTS_PER_INCH = 72,
    ARROW_POINTS = 7,
};

/* Graphviz expands entities and backslashes in all three places, and in a tooltip expands
 * backslashes twice. */
static const char *escape(gunichar character, enum text_place place)
{
    switch (character) {
    case '\\':
        return place == IN_TOOLTIP ? "\\\\\\\\" : "\\\\";
    case '&':
        return "&amp;";
    case '"':
        return "&quot;";
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '\n':
        return place == IN_LABEL ? "\\n" : " ";
    default:
        /* XML has no way to write these. */
        return g_unichar_iscntrl(character) || (character | 1) == 0xffff ? " " : NULL;
    }
}

void write_text(FILE *stream, const char *text, enum text_place place)
{
    /* Graphviz's scanner refuses a string of over 16 KiB. */
    enum {
        MAX_CHARACTERS = 400
    };
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    const char *at = valid;
    for (int count = 0; *at && count < MAX_CHARACTERS; count++, at = g_utf8_next_char(at)) {
        const char *escaped = escape(g_utf8_get_char(at), place);
        if (escaped)
            fputs(escaped, stream);
        else
            fwrite(at, 1, g_utf8_next_char(at) - at, stream);
    }
    if (*at)
        fputs("…", stream);
}

static void write_point(FILE *stream, const char *before, struct point point)
{
    fprintf(stream, "%s%.1f,%.1f", before, point.x, point.y);
}

void write_place(FILE *stream, struct point centre, struct point size)
{
    fprintf(stream, " width=%.3f height=%.3f pos=\"%.1f,%.1f!\"]\n", size.x / POINTS_PER_INCH,
            size.y / POINTS_PER_INCH, centre.x, centre.y);
}

/* A frame lies over the lines, so its tint is all but clear. */
static void write_annotation(const picture *drawn, size_t number, FILE *stream)
{
    const struct annotation *annotation = &drawn->annotations.items[number];
    fprintf(stream, "  f%zu [id=f%zu class=frame label=\"", number, number);
    if (annotation->text) {
        write_text(stream, annotation->text, IN_LABEL);
        fprintf(stream, "\" shape=plaintext fontcolor=\"" FAINT_INK "\" fontsize=%.3f",
                annotation->points);
    } else {
        fprintf(stream, "\" shape=%s color=\"#27568f48\" fillcolor=\"#27568f0e\"",
                annotation->round ? "circle style=filled" : "box style=\"filled,rounded\"");
    }
    write_place(stream, annotation->centre, annotation->size);
}

/* Stripes in proportion to the marks, but none too thin to see. */
static void write_stripes(const struct shape *shape, FILE *stream)
{
    double total = 0, shares[WEFT_DRAW_MARKS + 1], sum = 0;
    for (unsigned mark = 0; mark <= WEFT_DRAW_MARKS; mark++)
        total += shape->marked[mark];
    for (unsigned mark = 0; mark <= WEFT_DRAW_MARKS; mark++)
        sum += shares[mark] = shape->marked[mark] ? fmax(shape->marked[mark] / total, 0.15) : 0;
    const char *separator = "";
    for (unsigned mark = WEFT_DRAW_MARKS + 1; mark-- > 0;) {
        if (!shape->marked[mark])
            continue;
        fprintf(stream, "%s%s;%.2f", separator, mark_colours[mark],
                floor(100 * shares[mark] / sum) / 100);
        separator = ":";
    }
}

static void write_shape_name(const picture *drawn, const struct shape *shape, FILE *stream)
{
    write_text(stream, weft_vertex_name(drawn->network, shape->vertex), IN_TOOLTIP);
    if (shape->members > 1)
        fprintf(stream, " and %u more", shape->members - 1);
}

static const char *outline_of(const picture *drawn, const struct shape *shape)
{
    const struct host_look *look = host_look_of(drawn, shape);
    if (look && shape->round && !shape->label)
        return look->outline;
    return shape->round ? "circle" : "box";
}

static void write_shape(const picture *drawn, uint32_t number, FILE *stream)
{
    const struct shape *shape = &drawn->shapes.items[number];
    struct paint paint = shape_paint(drawn, shape);
    fprintf(stream, "  v%u [id=s%u class=shape label=\"", shape->vertex, number);
    write_text(stream, shape->label ? shape->label : "", IN_LABEL);
    fputs("\" tooltip=\"", stream);
    write_shape_name(drawn, shape, stream);
    const char *style = shape->label && !shape->round ? "filled,rounded" : "filled";
    if (shape_is_mixed(shape))
        style = shape->round ? "wedged" : "striped";
    fprintf(stream, "%s\" shape=%s style=\"%s%s\" color=\"%s\" fontcolor=\"%s\" fillcolor=\"",
            shape->failed ? " (failed)" : "", outline_of(drawn, shape), style,
            paint.dashed ? ",dashed" : "", paint.outline, paint.text);
    if (shape_is_mixed(shape))
        write_stripes(shape, stream);
    else
        fputs(paint.fill, stream);
    fputc('"', stream);
    if (paint.width != 1)
        fprintf(stream, " penwidth=%.3f", paint.width);
    write_place(stream, shape->centre, (struct point){shape->width, shape->height});
}

static void write_course(const picture *drawn, const struct line *line, const struct pen *pen,
                         FILE *stream)
{
    double arrow = ARROW_POINTS * (1 + line->weight / 2);
    struct curve curve = line_curve(drawn, line, pen->start_arrow * arrow, pen->end_arrow * arrow);
    if (line->weight)
        fprintf(stream, " arrowsize=%.3f", 0.6 * (1 + line->weight / 2));
    fputs(" pos=\"", stream);
    if (pen->start_arrow)
        write_point(stream, "s,", curve.start_tip);
    if (pen->end_arrow)
        write_point(stream, pen->start_arrow ? " e," : "e,", curve.end_tip);
    for (size_t i = 0; i < curve.count; i++)
        write_point(stream, i || pen->start_arrow || pen->end_arrow ? " " : "", curve.points[i]);
    if (line->labelled)
        write_point(stream, "\" lp=\"", curve.label);
    fputc('"', stream);
}

static void write_line_tooltip(const picture *drawn, const struct line *line, FILE *stream)
{
    fputs(" tooltip=\"", stream);
    if (line->links > 1)
        fprintf(stream, "×%u: ", line->links);
    write_shape_name(drawn, &drawn->shapes.items[line->from], stream);
    fputs(line->one_way ? " → " : " ↔ ", stream);
    write_shape_name(drawn, &drawn->shapes.items[line->to], stream);
    fputs(line->failed ? " (failed)\"" : "\"", stream);
}

static void write_line(const picture *drawn, size_t number, FILE *stream)
{
    static const char *const directions[] = {"none", "forward", "back", "both"};
    const struct line *line = &drawn->lines.items[number];
    struct pen pen = line_pen(drawn, line);
    fprintf(stream, "  v%u -> v%u [id=l%zu class=line color=\"%s%02x\" penwidth=%.3f",
            drawn->shapes.items[line->from].vertex, drawn->shapes.items[line->to].vertex, number,
            pen.colour, (unsigned)(pen.opacity * 255), pen.width);
    if (pen.start_arrow || pen.end_arrow)
        fprintf(stream, " dir=%s", directions[2 * pen.start_arrow + pen.end_arrow]);
    if (line->failed)
        fputs(" style=dashed", stream);
    if (line->labelled)
        fprintf(stream, " label=\"×%u\"", line->links);
    write_line_tooltip(drawn, line, stream);
    write_course(drawn, line, &pen, stream);
    fputs("]\n", stream);
}

void picture_write_dot(const picture *drawn, FILE *stream)
{
    USE_C_LOCALE;
    fprintf(stream,
            "digraph network {\n"
            "  layout=nop2 outputorder=edgesfirst pad=0.25 bgcolor=white\n"
            "  node [fixedsize=shape margin=0 fontname=\"" FONT "\" fontsize=%d]\n"
            "  edge [dir=none arrowsize=0.6 fontname=\"" FONT "\" fontsize=%d fontcolor=\"" INK
            "\"]\n",
            FONT_POINTS, FONT_POINTS);
    for (size_t i = 0; i < drawn->annotations.count; i++)
        write_annotation(drawn, i, stream);
    for (uint32_t s = 0; s < drawn->shapes.count; s++)
        write_shape(drawn, s, stream);
    write_caption(drawn, stream);
    for (size_t i = 0; i < drawn->lines.count; i++)
        write_line(drawn, i, stream);
    fputs("}\n", stream);
}
