/* Each check is a poll: things are put in groups of siblings, and compared with their group's usual
 * value. docs/methods/table-throughput.md gives the rules. */
#include "analysis/diagnosis/cabling.h"

#include "base/error.h"
#include "base/search.h"
#include "network/levels.h"

#include <stdlib.h>

/* A host's adapter of the generation before has half the bandwidth, which is no fault. */
static const double older_adapter = 0.5;

struct ballot {
    uint64_t group;
    double value;
    uint32_t voter;
};

struct audit {
    const weft_network *network;
    cabling *found;
    struct tree_levels tree;
    struct ballot *ballots; /* room for two for each channel, or one for each vertex */
    size_t ballot_count;
    double *usual; /* by voter: the result of the last poll */

    /* By channel: at one channel of each bundle its links, and else 0. */
    uint32_t *bundle_links;
    /* By vertex: its uplinks, or outside a tree its links to routers; what its siblings usually
     * have; and how many links its thin bundles lack. */
    double *links, *usual_links, *explained;
    double *fastest; /* by vertex: the bandwidth of its fastest link */
};

static int compare_ballots(const void *left, const void *right)
{
    const struct ballot *a = left, *b = right;
    ORDER_BY(a->group, b->group);
    ORDER_BY(a->value, b->value);
    ORDER_BY(a->voter, b->voter);
    return 0;
}

static void vote(struct audit *audit, uint32_t voter, uint32_t major, uint32_t minor, double value)
{
    audit->ballots[audit->ballot_count++] =
        (struct ballot){(uint64_t)major << 32 | minor, value, voter};
}

/* The commonest value, or the greatest of those that tie. 0 unless the group has several members
 * and at least half of them have it. The ballots are sorted. */
static double usual_value(const struct ballot *group, size_t count)
{
    size_t longest = 0, run = 0;
    double usual = 0;
    for (size_t i = 0; i < count; i++) {
        run = i && group[i].value == group[i - 1].value ? run + 1 : 1;
        if (run >= longest) {
            longest = run;
            usual = group[i].value;
        }
    }
    return count > 1 && 2 * longest >= count ? usual : 0;
}

/* Sets `usual` for each voter, and `sizes`, unless NULL, for the first of each group. */
static void count_ballots(struct audit *audit, double *usual, uint32_t *sizes)
{
    struct ballot *ballots = audit->ballots;
    size_t count = audit->ballot_count;
    qsort(ballots, count, sizeof *ballots, compare_ballots);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && ballots[end].group == ballots[first].group)
            end++;
        double value = usual_value(ballots + first, end - first);
        for (size_t i = first; i < end; i++)
            usual[ballots[i].voter] = value;
        if (sizes)
            sizes[ballots[first].voter] = end - first;
    }
    audit->ballot_count = 0;
}

static bool is_link(const weft_network *network, uint32_t channel)
{
    const struct channel *c = &network->channels[channel];
    return stands_for_cable(c) && c->from != c->to;
}

/* A link votes at each end, among the links from there to the same level. The two results are at
 * 2 * channel and 2 * channel + 1. */
static void vote_at_ends(struct audit *audit, uint32_t channel, double value)
{
    const struct channel *c = &audit->network->channels[channel];
    const uint32_t *level = audit->found->levels;
    vote(audit, 2 * channel, c->from, level ? level[c->to] : 0, value);
    vote(audit, 2 * channel + 1, c->to, level ? level[c->from] : 0, value);
}

/* What the siblings at one end have more of; 0 if there is none, or the value is the usual one at
 * the other end. */
static double outvoted_at_ends(const struct audit *audit, uint32_t channel, double value)
{
    const double *usual = audit->usual + 2 * (size_t)channel;
    double most = MAX(usual[0], usual[1]);
    return most > value && usual[0] != value && usual[1] != value ? most : 0;
}

static double fastest_of_bundle(const weft_network *network, const struct channel *link)
{
    double fastest = 0;
    FOR_EACH_OUTPUT (c, network, link->from) {
        if (network->channels[c].to == link->to)
            fastest = MAX(fastest, channel_gbps(network, c));
    }
    return fastest;
}

/* The bandwidth that the links at its ends lead one to expect of a link. A switch that has no
 * faster link than this one may be unable to go faster. Outside a tree, links in different
 * directions may differ by design, so one of the link's own bundle must bear the figure out. */
