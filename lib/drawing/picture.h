/* A picture is shapes, which stand for vertices, and lines, which stand for bundles of links. It is
 * made in steps: choose a layout, crop, fold, bundle, label, place, bend, count, write. Lengths are
 * in points, with y upward. */
#ifndef WEFT_DRAWING_PICTURE_H
#define WEFT_DRAWING_PICTURE_H

#include "drawing/clusters.h"
#include "network/grid.h"
#include "network/levels.h"

#include <math.h>
#include <weft/drawing.h>

/* Graphviz renders this much in a few seconds. */
enum {
    MAX_SHAPES = 4096,
    MAX_LINES = 12000,
};

enum {
    FONT_POINTS = 10,
    MAX_TIERS = 8,
    MAX_HOST_KINDS = 6,
    FOLDED_GROUPS = 300, /* the most clusters that are legible as boxes */
};

struct point {
    double x, y;
};

struct shape {
    uint32_t vertex;                      /* the first that it stands for */
    uint32_t members;                     /* how many those are */
    uint32_t absorbed;                    /* hosts that are drawn as part of it */
    uint32_t anchor;                      /* the shape that a host hangs from, or WEFT_NONE */
    uint32_t marked[WEFT_DRAW_MARKS + 1]; /* vertices with each mark, and with none */
    double inner_value;                   /* the overlay's highest on a channel inside it */
    bool failed;                          /* all members are */
    bool damaged;                         /* a vertex or a link inside it is */
    const char *label;                    /* NULL for none */
    bool round, placed;
    double width, height;
    struct point centre;
    double outward;            /* the angle at which its hosts stand */
    uint32_t fanned, fan_size; /* hosts that stand round it so far, and in the end */
};

struct box {
    double left, bottom, right, top;
};

#define EMPTY_BOX ((struct box){INFINITY, INFINITY, -INFINITY, -INFINITY})

/* A frame round a pod or a cluster; or a text, such as its name. */
struct annotation {
    const char *text;
    struct point centre, size;
    double points;
    bool round;
};

enum line_role {
    PLAIN_LINE,
    WRAP_LINE, /* runs beside the side of the grid that it closes */
    RING_LINE,
    OUTER_LINE, /* between frames */
};

struct line {
    uint32_t from, to; /* shapes */
    uint32_t links;
    bool one_way, failed;
    double forward, backward; /* the overlay's highest value each way */
    enum line_role role;
    double bow; /* how far it swings to the left */
    /* Lines of one tier, such as those between two levels, are counted and shaded together. */
    uint8_t tier;
    double weight;   /* added to its width, among shapes that are far apart */
    bool labelled;   /* with its number of links */
    bool is_example; /* picked out, in a crowd of its like */
};

/* Of the working lines between routers in one tier. */
struct tier_counts {
    uint32_t lines, least, most;
    /* The links in a line without a label; 0 if they differ too often for labels. */
    uint32_t usual, exceptions;
};

/* The hosts of one array. The last kind may have those of several. */
struct host_kind {
    const char *name;
    uint32_t count;
};

typedef struct picture picture;

/* Every step below takes its arrays from the picture's pool, and gives up if that fails. */
struct layout {
    const char *name;
    /** Looks at the network, and keeps in the picture what `place` will need. Without this, the
     * layout suits any. */
    bool (*suits)(picture *drawn);
    /** Leaves out or folds routers in the layout's own way, if they are too many. Optional. */
    void (*reduce)(picture *drawn);
    /** Gives the shapes their centres, and may frame them and bow the lines. */
    void (*place)(picture *drawn);
};

extern const struct layout hints_layout, grid_layout, pronounced_clusters_layout, levels_layout,
    clusters_layout, force_layout, circle_layout;

struct picture {
    const weft_network *network;
    const weft_draw_options *options;
    const struct layout *layout;
    struct grid grid;
    uint32_t *block; /* by dimension: the routers that one shape of a grid spans */
    struct tree_levels levels;
    struct clusters clusters;

    /* By vertex: the router that a host is first cabled to, or WEFT_NONE; the vertex whose shape
     * stands for it, or WEFT_NONE if it is left out; and that shape. */
    uint32_t *anchor, *stand_in, *shape_of;
    const char **titles; /* by vertex: what its shape is called instead of its name, or NULL */
    bool reduced;        /* by the layout */
    bool round_routers;  /* switches too, where their labels allow */
    bool hosts_are_even; /* every router that absorbs hosts has as many as the others */
    uint32_t folded, omitted;
    uint8_t *kind_of; /* by host; 0 for all unless there are several kinds */
    struct host_kind host_kinds[MAX_HOST_KINDS];
    uint32_t host_kind_count; /* 0 unless there are several */

