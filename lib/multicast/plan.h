/* A multicast plan, and the schemes that fill one. */
#ifndef WEFT_MULTICAST_PLAN_H
#define WEFT_MULTICAST_PLAN_H

#include "multicast/groups.h"
#include "routing/table.h"

/** What routers do with a scheme's worms. */
enum worm_kind {
    UNICAST_WORMS, /* nothing: each is a packet for its one destination, on the table's route */
    PATH_WORMS,    /* forward them, and absorb a copy on the way */
    TREE_WORMS,    /* copy them to several outputs */
};

struct scheme {
    const char *name;
    const char *summary;
    enum worm_kind kind;
    const char *switching;
    unsigned ejection; /* the fewest ejection channels that its proof needs */
    const char *const *assumes;
    /** Adds the worms of every group in order. The table's own routes are proven free of deadlock.
     */
    weft_status (*plan)(weft_multicast *plan, const weft_context *context, weft_error *error);
    /** Fills in the rest of the verdict. NULL if `plan` has, or if the table's own proof covers the
     * worms. */
    weft_status (*prove)(weft_multicast *plan, const weft_context *context, weft_error *error);
};

extern const struct scheme tree_scheme, unicast_scheme, binomial_scheme;
extern const struct scheme dual_path_scheme, multi_path_scheme, column_path_scheme,
    two_phase_scheme;

typedef VECTOR(weft_worm_hop) worm_hops;
typedef VECTOR(weft_resource) resource_list;

/** Tokens form a forest. A worm may hold one only while no other holds it, an ancestor of it or a
 * descendant; it keeps it until its last flit has left the last router. */
struct tokens {
    uint32_t count;
    const uint32_t *parents; /* WEFT_NONE for a root */
    /* By worm: its token, or WEFT_NONE if it needs none; and the router at which it takes it, when
     * it first comes there and before it asks for any output. */
    const uint32_t *of_worm, *taken_at;
};

/** A worm of a later step starts when its source has received the group's message, which no vertex
 * does twice. A vertex starts its worms in order of number. */
struct weft_multicast {
    const weft_network *network;
    const weft_table *table;
    const weft_groups *groups;
    const struct scheme *scheme;
    VECTOR(weft_worm) worms;
    weft_multicast_verdict verdict;
    weft_multicast_options options; /* as given; the pointers in it are good only while planning */
    bool cut_through;
    /* For path worms, else NULL. By channel * verdict.vcs + class: the ejection class that any
     * packet takes after that hop, unicast too. Ejection channel i is of class i %
     * ejection_classes. */
    const uint8_t *ejection_of;
    unsigned ejection_classes;
    struct tokens *tokens; /* NULL unless branching is serialised */
    char *problem;
    bool safe_in_itself; /* it has no problem, unless that some unicast routes do not arrive */
    pool memory;
};

static inline const weft_group *worm_group(const weft_multicast *plan, const weft_worm *worm)
{
    return &plan->groups->list.items[worm->group];
}

/** The VC classes of the table's own routes. */
static inline unsigned unicast_vcs(const weft_table *table)
{
    return MAX(table->verdict.vcs, 1);
}

/** The highest class that worms may take: the one after unicast's, if the budget allows. */
static inline unsigned plan_last_vc(const weft_multicast *plan)
{
    unsigned further = unicast_vcs(plan->table);
    return plan->options.vcs && plan->options.vcs <= further ? further - 1 : further;
}

static inline weft_resource hop_resource(const weft_network *network, weft_hop hop)
{
    return (weft_resource){hop, network->channels[hop.channel].from, WEFT_NONE};
}

/** Appends a worm with a copy of `hops`, unless there are none. */
weft_status plan_add_worm(weft_multicast *plan, uint32_t group, uint32_t step, uint32_t source,
                          const worm_hops *hops, weft_error *error);

/** Records that a member gets no copy. */
void plan_miss(weft_multicast *plan, const weft_group *group, uint32_t member);

/** Makes the plan unsafe. The first reason is kept. */
void plan_refuse(weft_multicast *plan, const char *format, ...) G_GNUC_PRINTF(2, 3);

/** Gives the verdict a copy of a counter-example. */
weft_status plan_refute(weft_multicast *plan, const weft_resource *cycle, size_t length,
                        weft_error *error);

/** Searches the dependencies of the plan's rows and the table's routes for a cycle, gives the
 * shared groups their class, and fills in that part of the verdict. */
weft_status plan_prove(weft_multicast *plan, const weft_context *context, weft_error *error);

#endif
