#include "network/pairing.h"

#include "base/error.h"
#include "base/search.h"

#include <stdlib.h>
#include <string.h>

static int compare_keyed(const void *left, const void *right)
{
    const struct keyed *a = left, *b = right;
    ORDER_BY(a->key, b->key);
    return THREE_WAY(a->value, b->value);
}

void keyed_sort(struct keyed *index, size_t count)
{
    qsort(index, count, sizeof *index, compare_keyed);
}

size_t keyed_search(const struct keyed *index, size_t count, uint64_t key)
{
    return lower_bound(&key, index, count, sizeof *index, compare_uint64);
}

uint32_t keyed_find(const struct keyed *index, size_t count, uint64_t key)
{
    size_t place = keyed_search(index, count, key);
    return place < count && index[place].key == key ? index[place].value : WEFT_NONE;
}

void pairing_reset(struct pairing *pairing)
{
    memset(pairing->forward, 0xff, pairing->then->vertex_count * sizeof *pairing->forward);
    memset(pairing->back, 0xff, pairing->now->vertex_count * sizeof *pairing->back);
}

/** Does nothing if either is paired already, or `now` is WEFT_NONE. */
static void pairing_add(struct pairing *pairing, uint32_t then, uint32_t now)
{
    if (now == WEFT_NONE || pairing->forward[then] != WEFT_NONE || pairing->back[now] != WEFT_NONE)
        return;
    pairing->forward[then] = now;
    pairing->back[now] = then;
}

/* A network's GUIDs are its nodes' and then its ports', since a list of ports gives only those. */
static size_t guid_count(const weft_network *network)
{
    return network->fabric_nodes ? (size_t)network->vertex_count + network->fabric_port_count : 0;
}

static struct keyed guid_at(const weft_network *network, size_t index)
{
    if (index < network->vertex_count)
        return (struct keyed){network->fabric_nodes[index].guid, index};
    const struct fabric_port *port = &network->fabric_ports[index - network->vertex_count];
    return (struct keyed){port->guid, port->vertex};
}

weft_status pair_by_guid(struct pairing *pairing, uint64_t least, weft_error *error)
{
    size_t count = guid_count(pairing->now);
    g_autofree struct keyed *index = g_try_new(struct keyed, count + 1);
    if (!index)
        return weft_out_of_memory(error);
    for (size_t i = 0; i < count; i++)
        index[i] = guid_at(pairing->now, i);
    keyed_sort(index, count);
    for (size_t i = 0; i < guid_count(pairing->then); i++) {
        struct keyed guid = guid_at(pairing->then, i);
        if (guid.key >= least)
            pairing_add(pairing, guid.value, keyed_find(index, count, guid.key));
    }
    return WEFT_OK;
}

void pair_by_name(struct pairing *pairing)
{
    for (uint32_t v = 0; v < pairing->then->vertex_count; v++)
        pairing_add(pairing, v,
                    names_find(&pairing->now->names, weft_vertex_name(pairing->then, v)));
}
