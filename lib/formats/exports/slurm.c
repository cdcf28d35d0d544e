/* Slurm's topology.conf for topology/tree. A line gives a switch either its nodes or its child
 * switches. Slurm takes the nodes of one line for neighbours, and runs no job across switches that
 * have no common ancestor.
 *
 * So the file is a plain tree of sets of switches. The smallest are the groups of leaves that have
 * their hosts in common. The links of each level in turn join these into larger sets. */
#include "base/adjacency.h"
#include "base/context.h"
#include "base/search.h"
#include "base/sets.h"
#include "formats/graphs/listing.h"
#include "formats/writing.h"
#include "network/levels.h"

#include <stdlib.h>
#include <string.h>

enum {
    SWITCH_NAME_STEM = 48, /* Slurm allows 64 characters, suffixes included */
    MOST_DIGITS = 9,
    MOST_LEVELS = 16, /* any further ones are joined at once */
};

/* A hostname's number or a written switch's, and a switch that it is on or in. */
struct slurm_child {
    uint32_t name, vertex;
};

struct slurm_tree {
    const weft_network *network;
    struct tree_levels levels;
    name_table hosts, switches;
    struct slurm_child *links; /* each hostname with each of its switches, by hostname */
    struct slurm_child *tops;  /* what has no parent yet: at first the hosts, and then switches */
    size_t link_count, top_count;
    adjacency switches_of, hosts_on; /* the same links, by hostname and by vertex */
    /* By vertex. */
    uint32_t *sets, *counts;
    const char **children;
    uint32_t nameless, first_nameless, in_several;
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

/* An adapter is described as "node17 mlx5_0" once its host has booted, and by its maker before.
 * The qib driver writes "Intel Infiniband HCA node17". Empty if there is no hostname. */
static char *hostname(const weft_network *network, uint32_t host, const GRegex *no_hostname)
{
    if (!network->fabric_nodes)
        return slurm_name(weft_vertex_name(network, host), SIZE_MAX);
    const char *description = network->fabric_nodes[host].description;
    description = description ? description : "";
    g_autoptr(GMatchInfo) match = NULL;
    int end = 0;
    if (g_regex_match(no_hostname, description, 0, &match))
        g_match_info_fetch_pos(match, 0, NULL, &end);
    description += end + strspn(description + end, " ");
    return slurm_name(description, strcspn(description, " "));
}

/* Capitalised words that end in a word for an adapter: "Acme Infiniband HCA ". */
#define MAKERS_PREFIX                                                                              \
    "(\\S+ (?i:InfiniBand HCA)( |$)|[A-Z][A-Za-z]+ ([A-Z]\\S* )*(HCA|HFI|Adapter)( (?!\\d)|$))"

/* Matches the start of a description, as far as it is no hostname. A capitalised word that two more
 * words follow is prose, where a hostname would be followed by its device. */
static GRegex *compile_no_hostname(void)
{
    return g_regex_new("^ *(" MAKERS_PREFIX "?(localhost\\b.*|\\(none\\).*"
                       "|(HCA-|(mlx[45]|hfi1)_|qib|mthca)\\d+ *$)"
                       "|.*Mellanox Technologies.*|" MAKERS_PREFIX "|(ConnectX|BlueField|MT\\d+ ).*"
                       "|(Mellanox|NVIDIA|Nvidia|Intel|QLogic|Cornelis|Voltaire)[ (].*"
                       "|[A-Z][A-Za-z]+ [A-Za-z]+ [A-Za-z].*)",
                       G_REGEX_RAW, 0, NULL);
}

static int compare_by_name(const void *left, const void *right)
{
    const struct slurm_child *a = left, *b = right;
    ORDER_BY(a->name, b->name);
    return THREE_WAY(a->vertex, b->vertex);
}

static int compare_by_vertex(const void *left, const void *right)
{
    const struct slurm_child *a = left, *b = right;
    ORDER_BY(a->vertex, b->vertex);
    return compare_by_name(a, b);
}

/* In a fabric, the adapters with one hostname are one host. */
static weft_status add_host(struct slurm_tree *tree, uint32_t host, const char *name,
                            weft_error *error)
{
    const weft_network *network = tree->network;
    size_t known = tree->hosts.offsets.count;
    uint32_t number = WEFT_NONE;
    FOR_EACH_OUTPUT (c, network, host) {
        uint32_t to = network->channels[c].to;
        if (!*name || !is_router(network, to))
            continue;
        TRY(names_intern(&tree->hosts, name, &number, NULL, error));
        tree->links[tree->link_count++] = (struct slurm_child){number, to};
    }
    if (number == WEFT_NONE)
        tree->first_nameless = tree->nameless++ ? tree->first_nameless : host;
    else if (number < known && !network->fabric_nodes)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "'%s' and another host both have the hostname %s in Slurm" REMEDY
                         "rename one",
                         weft_vertex_name(network, host), name);
    return WEFT_OK;
}

