/* Planning the stages from one table to another. An entry is *pending* while it differs from the
 * goal's. Each stage either advances pending entries to the goal's, or withdraws some. */
#ifndef WEFT_ROUTING_REPAIR_STAGES_H
#define WEFT_ROUTING_REPAIR_STAGES_H

#include "routing/dense/entries.h"
#include "routing/repair/acyclic.h"
#include "routing/repair/mixture.h"
#include "routing/repair/repair.h"
#include "routing/repair/starts.h"
#include "routing/repair/transition.h"

enum {
    MOST_STAGES = 16,
    /* Bounds the recursion along a route. A longer one is treated as a loop. */
    DEEPEST_WALK = 8192,
};

/** What the routes from a place can come to, worst last. */
enum route_fate {
    ARRIVES,
    MAY_BE_LOST,
    MAY_LOOP,
};

/** What is known of the packets that hold a hop. */
struct hop_note {
    uint32_t search, turn; /* `fate` and `traits` hold only if these are the planner's */
    uint8_t fate, traits;
};

struct planner_undo {
    uint32_t hop; /* whose traits were raised; WEFT_NONE for a dependency that was added */
    uint8_t traits;
    weft_hop held, next;
};

typedef struct stage_planner {
    const weft_network *network;
    const weft_context *context;
    const weft_table *previous, *goal;
    bool levelled; /* both are, with the same levels, which a withdrawn entry keeps */
    bool covers_rest;
    bool starts_safe;
    weft_table *stages[MOST_STAGES]; /* checked; the goal is not among them */
    size_t stage_count;
    start_list starts;
    unsigned vcs;
    bool *settled; /* by address: nothing is pending */
    trace goal_routes;

    /* The stage that is being made. */
    const weft_table *now;
    weft_table *next;
    mixture mixed;
    acyclic_graph graph;
    uint64_t changes, left; /* entries that it changes, and that are pending after it */

    /* The address that is being planned. Each gets a new `turn`. */
    uint32_t address, turn, search, depth;
    VECTOR(uint32_t) pending; /* vertices, nearest to the address on the goal's routes first */
    uint8_t *vertex_flags;
    uint8_t *start_traits;
    struct hop_note *notes;
    hop_list ways; /* a stack */
    VECTOR(struct planner_undo) undo_log;
    bool exhausted;
    pool memory;
} stage_planner;

enum vertex_flag {
    IS_PENDING = 1,
    IS_LISTED = 2,
    LEADS_TO_PENDING = 4, /* on the goal's routes */
    IS_BLAMED = 8,
    IS_ENTERED = 16, /* some hop into it has been given traits */
};

/** Plans the stages. With `spare_pairs` it gives up, and leaves `left` above 0, as soon as one
 * loses a pair or the stages would run out at the present rate. The planner starts with just its
 * first five fields. */
weft_status plan_stages(stage_planner *planner, bool spare_pairs, weft_error *error);

/** Plans only the first stage, from a table with an acyclic proof to a checked goal that need not
 * be safe. There is none if it would change nothing, or be the goal. */
weft_status plan_one_advance(stage_planner *planner, weft_error *error);

void stage_planner_clear(stage_planner *planner);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(stage_planner, stage_planner_clear)

/** Pushes the mixture's ways on from there, and returns where they start in `ways`. */
size_t push_ways(stage_planner *planner, struct packet_position at);

/** Gives `next` the entry that `source` has, or none for NULL. */
weft_status set_next_entry(stage_planner *planner, uint32_t vertex, const weft_table *source,
                           weft_error *error);

/** Whether the dependency is in the graph, or could be added to it and now is. */
bool take_turn(stage_planner *planner, weft_hop held, weft_hop next, bool remember_refusal);

static inline struct hop_note *note_of(const stage_planner *planner, weft_hop hop)
{
    return &planner->notes[hop.channel * planner->vcs + hop.vc];
}

/** Whether a packet that takes the hop is still on its way, at a router. */
static inline bool leads_on(const stage_planner *planner, weft_hop hop)
{
    const weft_network *network = planner->network;
    return hop.channel != WEFT_NONE &&
           !delivers(&network->channels[hop.channel], &network->addresses[planner->address]) &&
           is_router(network, network->channels[hop.channel].to);
}

/* The two kinds of stage. Each prepares the graph, and then takes the addresses in turn. */

/** Advances every entry that can do so with no loop, no cycle and no loss to a route that arrives.
 * Withdraws those that cannot, if no such route uses them. */
weft_status advance_prepare(stage_planner *planner, weft_error *error);
weft_status advance_address(stage_planner *planner, weft_error *error);

/** Withdraws entries, so that the routes that remain are acyclic together with the goal's, and the
 * pending entries nearest to each address can advance. */
weft_status withdraw_prepare(stage_planner *planner, weft_error *error);
weft_status withdraw_address(stage_planner *planner, weft_error *error);

#endif
