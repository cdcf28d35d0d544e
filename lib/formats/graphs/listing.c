#include "formats/graphs/listing.h"

#include "base/adjacency.h"
#include "base/context.h"
#include "base/limits.h"
#include "base/search.h"
#include "base/values/spellings.h"

#include <stdlib.h>
#include <string.h>
#include <weft/builder.h>

enum {
    LINKS_PER_REPORT = 1 << 14
};

listing listing_start(const text_file *file, const weft_context *context)
{
    g_autofree char *name = g_path_get_basename(file->path);
    return (listing){file, context, builder_create(name, context)};
}

void listing_clear(listing *list)
{
    builder_destroy(list->builder);
    names_clear(&list->names);
    names_clear(&list->cable_keys);
    names_clear(&list->model_keys);
    g_free(list->vertices.items);
    g_free(list->links.items);
    names_clear(&list->port_keys);
    g_free(list->ports.items);
    g_free(list->link_ports.items);
}

weft_status listing_add_vertex(listing *list, const char *name, const char *place, uint32_t *vertex,
                               weft_error *error)
{
    *vertex = names_add(&list->names, name);
    if (*vertex < list->vertices.count)
        return WEFT_OK;
    struct listed_vertex added = {place, WEFT_NODE, .endpoint = WEFT_NONE};
    if (*vertex == WEFT_NONE || !vector_push(&list->vertices, added))
        return weft_out_of_memory(error);
    return file_blame(list->file, place,
                      limit_check(list->context, LIMIT_VERTICES, list->vertices.count, error),
                      error);
}

weft_status listing_mention(listing *list, const char *name, const char *place, uint32_t *vertex,
                            weft_error *error)
{
    g_autofree char *meant = names_respell(&list->names, name);
    return listing_add_vertex(list, meant ? meant : name, place, vertex, error);
}

weft_status listing_add_numbered(listing *list, uint32_t first, uint32_t count, const char *place,
                                 weft_error *error)
{
    TRY(file_blame(list->file, place, limit_check(list->context, LIMIT_VERTICES, count, error),
                   error));
    for (uint32_t i = 0, vertex; i < count; i++) {
        char name[sizeof "4294967295"];
        g_snprintf(name, sizeof name, "%u", first + i);
        TRY(listing_add_vertex(list, name, place, &vertex, error));
    }
    return WEFT_OK;
}

weft_status listing_add_link(listing *list, const struct listed_link *link, weft_error *error)
{
    if (!vector_push(&list->links, *link))
        return weft_out_of_memory(error);
    if (list->links.count % LINKS_PER_REPORT)
        return WEFT_OK;
    double share = link->place ? (double)(link->place - list->file->text) / list->file->length : 0;
    if (!context_progress(list->context, "reading", share))
        return weft_interrupted(error);
    return file_blame(list->file, link->place,
                      limit_check(list->context, LIMIT_CHANNELS, list->links.count, error), error);
}

static uint32_t lower_end(const struct listed_link *link)
{
    return MIN(link->from, link->to);
}

static bool may_be_repeat(const struct listed_link *link)
{
    return link->from != link->to && !link->one_way && !link->from_port && !link->to_port;
}

/* The links between the vertex in hand and a higher one, by the way they are listed. */
struct pair_count {
    uint32_t lower_plus_one;
    uint32_t up, down;
};

struct repeats {
    size_t count, mirrored, considered;
    uint32_t first;
};

static void tally_link(const listing *list, uint32_t index, struct pair_count *tallies,
                       struct repeats *repeats)
{
    const struct listed_link *link = &list->links.items[index];
    struct pair_count *tally = &tallies[MAX(link->from, link->to)];
    if (tally->lower_plus_one == lower_end(link) + 1) {
        repeats->count++;
        repeats->first = MIN(repeats->first, index);
    } else {
        *tally = (struct pair_count){lower_end(link) + 1};
    }
    bool up = link->from < link->to;
    repeats->mirrored += up ? tally->up++ < tally->down : tally->down++ < tally->up;
}

/* Sorts the links by their lower end, by counting, so that one tally a vertex is enough. */
static weft_status find_repeats(const listing *list, struct repeats *repeats, weft_error *error)
{
    const struct listed_link *links = list->links.items;
    g_auto(pool) scratch = {0};
    adjacency sorted;
    BUILD_ADJACENCY (&sorted, list->vertices.count, &scratch) {
        for (size_t i = 0; i < list->links.count; i++) {
            if (may_be_repeat(&links[i]))
                adjacency_add(&sorted, lower_end(&links[i]), i);
        }
    }
    struct pair_count *tallies = pool_new(&scratch, struct pair_count, list->vertices.count);
    if (scratch.failed)
        return weft_out_of_memory(error);
    *repeats =
        (struct repeats){.considered = sorted.first[list->vertices.count], .first = WEFT_NONE};
    for (size_t i = 0; i < repeats->considered; i++)
        tally_link(list, sorted.items[i], tallies, repeats);
    return WEFT_OK;
}

