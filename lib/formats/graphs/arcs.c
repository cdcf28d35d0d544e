#include "formats/graphs/arcs.h"

#include "base/search.h"

#include <stdlib.h>

weft_status arcs_add(listing *list, uint32_t from, uint32_t to, const char *place,
                     weft_error *error)
{
    return listing_add_link(list, &(struct listed_link){place, from, to, .one_way = true}, error);
}

weft_status arcs_read_entry(listing *list, struct span entry, bool *is_arc, weft_error *error)
{
    double value = field_value(entry);
    if (isnan(value))
        return listing_fail(list, entry.text, error,
                            "expected a number, which is 0 where there is no link");
    *is_arc = value != 0;
    if (*is_arc && value != 1 && !list->has_weights) {
        list->has_weights = true;
        listing_warn(
            list, entry.text,
            "reading each entry that is not 0 as one link, since its value could mean many "
            "things; to give bandwidths, use a CSV file with the header from,to,gbps");
    }
    return WEFT_OK;
}

static uint64_t ends_of(const struct listed_link *arc)
{
    return (uint64_t)MIN(arc->from, arc->to) << 32 | MAX(arc->from, arc->to);
}

/* The arcs between two vertices come together, those from the lower first. */
static int compare_arcs(const void *left, const void *right)
{
    const struct listed_link *a = left, *b = right;
    ORDER_BY(ends_of(a), ends_of(b));
    ORDER_BY(a->from, b->from);
    return THREE_WAY(a->place, b->place);
}

static size_t sort_arcs(listing *list)
{
    size_t count = list->links.count;
    if (count)
        qsort(list->links.items, count, sizeof *list->links.items, compare_arcs);
    list->links.count = 0;
    return count;
}

void arcs_drop_repeats(listing *list)
{
    struct listed_link *arcs = list->links.items;
    for (size_t i = 0, count = sort_arcs(list); i < count; i++) {
        if (!i || arcs[i].from != arcs[i - 1].from || arcs[i].to != arcs[i - 1].to)
            arcs[list->links.count++] = arcs[i];
    }
}

const struct listed_link *arcs_join(listing *list)
{
    struct listed_link *arcs = list->links.items, *lone = NULL;
    for (size_t first = 0, end = 0, count = sort_arcs(list); first < count; first = end) {
        size_t up = 0;
        for (; end < count && ends_of(&arcs[end]) == ends_of(&arcs[first]); end++)
            up += arcs[end].from <= arcs[end].to;
        size_t pairs = MIN(up, end - first - up);
        for (size_t i = first; i < end - pairs; i++) {
            struct listed_link *link = &arcs[list->links.count++];
            *link = arcs[i];
            link->one_way = i >= first + pairs && link->from != link->to;
            if (link->one_way && (!lone || link->place < lone->place))
                lone = link;
        }
    }
    return lone;
}

void arcs_warn_of_one_way(const listing *list, const struct listed_link *lone)
{
    listing_warn(list, lone->place,
                 "'%s' leads to '%s', but not the other way; reading such links as one-way",
                 names_at(&list->names, lone->from), names_at(&list->names, lone->to));
}

weft_status arcs_make_network(listing *list, weft_network **network, weft_error *error)
{
    const struct listed_link *lone = arcs_join(list);
    if (lone)
        arcs_warn_of_one_way(list, lone);
    return listing_make_network(list, ORDER_OF_FILE, network, error);
}
