/* Takes a network through the steps of picture.h, and has Graphviz render the result. */
#include "base/error.h"
#include "base/files/capture.h"
#include "base/lookup.h"
#include "drawing/image.h"
#include "drawing/picture.h"

#include <errno.h>

/* A size, in inches, only ever shrinks a picture: to what cairo and PDF readers can hold. */
static const struct {
    weft_info info;
    const char *command[5]; /* empty for DOT itself */
} formats[] = {
    {{"svg", "For browsers; pointing at a shape gives its name"}, {"dot", "-Tsvg"}},
    {{"png", "At most 4,032 pixels a side"}, {"dot", "-Tpng", "-Gdpi=144", "-Gsize=28,28"}},
    {{"pdf", "One page, of the picture's size"}, {"dot", "-Tpdf", "-Gsize=190,190"}},
    {{"dot", "Graphviz's input, to edit; needs no Graphviz"}},
};

weft_info weft_drawing_format_info(size_t index)
{
    return index < G_N_ELEMENTS(formats) ? formats[index].info : (weft_info){0};
}

/* The first that suits is used. */
static const struct layout *const layouts[] = {
    &hints_layout, &grid_layout,  &pronounced_clusters_layout, &levels_layout, &clusters_layout,
    &force_layout, &circle_layout};

weft_info weft_drawing_layout_info(size_t index)
{
    static const weft_info infos[] = {
        {"hints", "Where the description's positions say"},
        {"grid", "A mesh or a torus"},
        {"clusters", "Rings, groups and copies, each in a frame"},
        {"levels", "A tree, in levels and pods"},
        {"force", "Force-directed; suits any network"},
        {"circle", "Every router round one circle; suits any network"},
    };
    return index < G_N_ELEMENTS(infos) ? infos[index] : (weft_info){0};
}

static void picture_clear(picture *drawn)
{
    g_free(drawn->shapes.items);
    g_free(drawn->lines.items);
    g_free(drawn->annotations.items);
    g_ptr_array_unref(drawn->notes);
    pool_clear(&drawn->memory);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(picture, picture_clear)

/* `name` may be NULL. */
static const struct layout *first_that_suits(picture *drawn, const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(layouts) && !drawn->memory.failed; i++) {
        if ((!name || g_str_equal(name, layouts[i]->name)) &&
            (!layouts[i]->suits || layouts[i]->suits(drawn)))
            return layouts[i];
    }
    return NULL;
}

static void place_shapes(picture *drawn)
{
    drawn->layout->place(drawn);
    picture_separate(drawn, FONT_POINTS); /* hosts that have no router */
}

static weft_status compose(picture *drawn, weft_error *error)
{
    static void (*const steps[])(picture *) = {
        picture_find_host_kinds, picture_reduce, picture_fold_hosts, picture_make_shapes,
        picture_make_lines,      picture_label,  place_shapes,       picture_bend_lines,
        picture_count_links,
    };
    const char *name = drawn->options->layout;
    if (name) {
        size_t index;
        TRY(info_find(weft_drawing_layout_info, "layout", name, &index, error));
        name = weft_drawing_layout_info(index).name;
    }
    picture_find_anchors(drawn);
    drawn->layout = first_that_suits(drawn, name);
    if (!drawn->layout && !drawn->memory.failed)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "the layout %s does not suit this network" REMEDY
                         "try --layout force, or name none",
                         name);
    for (size_t i = 0; i < G_N_ELEMENTS(steps) && !drawn->memory.failed; i++)
        steps[i](drawn);
    return drawn->memory.failed ? weft_out_of_memory(error) : WEFT_OK;
}

static weft_status check_marks(const weft_network *network, const uint8_t *marks, weft_error *error)
{
    for (uint32_t v = 0; marks && v < network->vertex_count; v++) {
        if (marks[v] > WEFT_DRAW_MARKS)
            return weft_fail(error, WEFT_INVALID, "%s has mark %u, but the last is %d",
                             weft_vertex_name(network, v), marks[v], WEFT_DRAW_MARKS);
    }
    return WEFT_OK;
}

void weft_drawing_destroy(weft_drawing *drawing)
{
    result_destroy(drawing);
}

static weft_status describe(const picture *drawn, weft_drawing **drawing, weft_error *error)
{
    const weft_network *network = drawn->network;
    g_autoptr(weft_drawing) made = result_new(weft_drawing);
    pool *memory = result_pool(made);
    const char **notes = pool_new(memory, const char *, drawn->notes->len + 1);
    uint32_t *shapes = pool_copy(memory, drawn->shape_of, network->vertex_count, sizeof *shapes);
    uint32_t *lines = pool_new(memory, uint32_t, built_channel_count(network));
    for (guint i = 0; notes && i < drawn->notes->len; i++)
        notes[i] = pool_string(memory, drawn->notes->pdata[i]);
    if (memory->failed)
        return weft_out_of_memory(error);
    for (uint32_t c = 0; c < built_channel_count(network); c++)
        lines[c] = picture_channel_line(drawn, c);
    *made = (weft_drawing){
        .layout = drawn->layout->name,
        .folded = drawn->folded,
        .omitted = drawn->omitted,
        .notes = notes,
        .shapes = drawn->shapes.count,
        .lines = drawn->lines.count,
        .vertex_shapes = shapes,
        .channel_lines = lines,
    };
    *drawing = g_steal_pointer(&made);
    return WEFT_OK;
}

weft_status weft_draw(const weft_network *network, const weft_draw_options *options, FILE *stream,
                      weft_drawing **drawing, weft_error *error)
{
    weft_draw_options settings = options ? *options : (weft_draw_options)WEFT_DRAW_OPTIONS_INIT;
    size_t format = 0;
    if (settings.format)
        TRY(info_find(weft_drawing_format_info, "picture format", settings.format, &format, error));
    TRY(check_marks(network, settings.vertex_marks, error));
    g_auto(picture) drawn = {
        .network = network,
        .options = &settings,
        .notes = g_ptr_array_new_with_free_func(g_free),
    };
    TRY(compose(&drawn, error));
    g_autofree char *dot = NULL;
    TRY(CAPTURE(&dot, error, (picture_write_dot(&drawn, captured), WEFT_OK)));
    if (formats[format].command[0])
        TRY(render_image("graphviz", formats[format].command, dot, formats[format].info.name,
                         settings.context, stream, error));
    else
        fputs(dot, stream);
    if (ferror(stream))
        return weft_fail(error, WEFT_SYSTEM, "cannot write the picture: %s", g_strerror(errno));
    return drawing ? describe(&drawn, drawing, error) : WEFT_OK;
}
