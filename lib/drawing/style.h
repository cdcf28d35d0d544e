/* Colours, and users' text as DOT. Shared by the picture and its caption. */
#ifndef WEFT_DRAWING_STYLE_H
#define WEFT_DRAWING_STYLE_H

#include "drawing/picture.h"

/* The overlays' colours are Okabe and Ito's, which stay distinct to colour-blind readers. */
#define INK "#1f2a37"
#define FAINT_INK "#5b6778"
#define LINK_COLOUR "#5f82a8"
#define WRAP_COLOUR "#3aa08f"
#define RING_COLOUR "#1b3a66"
#define EXAMPLE_COLOUR "#a8327d"
#define PALE_COLOUR "#eef2f7"
#define MUTED_COLOUR "#b4bcc8"
#define OVERLAY_COLOUR "#0072b2"
#define FAILED_COLOUR "#d55e00"

enum {
    GRADES = 5
};

static const char *const mark_colours[] = {PALE_COLOUR, "#56b4e9", "#e69f00", "#cc79a7"};

/** Grade g is for values up to (g + 1) / GRADES of the highest. */
static const char *const grade_colours[GRADES] = {"#e3d84a", "#5ec962", "#21918c", "#3b528b",
                                                  "#440154"};

/** By kind of host, if there are several. One without a label also has the kind's outline. */
static const struct host_look {
    const char *fill, *ink, *outline, *symbol;
} host_looks[MAX_HOST_KINDS] = {
    {"#d5e8f7", "#2f7fb8", "circle", "●"},      {"#fbdf9d", "#b87a00", "box", "■"},
    {"#b5e6d3", "#00805d", "diamond", "◆"},     {"#efc6dd", "#b0518a", "triangle", "▲"},
    {"#f7f1a8", "#857d12", "invtriangle", "▼"}, {"#d9d9d9", "#595959", "hexagon", "⬢"},
};

/** NULL unless the shape stands for hosts, and those are of several kinds. */
static inline const struct host_look *host_look_of(const picture *drawn, const struct shape *shape)
{
    return drawn->host_kind_count && is_host(drawn, shape->vertex)
               ? &host_looks[drawn->kind_of[shape->vertex]]
               : NULL;
}

struct paint {
    const char *fill, *outline, *text;
    double width;
    bool dashed;
};

struct pen {
    const char *colour;
    double opacity, width;
    bool start_arrow, end_arrow;
};

struct paint shape_paint(const picture *drawn, const struct shape *shape);
struct pen line_pen(const picture *drawn, const struct line *line);

/** Whether the vertices that it stands for differ in their marks. */
static inline bool shape_is_mixed(const struct shape *shape)
{
    unsigned kinds = 0;
    for (unsigned mark = 0; mark <= WEFT_DRAW_MARKS; mark++)
        kinds += shape->marked[mark] > 0;
    return kinds > 1;
}

enum text_place {
    IN_LABEL,
    IN_TOOLTIP,
    IN_MARKUP,
};

/** Writes text so that Graphviz shows it as it is. Only a label keeps its line breaks. */
void write_text(FILE *stream, const char *text, enum text_place place);

/** Ends a node's attributes with its place. */
void write_place(FILE *stream, struct point centre, struct point size);

/** Writes the legend and the caption, as nodes under the picture. */
void write_caption(const picture *drawn, FILE *stream);

static inline bool has_overlay(const picture *drawn)
{
    return drawn->options->vertex_marks || drawn->options->channel_values;
}

#endif
