/* Diagrams, rendered by Graphviz. */
#ifndef WEFT_DRAWING_H
#define WEFT_DRAWING_H

#include <stdio.h>
#include <weft/network.h>

/** The most kinds of mark on vertices. */
#define WEFT_DRAW_MARKS 3

typedef struct weft_draw_options {
    const weft_context *context;
    /** One of weft_drawing_format_info(). NULL is "svg". */
    const char *format;

    /** An overlay on the vertices, or NULL: for each, 0 or a mark from 1 to WEFT_DRAW_MARKS. */
    const uint8_t *vertex_marks;
    /** What marks 1, 2 and so on mean. Ends with NULL. */
    const char *const *vertex_legend;
    /** An overlay on the channels, or NULL: those with a value above 0 stand out. */
    const double *channel_values;
    const char *channel_legend;
    /** Shows the channels' values on a colour scale, instead of as one colour with arrows. */
    bool graded;

    /** One of weft_drawing_layout_info(). NULL is the first that suits. */
    const char *layout;
    /** Keeps routers apart up to the limits of what can be rendered, and not of what is legible. */
    bool unfolded;
} weft_draw_options;

#define WEFT_DRAW_OPTIONS_INIT                                                                     \
    {                                                                                              \
        .context = NULL                                                                            \
    }

/** How a network was drawn. */
typedef struct weft_drawing {
    /** One of weft_drawing_layout_info(). */
    const char *layout;
    /** Vertices that share a shape with others or are part of their switch, and those left out. */
    uint32_t folded, omitted;
    /** Sentences on what is folded, left out or not followed. Ends with NULL. */
    const char *const *notes;

    /** In SVG, shape N is the group with the id "sN" and the class "shape", and line N that with
     * the id "lN" and the class "line". The other groups' classes are "caption", "legend" and
     * "frame", which surrounds a pod or a cluster. */
    uint32_t shapes, lines;
    /** By vertex: the shape that stands for it, which for a host may be its switch's; or WEFT_NONE
     * if it is left out. */
    const uint32_t *vertex_shapes;
    /** By channel, the failed ones last: its line, or WEFT_NONE if inside a shape or left out. */
    const uint32_t *channel_lines;
} weft_drawing;

/** Writes a diagram to `stream`, and describes it in `drawing` unless that is NULL. A network too
 * large to show is folded or cropped, never refused, so Graphviz's work is bounded and the rest is
 * O(V + E log E). Every format but "dot" runs Graphviz, and is WEFT_SYSTEM without it. A layout
 * that is named and does not suit is WEFT_UNSUPPORTED. */
WEFT_API weft_status weft_draw(const weft_network *network, const weft_draw_options *options,
                               FILE *stream, weft_drawing **drawing, weft_error *error);

WEFT_API void weft_drawing_destroy(weft_drawing *drawing);

/** A format's name is also its files' extension. */
WEFT_API weft_info weft_drawing_format_info(size_t index);

WEFT_API weft_info weft_drawing_layout_info(size_t index);

#endif
