/* A multicast plan, and the schemes that fill one. */
#ifndef WEFT_MULTICAST_PLAN_H
#define WEFT_MULTICAST_PLAN_H

#include "multicast/groups.h"
#include "multicast/proofs/prover.h"
#include "routing/table.h"

/** What routers do with a scheme's worms. */
enum worm_kind {
    UNICAST_WORMS, /* nothing: each is a packet for its one destination, on the table's route */
    PATH_WORMS,    /* forward them, and absorb a copy on the way */
    TREE_WORMS,    /* copy them to several outputs */
};

struct multicast_scheme {
    const char *name;
    const char *summary;
    enum worm_kind kind;
    const char *switching;
    unsigned ejection; /* the fewest ejection channels that its proof needs */
    const char *const *assumes;
    const struct path_scheme *path; /* NULL unless its worms are paths on a mesh */
    /** Adds the worms of every group in order. The table's own routes are proven free of deadlock.
     */
    weft_status (*plan)(weft_multicast *plan, weft_error *error);
    /** Fills in the rest of the verdict. NULL if `plan` has. */
    weft_status (*prove)(weft_multicast *plan, weft_error *error);
};

extern const struct multicast_scheme tree_scheme, unicast_scheme, binomial_scheme;
extern const struct multicast_scheme dual_path_scheme, multi_path_scheme, column_path_scheme,
    two_phase_scheme, tour_scheme;

/** In the order of weft_scheme_info(); NULL past the last. */
const struct multicast_scheme *multicast_scheme_at(size_t index);

typedef VECTOR(weft_worm_hop) worm_hops;

/** A forest of tokens, as in copy_rules. */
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
    const struct multicast_scheme *scheme;
    VECTOR(weft_worm) worms;
    weft_multicast_verdict verdict;
    weft_multicast_options options; /* as given; the pointers in it are good only while planning */
    bool cut_through;
    struct ejection_layout ejection; /* of path worms; it has no classes for others */
    struct tokens *tokens;           /* NULL unless branching is serialised */
    weft_error *problem;             /* NULL if it is safe */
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
    return MAX(table->proof.verdict.vcs, 1);
}

/** The highest class that worms may take: the one after unicast's, if the budget allows. */
static inline unsigned plan_last_vc(const weft_multicast *plan)
{
    unsigned further = unicast_vcs(plan->table);
    return plan->options.vcs && plan->options.vcs <= further ? further - 1 : further;
}

struct router_needs;

/** What they ask of the routers. `plan` may be NULL. Fails if it was made for another table. */
weft_status router_needs_of(const weft_table *table, const weft_multicast *plan,
                            struct router_needs *needs, weft_error *error);

/** Appends a worm with a copy of `hops`, unless there are none. */
weft_status plan_add_worm(weft_multicast *plan, uint32_t group, uint32_t step, uint32_t source,
                          const worm_hops *hops, weft_error *error);

/** Reports progress before a group is planned, and fails if the caller wants to stop. */
weft_status plan_progress(const weft_multicast *plan, uint32_t group, weft_error *error);

/** Records that a member gets no copy. */
void plan_miss(weft_multicast *plan, const weft_group *group, uint32_t member);

/** Makes the plan unsafe. The first reason is kept, and may have a REMEDY. */
void plan_refuse(weft_multicast *plan, const char *format, ...) G_GNUC_PRINTF(2, 3);

/** Gives the verdict a counter-example, from the plan's memory. */
void plan_refute(weft_multicast *plan, const weft_resource *cycle, size_t length);

/** Gives the verdict a proof's conclusion, and its cycle if that refutes the plan. Unless it is
 * proven, the plan is refused. */
void plan_conclude(weft_multicast *plan, const struct multicast_proof *proof);

/** The rules of the plan's worms as they stand, for the prover. */
struct copy_rules plan_rules(const weft_multicast *plan);

/** Visits the rules worm by worm; if `sorted`, each worm's by vertex, input and output. */
weft_status plan_visit_rules(const weft_multicast *plan, bool sorted, copy_rule_visitor *visit,
                             void *data, weft_error *error);

/** The same, with each rule's worm. */
weft_status plan_visit_rows(const weft_multicast *plan, bool sorted,
                            void (*visit)(void *data, const weft_multicast_row *row), void *data,
                            weft_error *error);

#endif