static weft_status list_hosts(struct slurm_tree *tree, pool *memory, weft_error *error)
{
    g_autoptr(GRegex) no_hostname = compile_no_hostname();
    for (uint32_t v = 0; v < tree->network->vertex_count; v++) {
        if (!is_endpoint(tree->network, v))
            continue;
        g_autofree char *name = hostname(tree->network, v, no_hostname);
        TRY(add_host(tree, v, name, error));
    }
    if (!tree->link_count)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "no host on a switch has a hostname, which Slurm needs; an adapter's "
                         "description should start with it");
    struct slurm_child *links = tree->links;
    size_t count = tree->link_count =
        sort_distinct(links, tree->link_count, sizeof *links, compare_by_name);
    BUILD_ADJACENCY (&tree->switches_of, tree->hosts.offsets.count, memory) {
        for (size_t i = 0; i < count; i++)
            adjacency_add(&tree->switches_of, links[i].name, links[i].vertex);
    }
    BUILD_ADJACENCY (&tree->hosts_on, tree->network->vertex_count, memory) {
        for (size_t i = 0; i < count; i++)
            adjacency_add(&tree->hosts_on, links[i].vertex, links[i].name);
    }
    return memory->failed ? weft_out_of_memory(error) : WEFT_OK;
}

/* Joins a switch to those with which it shares most of the hosts of either. A failed adapter then
 * splits no group, and a server that is cabled to two groups does not make them one. */
static void group_switch(struct slurm_tree *tree, uint32_t own)
{
    uint32_t count = adjacency_count(&tree->hosts_on, own);
    FOR_EACH_ADJACENT (host, &tree->hosts_on, own) {
        FOR_EACH_ADJACENT (other, &tree->switches_of, *host) {
            if (2 * ++tree->counts[*other] > MAX(count, adjacency_count(&tree->hosts_on, *other)))
                set_join(tree->sets, own, *other);
        }
    }
    FOR_EACH_ADJACENT (host, &tree->hosts_on, own) {
        FOR_EACH_ADJACENT (other, &tree->switches_of, *host)
            tree->counts[*other] = 0;
    }
}

static bool has_uplink(const weft_network *network, uint32_t vertex)
{
    FOR_EACH_OUTPUT (c, network, vertex) {
        if (joins_routers(network, c))
            return true;
    }
    return false;
}

/* The group that has the most of the host's switches, and of those the lowest. A switch that leads
 * to no other, as inside a server, comes last. */
