/* Slurm's topology.conf for topology/tree. A line gives a switch either its nodes or its child
 * switches, never both and never neither, and the children may not form a cycle. */
#include "base/context.h"
#include "formats/graphs/listing.h"
#include "formats/writing.h"
#include "network/levels.h"

#include <stdlib.h>
#include <string.h>

enum {
    SWITCH_NAME_STEM = 48, /* Slurm allows 64 characters, suffixes included */
    MOST_DIGITS = 9,
};

struct tree {
    const weft_network *network;
    struct tree_levels levels;
    name_table hosts, switches;
    /* By vertex: a host's or a written switch's number in those tables, plus one. */
    uint32_t *name_of;
    uint32_t *parent; /* of a host, plus one */
    const char **children;
    uint32_t nameless, first_nameless, on_several;
};

/* gpu[3,1] becomes gpu3-1. Whatever Slurm would take for syntax becomes a hyphen. */
static char *slurm_name(const char *text, size_t length)
{
    GString *name = g_string_new(NULL);
    bool gap = false;
    for (size_t i = 0; i < length && text[i]; i++) {
        if (g_ascii_isalnum(text[i]) || strchr("_-.", text[i])) {
            if (gap && name->len)
                g_string_append_c(name, '-');
            g_string_append_c(name, text[i]);
            gap = false;
        } else {
            gap |= text[i] != '[' || (i && g_ascii_isdigit(text[i - 1]));
        }
    }
    return g_string_free(name, false);
}

/* An adapter is described as "node17 mlx5_0" once its host has booted, and by its maker before. */
static char *hostname(const weft_network *network, uint32_t host)
{
    if (!network->fabric_nodes)
        return slurm_name(weft_vertex_name(network, host), SIZE_MAX);
    const char *description = network->fabric_nodes[host].description;
    description = description ? description + strspn(description, " ") : "";
    if (g_regex_match_simple("^(localhost\\b|ConnectX|MT\\d+ )|Mellanox Technologies", description,
                             G_REGEX_RAW, 0))
        return g_strdup("");
    return slurm_name(description, strcspn(description, " "));
}

/* The lowest switch that the host is on, or WEFT_NONE. */
static uint32_t switch_of(const struct tree *tree, uint32_t host, bool *has_others)
{
    const weft_network *network = tree->network;
    uint32_t best = WEFT_NONE;
    FOR_EACH_OUTPUT (c, network, host) {
        uint32_t to = network->channels[c].to;
        if (!is_router(network, to))
            continue;
        *has_others |= best != WEFT_NONE && best != to;
        if (best == WEFT_NONE || tree->levels.of[to] < tree->levels.of[best])
            best = to;
    }
    return best;
}

/* Of several adapters with one hostname, the first stands for the host. */
static weft_status place_host(struct tree *tree, uint32_t host, uint32_t *parent_of_name,
                              weft_error *error)
{
    const weft_network *network = tree->network;
    g_autofree char *name = hostname(network, host);
    bool has_others = false;
    uint32_t parent = switch_of(tree, host, &has_others);
    if (!*name || parent == WEFT_NONE) {
        tree->first_nameless = tree->nameless++ ? tree->first_nameless : host;
        return WEFT_OK;
    }
    size_t known = tree->hosts.offsets.count;
    uint32_t number = names_add(&tree->hosts, name);
    if (number == WEFT_NONE)
        return weft_out_of_memory(error);
    if (number < known && !network->fabric_nodes)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "'%s' and another host both have the hostname %s in Slurm; rename one",
                         weft_vertex_name(network, host), name);
    if (number == known) {
        tree->name_of[host] = number + 1;
        tree->parent[host] = parent_of_name[number] = parent + 1;
    }
    tree->on_several += has_others || parent_of_name[number] != parent + 1;
    return WEFT_OK;
}

static weft_status name_switch(struct tree *tree, uint32_t vertex, const char *suffix,
                               uint32_t *number, weft_error *error)
{
    g_autofree char *stem = slurm_name(weft_vertex_name(tree->network, vertex), SWITCH_NAME_STEM);
    g_autofree char *name = g_strconcat(*stem ? stem : "switch", suffix, NULL);
    for (uint32_t tag = vertex; names_find(&tree->switches, name) != WEFT_NONE; tag++) {
        g_free(name);
        name = g_strdup_printf("%s-%u", *stem ? stem : "switch", tag);
    }
    *number = names_add(&tree->switches, name);
    return *number == WEFT_NONE ? weft_out_of_memory(error) : WEFT_OK;
}

/* The length of what comes before the number that ends the name. */
static size_t stem_length(const char *name)
{
    size_t length = strlen(name), stem = length;
    while (stem && g_ascii_isdigit(name[stem - 1]))
        stem--;
    return length - stem > MOST_DIGITS ? length : stem;
}

static bool share_stem(const char *a, const char *b)
{
    size_t stem = stem_length(a);
    return a[stem] && stem == stem_length(b) && b[stem] && strncmp(a, b, stem) == 0;
}

/* Slurm pads every number of a range to the width of its first. */
static bool continues_range(const char *first, size_t steps, const char *digits)
{
    char expected[MOST_DIGITS + 2];
    g_snprintf(expected, sizeof expected, "%0*lu", (int)strlen(first),
               strtoul(first, NULL, 10) + steps);
    return g_str_equal(expected, digits);
}

static void write_ranges(FILE *stream, const char *const *names, size_t count)
{
    size_t stem = stem_length(names[0]);
    fprintf(stream, "%.*s[", (int)stem, names[0]);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && continues_range(names[first] + stem, end - first, names[end] + stem))
            end++;
        fprintf(stream, "%s%s", first ? "," : "", names[first] + stem);
        if (end - first > 1)
            fprintf(stream, "-%s", names[end - 1] + stem);
    }
    fputc(']', stream);
}

