#include "formats/infiniband/port_list.h"

#include "base/context.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/search.h"
#include "formats/infiniband/link_speed.h"

#include <inttypes.h>
#include <string.h>

enum {
    MOST_PLANES = 4,
    LAST_PLANE = 2 * MOST_PLANES, /* of an adapter with two ports */
};

weft_status port_list_add(port_list *list, const fabric_dump *dump, const struct port_line *line,
                          weft_error *error)
{
    const text_file *file = dump->file;
    if (!vector_push(list, *line))
        return weft_out_of_memory(error);
    if (list->count % 4096 == 0 &&
        !context_progress(dump->context, "reading",
                          (double)(line->place - file->text) / file->length))
        return weft_interrupted(error);
    return file_blame(file, line->place,
                      limit_check(dump->context, LIMIT_PORTS, list->count, error), error);
}

struct port_mention {
    struct link_end *end;
    bool is_plane;
};

static int compare_mentions(const void *left, const void *right)
{
    const struct dump_port *a = &((const struct port_mention *)left)->end->port;
    const struct dump_port *b = &((const struct port_mention *)right)->end->port;
    return THREE_WAY(a->guid, b->guid);
}

/* All the ports of a switch have its GUID. Those of an adapter have one each, but for the planes of
 * an XDR port. A dump that gives nodes' GUIDs may not give speeds. */
static weft_kind kind_of(const struct port_mention *first, const struct port_mention *end)
{
    bool may_be_planes = false;
    uint32_t lowest = UINT32_MAX, highest = 0;
    for (const struct port_mention *s = first; s < end; s++) {
        if (s->end->node.kind == WEFT_SWITCH)
            return WEFT_SWITCH;
        may_be_planes |= s->is_plane || s->end->node.guid;
        lowest = MIN(lowest, s->end->port.port);
        highest = MAX(highest, s->end->port.port);
    }
    may_be_planes &= highest <= LAST_PLANE;
    return highest - lowest >= (may_be_planes ? MOST_PLANES : 1) ? WEFT_SWITCH : WEFT_HOST;
}

weft_status port_list_find_switches(port_list *list, weft_error *error)
{
    g_autofree struct port_mention *all = g_try_new(struct port_mention, 2 * list->count + 1);
    if (!all)
        return weft_out_of_memory(error);
    struct port_mention *end = all;
    unsigned plane = link_speed_find(1, "XDR", strlen("XDR"));
    for (size_t i = 0; i < list->count; i++) {
        struct port_line *line = &list->items[i];
        *end++ = (struct port_mention){&line->near, line->speed == plane};
        if (line->cabled)
            *end++ = (struct port_mention){&line->far, line->speed == plane};
    }
    qsort(all, end - all, sizeof *all, compare_mentions);
    for (struct port_mention *first = all, *next = all; first < end;) {
        while (next < end && compare_mentions(first, next) == 0)
            next++;
        for (weft_kind kind = kind_of(first, next); first < next; first++)
            first->end->node.kind = kind;
    }
    return WEFT_OK;
}

static char *adapter_key(const struct link_end *listed, unsigned step)
{
    uint64_t first_port = listed->port.guid - (uint64_t)step * (listed->port.port - 1);
    g_autofree char *description = dump_plain_text(listed->node.description);
    return g_strdup_printf("%" PRIx64 " %s", first_port, description);
}

/* Without the node's GUID, ports belong to one adapter if they have one description and their GUIDs
 * go up with their numbers in steps of 1 or 8, or are the same, as those of planes are. */
static char *node_key(const fabric_dump *dump, const struct link_end *listed)
{
    if (listed->node.guid || listed->node.kind == WEFT_SWITCH)
        return g_strdup_printf("%" PRIx64,
                               listed->node.guid ? listed->node.guid : listed->port.guid);
    for (unsigned step = 0; step <= 8; step += 8) {
        g_autofree char *key = adapter_key(listed, step);
        if (names_find(&dump->keys, key) != WEFT_NONE)
            return g_steal_pointer(&key);
    }
    return adapter_key(listed, 1);
}

static weft_status find_node(fabric_dump *dump, const char *place, struct link_end *listed,
                             weft_error *error)
{
    g_autofree char *key = node_key(dump, listed);
    struct dump_node sight = listed->node;
    sight.place = place;
    sight.guid = sight.guid ? sight.guid : listed->port.guid;
    sight.management = (struct dump_port){.guid = listed->port.guid, .lid = listed->port.lid};
    TRY(dump_add_node(dump, key, &sight, &listed->port.node, error));
    struct dump_node *node = &dump->nodes.items[listed->port.node];
    if (node->kind != sight.kind)
        return file_fail(dump->file, place, error,
                         "0x%016" PRIx64 " is both a switch and an adapter" REMEDY
                         "take the dump again",
                         sight.guid);
    if (!sight.ports)
        node->ports = MAX(node->ports, listed->port.port);
    return WEFT_OK;
}

static weft_status add_line(fabric_dump *dump, struct port_line *line, weft_error *error)
{
    TRY(find_node(dump, line->place, &line->near, error));
    dump->nodes.items[line->near.port.node].listed = true;
    if (!line->cabled)
        return WEFT_OK;
    TRY(find_node(dump, line->place, &line->far, error));
    struct dump_link link = {line->place, line->near.port, line->far.port, line->speed};
    return dump_add_link(dump, &link, error);
}

weft_status port_list_fill_dump(port_list *list, fabric_dump *dump, weft_error *error)
{
    /* First ports are entered before all others, so that those find their adapter. */
    for (size_t i = 0; i < list->count; i++) {
        struct port_line *line = &list->items[i];
        if (line->near.port.port == 1)
            TRY(find_node(dump, line->place, &line->near, error));
        if (line->cabled && line->far.port.port == 1)
            TRY(find_node(dump, line->place, &line->far, error));
    }
    for (size_t i = 0; i < list->count; i++)
        TRY(add_line(dump, &list->items[i], error));
    return WEFT_OK;
}
