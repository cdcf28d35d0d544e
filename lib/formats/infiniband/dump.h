/* What a dump of an InfiniBand fabric says, line by line. The parser of each tool's output
 * fills one; dump.c checks that its two views of each link agree, and dump_network.c makes the
 * network. Every `place` is a byte of the file. */
#ifndef WEFT_FORMATS_DUMP_H
#define WEFT_FORMATS_DUMP_H

#include "formats/formats.h"
#include "formats/scan.h"
#include "network/network.h"

/** One end of a link, or port 0 of a switch. What the dump does not say is 0. */
struct dump_port {
    uint32_t node, port;
    uint64_t guid;
    uint32_t lid, lmc;
};

struct dump_node {
    const char *place;
    bool listed; /* it has lines of its own, and is not only the far end of others' */
    weft_kind kind;
    uint32_t ports;
    uint64_t guid, system_guid;
    uint32_t vendor_id, device_id;
    struct span id, description; /* the id stands in for a description that is not given */
    struct span mapped_name;     /* what other nodes' lines call an adapter */
    struct dump_port management; /* of a switch */
};

/** A link as seen from its near end. */
struct dump_link {
    const char *place;
    struct dump_port near, far;
    unsigned speed; /* see link_speed.h */
};

typedef struct fabric_dump {
    const text_file *file;
    const weft_context *context;
    name_table keys; /* a key's number is its node */
    VECTOR(struct dump_node) nodes;
    VECTOR(struct dump_link) links;
    /* Where the file stops in the middle of a line or a record; NULL if it does not. */
    const char *cut;
    /* The node from which the fabric was explored; 0 if the dump does not say. */
    uint64_t origin_guid;
} fabric_dump;

void dump_clear(fabric_dump *dump);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fabric_dump, dump_clear)

/** The node with this key. If there is none yet, `first_sight` becomes it. */
weft_status dump_add_node(fabric_dump *dump, const char *key, const struct dump_node *first_sight,
                          uint32_t *node, weft_error *error);

weft_status dump_add_link(fabric_dump *dump, const struct dump_link *link, weft_error *error);

/** A line that goes wrong at `at` is an error, unless it is the last: then the dump was cut. */
weft_status dump_bad_line(fabric_dump *dump, const char *at, const char *expected,
                          weft_error *error);

/** A description, trimmed, with a blank for each control character and no-break space. Free it. */
char *dump_plain_text(struct span description);

/** Takes a width and speed, as in "4xHDR" or "4x HDR". "4x???" is speed 0. */
bool dump_scan_speed(const char **at, unsigned *speed);

/** The parser of `ibnetdiscover -p`. */
weft_status dump_read_port_list(fabric_dump *dump, weft_error *error);

/** For a dump that may list a link only once: adds the views that are missing. O(E log E). */
weft_status dump_add_other_views(fabric_dump *dump, weft_error *error);

/** Merges the two views of each link, leaving one entry for it. Views that contradict each other
 * are an error, and so is a missing one unless `partial`. O(E log E). */
weft_status dump_join_ends(fabric_dump *dump, bool partial, weft_error *error);

/** Joins the ends, and makes the network: switches, then adapters, each in GUID order. */
weft_status dump_make_network(fabric_dump *dump, bool partial, weft_network **network,
                              weft_error *error);

/** Whether an adapter of this description is part of a switch: its aggregation node or router. */
bool describes_service_host(const char *description);

/** The writer, which is ibnetdiscover_write.c. */
weft_status dump_write(const weft_network *network, const weft_write_options *options, FILE *stream,
                       weft_error *error);

#endif
