/* Makes one line of all the links of a kind between two shapes. */
#include "base/search.h"
#include "drawing/picture.h"

#include <math.h>
#include <stdlib.h>

/* Lines between the same two shapes end up next to each other. */
static uint64_t line_key(const struct line *line)
{
    uint64_t low = MIN(line->from, line->to), high = MAX(line->from, line->to);
    return low << 32 | high << 3 | line->failed << 2 | line->one_way << 1 | (line->from > line->to);
}

static int compare_lines(const void *left, const void *right)
{
    uint64_t a = line_key(left), b = line_key(right);
    return THREE_WAY(a, b);
}

/* A two-way link is counted at the first of its two channels. */
static struct line line_of_channel(const picture *drawn, uint32_t index)
{
    const struct channel *channel = built_channel(drawn->network, index);
    bool failed = index >= drawn->network->channel_count;
    const double *values = drawn->options->channel_values;
    double value = values && !failed ? fmax(values[index], 0) : 0;
    uint32_t from = drawn->shape_of[channel->from], to = drawn->shape_of[channel->to];
    bool forward =
        channel->one_way || (from == to ? channel->from_port < channel->to_port : from < to);
    if (forward)
        return (struct line){from, to, 1, channel->one_way, failed, .forward = value};
    return (struct line){to, from, 0, false, failed, .backward = value};
}

/* A channel inside a shape has no line, unless it is a loop at one vertex. */
static bool is_hidden(const picture *drawn, uint32_t index, const struct line *line)
{
    const struct channel *channel = built_channel(drawn->network, index);
    return line->from == WEFT_NONE || line->to == WEFT_NONE ||
           (line->from == line->to && channel->from != channel->to);
}

static void merge_lines(picture *drawn)
{
    struct line *lines = drawn->lines.items;
    size_t count = 0;
    if (drawn->lines.count)
        qsort(lines, drawn->lines.count, sizeof *lines, compare_lines);
    for (size_t i = 0; i < drawn->lines.count; i++) {
        if (!count || compare_lines(&lines[count - 1], &lines[i]) != 0) {
            lines[count++] = lines[i];
            continue;
        }
        struct line *bundle = &lines[count - 1];
        bundle->links += lines[i].links;
        bundle->forward = fmax(bundle->forward, lines[i].forward);
        bundle->backward = fmax(bundle->backward, lines[i].backward);
    }
    drawn->lines.count = count;
}

static bool must_show(const picture *drawn, const struct line *line)
{
    return line->failed || line_is_marked(drawn, line);
}

/* Folded shapes can still be joined too densely to render. Lines that show a fault or a mark have
 * room of their own; of the others, the first shapes keep theirs. */
static void drop_excess_lines(picture *drawn)
{
    size_t count = 0, kept[2] = {0};
    if (drawn->lines.count <= 2 * (size_t)MAX_LINES)
        return;
    for (size_t i = 0; i < drawn->lines.count; i++) {
        if (kept[must_show(drawn, &drawn->lines.items[i])]++ < MAX_LINES)
            drawn->lines.items[count++] = drawn->lines.items[i];
    }
    picture_note(drawn, "%zu of %zu lines are left out.", drawn->lines.count - count,
                 drawn->lines.count);
    drawn->lines.count = count;
}

static uint32_t count_unseen(const picture *drawn)
{
    const weft_network *network = drawn->network;
    const double *values = drawn->options->channel_values;
    uint32_t unseen = 0;
    for (uint32_t c = 0; values && c < network->channel_count; c++) {
        uint32_t from = drawn->shape_of[network->channels[c].from];
        bool is_inside = from != WEFT_NONE && from == drawn->shape_of[network->channels[c].to];
        unseen += values[c] > 0 && !is_inside && picture_channel_line(drawn, c) == WEFT_NONE;
    }
    return unseen;
}

void picture_make_lines(picture *drawn)
{
    for (uint32_t c = 0; c < built_channel_count(drawn->network) && !drawn->memory.failed; c++) {
        struct line line = line_of_channel(drawn, c);
        double value = fmax(line.forward, line.backward);
        drawn->highest_value = fmax(drawn->highest_value, value);
        if (!is_hidden(drawn, c, &line)) {
            drawn->memory.failed |= !vector_push(&drawn->lines, line);
        } else if (line.from == line.to && line.from != WEFT_NONE) {
            struct shape *shape = &drawn->shapes.items[line.from];
            shape->inner_value = fmax(shape->inner_value, value);
            shape->damaged |= line.failed;
        }
    }
    merge_lines(drawn);
    drop_excess_lines(drawn);
    for (size_t i = 0; i < drawn->lines.count; i++)
        drawn->marked_lines += must_show(drawn, &drawn->lines.items[i]);
    uint32_t unseen = count_unseen(drawn);
    if (unseen)
        picture_note(drawn, "Channels of the overlay that are left out: %u.", unseen);
}

uint32_t picture_channel_line(const picture *drawn, uint32_t channel)
{
    struct line line = line_of_channel(drawn, channel);
    if (is_hidden(drawn, channel, &line) || !drawn->lines.count)
        return WEFT_NONE;
    const struct line *found =
        bsearch(&line, drawn->lines.items, drawn->lines.count, sizeof line, compare_lines);
    return found ? (uint32_t)(found - drawn->lines.items) : WEFT_NONE;
}
