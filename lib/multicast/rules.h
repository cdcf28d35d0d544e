/* The one model of multicast: copy rules, and the routers that they are meant for. A plan produces
 * them, a file is read into them, the writers write them, and the prover knows nothing else. */
#ifndef WEFT_MULTICAST_RULES_H
#define WEFT_MULTICAST_RULES_H

#include "base/names.h"
#include "base/search.h"

/** At `vertex`, a packet of this group's worm that came in on `in_port` and `in_vc` is copied to
 * `out_port` and `out_vc`. Port 0 is the vertex's own endpoint, and as an output its VC is a class
 * of ejection channel. The packet must first hold `token`, unless that is WEFT_NONE. */
struct copy_rule {
    uint32_t group, step, worm, vertex;
    uint16_t in_port, in_vc, out_port, out_vc;
    uint32_t token;
};

static inline uint64_t rule_input_key(const struct copy_rule *rule)
{
    return (uint64_t)rule->in_port << 48 | (uint64_t)rule->in_vc << 32 | rule->worm;
}

/** Orders rules by group, vertex, input and worm. Inline, since every hop of every packet that is
 * followed searches with it. */
static inline int compare_rule_inputs(const void *left, const void *right)
{
    const struct copy_rule *a = left, *b = right;
    ORDER_BY(a->group, b->group);
    ORDER_BY(a->vertex, b->vertex);
    return THREE_WAY(rule_input_key(a), rule_input_key(b));
}

/** The same, and then by step and output. */
static inline int compare_copy_rules(const void *left, const void *right)
{
    const struct copy_rule *a = left, *b = right;
    int order = compare_rule_inputs(a, b);
    if (order)
        return order;
    ORDER_BY(a->step, b->step);
    ORDER_BY(a->out_port, b->out_port);
    return THREE_WAY(a->out_vc, b->out_vc);
}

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
    /** Every worm is an ordinary packet, with no token, on a route that unicast's proof covers. */
    bool all_unicast;

    unsigned vcs; /* the classes, unicast's included */
    /** A worm keeps the outputs that it has won while it waits for others. */
    bool wormhole;
    /** A worm may also leave copies with a router's hosts. It takes their channels in order of
     * port, after any ejection channel and before its next hop. Only with a single class of
     * ejection channel, and no tokens. */
    bool absorbs_for_hosts;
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
