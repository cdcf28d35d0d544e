/* The text in each shape, and the size that it needs. */
#include "drawing/picture.h"

#include <math.h>
#include <string.h>

enum {
    MAX_LABELLED_ROUTERS = 300,
    MAX_LABELLED_HOSTS = 32,
    MAX_LABELLED_MIXED_HOSTS = 72, /* of several kinds */
    MAX_SPARSE_LEVEL = 16,
    LINE_CHARACTERS = 14,
    DENSE_LINE_CHARACTERS = 7,
    MAX_FULLY_NAMED = 32,
    MAX_TEXT_LINES = 4,
    MAX_ROUND_WIDTH = 64,
};

/* The end of the first line of `text`: after the last separator that fits, if there is one. */
static const char *line_end(const char *text, int characters)
{
    const char *at = text, *separator = NULL;
    for (int i = 0; i < characters && *at; i++, at = g_utf8_next_char(at)) {
        if (i > 1 && strchr(" -_.,:;/", *at))
            separator = at + 1;
    }
    return *at && separator ? separator : at;
}

static void append_wrapped(GString *label, const char *name, bool dense)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    const char *rest = g_strdelimit(valid, "\n\r\t", ' ');
    for (int line = 0; line < MAX_TEXT_LINES && *rest; line++) {
        const char *end = line_end(rest, dense ? DENSE_LINE_CHARACTERS : LINE_CHARACTERS);
        if (line)
            g_string_append_c(label, '\n');
        g_string_append_len(label, rest, end - rest);
        rest = end;
    }
    if (*rest)
        g_string_append(label, "…");
}

/* Close to DejaVu Sans, which is wider than the fonts that stand in for it. */
static double character_ems(gunichar character)
{
    if (g_unichar_iswide(character) || (character < 128 && strchr("MWmw@%", (int)character)))
        return 1;
    if (character < 128 && strchr("[](),.:;/-fijlrtI ", (int)character))
        return 0.38;
    return g_unichar_isupper(character) ? 0.72 : 0.64;
}

struct point text_size(const char *text, double points)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    double widest = 0, width = 0, lines = 1;
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        lines += *at == '\n';
        width = *at == '\n' ? 0 : width + character_ems(g_utf8_get_char(at)) * points;
        widest = fmax(widest, width);
    }
    return (struct point){ceil(widest), lines * points * 1.2};
}

static void fit_to_label(struct shape *shape)
{
    struct point size = text_size(shape->label, FONT_POINTS);
    shape->width = fmax(size.x + 10, 22);
    shape->height = size.y + 12;
    shape->round &= !strchr(shape->label, '\n') && shape->width <= MAX_ROUND_WIDTH;
    if (shape->round)
        shape->height = shape->width -= 2;
}

/* In a dense level the headings say what a number counts. */
static void append_members(const picture *drawn, const struct shape *shape, bool dense,
                           GString *label)
{
    static const char *const plurals[] = {
        [WEFT_SWITCH] = "switches", [WEFT_HOST] = "hosts", [WEFT_NODE] = "nodes"};
    if (drawn->host_kind_count && is_host(drawn, shape->vertex) &&
        drawn->network->vertices[shape->vertex].array != WEFT_NONE) {
        g_string_append_printf(label, "%u%s", shape->members, dense ? "\n" : " ");
        append_wrapped(label, drawn->host_kinds[drawn->kind_of[shape->vertex]].name, false);
    } else if (dense) {
        g_string_append_printf(label, "×%u", shape->members);
    } else {
        g_string_append_printf(label, "%s%u %s", label->len ? "\n" : "", shape->members,
                               plurals[drawn->network->vertices[shape->vertex].kind]);
    }
}

static void label_shape(picture *drawn, struct shape *shape, bool dense)
{
    g_autoptr(GString) label = g_string_new(NULL);
    const char *title = drawn->titles[shape->vertex];
    if (title || shape->members == 1)
        append_wrapped(label, title ? title : weft_vertex_name(drawn->network, shape->vertex),
                       dense && drawn->levels.height && title);
    if (shape->members > 1)
        append_members(drawn, shape, dense, label);
    if (shape->absorbed && !drawn->hosts_are_even && !drawn->round_routers)
        g_string_append_printf(label, "\n%u host%s", shape->absorbed,
                               shape->absorbed == 1 ? "" : "s");
    shape->label = pool_string(&drawn->memory, label->str);
    if (shape->label)
        fit_to_label(shape);
}