static int compare_children(const void *left, const void *right)
{
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    int order = compare_names(a, b);
    return order ? order : strcmp(a, b);
}

static void write_line(FILE *stream, const char *name, const char *key, const char **children,
                       size_t listed)
{
    qsort((void *)children, listed, sizeof *children, compare_children);
    size_t count = 1;
    for (size_t i = 1; i < listed; i++) {
        if (children[i] != children[count - 1])
            children[count++] = children[i];
    }
    fprintf(stream, "SwitchName=%s %s=", name, key);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && share_stem(children[first], children[end]))
            end++;
        fputs(first ? "," : "", stream);
        if (end - first > 1)
            write_ranges(stream, children + first, end - first);
        else
            fputs(children[first], stream);
    }
    fputc('\n', stream);
}

/* Valid until the next switch is named. */
static size_t list_children(const struct tree *tree, uint32_t vertex, bool hosts)
{
    const weft_network *network = tree->network;
    size_t count = 0;
    FOR_EACH_OUTPUT (c, network, vertex) {
        uint32_t to = network->channels[c].to;
        bool is_child = hosts ? tree->parent[to] == vertex + 1
                              : is_router(network, to) && tree->name_of[to] &&
                                    tree->levels.of[to] < tree->levels.of[vertex];
        if (is_child)
            tree->children[count++] =
                names_at(hosts ? &tree->hosts : &tree->switches, tree->name_of[to] - 1);
    }
    return count;
}

/* The hosts of a switch that has child switches too go on a leaf of their own. */
static weft_status write_switch(FILE *stream, struct tree *tree, uint32_t vertex, weft_error *error)
{
    bool has_switches = list_children(tree, vertex, false);
    size_t hosts = list_children(tree, vertex, true);
    if (!hosts && !has_switches)
        return WEFT_OK;
    uint32_t own;
    TRY(name_switch(tree, vertex, "", &own, error));
    tree->name_of[vertex] = own + 1;
    uint32_t leaf = own;
    if (hosts && has_switches)
        TRY(name_switch(tree, vertex, "-hosts", &leaf, error));
    if (hosts)
        write_line(stream, names_at(&tree->switches, leaf), "Nodes", tree->children, hosts);
    size_t count = list_children(tree, vertex, false);
    if (leaf != own)
        tree->children[count++] = names_at(&tree->switches, leaf);
    if (count)
        write_line(stream, names_at(&tree->switches, own), "Switches", tree->children, count);
    return WEFT_OK;
}

static void warn_of_changes(const struct tree *tree, const weft_write_options *options)
{
    warn_of_losses(tree->network, options, 0);
    if (tree->nameless)
        context_warn(options->context,
                     "leaving out the hosts that have no hostname or are on no switch (%u in "
                     "all), such as '%s'",
                     tree->nameless, weft_vertex_name(tree->network, tree->first_nameless));
    if (tree->on_several)
        context_warn(options->context,
                     "some hosts are on several switches; listing each under its first only");
    if (tree->levels.sideways)
        context_warn(options->context,
                     "leaving out %u channels between switches of one level, which Slurm's tree "
                     "has no place for",
                     tree->levels.sideways);
}

static weft_status find_tree(struct tree *tree, pool *scratch, weft_error *error)
{
    const weft_network *network = tree->network;
    if (network->counts.nodes || !network->counts.hosts)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "Slurm's topology.conf describes hosts under a tree of switches, but %s "
                         "has %s",
                         network->name,
                         network->counts.nodes ? "nodes, which forward" : "no hosts");
    TRY(require_two_way(network, "Slurm's topology.conf", error));
    TRY(tree_levels_find(network, scratch, &tree->levels, error));
    if (!tree->levels.height)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "Slurm's topology.conf describes a tree or a fat-tree, but the switches "
                         "of %s do not fall into levels",
                         network->name);
    tree->name_of = pool_new(scratch, uint32_t, network->vertex_count);
    tree->parent = pool_new(scratch, uint32_t, network->vertex_count);
    tree->children = pool_new(scratch, const char *, network->counts.radix + 1);
    uint32_t *parent_of_name = pool_new(scratch, uint32_t, network->vertex_count);
    if (scratch->failed)
        return weft_out_of_memory(error);
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (is_endpoint(network, v))
            TRY(place_host(tree, v, parent_of_name, error));
    }
    if (!tree->hosts.offsets.count)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "no host on a switch has a hostname, which Slurm needs; an adapter's "
                         "description should start with it");
    return WEFT_OK;
}

static void tree_clear(struct tree *tree)
{
    names_clear(&tree->hosts);
    names_clear(&tree->switches);
}

static weft_status write_topology(const weft_network *network, const weft_write_options *options,
                                  FILE *stream, weft_error *error)
{
    g_auto(pool) scratch = {0};
    __attribute__((cleanup(tree_clear))) struct tree tree = {network};
    TRY(find_tree(&tree, &scratch, error));
    warn_of_changes(&tree, options);
    fputs("# For TopologyPlugin=topology/tree\n", stream);
    for (uint32_t level = 0; level <= tree.levels.height; level++) {
        for (uint32_t v = 0; v < network->vertex_count; v++) {
            if (is_router(network, v) && tree.levels.of[v] == level)
                TRY(write_switch(stream, &tree, v, error));
        }
    }
    return WEFT_OK;
}

const struct network_format slurm_format = {
    .name = "slurm",
    .summary = "Slurm's topology.conf, for a tree or a fat-tree",
    .extensions = {".conf"},
    .write = write_topology,
};
