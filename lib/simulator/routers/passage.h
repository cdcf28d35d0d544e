/* What the routers with buffers inside the switch have in common: the two ends of a packet's
 * passage through one.
 *
 * A packet at the front of an input VC commits to an output and a class. The design moves its flits
 * inside, and lines it up at that output, which gives it a VC and sends it on. A line holds packets
 * of one class, and they wait only for that class's VCs; so whoever waits for a line waits for the
 * channel that its own route names, and the channel dependency graph gains nothing. */
#ifndef WEFT_SIMULATOR_ROUTERS_PASSAGE_H
#define WEFT_SIMULATOR_ROUTERS_PASSAGE_H

#include "simulator/engine/next_hop.h"
#include "simulator/engine/queue.h"
#include "simulator/routers/agenda.h"
#include "simulator/routers/router.h"

enum {
    /* Passages go by number, from 1, so that zeroed memory holds none. */
    NO_PASSAGE = 0,
    PREFETCH_DISTANCE = 4, /* outputs */
};

/** One packet in one router, from when it is routed until its tail leaves. */
struct passage {
    uint64_t since; /* the cycle in which it was routed */
    uint32_t packet, input_vc, output;
    uint32_t inside; /* flits that have reached the output's side of the switch */
    uint32_t left;   /* flits that have yet to leave the router */
    uint32_t next;   /* in the one list that it is in */
    union {
        uint32_t follower; /* in a crossbar, the next in the same crosspoint buffer */
        uint32_t entry;    /* in a shuffle unit, which entry of its lane it is in */
    };
    uint32_t crosspoint; /* in a crossbar, the number of that buffer */
    uint8_t class;
    bool admitted; /* its head has left the input buffer */
    bool parked;   /* it is in a list of those that wait to be admitted */
    bool in_batch;
};

struct passage_list {
    uint32_t first, last;
};

struct input_buffer {
    struct queue queue;
    uint32_t passage; /* of the front packet, once it is routed */
};

/** The packets that wait for a VC of one class at one output, oldest first. */
struct vc_waiters {
    struct passage_list waiting;
    uint64_t vcs;
};

struct output_arbiter {
    uint64_t classes; /* those whose lines are not empty */
    uint64_t held;    /* VCs */
    uint32_t sender;  /* the passage that holds the VC `sending`; NO_PASSAGE once it has left */
    uint8_t sending, next_vc, next_class;
};

/** A design's own state is a struct that starts with this one. */
struct passages {
    size_t size; /* of that struct */
    VECTOR(struct passage) all;
    uint32_t spare;
    uint64_t flits; /* in all the routers */
    /* Cycles from a passage's `since` until its head may be sent. */
    unsigned head_delay;

    struct input_buffer *buffers; /* by input VC */
    uint64_t *awake;              /* by input: the VCs that have flits and may be able to move */
    struct vc_waiters *lines;     /* by line_number() */
    uint32_t *holders;            /* by output VC: a passage */
    struct output_arbiter *arbiters;
    struct agenda inputs, outputs;
};

/** Serves an input's awake VCs for one cycle, and puts those that cannot move to sleep. */
typedef void serve_input_function(struct run *run, uint32_t input);

/** Told of each flit that leaves, once the passage's counts show it. */
typedef void flit_left_function(struct run *run, const struct passage *passage);

/** Sets run->routers to `size` zeroed bytes that start with a struct passages. NULL if memory ran
 * out. */
void *passages_create(struct run *run, size_t size);

/** Takes a cycle's arrivals. */
void passages_receive(struct run *run, const arrivals *flits, const arrivals *credits);

/** For an output whose last packet cannot go on: sets `sending` and `sender` to one that can, and
 * `head` to its packet if it has yet to start, or else WEFT_NONE. False if none can. */
bool passages_choose_vc(struct run *run, uint32_t output, uint32_t *head);

/** Commits the packet at the front of an input VC to an output, and returns its passage. */
uint32_t passage_begin(struct run *run, uint32_t input_vc);

/** The passage of a packet, or of a copy of it, along a way. There must be room for it in `all`. */
uint32_t passage_open(struct run *run, uint32_t input_vc, uint32_t packet, struct way way);

/** Has a passage whose head is inside wait for an output VC. */
void passage_line_up(struct run *run, uint32_t number);

/** Has an input VC served again, if it has flits. */
void passages_wake(struct run *run, uint32_t input_vc);

/** In a deadlock, the input VC further on for which a passage's line waits. */
uint32_t passage_obstacle(const struct run *run, const struct passage *passage);

/* These are members of a struct router_model. */
/* To divide, a design's own vectors must be empty, and its arrays go by port or by vertex. */
bool passages_divide(struct run *region);
void passages_destroy(struct run *run);
uint32_t passages_unpaid(const struct run *run, uint32_t input_vc);
uint64_t passages_buffered(const struct run *run);

/** An output port for each input VC, and for each output VC the input VC whose packet
 * holds it. */
weft_storage passages_storage(const weft_router_spec *setup, uint32_t inputs, uint32_t outputs);

static inline bool passages_are_busy(const struct passages *passages)
{
    return passages->inputs.any || passages->outputs.any;
}

static inline struct passage *passage_at(const struct passages *passages, uint32_t number)
{
    return &passages->all.items[number];
}