    VECTOR(struct shape) shapes;
    VECTOR(struct line) lines;
    VECTOR(struct annotation) annotations;
    struct tier_counts tiers[MAX_TIERS];
    const char *tier_names[MAX_TIERS]; /* as in "between frames" */
    uint32_t marked_lines;
    double highest_value;

    GPtrArray *notes;
    pool memory; /* once it has failed, no further step is taken */
};

static inline bool is_host(const picture *drawn, uint32_t vertex)
{
    return drawn->network->vertices[vertex].kind == WEFT_HOST;
}

static inline bool line_joins_routers(const picture *drawn, const struct line *line)
{
    return !is_host(drawn, drawn->shapes.items[line->from].vertex) &&
           !is_host(drawn, drawn->shapes.items[line->to].vertex);
}

/** Whether an overlay that has no scale picks it out. */
static inline bool line_is_marked(const picture *drawn, const struct line *line)
{
    return !drawn->options->graded && (line->forward > 0 || line->backward > 0);
}

#define picture_note(drawn, ...) g_ptr_array_add((drawn)->notes, g_strdup_printf(__VA_ARGS__))

/* host_kinds.c */
void picture_find_host_kinds(picture *drawn);

/* fold.c */
void picture_find_anchors(picture *drawn);
void picture_reduce(picture *drawn);
void picture_fold_hosts(picture *drawn);
void picture_make_shapes(picture *drawn);

/** Whether there are more routers, or pairs of them with a link, than a layout can show legibly. */
bool picture_is_crowded(picture *drawn, uint32_t routers, uint32_t lines);

/* bundle.c */
void picture_make_lines(picture *drawn);

/** The line that shows a channel, or WEFT_NONE. O(log lines). */
uint32_t picture_channel_line(const picture *drawn, uint32_t channel);

/* labels.c: labels the shapes if there is room, and sizes them. */
void picture_label(picture *drawn);

/** An estimate, on the large side. */
struct point text_size(const char *text, double points);

/* counts.c */
void picture_count_links(picture *drawn);

/* layouts/force.c: moves the shapes that have no place, hosts on routers aside, from their centres
 * until they overlap no other, as far as a bounded effort can. They then count as placed. */
void picture_separate(picture *drawn, double gap);

/* layouts/force.c: changes the line's bow as little as will keep it clear of other shapes, or of as
 * many as it can, and off the line before it if that is its opposite. O(shapes). */
void picture_steer_line(const picture *drawn, struct line *line);

/* layouts/springs.c: centres the shapes that hang from none so that their distances in the plane
 * follow those along lines, each about 1 long. Returns their mean length. The result is the same
 * every time. O(V * E) time and 2 V^2 bytes, for fewer than 65,535 shapes. */
double place_on_springs(picture *drawn);

/* geometry.c */

void box_include(struct box *box, struct point centre, struct point size);

/** The box round the shapes, lines and annotations. */
struct box picture_bounds(const picture *drawn);

/** Keeps a copy of the text. */
void picture_annotate(picture *drawn, struct annotation annotation);

/** The greatest width and height of a router's shape. */
struct point picture_cell(const picture *drawn);

/** The greatest width and height of the shapes that hang from routers; 0 if there are none. */
struct point picture_host_cell(const picture *drawn);

/** The radius at which hosts, fanned over the angle `spread`, clear one another and a router of
 * this diameter. O(shapes). */
double picture_host_reach(picture *drawn, double diameter, double spread);

/** Fans the hosts that have no place round their routers, over an angle about `outward`. */
void picture_place_hosts(picture *drawn, double radius, double spread);

/** Bends lines that would run through a shape or on top of each other. */
void picture_bend_lines(picture *drawn);

/** A chain of cubic Bézier curves from the edge of one shape to the edge of the other. */
struct curve {
    struct point points[10];
    size_t count;
    struct point start_tip, end_tip, label;
};

/** Leaves room before each tip for an arrowhead of the given length. */
struct curve line_curve(const picture *drawn, const struct line *line, double start_arrow,
                        double end_arrow);

/* dot.c */
void picture_write_dot(const picture *drawn, FILE *stream);

#endif