static double expected_at_ends(const struct audit *audit, uint32_t channel)
{
    const weft_network *network = audit->network;
    const struct channel *c = &network->channels[channel];
    const double *usual = audit->usual + 2 * (size_t)channel;
    double gbps = channel_gbps(network, channel), most = MAX(usual[0], usual[1]);
    if (most <= gbps)
        return 0;
    if (!joins_routers(network, channel))
        return gbps < older_adapter * most ? most : 0;
    if ((usual[0] == gbps && audit->fastest[c->from] == gbps) ||
        (usual[1] == gbps && audit->fastest[c->to] == gbps))
        return 0;
    return audit->tree.height ? most : MIN(most, fastest_of_bundle(network, c));
}

/* A design states its hosts' speeds on purpose, so only in a fabric do their links vote, at the
 * switch. */
static void vote_on_speed(struct audit *audit, uint32_t channel)
{
    const weft_network *network = audit->network;
    const struct channel *c = &network->channels[channel];
    double gbps = channel_gbps(network, channel);
    uint32_t router = is_router(network, c->from) ? c->from : c->to;
    if (joins_routers(network, channel))
        vote_at_ends(audit, channel, gbps);
    else if (network->fabric_nodes && !network->vertices[c->from ^ c->to ^ router].service)
        vote(audit, 2 * channel, router, WEFT_NONE, gbps);
    audit->fastest[c->from] = MAX(audit->fastest[c->from], gbps);
    audit->fastest[c->to] = MAX(audit->fastest[c->to], gbps);
}

static bool find_slow_links(struct audit *audit, double *in_bundle)
{
    const weft_network *network = audit->network;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        if (is_link(network, c))
            vote(audit, c, network->channels[c].from, network->channels[c].to,
                 channel_gbps(network, c));
    }
    count_ballots(audit, in_bundle, audit->bundle_links);
    for (uint32_t c = 0; c < network->channel_count; c++) {
        if (is_link(network, c))
            vote_on_speed(audit, c);
    }
    count_ballots(audit, audit->usual, NULL);
    bool ok = true;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        double gbps = channel_gbps(network, c);
        double usual = gbps < in_bundle[c] ? in_bundle[c] : expected_at_ends(audit, c);
        if (gbps < usual)
            ok &= vector_push(&audit->found->slow_links, (struct shortfall){c, gbps, usual});
    }
    return ok;
}

/* In a tree, a switch's siblings are those of its level and array under the same parents. Elsewhere
 * they are the routers of its array. */
static void poll_routers(struct audit *audit, uint32_t *pod)
{
    const weft_network *network = audit->network;
    const uint32_t *level = audit->found->levels;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        const struct channel *link = &network->channels[c];
        if (!is_link(network, c) || !joins_routers(network, c))
            continue;
        audit->links[link->from] += !level || level[link->from] < level[link->to];
        audit->links[link->to] += !level || level[link->to] < level[link->from];
    }
    for (uint32_t top = 2; top <= (level ? audit->tree.height : 2); top++) {
        if (level)
            tree_levels_pods(network, &audit->tree, top, pod);
        for (uint32_t v = 0; v < network->vertex_count; v++) {
            if (is_router(network, v) && (!level || level[v] + 1 == top))
                vote(audit, v, pod[v], network->vertices[v].array, audit->links[v]);
        }
        count_ballots(audit, audit->usual_links, NULL);
    }
}

static bool lacks_links(const struct audit *audit, uint32_t router)
{
    return audit->links[router] < audit->usual_links[router];
}

/* Outside a tree, bundles of several sizes may be the design, so both ends must lack links too. */
static bool find_thin_bundles(struct audit *audit)
{
    const weft_network *network = audit->network;
    const uint32_t *level = audit->found->levels;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        if (audit->bundle_links[c] && joins_routers(network, c))
            vote_at_ends(audit, c, audit->bundle_links[c]);
    }
    count_ballots(audit, audit->usual, NULL);
    bool ok = true;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        uint32_t from = network->channels[c].from, to = network->channels[c].to;
        double links = audit->bundle_links[c];
        double usual = links && joins_routers(network, c) ? outvoted_at_ends(audit, c, links) : 0;
        if (!usual || !(level || (lacks_links(audit, from) && lacks_links(audit, to))))
            continue;
        ok &= vector_push(&audit->found->thin_bundles, (struct shortfall){c, links, usual});
        if (level && level[from] != level[to])
            audit->explained[level[from] < level[to] ? from : to] += usual - links;
    }
    return ok;
}