weft_status listing_settle_repeats(listing *list, weft_error *error)
{
    struct repeats repeats;
    TRY(find_repeats(list, &repeats, error));
    if (!repeats.count)
        return WEFT_OK;
    struct listed_link *links = list->links.items;
    if (repeats.mirrored * 2 < repeats.considered) {
        listing_warn(
            list, links[repeats.first].place,
            "these two vertices are joined already; reading each such line (%zu in all) as "
            "a parallel link",
            repeats.count);
        return WEFT_OK;
    }
    listing_warn(list, links[repeats.first].place,
                 "every link is listed in both directions; reading each pair as one two-way link");
    size_t kept = 0;
    for (size_t i = 0; i < list->links.count; i++) {
        if (!may_be_repeat(&links[i]) || links[i].from < links[i].to)
            links[kept++] = links[i];
    }
    list->links.count = kept;
    return WEFT_OK;
}

int compare_names(const char *left, const char *right)
{
    const char *a = left, *b = right;
    while (*a && *b) {
        if (!g_ascii_isdigit(*a) || !g_ascii_isdigit(*b)) {
            if (*a != *b)
                break;
            a++, b++;
            continue;
        }
        a += strspn(a, "0");
        b += strspn(b, "0");
        int first_difference = 0;
        for (; g_ascii_isdigit(*a) && g_ascii_isdigit(*b); a++, b++)
            first_difference = first_difference ? first_difference : *a - *b;
        if (g_ascii_isdigit(*a) || g_ascii_isdigit(*b))
            return g_ascii_isdigit(*a) ? 1 : -1;
        if (first_difference)
            return first_difference;
    }
    ORDER_BY((unsigned char)*a, (unsigned char)*b);
    return strcmp(left, right);
}

struct named_vertex {
    uint64_t key;
    const char *name;
    uint32_t vertex;
};

static int compare_ranks(const void *left, const void *right)
{
    const struct named_vertex *a = left, *b = right;
    ORDER_BY(a->key, b->key);
    return compare_names(a->name, b->name);
}

/* Names that start with a number come first, and most of them need no comparing as text. */
static uint64_t name_key(const char *name)
{
    return g_ascii_isdigit(*name) ? strtoull(name, NULL, 10) : UINT64_MAX;
}

int weft_compare_names(const char *a, const char *b)
{
    return compare_ranks(&(struct named_vertex){name_key(a), a},
                         &(struct named_vertex){name_key(b), b});
}

static weft_status check_numbers(const listing *list, const struct named_vertex *endpoints,
                                 size_t count, weft_error *error)
{
    for (size_t i = 0; i < count; i++) {
        const char *place = list->vertices.items[endpoints[i].vertex].place;
        if (endpoints[i].key == WEFT_NONE)
            return listing_fail(list, place, error,
                                "'%s' has no endpoint number" REMEDY
                                "give one to every endpoint, or to none",
                                endpoints[i].name);
        if (i && endpoints[i].key == endpoints[i - 1].key)
            return listing_fail(list, place, error,
                                "'%s' and '%s' have the same endpoint number" REMEDY
                                "give each its own",
                                endpoints[i - 1].name, endpoints[i].name);
    }
    if (endpoints[count - 1].key != count - 1)
        listing_warn(
            list, NULL,
            "the endpoint numbers do not run from 0 without gaps; numbering the endpoints 0 "
            "to %zu in the same order",
            count - 1);
    return WEFT_OK;
}

/* Reorders the endpoints among themselves, leaving the switches where they are. `endpoints` is
 * scratch. */
static weft_status follow_endpoint_numbers(const listing *list, struct named_vertex *ranked,
                                           struct named_vertex *endpoints, weft_error *error)
{
    const struct listed_vertex *vertices = list->vertices.items;
    size_t count = 0;
    bool numbered = false;
    for (uint32_t v = 0; v < list->vertices.count; v++) {
        if (vertices[v].kind == WEFT_SWITCH)
            continue;
        endpoints[count++] =
            (struct named_vertex){vertices[v].endpoint, names_at(&list->names, v), v};
        numbered |= vertices[v].endpoint != WEFT_NONE;
    }
    if (!numbered)
        return WEFT_OK;
    qsort(endpoints, count, sizeof *endpoints, compare_ranks);
    TRY(check_numbers(list, endpoints, count, error));
    for (size_t i = 0, next = 0; next < count; i++) {
        if (vertices[ranked[i].vertex].kind != WEFT_SWITCH)
            ranked[i] = endpoints[next++];
    }
    return WEFT_OK;
}

