#include "network/short_names.h"

#include "base/error.h"
#include "base/lookup.h"

#include <string.h>

/* A switch calls itself "MF0;NAME:MODEL/U1", and an adapter "NAME HCA-1" or "NAME.DOMAIN mlx5_0".
 */
#define DECORATED_NAME                                                                             \
    "^(?|MF\\d+;([^:]+):.*|([^ .]+)(?:\\.\\S+)? +(?:HCA-\\d+|[a-z][a-z0-9]*_\\d+|ib[a-z]\\w*\\d)"  \
    ") *$"

enum {
    MOST_LISTED = 4
};

/* The first few of some names, quoted, and how many there are. */
struct name_list {
    GString *text;
    uint32_t count;
};

static const char *own_description(const weft_network *network, uint32_t vertex)
{
    const char *name = network->fabric_nodes ? network->fabric_nodes[vertex].description : NULL;
    return name && *name ? name : weft_vertex_name(network, vertex);
}

char *vertex_short_name(const weft_network *network, uint32_t vertex, bool *plain)
{
    static GRegex *decoration;
    if (g_once_init_enter(&decoration))
        g_once_init_leave(&decoration, g_regex_new(DECORATED_NAME, G_REGEX_RAW, 0, NULL));
    const char *name = own_description(network, vertex);
    g_autoptr(GMatchInfo) match = NULL;
    bool decorated = g_regex_match(decoration, name, 0, &match);
    if (plain)
        *plain = !decorated;
    return decorated ? g_match_info_fetch(match, 1) : g_strdup(name);
}

static bool answers_to(const weft_network *network, uint32_t vertex, const char *name)
{
    if (g_ascii_strcasecmp(weft_vertex_name(network, vertex), name) == 0)
        return true;
    if (!strcasestr(own_description(network, vertex), name))
        return false;
    g_autofree char *short_name = vertex_short_name(network, vertex, NULL);
    return g_ascii_strcasecmp(short_name, name) == 0;
}

static void list_name(struct name_list *list, const char *name)
{
    g_autofree char *quoted = g_strconcat("'", name, "'", NULL);
    if (!strstr(list->text->str, quoted) && ++list->count <= MOST_LISTED)
        g_string_append_printf(list->text, "%s%s", list->text->len ? " or " : "", quoted);
}

/* Lists the short names that are the fewest edits away, and after those any whose vertex's name
 * holds the text. weft_vertex_find() looks at the edits of plain names itself. */
static void list_nearest(const weft_network *network, const char *name, struct name_list *list)
{
    size_t least = SIZE_MAX;
    bool is_plain = false;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        bool plain;
        g_autofree char *short_name = vertex_short_name(network, v, &plain);
        const char *whole = weft_vertex_name(network, v), *offered = plain ? whole : short_name;
        struct suggestion near = {.word = name};
        suggestion_offer(&near, offered);
        size_t distance = near.best ? near.distance : SIZE_MAX;
        if (distance > least || (!near.best && !strcasestr(whole, name)))
            continue;
        if (distance < least)
            *list = (struct name_list){g_string_truncate(list->text, 0)};
        least = distance;
        is_plain = plain && near.best;
        list_name(list, offered);
    }
    list->count *= !is_plain;
}

bool flag_adapters(const weft_network *network, const char *name, bool *flags)
{
    g_autoptr(GHashTable) adapters = g_hash_table_new(g_str_hash, g_str_equal);
    const char *first = NULL;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (!answers_to(network, v, name))
            continue;
        const char *whole = own_description(network, v), *adapter = strchr(whole, ' ');
        first = first ? first : whole;
        if (!adapter || strchr(name, ' ') || network->vertices[v].kind != WEFT_HOST ||
            g_ascii_strncasecmp(first, whole, adapter + 1 - whole) != 0 ||
            !g_hash_table_add(adapters, (char *)adapter))
            return false;
    }
    for (uint32_t v = 0; first && v < network->vertex_count; v++)
        flags[v] |= answers_to(network, v, name);
    return first != NULL;
}

weft_status vertex_find_typed(const weft_network *network, const char *name, uint32_t *vertex,
                              weft_error *error)
{
    if (weft_vertex_find(network, name, vertex, NULL) == WEFT_OK)
        return WEFT_OK;
    g_autoptr(GString) text = g_string_new(NULL);
    struct name_list list = {text};
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (!answers_to(network, v, name))
            continue;
        *vertex = list.count ? WEFT_NONE : v;
        list_name(&list, weft_vertex_name(network, v));
    }
    if (list.count == 1)
        return WEFT_OK;
    if (list.count)
        return weft_fail(error, WEFT_INVALID,
                         "'%s' stands for %u vertices of %s" REMEDY "name each in full, as in %s",
                         name, list.count, network->name, text->str);
    weft_status status = weft_vertex_find(network, name, vertex, error);
    if (error && *name)
        list_nearest(network, name, &list);
    if (!list.count)
        return status;
    return weft_fail(error, WEFT_INVALID, "%s has no vertex '%s'" REMEDY "did you mean %s?",
                     network->name, name, text->str);
}
