/* Roles that a graph gives as role, function or type. Files use those keys for other things too,
 * such as the Topology Zoo's "Core PoP" and "Red Colour". */
#include "formats/graphs/graph_file.h"

#include <string.h>

static const char *const hosts[] = {"host",    "server",   "hca",      "nic",     "gpu",
                                    "endhost", "endpoint", "compute",  "storage", "login",
                                    "client",  "worker",   "terminal", NULL};
static const char *const switches[] = {
    "switch",      "sw",        "router", "leaf",         "spine",    "superspine",
    "tor",         "core",      "edge",   "exit",         "border",   "agg",
    "aggregation", "aggregate", "access", "distribution", "nvswitch", NULL};

const char *role_kind(const char *role)
{
    if (!*role)
        return NULL;
    g_autofree char *words = g_strstrip(g_strdelimit(g_ascii_strdown(role, -1), "-_", ' '));
    if (g_str_has_suffix(words, " node"))
        *strrchr(words, ' ') = '\0';
    const char *last = strrchr(words, ' ') ? strrchr(words, ' ') + 1 : words;
    return g_strv_contains(hosts, last)      ? "host"
           : g_strv_contains(switches, last) ? "switch"
                                             : NULL;
}

/* The Topology Zoo, whose vertices are marked Internal or not, gives the types of sites. One role
 * for every vertex tells none apart, and would leave no endpoint or nothing to forward. */
static bool gives_roles(const graph_file *source, size_t key)
{
    size_t given = 0, known = 0;
    bool has_host = false, has_switch = false, differ = false;
    for (size_t v = 0; v < source->graph.vertices.count; v++) {
        const char **values = vertex_values(source, v), *kind = role_kind(values[key]);
        if (key == VERTEX_TYPE && *values[VERTEX_INTERNAL])
            return false;
        given += *values[key] != '\0';
        known += kind != NULL;
        has_host |= g_strcmp0(kind, "host") == 0;
        has_switch |= g_strcmp0(kind, "switch") == 0;
        differ |= g_ascii_strcasecmp(values[key], vertex_values(source, 0)[key]) != 0;
    }
    return differ && (2 * known > given || (has_host && has_switch));
}

bool graph_file_apply_roles(const graph_file *source)
{
    bool any = false;
    for (size_t key = VERTEX_ROLE; key <= VERTEX_TYPE; key++) {
        if (!gives_roles(source, key))
            continue;
        for (size_t v = 0; v < source->graph.vertices.count; v++) {
            const char **values = vertex_values(source, v);
            if (*values[VERTEX_KIND])
                continue;
            const char *kind = role_kind(values[key]);
            values[VERTEX_KIND] = kind ? kind : values[key];
            any |= kind != NULL;
        }
    }
    return any;
}

void listing_find_hosts(listing *list)
{
    struct listed_vertex *vertices = list->vertices.items;
    bool has_switch = false, has_host = false;
    for (size_t v = 0; list->has_roles && v < list->vertices.count; v++) {
        has_switch |= vertices[v].kind == WEFT_SWITCH;
        has_host |= vertices[v].kind == WEFT_HOST;
    }
    if (!has_switch || has_host)
        return;
    for (size_t v = 0; v < list->vertices.count; v++) {
        if (!vertices[v].has_kind && !vertices[v].has_other_kind)
            vertices[v].kind = WEFT_HOST;
    }
    for (size_t i = 0; i < list->links.count; i++) {
        const struct listed_link *link = &list->links.items[i];
        if (vertices[link->from].kind != WEFT_SWITCH && vertices[link->to].kind != WEFT_SWITCH)
            vertices[link->from].kind = vertices[link->to].kind = WEFT_NODE;
    }
}
