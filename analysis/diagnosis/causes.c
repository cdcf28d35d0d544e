#include "analysis/diagnosis/causes.h"

#include "analysis/diagnosis/cabling.h"
#include "base/error.h"
#include "routing/path.h"

#include <string.h>

/* A channel has room if its use is below this part of another's. */
static const double nearly_as_full = 0.9;

/* A cut is used unevenly if its use as a whole is below this part of one channel's. */
static const double evenly_full = 0.75;

struct inquiry {
    const weft_network *network;
    const double *use;
    const cabling *cables;
    uint32_t *queue, *to_tail, *to_head; /* scratch, by vertex */
    bool *seen;
};

/* Follows the channels with room from a channel's tail. Returns how many routers they reach, the
 * tail included, or 0 if they lead round to its head. */
static uint32_t routers_shut_in(const struct inquiry *inquiry, uint32_t channel)
{
    const weft_network *network = inquiry->network;
    uint32_t *queue = inquiry->queue, count = 1;
    memset(inquiry->seen, 0, network->vertex_count * sizeof *inquiry->seen);
    queue[0] = network->channels[channel].from;
    inquiry->seen[queue[0]] = true;
    for (uint32_t i = 0; i < count; i++) {
        FOR_EACH_OUTPUT (c, network, queue[i]) {
            uint32_t to = network->channels[c].to;
            if (inquiry->seen[to] || inquiry->use[c] >= nearly_as_full * inquiry->use[channel])
                continue;
            if (to == network->channels[channel].to)
                return 0;
            inquiry->seen[to] = true;
            if (is_router(network, to))
                queue[count++] = to;
        }
    }
    return count;
}

/* The use of the cut between the vertices that are nearer a channel's tail and the rest. On a grid
 * that is the cut across a side. */
static double use_of_divide(const struct inquiry *inquiry, uint32_t channel)
{
    const weft_network *network = inquiry->network;
    uint32_t *to_tail = inquiry->to_tail, *to_head = inquiry->to_head;
    distances_to_address(network, &(struct address){network->channels[channel].from}, to_tail,
                         inquiry->queue);
    distances_to_address(network, &(struct address){network->channels[channel].to}, to_head,
                         inquiry->queue);
    double carried = 0, gbps = 0;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        uint32_t from = network->channels[c].from, to = network->channels[c].to;
        if (joins_routers(network, c) && to_tail[from] < to_head[from] &&
            to_tail[to] >= to_head[to]) {
            carried += inquiry->use[c] * channel_gbps(network, c);
            gbps += channel_gbps(network, c);
        }
    }
    return carried / gbps;
}

/* With no way round it, a channel is in a cut of channels that are all about as full. But outside a
 * tree, routes that merely pass through may fill the cut round one router, so a wider cut decides.
 */
static bool is_in_full_cut(const struct inquiry *inquiry, uint32_t channel)
{
    uint32_t routers = routers_shut_in(inquiry, channel);
    if (routers != 1 || inquiry->cables->levels)
        return routers > 0;
    return use_of_divide(inquiry, channel) >= evenly_full * inquiry->use[channel];
}

/* Whether the host at an end of the channel has another, in the same direction, with room. One
 * of a very different speed, as inside a server, serves other traffic. */
static bool has_port_with_room(const struct inquiry *inquiry, uint32_t channel)
{
    const weft_network *network = inquiry->network;
    const struct channel *own = &network->channels[channel];
    bool outward = !is_router(network, own->from);
    uint32_t host = outward ? own->from : own->to;
    for (uint32_t i = 0; i < incident_count(network, host); i++) {
        uint32_t c = incident_channel(network, host, i);
        double ratio = channel_gbps(network, c) / channel_gbps(network, channel);
        if ((network->channels[c].from == host) == outward && MAX(ratio, 1 / ratio) <= 4 &&
            inquiry->use[c] < nearly_as_full * inquiry->use[channel])
            return true;
    }
    return false;
}

static bool touches(const struct channel *c, uint32_t vertex)
{
    return c->from == vertex || c->to == vertex;
}

static bool is_slow(const struct inquiry *inquiry, uint32_t channel)
{
    const shortfall_list *links = &inquiry->cables->slow_links;
    for (size_t i = 0; i < links->count; i++) {
        uint32_t slow = links->items[i].subject;
        if (slow == channel || slow == inquiry->network->channels[channel].reverse)
            return true;
    }
    return false;
}

