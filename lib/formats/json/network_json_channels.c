/* The channels of network.json, paired into links. */
#include "base/limits.h"
#include "base/search.h"
#include "formats/json/network_json.h"

#include <stdlib.h>

struct listed_channel {
    const char *at;
    struct link_spec link;
};

typedef struct channel_list {
    json_reader *reader;
    bool failed;
    VECTOR(struct listed_channel) channels;
    /* Cables that are one of the file's at another bandwidth. The builder numbers them in a run. */
    name_table variants;
    uint32_t first_variant;
} channel_list;

static void channel_list_clear(channel_list *list)
{
    g_free(list->channels.items);
    names_clear(&list->variants);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(channel_list, channel_list_clear)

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
static weft_status read_cable(channel_list *list, const json_item *item, uint32_t *number,
                              weft_error *error)
{
    json_reader *reader = list->reader;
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
    TRY(names_intern(&list->variants, key, &variant, &is_new, error));
    *number = list->first_variant + variant;
    if (!is_new)
        return WEFT_OK;
    if (listed->number && !variant)
        file_warn(item->file, item->at, reader->context,
                  "this channel has %g Gb/s and its cable %g; wherever the two differ, the "
                  "channel's counts",
                  cable.gbps, listed->cable.gbps);
    TRY(file_blame(item->file, item->at, builder_add_cable(reader->builder, &cable, number, error),
                   error));
    list->first_variant = *number - variant;
    return WEFT_OK;
}

static weft_status list_channel(void *data, const json_item *item, weft_error *error)
{
    channel_list *list = data;
    struct link_spec link = {.failed = list->failed};
    TRY(item_require(item, (const char *[]){"from", "from_port", "to", "to_port", NULL}, error));
    TRY(read_end(list->reader, item, "from", &link.from, error));
    TRY(read_end(list->reader, item, "to", &link.to, error));
    TRY(item_count(item, "from_port", 1, MAX_PORT, &link.from_port, error));
    TRY(item_count(item, "to_port", 1, MAX_PORT, &link.to_port, error));
    TRY(item_flag(item, "one_way", &link.one_way, error));
    TRY(read_cable(list, item, &link.cable, error));
    if (!vector_push(&list->channels, (struct listed_channel){item->at, link}))
        return weft_out_of_memory(error);
    return file_blame(
        item->file, item->at,
        limit_check(list->reader->context, LIMIT_CHANNELS, list->channels.count, error), error);
}

static int compare_sources(const void *left, const void *right)
{
    const struct link_spec *a = &((const struct listed_channel *)left)->link;
    const struct link_spec *b = &((const struct listed_channel *)right)->link;
    ORDER_BY(a->from, b->from);
    return (int)a->from_port - (int)b->from_port;
}

/* The channel that makes a two-way link with this one, or NULL. */
static const struct listed_channel *other_half(const channel_list *list,
                                               const struct listed_channel *channel)
{
    const struct link_spec *link = &channel->link;
    struct listed_channel key = {.link = {.from = link->to, .from_port = link->to_port}};
    const struct listed_channel *back =
        bsearch(&key, list->channels.items, list->channels.count, sizeof key, compare_sources);
    bool pairs = back && back != channel && back->link.to == link->from &&
                 back->link.to_port == link->from_port && back->link.cable == link->cable &&
                 back->link.failed == link->failed && !back->link.one_way && !link->one_way;
    return pairs ? back : NULL;
}

weft_status json_read_channels(json_reader *reader, const char *working, const char *failed,
                               weft_error *error)
{
    g_auto(channel_list) list = {reader};
    TRY(json_for_each(reader->file, working, reader->context, list_channel, &list, error));
    list.failed = true;
    TRY(json_for_each(reader->file, failed, reader->context, list_channel, &list, error));
    struct listed_channel *channels = list.channels.items;
    if (!channels)
        return WEFT_OK;
    qsort(channels, list.channels.count, sizeof *channels, compare_sources);
    for (size_t c = 1; c < list.channels.count; c++) {
        if (compare_sources(&channels[c - 1], &channels[c]) == 0)
            return file_fail(reader->file, MAX(channels[c - 1].at, channels[c].at), error,
                             "another channel already leaves port %u of this vertex",
                             channels[c].link.from_port);
    }
    for (size_t c = 0; c < list.channels.count; c++) {
        const struct listed_channel *back = other_half(&list, &channels[c]);
        struct link_spec link = channels[c].link;
        link.one_way = !back;
        if (!back || back > &channels[c])
            TRY(file_blame(reader->file, channels[c].at,
                           builder_add_link(reader->builder, &link, error), error));
    }
    return WEFT_OK;
}
