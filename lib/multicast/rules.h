/* The one model of multicast: copy rules, and the routers that they are meant for. A plan produces
 * them, a file is read into them, the writers write them, and the prover knows nothing else. */
#ifndef WEFT_MULTICAST_RULES_H
#define WEFT_MULTICAST_RULES_H

#include "base/names.h"

/** At `vertex`, a packet of this group's worm that came in on `in_port` and `in_vc` is copied to
 * `out_port` and `out_vc`. Port 0 is the vertex's own endpoint, and as an output its VC is a class
 * of ejection channel. The packet must first hold `token`, unless that is WEFT_NONE. */
struct copy_rule {
    uint32_t group, step, worm, vertex;
    uint16_t in_port, in_vc, out_port, out_vc;
    uint32_t token;
};

typedef void copy_rule_visitor(void *data, const struct copy_rule *rule);

/** Which class of ejection channel a packet takes, unicast too, by the channel that it arrives on.
 * Ejection channel i is of class i % classes. */
struct ejection_layout {
    unsigned classes;
    const uint8_t *class_of;
};

struct copy_rules {
    /** Visits each rule that a packet can reach, with those of one worm together. The rules are not
     * stored, since a shared tree with k ports at a router has k(k - 1) there. */
    weft_status (*visit)(const void *source, copy_rule_visitor *visit, void *data,
                         weft_error *error);
    const void *source;
    const name_table *groups;
    /** Every worm is an ordinary packet, on a route that unicast's own proof covers. */
    bool all_unicast;

    unsigned vcs; /* the classes, unicast's included */
    /** A worm keeps the outputs that it has won while it waits for others. */
    bool wormhole;
    /** Under wormhole switching, the layouts that the routers could have, best first; none stands
     * for a single class. Unless they are guesses, a rule must name the class that its layout
     * gives, or else WEFT_ANY. */
    const struct ejection_layout *layouts;
    size_t layout_count;
    bool layouts_are_guesses;
    /** By token, its parent or WEFT_NONE; NULL if no rule has a token. A worm may hold a token only
     * while no other holds it, an ancestor of it or a descendant, and keeps it until its last flit
     * has left the last router. */
    const uint32_t *token_parents;
};

#endif