/* A failed host takes its traffic with it, so its link does not count. */
static bool is_beside_failure(const weft_network *network, const struct channel *c)
{
    for (uint32_t i = 0; i < network->counts.failed_channels; i++) {
        const struct channel *failed = &network->failed_channels[i];
        if (network->vertices[failed->from].kind != WEFT_HOST &&
            network->vertices[failed->to].kind != WEFT_HOST &&
            (touches(failed, c->from) || touches(failed, c->to)))
            return true;
    }
    return false;
}

/* In a tree, the end from which a link leads up; else WEFT_NONE. */
static uint32_t lower_end(const cabling *cables, const struct channel *c)
{
    if (!cables->levels || cables->levels[c->from] == cables->levels[c->to])
        return WEFT_NONE;
    return cables->levels[c->from] < cables->levels[c->to] ? c->from : c->to;
}

/* Whether it is in another link's bundle, or leads up from the same switch, and has at least the
 * bandwidth that the other should. Such links share the same traffic. */
static bool shares_load_with(const struct inquiry *inquiry, uint32_t channel, uint32_t other,
                             double gbps)
{
    const struct channel *c = &inquiry->network->channels[channel];
    const struct channel *beside = &inquiry->network->channels[other];
    uint32_t lower = lower_end(inquiry->cables, c);
    return channel_gbps(inquiry->network, channel) >= gbps &&
           ((touches(c, beside->from) && touches(c, beside->to)) ||
            (lower != WEFT_NONE && lower == lower_end(inquiry->cables, beside)));
}

static bool is_beside_slow_link(const struct inquiry *inquiry, uint32_t channel)
{
    const shortfall_list *links = &inquiry->cables->slow_links;
    for (size_t i = 0; i < links->count; i++) {
        if (shares_load_with(inquiry, channel, links->items[i].subject, links->items[i].usual))
            return true;
    }
    return false;
}

static bool has_too_few_links(const struct inquiry *inquiry, uint32_t channel)
{
    const weft_network *network = inquiry->network;
    const cabling *cables = inquiry->cables;
    for (size_t i = 0; i < cables->thin_switches.count; i++) {
        if (cables->thin_switches.items[i].subject ==
            lower_end(cables, &network->channels[channel]))
            return true;
    }
    for (size_t i = 0; i < cables->thin_bundles.count; i++) {
        uint32_t thin = cables->thin_bundles.items[i].subject;
        if (shares_load_with(inquiry, channel, thin, channel_gbps(network, thin)))
            return true;
    }
    return false;
}

static weft_info likely_cause(const struct inquiry *inquiry, uint32_t channel)
{
    const struct channel *c = &inquiry->network->channels[channel];
    if (is_slow(inquiry, channel))
        return (weft_info){"slow-link", "it is slower than the links beside it"};
    if (!joins_routers(inquiry->network, channel))
        return has_port_with_room(inquiry, channel)
                   ? (weft_info){"host-port", "the routes use a host's ports unevenly"}
                   : (weft_info){"host-link", "it is a host's own link"};
    if (is_beside_failure(inquiry->network, c))
        return (weft_info){"failed-neighbour", "a link beside it has failed"};
    if (has_too_few_links(inquiry, channel))
        return (weft_info){"thin-bundle", "its bundle or switch has fewer links than its siblings"};
    if (is_beside_slow_link(inquiry, channel))
        return (weft_info){"slow-link", "it makes up for a slow link beside it"};
    return !is_in_full_cut(inquiry, channel)
               ? (weft_info){"uneven-tables", "the tables leave room on other paths"}
               : (weft_info){"cut", "it is in a cut of the network that is full"};
}

weft_status find_likely_causes(const weft_network *network, const double *use,
                               const uint32_t *channels, size_t count, weft_info *causes,
                               weft_error *error)
{
    g_auto(pool) scratch = {0};
    g_auto(cabling) cables = {0};
    struct inquiry inquiry = {network,
                              use,
                              &cables,
                              pool_new(&scratch, uint32_t, network->vertex_count),
                              pool_new(&scratch, uint32_t, network->vertex_count),
                              pool_new(&scratch, uint32_t, network->vertex_count),
                              pool_new(&scratch, bool, network->vertex_count)};
    if (scratch.failed)
        return weft_out_of_memory(error);
    TRY(cabling_audit(network, &cables, error));
    for (size_t i = 0; i < count; i++)
        causes[i] = likely_cause(&inquiry, channels[i]);
    return WEFT_OK;
}