/** The passage of the packet at the front of an input VC. */
static inline const struct passage *front_passage(const struct run *run, uint32_t input_vc)
{
    const struct passages *passages = run->routers;
    return passage_at(passages, passages->buffers[input_vc].passage);
}

/** The passage that holds an output VC. */
static inline const struct passage *passage_holding(const struct run *run, uint32_t output,
                                                    unsigned vc)
{
    const struct passages *passages = run->routers;
    return passage_at(passages, passages->holders[output << run->simulator->vc_bits | vc]);
}

static inline size_t line_number(const struct run *run, const struct passage *passage)
{
    return (size_t)passage->output * run->simulator->setup.classes + passage->class;
}

static inline size_t line_count(const struct run *run)
{
    return (size_t)run->simulator->router_outputs * run->simulator->setup.classes;
}

static inline void passages_sleep(struct passages *passages, uint32_t input, unsigned vc)
{
    passages->awake[input] &= ~(UINT64_C(1) << vc);
}

static inline void list_append(struct passages *passages, struct passage_list *list,
                               uint32_t number)
{
    passage_at(passages, number)->next = NO_PASSAGE;
    *(list->first ? &passage_at(passages, list->last)->next : &list->first) = number;
    list->last = number;
}

/** Removes the first of a list that is not empty. */
static inline uint32_t list_take(const struct passages *passages, struct passage_list *list)
{
    uint32_t number = list->first;
    list->first = passage_at(passages, number)->next;
    return number;
}

/* The rest is the way of every flit. It is inline, so that a design's own functions are too. */

/** Takes a flit from an input buffer and returns its credit. Returns whether it was a tail. */
static inline bool passage_take_flit(struct run *run, uint32_t input_vc)
{
    struct passages *passages = run->routers;
    struct input_buffer *buffer = &passages->buffers[input_vc];
    uint32_t input = input_vc >> run->simulator->vc_bits, vc = vc_in_port(run->simulator, input_vc);
    passages->awake[input] &= ~((uint64_t) !--buffer->queue.flits << vc);
    run_send_credit(run, input, vc);
    if (G_LIKELY(--buffer->queue.left))
        return false;
    buffer->passage = NO_PASSAGE;
    queue_next_packet(&buffer->queue, run->packets.items);
    return true;
}

/** A flit that was taken reaches the output's side. */
static inline void passage_put_flit(struct passages *passages, uint32_t number)
{
    struct passage *passage = passage_at(passages, number);
    agenda_add_if(&passages->outputs, passage->output, !passage->inside++);
}

/** Serves the inputs with work, in order of port. */
static inline __attribute__((always_inline)) void passages_serve_inputs(struct run *run,
                                                                        serve_input_function *serve)
{
    struct passages *passages = run->routers;
    uint32_t count = agenda_take(&passages->inputs);
    for (const uint32_t *due = passages->inputs.due, *end = due + count; due < end; due++) {
        /* Each VC may begin a passage, and pointers to the others must stay good meanwhile. */
        if (!vector_reserve(&passages->all, MAX_PHYSICAL_VCS)) {
            run->out_of_memory = true;
            return;
        }
        uint32_t input = *due;
        serve(run, input);
        agenda_add_if(&passages->inputs, input, passages->awake[input]);
    }
}

/** A packet keeps the link for as long as it can use it, and a new one starts only when none of
 * those that have started can. Returns whether to come back in the next cycle even if no flit or
 * credit comes. */
static inline __attribute__((always_inline)) bool
passages_serve_output(struct run *run, uint32_t output, flit_left_function *flit_left)
{
    struct passages *passages = run->routers;
    struct output_arbiter *arbiter = &passages->arbiters[output];
    const uint32_t *credits = &run->credits[output << run->simulator->vc_bits];
    uint32_t head = WEFT_NONE;
    if (!run_link_is_free(run, output))
        return arbiter->held | arbiter->classes;
    if (G_UNLIKELY(!passage_at(passages, arbiter->sender)->inside || !credits[arbiter->sending]) &&
        !passages_choose_vc(run, output, &head))
        return false;
    uint64_t sending = UINT64_C(1) << arbiter->sending;
    struct passage *passage = passage_at(passages, arbiter->sender);
    run_send_flit(run, output, arbiter->sending, head);
    passages->flits--;
    passage->inside--;
    if (G_LIKELY(--passage->left)) {
        flit_left(run, passage);
        return (arbiter->held ^ sending) | arbiter->classes | passage->inside;
    }
    arbiter->held ^= sending;
    run->transmitters[output].free_vcs |= sending;
    flit_left(run, passage);
    passage->next = passages->spare;
    passages->spare = arbiter->sender;
    arbiter->sender = NO_PASSAGE;
    return arbiter->held | arbiter->classes;
}

/** Each output with work sends at most one flit. */
static inline __attribute__((always_inline)) void
passages_serve_outputs(struct run *run, flit_left_function *flit_left)
{
    struct passages *passages = run->routers;
    uint32_t count = agenda_take(&passages->outputs);
    for (const uint32_t *due = passages->outputs.due, *end = due + count; due < end; due++) {
        if (due + PREFETCH_DISTANCE < end)
            __builtin_prefetch(
                passage_at(passages, passages->arbiters[due[PREFETCH_DISTANCE]].sender));
        uint32_t output = *due;
        agenda_add_if(&passages->outputs, output, passages_serve_output(run, output, flit_left));
    }
}

#endif