static uint32_t group_of_host(struct slurm_tree *tree, uint32_t host)
{
    uint32_t best = WEFT_NONE, groups = 0;
    int64_t best_score = -1;
    FOR_EACH_ADJACENT (vertex, &tree->switches_of, host)
        groups += !tree->counts[set_find(tree->sets, *vertex)]++;
    FOR_EACH_ADJACENT (vertex, &tree->switches_of, host) {
        uint32_t group = set_find(tree->sets, *vertex);
        int64_t score = (int64_t)has_uplink(tree->network, *vertex) << 62 |
                        (int64_t)tree->counts[group] << 32 | ~tree->levels.of[*vertex];
        if (score > best_score) {
            best = group;
            best_score = score;
        }
    }
    FOR_EACH_ADJACENT (vertex, &tree->switches_of, host)
        tree->counts[set_find(tree->sets, *vertex)] = 0;
    tree->in_several += groups > 1;
    return best;
}

static void group_hosts(struct slurm_tree *tree)
{
    for (uint32_t v = 0; v < tree->network->vertex_count; v++)
        tree->sets[v] = v;
    for (uint32_t v = 0; v < tree->network->vertex_count; v++)
        group_switch(tree, v);
    for (uint32_t host = 0; host < tree->hosts.offsets.count; host++)
        tree->tops[tree->top_count++] = (struct slurm_child){host, group_of_host(tree, host)};
}

/* After a switch, or "fabric" for WEFT_NONE. */
static weft_status name_switch(struct slurm_tree *tree, uint32_t vertex, const char *suffix,
                               uint32_t *number, weft_error *error)
{
    g_autofree char *stem = slurm_name(
        vertex == WEFT_NONE ? "fabric" : weft_vertex_name(tree->network, vertex), SWITCH_NAME_STEM);
    g_autofree char *name = g_strconcat(*stem ? stem : "switch", suffix, NULL);
    for (size_t tag = tree->switches.offsets.count; names_find(&tree->switches, name) != WEFT_NONE;
         tag++) {
        g_free(name);
        name = g_strdup_printf("%s-%zu", *stem ? stem : "switch", tag);
    }
    return names_intern(&tree->switches, name, number, NULL, error);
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
    return compare_names(*(const char *const *)left, *(const char *const *)right);
}

static void write_line(FILE *stream, const char *name, const char *key, const char **children,
                       size_t count)
{
    qsort((void *)children, count, sizeof *children, compare_children);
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

/* Gives the tops in each set one parent, which takes their place. A lone switch needs none. The
 * parent of hosts is named after their group, and that of switches after namesakes[set]. */
static weft_status write_parents(FILE *stream, struct slurm_tree *tree, const uint32_t *namesakes,
                                 weft_error *error)
{
    struct slurm_child *tops = tree->tops;
    size_t count = tree->top_count;
    for (size_t i = 0; i < count; i++)
        tops[i].vertex = set_find(tree->sets, tops[i].vertex);
    qsort(tops, count, sizeof *tops, compare_by_vertex);
    tree->top_count = 0;
    for (size_t first = 0, end = 1; first < count; first = end++) {
        struct slurm_child parent = tops[first];
        while (end < count && tops[end].vertex == parent.vertex)
            end++;
        if (!namesakes || end - first > 1) {
            bool above_leaves = !namesakes && tree->levels.of[parent.vertex] > 1;
            TRY(name_switch(tree, namesakes ? namesakes[parent.vertex] : parent.vertex,
                            above_leaves ? "-hosts" : "", &parent.name, error));
            for (size_t i = first; i < end; i++)
                tree->children[i - first] =
                    names_at(namesakes ? &tree->switches : &tree->hosts, tops[i].name);
            write_line(stream, names_at(&tree->switches, parent.name),
                       namesakes ? "Switches" : "Nodes", tree->children, end - first);
        }
        tops[tree->top_count++] = parent;
    }
    return WEFT_OK;
}

/* Joins by the links that rise to this level or lie below it. Those within the level wait for the
 * next, which keeps the groups of a Dragonfly+ apart under their root. */
static weft_status write_level(FILE *stream, struct slurm_tree *tree, uint32_t level,
                               weft_error *error)
{
    const weft_network *network = tree->network;
    const uint32_t *of = tree->levels.of;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        const struct channel *channel = &network->channels[c];
        if (joins_routers(network, c) && of[channel->from] < level && of[channel->to] <= level)
            set_join(tree->sets, channel->from, channel->to);
    }
    uint32_t *namesakes = memset(tree->counts, 0xff, network->vertex_count * sizeof *namesakes);
    for (uint32_t v = network->vertex_count; v-- > 0;) {
        if (of[v] == level)
            namesakes[set_find(tree->sets, v)] = v;
    }
    return write_parents(stream, tree, namesakes, error);
}