static weft_status add_vertices(listing *list, enum vertex_order order, uint32_t *number_of,
                                weft_error *error)
{
    size_t count = list->vertices.count;
    g_autofree struct named_vertex *ranked = g_try_new(struct named_vertex, count);
    g_autofree struct named_vertex *endpoints = g_try_new(struct named_vertex, count);
    if (!ranked || !endpoints)
        return weft_out_of_memory(error);
    for (uint32_t v = 0; v < count; v++) {
        const char *name = names_at(&list->names, v);
        ranked[v] = (struct named_vertex){name_key(name), name, v};
    }
    if (order == ORDER_OF_NAMES)
        qsort(ranked, count, sizeof *ranked, compare_ranks);
    TRY(follow_endpoint_numbers(list, ranked, endpoints, error));
    for (const struct named_vertex *r = ranked; r < ranked + count; r++) {
        const struct listed_vertex *vertex = &list->vertices.items[r->vertex];
        struct vertex_spec spec = {r->name, vertex->kind, vertex->service, .model = vertex->model,
                                   .ports = vertex->ports};
        TRY(file_blame(list->file, vertex->place,
                       builder_add_vertex(list->builder, &spec, &number_of[r->vertex], error),
                       error));
    }
    return WEFT_OK;
}

/* A link without port numbers must not take a port that a later one names. */
static void declare_named_ports(listing *list)
{
    struct listed_vertex *vertices = list->vertices.items;
    for (size_t i = 0; i < list->links.count; i++) {
        const struct listed_link *link = &list->links.items[i];
        vertices[link->from].ports = MAX(vertices[link->from].ports, link->from_port);
        vertices[link->to].ports = MAX(vertices[link->to].ports, link->to_port);
    }
}

static weft_status add_links(listing *list, const uint32_t *number_of, weft_error *error)
{
    size_t loops = 0;
    const struct listed_link *first_loop = NULL;
    for (size_t i = 0; i < list->links.count; i++) {
        const struct listed_link *link = &list->links.items[i];
        struct link_spec spec = {number_of[link->from], number_of[link->to], link->from_port,
                                 link->to_port,         link->cable,         link->one_way};
        TRY(file_blame(list->file, link->place, builder_add_link(list->builder, &spec, error),
                       error));
        if (link->from == link->to && !link->from_port && loops++ == 0)
            first_loop = link;
    }
    if (first_loop)
        listing_warn(list, first_loop->place,
                     "'%s' is joined to itself; keeping each such loop (%zu in all) as a link "
                     "between two of its ports",
                     names_at(&list->names, first_loop->from), loops);
    return WEFT_OK;
}

/* Where every mention of a name makes a vertex, a slip of case or a pasted no-break space splits
 * one in two. */
static weft_status warn_of_like_names(const listing *list, weft_error *error)
{
    uint32_t twins[2];
    TRY(names_find_twins(&list->names, twins, error));
    if (twins[0] != WEFT_NONE)
        listing_warn(list, list->vertices.items[twins[1]].place,
                     "'%s' and '%s' " TWINS_DIFFER "; reading them as two vertices",
                     names_at(&list->names, twins[0]), names_at(&list->names, twins[1]));
    return WEFT_OK;
}

static void warn_of_ports_in_names(const listing *list)
{
    for (uint32_t v = 0; v < list->vertices.count; v++) {
        const char *colon = strrchr(names_at(&list->names, v), ':');
        if (!colon || !g_ascii_isdigit(colon[strlen(colon) - 1]))
            return;
    }
    listing_warn(
        list, list->vertices.items[0].place,
        "reading '%s' and the like as whole names; if they end in ports, use a CSV file with "
        "the columns from, from_port, to and to_port",
        names_at(&list->names, 0));
}

weft_status listing_make_network(listing *list, enum vertex_order order, weft_network **network,
                                 weft_error *error)
{
    if (!list->vertices.count)
        return listing_fail(list, list->file->text, error, "the file lists no vertex or link");
    g_autofree uint32_t *number_of = g_try_new(uint32_t, list->vertices.count);
    if (!number_of)
        return weft_out_of_memory(error);
    if (order == ORDER_OF_NAMES) {
        TRY(warn_of_like_names(list, error));
        warn_of_ports_in_names(list);
    }
    listing_find_hosts(list);
    declare_named_ports(list);
    TRY(add_vertices(list, order, number_of, error));
    TRY(add_links(list, number_of, error));
    return builder_freeze(list->builder, network, error);
}