/* Routers that are all in one array go by their indices, and many single digits by a word. */
static void title_by_indices(picture *drawn)
{
    const weft_network *network = drawn->network;
    uint32_t array = WEFT_NONE;
    bool digits = true;
    for (size_t s = 0; s < drawn->shapes.count; s++) {
        const struct shape *shape = &drawn->shapes.items[s];
        uint32_t own = network->vertices[shape->vertex].array;
        if (is_host(drawn, shape->vertex))
            continue;
        if (own == WEFT_NONE || (array != WEFT_NONE && own != array) || shape->members > 1 ||
            drawn->titles[shape->vertex] || !network->arrays[own].rank)
            return;
        array = own;
        for (uint32_t d = 0; d < network->arrays[array].rank; d++)
            digits &= (uint32_t)vertex_index(network, shape->vertex)[d] <= 9;
    }
    for (size_t s = 0; s < drawn->shapes.count; s++) {
        uint32_t vertex = drawn->shapes.items[s].vertex, rank = network->arrays[array].rank;
        if (is_host(drawn, vertex))
            continue;
        g_autoptr(GString) title = g_string_new(NULL);
        for (uint32_t d = 0; d < rank; d++)
            g_string_append_printf(title, "%s%d", !d || (digits && rank > 3) ? "" : ",",
                                   vertex_index(network, vertex)[d]);
        drawn->titles[vertex] = pool_string(&drawn->memory, title->str);
    }
}

static uint32_t widest_level(const picture *drawn)
{
    uint32_t widest = 0;
    for (uint32_t level = 1; level <= drawn->levels.height; level++) {
        uint32_t count = 0;
        for (size_t s = 0; s < drawn->shapes.count; s++)
            count += drawn->levels.of[drawn->shapes.items[s].vertex] == level;
        widest = MAX(widest, count);
    }
    return widest;
}

/* Routers of one form look tidier in one size. */
static void even_out_routers(picture *drawn)
{
    struct point cell = picture_cell(drawn);
    bool all_round = true;
    for (size_t s = 0; s < drawn->shapes.count; s++)
        all_round &= drawn->shapes.items[s].round || is_host(drawn, drawn->shapes.items[s].vertex);
    for (size_t s = 0; s < drawn->shapes.count; s++) {
        struct shape *shape = &drawn->shapes.items[s];
        if (is_host(drawn, shape->vertex))
            continue;
        if (shape->round && !all_round && shape->label)
            shape->height = FONT_POINTS + 14;
        shape->round &= all_round || !shape->label;
        if (all_round || (drawn->layout != &force_layout && !drawn->levels.height)) {
            shape->width = cell.x;
            shape->height = all_round ? cell.y : shape->height;
        }
    }
}

static void even_out_hosts(picture *drawn)
{
    double widest = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t s = 0; s < drawn->shapes.count; s++) {
            struct shape *shape = &drawn->shapes.items[s];
            if (shape->label && is_host(drawn, shape->vertex) && !drawn->network->fabric_nodes)
                shape->width = widest = fmax(widest, shape->width);
        }
    }
}

void picture_label(picture *drawn)
{
    uint32_t routers = 0, hosts = 0;
    for (size_t s = 0; s < drawn->shapes.count; s++) {
        const struct shape *shape = &drawn->shapes.items[s];
        routers += !is_host(drawn, shape->vertex);
        hosts += is_host(drawn, shape->vertex) && shape->members == 1;
    }
    bool dense = widest_level(drawn) > MAX_SPARSE_LEVEL || drawn->grid.rank;
    if (routers > MAX_FULLY_NAMED && routers <= MAX_LABELLED_ROUTERS)
        title_by_indices(drawn);
    bool label_routers = routers <= MAX_LABELLED_ROUTERS || drawn->levels.height;
    bool label_hosts =
        label_routers && (drawn->host_kind_count ? hosts <= MAX_LABELLED_MIXED_HOSTS
                                                 : hosts <= MAX_LABELLED_HOSTS &&
                                                       !drawn->grid.rank && !drawn->round_routers);
    for (size_t s = 0; s < drawn->shapes.count; s++) {
        struct shape *shape = &drawn->shapes.items[s];
        weft_kind kind = drawn->network->vertices[shape->vertex].kind;
        bool lone_host = kind == WEFT_HOST && shape->members == 1;
        shape->round = (kind != WEFT_SWITCH || drawn->round_routers) && shape->members == 1;
        shape->width = shape->height = !lone_host ? 14 : drawn->host_kind_count ? 10 : 8;
        if (lone_host ? label_hosts : label_routers) {
            shape->round &= !lone_host;
            label_shape(drawn, shape, dense);
        }
    }
    even_out_routers(drawn);
    even_out_hosts(drawn);
}
