/* A routing function: the choices at a vertex, for a packet's input and header.
 *
 * This is all that the checker, the loads, the simulator, the hardware and the writers of tables
 * know of a routing. An implementation embeds a routing_function as its first member. Once it is
 * filled it never changes, so threads may share it. */
#ifndef WEFT_ROUTING_FUNCTION_H
#define WEFT_ROUTING_FUNCTION_H

#include "routing/sources.h"

#include <weft/routing.h>

enum {
    MAX_VCS = 256
};

/** What a router reads in a packet. Its source sends it on VC 0. */
struct packet_header {
    uint32_t address, vc;
};

/** A way out for packets from one input, whose port or VC may be WEFT_ANY. */
struct rule_case {
    uint16_t in_port, in_vc;
    weft_choice out;
};

/** What a vertex does with the packets for some addresses. Of the cases that match a packet, those
 * with the most specific input win. */
struct rule {
    const struct rule_case *cases; /* in order of input port, input VC and output */
    uint32_t count;
    /* 0 for no route, the port if the rule is only "leave by this port on the same VC", and
     * otherwise some number above all the vertex's ports, which may differ from run to run. */
    uint32_t number;
    bool reads_port, reads_vc;
};

/** A packet's ways on: the `out` of each case, where a VC of WEFT_ANY keeps the packet's. Several
 * are adaptive alternatives, and none is no route. They last as long as the function. */
struct choices {
    const struct rule_case *cases;
    uint32_t count;
    bool reads_port; /* if not, the same header gets these from every input port */
};

/** A vertex's rule for the addresses first, first + stride, ... up to last. */
struct rule_range {
    const struct rule *rule;
    uint32_t vertex, first, last, stride;
    /* Orders the vertex's rules alike in every run: plain ports first, then by lowest address. */
    uint32_t rank;
};

typedef void range_visitor(void *data, const struct rule_range *range);
typedef struct routing_function routing_function;

struct routing_methods {
    /** `in_port` is 0 where a route starts. A host with one way out and no rule takes that way. */
    struct choices (*choices)(const routing_function *function, uint32_t vertex, unsigned in_port,
                              struct packet_header header);
    /** Visits ranges that do not overlap, in order of vertex and first address. */
    weft_status (*visit_ranges)(const routing_function *function, range_visitor *visit, void *data,
                                const weft_context *context, weft_error *error);
    void (*destroy)(routing_function *function);
};

struct routing_function {
    const struct routing_methods *methods;
    const weft_network *network;
    bool *has_rules; /* by vertex; false only for a host with at most one way out */
    source_list sources;
    /* The implementation keeps these two up to date. */
    unsigned vc_limit; /* above every VC that a choice names */
    bool *reads_port;  /* by vertex: the choices for some address depend on the input port */
    pool memory;
};

/** Routers and hosts with several ways out have rules, and so do the vertices flagged in `also`,
 * which may be NULL. `destroy` must clear `memory`. O(V + E). */
weft_status routing_function_init(routing_function *function, const struct routing_methods *methods,
                                  const weft_network *network, const bool *also, weft_error *error);

static inline struct choices routing_choices(const routing_function *function, uint32_t vertex,
                                             unsigned in_port, struct packet_header header)
{
    return function->methods->choices(function, vertex, in_port, header);
}

static inline weft_status routing_visit_ranges(const routing_function *function,
                                               range_visitor *visit, void *data,
                                               const weft_context *context, weft_error *error)
{
    return function->methods->visit_ranges(function, visit, data, context, error);
}

/** The hop that a packet on `vc` takes by a choice. Its channel is WEFT_NONE at a dead port. */
static inline weft_hop choice_hop(const weft_network *network, uint32_t vertex, weft_choice choice,
                                  unsigned vc)
{
    return (weft_hop){channel_from_port(network, vertex, choice.port),
                      choice.vc == WEFT_ANY ? vc : choice.vc};
}

/** The hop of the first choice. Its channel is WEFT_NONE if there is none, or it is dead. */
static inline weft_hop routing_next_hop(const routing_function *function, uint32_t vertex,
                                        unsigned in_port, struct packet_header header)
{
    struct choices ways = routing_choices(function, vertex, in_port, header);
    return ways.count ? choice_hop(function->network, vertex, ways.cases->out, header.vc)
                      : (weft_hop){WEFT_NONE};
}

/** Whether the choices for an address on VC 0 depend on the input port. */
static inline bool routing_reads_port(const routing_function *function, uint32_t vertex,
                                      uint32_t address)
{
    return function->reads_port[vertex] &&
           routing_choices(function, vertex, 0, (struct packet_header){address}).reads_port;
}

/** The cases that win for an input. O(log cases). */
struct choices rule_choices(const struct rule *rule, unsigned in_port, unsigned in_vc);

/** For each port up to `last`, the case that sends every input there on the same VC. NULL if memory
 * ran out. */
const struct rule_case *port_cases(unsigned last, pool *owner);

/** Orders cases by input. */
static inline uint32_t case_input(const struct rule_case *one)
{
    return (uint32_t)one->in_port << 16 | one->in_vc;
}

#endif
