/* The channels of network.json, paired into links. */
#include "base/limits.h"
#include "base/search.h"
#include "formats/json/network_json.h"

#include <stdlib.h>

static weft_status read_end(const json_reader *reader, const json_item *item, const char *key,
                            uint32_t *vertex, weft_error *error)
{
    const char *name = "";
    TRY(item_string(item, key, &name, error));
    *vertex = builder_find(reader->builder, name);
    if (*vertex == WEFT_NONE)
        return item_fail(item, error, "\"%s\" is '%s', but no vertex has that name", key, name);
    return WEFT_OK;
}

/* A channel's own `gbps` overrides its cable's. */
static weft_status read_cable(json_reader *reader, const json_item *item, uint32_t *number,
                              weft_error *error)
{
    if (!item_member(item, "cable"))
        TRY(item_require(item, (const char *[]){"gbps", NULL}, error));
    uint32_t index = 0;
    TRY(item_count(item, "cable", 0, reader->cables.count - 1, &index, error));
    const struct listed_cable *listed = &reader->cables.items[index];
    struct cable cable = listed->cable;
    TRY(item_figure(item, "gbps", &cable.gbps, error));
    *number = listed->number;
    if (cable.gbps == listed->cable.gbps)
        return WEFT_OK;

    cable.gbps_stated = true;
    char key[64];
    g_snprintf(key, sizeof key, "%u %a", index, cable.gbps);
    uint32_t variant;
    bool is_new;
    TRY(names_intern(&reader->variants, key, &variant, &is_new, error));
    *number = reader->first_variant + variant;
    if (!is_new)
        return WEFT_OK;
    if (listed->number && !variant)
        file_warn(item->file, item->at, reader->context,
                  "this channel has %g Gb/s and its cable %g; wherever the two differ, the "
                  "channel's counts",
                  cable.gbps, listed->cable.gbps);
    TRY(file_blame(item->file, item->at, builder_add_cable(reader->builder, &cable, number, error),
                   error));
    reader->first_variant = *number - variant;
    return WEFT_OK;
}

weft_status json_list_channel(void *data, const json_item *item, weft_error *error)
{
    json_reader *reader = data;
    struct link_spec link = {.failed = reader->in_failed};
    TRY(item_require(item, (const char *[]){"from", "from_port", "to", "to_port", NULL}, error));
    TRY(read_end(reader, item, "from", &link.from, error));
    TRY(read_end(reader, item, "to", &link.to, error));
    TRY(item_count(item, "from_port", 1, MAX_PORT, &link.from_port, error));
    TRY(item_count(item, "to_port", 1, MAX_PORT, &link.to_port, error));
    TRY(item_flag(item, "one_way", &link.one_way, error));
    TRY(read_cable(reader, item, &link.cable, error));
    if (!vector_push(&reader->channels, (struct listed_channel){item->at, link}))
        return weft_out_of_memory(error);
    return file_blame(item->file, item->at,
                      limit_check(reader->context, LIMIT_CHANNELS, reader->channels.count, error),
                      error);
}

static int compare_sources(const void *left, const void *right)
{
    const struct link_spec *a = &((const struct listed_channel *)left)->link;
    const struct link_spec *b = &((const struct listed_channel *)right)->link;
    ORDER_BY(a->from, b->from);
    return (int)a->from_port - (int)b->from_port;
}

/* The channel that makes a two-way link with this one, or NULL. */
static const struct listed_channel *other_half(const json_reader *reader,
                                               const struct listed_channel *channel)
{
    const struct link_spec *link = &channel->link;
    struct listed_channel key = {.link = {.from = link->to, .from_port = link->to_port}};
    const struct listed_channel *back =
        bsearch(&key, reader->channels.items, reader->channels.count, sizeof key, compare_sources);
    bool pairs = back && back != channel && back->link.to == link->from &&
                 back->link.to_port == link->from_port && back->link.cable == link->cable &&
                 back->link.failed == link->failed && !back->link.one_way && !link->one_way;
    return pairs ? back : NULL;
}

weft_status json_add_channels(json_reader *reader, weft_error *error)
{
    struct listed_channel *channels = reader->channels.items;
    if (!channels)
        return WEFT_OK;
    qsort(channels, reader->channels.count, sizeof *channels, compare_sources);
    for (size_t c = 1; c < reader->channels.count; c++) {
        if (compare_sources(&channels[c - 1], &channels[c]) == 0)
            return file_fail(reader->file, MAX(channels[c - 1].at, channels[c].at), error,
                             "another channel already leaves port %u of this vertex",
                             channels[c].link.from_port);
    }
    for (size_t c = 0; c < reader->channels.count; c++) {
        const struct listed_channel *back = other_half(reader, &channels[c]);
        struct link_spec link = channels[c].link;
        link.one_way = !back;
        if (!back || back > &channels[c])
            TRY(file_blame(reader->file, channels[c].at,
                           builder_add_link(reader->builder, &link, error), error));
    }
    vector_clear(&reader->channels);
    return WEFT_OK;
}
