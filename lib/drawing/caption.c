/* The legend, and under it the title and the notes: two of Graphviz's HTML-like tables. */
#include "drawing/style.h"

#include <math.h>

struct legend_row {
    const char *symbol, *colour; /* NULL for none */
    char *text;                  /* NULL for the colour scale */
};

static void clear_row(void *row)
{
    g_free(((struct legend_row *)row)->text);
}

#define add_row(rows, symbol, colour, ...)                                                         \
    g_array_append_vals(rows, &(struct legend_row){symbol, colour, g_strdup_printf(__VA_ARGS__)}, 1)

static void append_count(GString *text, uint32_t count, const char *one, const char *many)
{
    if (count)
        g_string_append_printf(text, "%s%u %s", text->len ? ", " : "", count,
                               count == 1 ? one : many);
}

static uint32_t count_links(const weft_network *network, bool failed)
{
    uint32_t halves = 0;
    for (uint32_t c = 0; c < built_channel_count(network); c++) {
        if ((c >= network->channel_count) == failed)
            halves += built_channel(network, c)->one_way ? 2 : 1;
    }
    return halves / 2;
}

static void list_overlay(const picture *drawn, GArray *rows)
{
    const weft_draw_options *options = drawn->options;
    bool mixed = false, hides = false;
    for (size_t s = 0; s < drawn->shapes.count; s++) {
        mixed |= shape_is_mixed(&drawn->shapes.items[s]);
        hides |= drawn->shapes.items[s].inner_value > 0;
    }
    for (unsigned i = 0; options->vertex_legend && i < WEFT_DRAW_MARKS && options->vertex_legend[i];
         i++)
        add_row(rows, "●", mark_colours[i + 1], "%s", options->vertex_legend[i]);
    if (mixed)
        add_row(rows, "◧", mark_colours[1], "Only some of what is folded here");
    if (options->channel_legend)
        add_row(rows, options->graded ? NULL : "→", OVERLAY_COLOUR, "%s", options->channel_legend);
    if (options->graded && drawn->highest_value > 0)
        g_array_append_vals(rows, &(struct legend_row){0}, 1);
    if (hides)
        add_row(rows, "□", options->graded ? INK : OVERLAY_COLOUR, "A thick outline: %s",
                options->graded ? "the highest value inside" : "such channels are inside too");
}

static void list_faults(const picture *drawn, GArray *rows)
{
    g_autoptr(GString) text = g_string_new(NULL);
    append_count(text, drawn->network->counts.failed_vertices, "vertex", "vertices");
    append_count(text, count_links(drawn->network, true), "link", "links");
    bool hides = false;
    for (size_t s = 0; s < drawn->shapes.count; s++)
        hides |= drawn->shapes.items[s].damaged && !drawn->shapes.items[s].failed;
    if (text->len)
        add_row(rows, "- - -", FAILED_COLOUR, "Failed: %s%s", text->str,
                hides ? "; a thick dashed outline has some inside" : "");
}

static void list_roles(const picture *drawn, GArray *rows)
{
    bool present[OUTER_LINE + 1] = {0}, example = false;
    for (size_t i = 0; i < drawn->lines.count; i++) {
        present[drawn->lines.items[i].role] = true;
        example |= drawn->lines.items[i].is_example;
    }
    if (present[WRAP_LINE])
        add_row(rows, "—", WRAP_COLOUR, "Links that wrap round");
    if (present[RING_LINE])
        add_row(rows, "→", RING_COLOUR, "Channels round a ring");
    if (present[OUTER_LINE])
        add_row(rows, "—", WRAP_COLOUR, "Links between frames");
    if (example)
        add_row(rows, "—", EXAMPLE_COLOUR, "Those of one %s, as an example",
                present[OUTER_LINE] ? "frame" : "shape");
}

static void list_host_kinds(const picture *drawn, GArray *rows)
{
    bool shown[MAX_HOST_KINDS] = {0};
    for (size_t s = 0; s < drawn->shapes.count; s++) {
        uint32_t vertex = drawn->shapes.items[s].vertex;
        shown[drawn->kind_of[vertex]] |= is_host(drawn, vertex);
    }
    for (uint32_t k = 0; k < drawn->host_kind_count; k++) {
        const struct host_kind *kind = &drawn->host_kinds[k];
        add_row(rows, shown[k] ? host_looks[k].symbol : NULL,
                has_overlay(drawn) ? MUTED_COLOUR : host_looks[k].ink, "%s: %u host%s", kind->name,
                kind->count, kind->count == 1 ? "" : "s");
    }
}

