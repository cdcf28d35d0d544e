/* The routes that requests and replies take, each kind by itself and on the table's own classes. */
#ifndef WEFT_ROUTING_PROTOCOL_MESSAGES_H
#define WEFT_ROUTING_PROTOCOL_MESSAGES_H

#include "routing/proof/proof.h"

enum message_kind {
    REQUESTS,
    REPLIES,
    MESSAGE_KINDS,
};

struct message_routes {
    source_list senders;
    dependencies *graph; /* with hosts' channels */
    bool *starts, *ends; /* by hop: a message leaves its source by it, or arrives by it */
    unsigned vcs;        /* the classes in use */
};

typedef struct message_survey {
    const routing_function *function;
    /* Where every endpoint has both roles, the second is a copy of the first. */
    struct message_routes kinds[MESSAGE_KINDS];
    bool has_roles;
    pool memory;
} message_survey;

/** How many of the survey's `kinds` are its own. */
static inline unsigned distinct_kinds(const message_survey *survey)
{
    return survey->has_roles ? MESSAGE_KINDS : 1;
}

/** Gives one of the survey's kinds an empty graph, starts and ends, over `vcs` classes. */
weft_status message_routes_create(message_survey *survey, unsigned vcs, const weft_context *context,
                                  struct message_routes *kind, weft_error *error);

/** Follows every request and reply. `survey` starts as all zero, and must be cleared even after a
 * failure. O(addresses * vertices). */
weft_status survey_messages(const routing_function *function, const weft_context *context,
                            message_survey *survey, weft_error *error);

/** The same for a table with detours, on the classes of both legs, given the survey of its direct
 * routes. It lists no senders. */
weft_status survey_detoured_messages(const message_survey *direct, const weft_table *table,
                                     const weft_context *context, message_survey *detoured,
                                     weft_error *error);

void message_survey_clear(message_survey *survey);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(message_survey, message_survey_clear)

/** Whether messages of a kind are sent to the address. */
bool receives_messages(const weft_network *network, uint32_t address, enum message_kind kind);

/** Gives each step of a cycle the source and destination of a message that waits there. The steps
 * have their hops, kinds and `at_endpoint`, and replies have `offset` added to their classes. */
weft_status find_message_witnesses(const message_survey *survey, unsigned offset, weft_wait *cycle,
                                   size_t length, const weft_context *context, weft_error *error);

/** Narrows the pairs, losses, hops and loads of the verdict to the ordered pairs that carry either
 * kind, by the function's own routes. The arrays come from the proof's memory. */
weft_status count_message_pairs(const message_survey *survey, const weft_context *context,
                                routing_proof *proof, weft_error *error);

#endif
