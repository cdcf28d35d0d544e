/* Requests and replies on top of any table. A responder cannot take requests for ever without
 * sending replies, so the channels into it wait for the channels out of it. */
#ifndef WEFT_PROTOCOL_H
#define WEFT_PROTOCOL_H

#include <weft/routing.h>

/** The protocols. The only one is "request-reply". */
WEFT_API weft_info weft_protocol_info(size_t index);

typedef struct weft_protocol_options {
    const weft_context *context;
    const char *protocol; /**< One of weft_protocol_info(). NULL is the first. */
    /** The most VC classes for both kinds of message together, or 0 for as many as they need. */
    size_t vcs;
} weft_protocol_options;

#define WEFT_PROTOCOL_OPTIONS_INIT                                                                 \
    {                                                                                              \
        .context = NULL                                                                            \
    }

/** A checked table that carries requests and replies on the routes of `base`, which it borrows and
 * which may have detours. Its verdict covers the waits inside endpoints, and only the routes from
 * requesters to responders and back. A simulator of it answers every request.
 *
 * If `vcs` leaves the replies too few classes, the verdict has the cycle. If the routes themselves
 * need more, that is WEFT_INFEASIBLE. Certificates, repair, multicast and InfiniBand's formats
 * refuse the table with WEFT_UNSUPPORTED. O(addresses * vertices). */
WEFT_API weft_status weft_add_protocol(const weft_table *base, const weft_protocol_options *options,
                                       weft_table **table, weft_error *error);

/** Routes, with the detours of a policy unless `detour` is NULL, and adds a protocol. The budget of
 * `options`, or else its physical VCs, is for all of that together. */
WEFT_API weft_status weft_route_with_protocol(const weft_network *network,
                                              const weft_route_options *options, const char *detour,
                                              const char *protocol, weft_table **table,
                                              weft_error *error);

typedef struct weft_protocol {
    const char *name;
    const weft_table *base;
    /** Working endpoints. One that is both counts twice. */
    uint32_t requesters, responders;
    /** Requests use the classes of `base`, and replies add this to each. */
    unsigned reply_vc_offset;
    /** Whether no class carries both. */
    bool separate;
    /** The classes on which it is proven, whatever the budget; 0 if it is on no number. */
    unsigned needed_vcs;
} weft_protocol;

/** NULL for a table without a protocol. */
WEFT_API const weft_protocol *weft_table_protocol(const weft_table *table);

#endif
