/* Roles that a graph gives as role, function or type. Files use those keys for other things too,
 * such as the Topology Zoo's "Core PoP" and "Red Colour". */
#include "formats/graphs/graph_file.h"

#include <string.h>

static const char *const hosts[] = {"host",    "server",   "hca",     "nic", "gpu",
                                    "endhost", "endpoint", "compute", NULL};
static const char *const switches[] = {
    "switch",      "sw",        "router", "leaf",         "spine",    "superspine",
    "tor",         "core",      "edge",   "exit",         "border",   "agg",
    "aggregation", "aggregate", "access", "distribution", "nvswitch", NULL};

const char *role_kind(const char *role)
{
    g_autofree char *words = g_strstrip(g_strdelimit(g_ascii_strdown(role, -1), "-_", ' '));
    const char *last = strrchr(words, ' ') ? strrchr(words, ' ') + 1 : words;
    return g_strv_contains(hosts, last)      ? "host"
           : g_strv_contains(switches, last) ? "switch"
                                             : NULL;
}

/* Without a host, a network of switches would have no endpoint. */
static bool gives_roles(const graph_file *source, size_t key)
{
    size_t given = 0, known = 0;
    bool has_host = false;
    for (size_t v = 0; v < source->graph.vertices.count; v++) {
        const char *role = vertex_values(source, v)[key];
        const char *kind = *role ? role_kind(role) : NULL;
        given += *role != '\0';
        known += kind != NULL;
        has_host |= g_strcmp0(kind, "host") == 0;
    }
    return has_host && 2 * known > given;
}

void graph_file_apply_roles(const graph_file *source)
{
    for (size_t key = VERTEX_ROLE; key <= VERTEX_TYPE; key++) {
        if (!gives_roles(source, key))
            continue;
        for (size_t v = 0; v < source->graph.vertices.count; v++) {
            const char **values = vertex_values(source, v);
            if (*values[VERTEX_KIND])
                continue;
            const char *kind = role_kind(values[key]);
            values[VERTEX_KIND] = kind ? kind : values[key];
        }
    }
}
