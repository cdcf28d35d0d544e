/* What the path schemes share. Their worms never branch: a router forwards one and, at a
 * destination, absorbs a copy as it passes. */
#ifndef WEFT_MULTICAST_SCHEMES_PATHS_H
#define WEFT_MULTICAST_SCHEMES_PATHS_H

#include "multicast/plan.h"
#include "multicast/schemes/mesh.h"

enum {
    MOST_BEARINGS = 4
};

/** What a scheme's worms can do between two hops, for some source and set. */
enum path_turn {
    NEVER,
    PASS,    /* go from one to the other */
    DELIVER, /* that, with or without leaving a copy between them */
};

/** A member of the group that is being planned. */
struct path_stop {
    int64_t key;
    struct mesh_point at;
};

typedef struct path_planner {
    weft_multicast *plan;
    const struct path_scheme *path;
    struct mesh mesh;
    uint8_t *bearings;   /* by channel */
    bool *carries_worms; /* by channel: it is the first of its ends, and does not wrap round */
    unsigned vc;         /* the class that the worms travel on */

    /* The group: its working members, in order of key. */
    uint32_t group;
    struct mesh_point source;
    struct path_stop *stops;
    size_t stop_count;
    uint32_t *holds; /* by vertex: the last group whose message reached it, plus one */

    /* The worm. */
    struct mesh_point start, at;
    worm_hops hops;
    bool cut_off;
} path_planner;

/** A scheme sorts channels by bearing, and is proven from the turns between bearings alone. */
struct path_scheme {
    unsigned (*bearing)(const struct mesh *mesh, uint32_t from, uint32_t to);
    enum path_turn turns[MOST_BEARINGS][MOST_BEARINGS]; /* [in][out] */
    /** Row n - 1 shares n ejection classes among the bearings that packets arrive by. */
    uint8_t ejection[MOST_BEARINGS][MOST_BEARINGS];
    unsigned most_ejection;
    int64_t (*key)(const struct mesh *mesh, struct mesh_point at);
    /** Sends the worms of the planner's group. */
    weft_status (*send)(path_planner *planner, weft_error *error);
};

#define EJECTION_COMES_FIRST                                                                       \
    "a worm that delivers on its way takes the ejection channel before it asks for its next hop"
extern const char *const path_assumptions[];

/** Proves the plan's scheme and plans every group by it. The proof is linear in the network's size,
 * and a group costs a sort of its members and then its hops. */
weft_status plan_paths(weft_multicast *plan, weft_error *error);

/** Chooses the planner's `vc` and the plan's ejection classes, and fills in the proof's part of the
 * verdict. None of that depends on the groups. */
weft_status choose_path_classes(path_planner *planner, weft_error *error);

/** Fills in the planner's `path`, `mesh` and `bearings`. Fails as mesh_recognise() does. */
weft_status path_find_bearings(path_planner *planner, const weft_network *network,
                               const struct multicast_scheme *scheme, pool *owner,
                               weft_error *error);

/** The scheme's layout of so many classes, from 1 to its `most_ejection`. O(channels). */
weft_status path_layout(const path_planner *planner, unsigned classes, pool *owner,
                        struct ejection_layout *layout, weft_error *error);

/** The layout in which every packet may take any ejection channel. */
weft_status single_class_layout(const weft_network *network, pool *owner,
                                struct ejection_layout *layout, weft_error *error);

/** WEFT_UNSUPPORTED for a shared group. */
weft_status path_require_source(const weft_multicast *plan, const weft_group *group,
                                weft_error *error);

/** A worm is begun, moved from neighbour to neighbour, and ended. What follows its last delivery is
 * dropped, and so is all that lies beyond a failed link, which makes the plan unsafe. */
void worm_begin(path_planner *planner, struct mesh_point start);
void worm_move(path_planner *planner, struct mesh_point neighbour);
void worm_deliver(path_planner *planner);
weft_status worm_end(path_planner *planner, uint32_t step, weft_error *error);

#endif