static void list_counts(const picture *drawn, GArray *rows)
{
    for (unsigned t = 0; t < MAX_TIERS; t++) {
        const struct tier_counts *tier = &drawn->tiers[t];
        const char *where = drawn->tier_names[t] ? drawn->tier_names[t] : "between routers";
        if (tier->usual > 1)
            add_row(rows, "—", LINK_COLOUR, "%u parallel links a line %s%s", tier->usual, where,
                    tier->exceptions ? ", unless labelled" : "");
        else if (!tier->usual && tier->lines)
            add_row(rows, "—", LINK_COLOUR, "%u to %u parallel links a line %s, by its width",
                    tier->least, tier->most, where);
    }
}

static void list_notes(const picture *drawn, GArray *rows)
{
    const weft_network *network = drawn->network;
    g_autoptr(GString) text = g_string_new(NULL);
    append_count(text, network->counts.hosts, "host", "hosts");
    append_count(text, network->counts.nodes, "node", "nodes");
    append_count(text, network->counts.switches, "switch", "switches");
    append_count(text, count_links(network, false), "link", "links");
    if (text->len)
        add_row(rows, NULL, NULL, "%s", text->str);
    for (guint i = 0; i < drawn->notes->len; i++)
        add_row(rows, NULL, NULL, "%s", (const char *)drawn->notes->pdata[i]);
}

static void write_scale(const picture *drawn, FILE *stream)
{
    for (unsigned grade = 0; grade < GRADES; grade++)
        fprintf(stream, "%s<font color=\"%s\">■ </font>≤ %.8g", grade ? "    " : "",
                grade_colours[grade], drawn->highest_value * (grade + 1) / GRADES);
}

struct caption_block {
    const char *name, *title;
    double points;
    struct point top; /* the middle of its upper edge; writing it moves this down */
};

static void write_block(const picture *drawn, struct caption_block *block, const GArray *rows,
                        FILE *stream)
{
    if (!rows->len && !block->title)
        return;
    int points = (int)block->points;
    struct point size = {0, (rows->len + (block->title ? 1.4 : 0)) * (1.2 * points + 4)};
    fprintf(stream,
            "  %s [id=%s class=%s shape=plaintext fixedsize=false fontsize=%d fontcolor=\"%s\" "
            "label=<<table border=\"0\" cellpadding=\"1\">\n",
            block->name, block->name, block->name, points, FAINT_INK);
    if (block->title) {
        fprintf(stream, "    <tr><td><font point-size=\"%d\" color=\"" INK "\"><b>",
                points * 4 / 3);
        write_text(stream, block->title, IN_MARKUP);
        fputs("</b></font></td></tr>\n", stream);
    }
    for (guint i = 0; i < rows->len; i++) {
        const struct legend_row *row = &g_array_index(rows, struct legend_row, i);
        fputs("    <tr><td>", stream);
        if (row->symbol)
            fprintf(stream, "<font color=\"%s\">%s  </font>", row->colour, row->symbol);
        if (row->text)
            write_text(stream, row->text, IN_MARKUP);
        else
            write_scale(drawn, stream);
        fputs("</td></tr>\n", stream);
    }
    fputs("  </table>>", stream);
    write_place(stream, (struct point){block->top.x, block->top.y - size.y / 2}, size);
    block->top.y -= size.y + points / 2.0;
}

/* The text is in proportion to the picture, so that it can be read when the whole is in view. */
void write_caption(const picture *drawn, FILE *stream)
{
    struct box box = picture_bounds(drawn);
    double extent = fmax((box.right - box.left) / 95, (box.top - box.bottom) / 65);
    struct caption_block block = {"legend", .points = CLAMP(extent, 11, 200)};
    block.top = (struct point){(box.left + box.right) / 2, box.bottom - block.points};
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(struct legend_row));
    g_array_set_clear_func(rows, clear_row);
    list_overlay(drawn, rows);
    list_faults(drawn, rows);
    list_host_kinds(drawn, rows);
    if (!has_overlay(drawn))
        list_roles(drawn, rows);
    list_counts(drawn, rows);
    write_block(drawn, &block, rows, stream);

    g_array_set_size(rows, 0);
    list_notes(drawn, rows);
    block.name = "caption";
    block.title = *drawn->network->name ? drawn->network->name : " ";
    write_block(drawn, &block, rows, stream);
}