static bool find_thin_switches(struct audit *audit)
{
    bool ok = true;
    for (uint32_t v = 0; audit->tree.height && v < audit->network->vertex_count; v++) {
        if (audit->links[v] + audit->explained[v] < audit->usual_links[v])
            ok &= vector_push(&audit->found->thin_switches,
                              (struct shortfall){v, audit->links[v], audit->usual_links[v]});
    }
    return ok;
}

static bool is_in_use(const weft_network *network, const struct fabric_port *port)
{
    return !network->vertices[port->vertex].failed &&
           (!port->port || channel_from_port(network, port->vertex, port->port) != WEFT_NONE);
}

/* The planes of a port have its GUID, and share its LIDs by right. */
static bool find_bad_lids(const weft_network *network, cabling *found, pool *scratch)
{
    const struct fabric_port *ports = network->fabric_ports;
    uint32_t count = network->fabric_port_count;
    uint32_t *holder = pool_new(scratch, uint32_t, count ? 2 * (UINT16_MAX + 1) : 0); /* plus 1 */
    bool *bad = pool_new(scratch, bool, count), ok = !scratch->failed;
    for (uint32_t p = 0; ok && p < count; p++) {
        if (!is_in_use(network, &ports[p]))
            continue;
        bad[p] = !ports[p].lid;
        for (uint32_t i = 0; ports[p].lid && i < 1U << ports[p].lmc; i++) {
            uint32_t *other = &holder[ports[p].lid + i];
            if (*other && ports[*other - 1].guid != ports[p].guid)
                bad[p] = bad[*other - 1] = true;
            *other = p + 1;
        }
    }
    for (uint32_t p = 0; ok && p < count; p++)
        ok = !bad[p] || vector_push(&found->bad_lids, p);
    return ok;
}

static int compare_shortfalls(const void *left, const void *right)
{
    const struct shortfall *a = left, *b = right;
    ORDER_BY(a->value / a->usual, b->value / b->usual);
    ORDER_BY(a->subject, b->subject);
    return 0;
}

static void put_worst_first(shortfall_list *list)
{
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_shortfalls);
}

weft_status cabling_audit(const weft_network *network, cabling *found, weft_error *error)
{
    size_t channels = network->channel_count, vertices = network->vertex_count;
    g_auto(pool) scratch = {0};
    struct audit audit = {
        network,
        found,
        .ballots = pool_new(&scratch, struct ballot, MAX(2 * channels, vertices) + 1),
        .usual = pool_new(&scratch, double, 2 * channels),
        .bundle_links = pool_new(&scratch, uint32_t, channels),
        .links = pool_new(&scratch, double, vertices),
        .usual_links = pool_new(&scratch, double, vertices),
        .explained = pool_new(&scratch, double, vertices),
        .fastest = pool_new(&scratch, double, vertices),
    };
    double *in_bundle = pool_new(&scratch, double, channels);
    uint32_t *pod = pool_new(&scratch, uint32_t, vertices);
    if (scratch.failed)
        return weft_out_of_memory(error);
    TRY(tree_levels_find(network, &found->memory, &audit.tree, error));
    found->levels = audit.tree.height ? audit.tree.of : NULL;
    poll_routers(&audit, pod);
    bool ok = find_slow_links(&audit, in_bundle) && find_thin_bundles(&audit) &&
              find_thin_switches(&audit) && find_bad_lids(network, found, &scratch);
    put_worst_first(&found->slow_links);
    put_worst_first(&found->thin_bundles);
    put_worst_first(&found->thin_switches);
    return ok ? WEFT_OK : weft_out_of_memory(error);
}

void cabling_clear(cabling *found)
{
    vector_clear(&found->slow_links);
    vector_clear(&found->thin_bundles);
    vector_clear(&found->thin_switches);
    vector_clear(&found->bad_lids);
    pool_clear(&found->memory);
}