/* Whatever is connected, if only through hosts, ends under one root. */
static weft_status write_roots(FILE *stream, struct slurm_tree *tree, weft_error *error)
{
    const weft_network *network = tree->network;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        if (joins_routers(network, c))
            set_join(tree->sets, network->channels[c].from, network->channels[c].to);
    }
    for (size_t i = 1; i < tree->link_count; i++) {
        if (tree->links[i].name == tree->links[i - 1].name)
            set_join(tree->sets, tree->links[i].vertex, tree->links[i - 1].vertex);
    }
    memset(tree->counts, 0xff, network->vertex_count * sizeof *tree->counts);
    return write_parents(stream, tree, tree->counts, error);
}

static void warn_of_changes(const struct slurm_tree *tree, const weft_write_options *options)
{
    warn_of_losses(tree->network, options, 0);
    if (tree->nameless)
        context_warn(options->context,
                     "leaving out the hosts that have no hostname or are on no switch (%u in "
                     "all), such as '%s'",
                     tree->nameless, weft_vertex_name(tree->network, tree->first_nameless));
    if (tree->in_several)
        context_warn(options->context,
                     "some hosts (%u in all) are on switches of several groups; listing each in "
                     "the one that has most of its switches",
                     tree->in_several);
    if (!tree->levels.height)
        context_warn(options->context,
                     "the switches of %s do not form a tree, so Slurm will not know which of "
                     "those under one parent are near each other",
                     tree->network->name);
    if (tree->top_count > 1)
        context_warn(options->context,
                     "the network is in %zu pieces, and Slurm will run no job across them",
                     tree->top_count);
}

static weft_status find_groups(struct slurm_tree *tree, pool *scratch, weft_error *error)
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
    tree->links = pool_new(scratch, struct slurm_child, network->channel_count);
    tree->tops = pool_new(scratch, struct slurm_child, network->counts.hosts);
    tree->sets = pool_new(scratch, uint32_t, network->vertex_count);
    tree->counts = pool_new(scratch, uint32_t, network->vertex_count);
    tree->children = pool_new(scratch, const char *, network->vertex_count);
    if (scratch->failed)
        return weft_out_of_memory(error);
    TRY(list_hosts(tree, scratch, error));
    group_hosts(tree);
    return WEFT_OK;
}

static void tree_clear(struct slurm_tree *tree)
{
    names_clear(&tree->hosts);
    names_clear(&tree->switches);
}

static weft_status write_topology(const weft_network *network, const weft_write_options *options,
                                  FILE *stream, weft_error *error)
{
    g_auto(pool) scratch = {0};
    __attribute__((cleanup(tree_clear))) struct slurm_tree tree = {network};
    TRY(find_groups(&tree, &scratch, error));
    fputs("# For TopologyPlugin=topology/tree\n", stream);
    TRY(write_parents(stream, &tree, NULL, error));
    for (uint32_t level = 2; level <= MOST_LEVELS && tree.top_count > 1; level++)
        TRY(write_level(stream, &tree, level, error));
    TRY(write_roots(stream, &tree, error));
    warn_of_changes(&tree, options);
    return WEFT_OK;
}

const struct network_format slurm_format = {
    .name = "slurm",
    .summary = "Slurm's topology.conf, for hosts on switches",
    .extensions = {".conf"},
    .write = write_topology,
};
