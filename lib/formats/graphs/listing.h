/* Named vertices and links, as a graph file or a cable list gives them. A reader fills a listing in
 * the order of its file, and listing_make_network() numbers the vertices and builds the network.
 * Every `place` is a byte of the file, or NULL where the parser cannot say. */
#ifndef WEFT_FORMATS_LISTING_H
#define WEFT_FORMATS_LISTING_H

#include "base/error.h"
#include "base/values/units.h"
#include "formats/formats.h"
#include "network/builder.h"

struct listed_vertex {
    const char *place;
    weft_kind kind;
    bool service, has_kind, has_other_kind;
    uint32_t endpoint; /* WEFT_NONE if the file does not say */
    uint32_t ports, model;
};

struct listed_link {
    const char *place;
    uint32_t from, to;
    uint32_t cable;
    uint16_t from_port, to_port; /* 0 takes one above all that the file names */
    bool one_way;
    bool is_half; /* one-way, but meant to join the link that runs back between the same ports */
};

/** A port as the file names it. */
struct named_port {
    uint32_t vertex;
    uint32_t number; /* 0 for a label such as eth0, until the ports are numbered */
    uint32_t link;   /* the two-way link that first named it, or WEFT_NONE */
};

struct link_ports {
    uint32_t link;
    uint32_t ports[2]; /* WEFT_NONE for an end without a port */
};

typedef struct listing {
    const text_file *file;
    const weft_context *context;
    network_builder *builder; /* holds only cables and models until the network is made */
    name_table names;         /* a name's number is its vertex */
    VECTOR(struct listed_vertex) vertices;
    VECTOR(struct listed_link) links;
    name_table port_keys; /* a vertex's number and the port's label */
    VECTOR(struct named_port) ports;
    VECTOR(struct link_ports) link_ports;
    bool has_labels, has_repeated_cable, has_weights;
    name_table cable_keys, model_keys; /* a key's number is one below its cable or model */
    struct notation notation;
    bool has_unknown_kind;
    bool has_roles; /* kinds come from a role, function or type */
} listing;

listing listing_start(const text_file *file, const weft_context *context);
void listing_clear(listing *list);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(listing, listing_clear)

#define listing_fail(list, place, error, ...) file_fail((list)->file, place, error, __VA_ARGS__)
#define listing_warn(list, place, ...) file_warn((list)->file, place, (list)->context, __VA_ARGS__)

/** The vertex with this name, which is a new node if there is none yet. */
weft_status listing_add_vertex(listing *list, const char *name, const char *place, uint32_t *vertex,
                               weft_error *error);

/** The same where any mention makes a vertex, so that 3E+00 is 3; see names_respell(). */
weft_status listing_mention(listing *list, const char *name, const char *place, uint32_t *vertex,
                            weft_error *error);

/** Adds `count` nodes, named by the numbers from `first`. */
weft_status listing_add_numbered(listing *list, uint32_t first, uint32_t count, const char *place,
                                 weft_error *error);

weft_status listing_add_link(listing *list, const struct listed_link *link, weft_error *error);

/** Adds a link with its ports as the file names them, or "". A cable that is listed again between
 * the same two ports counts once, with a warning. Call listing_number_ports() after the last. */
weft_status listing_add_cable(listing *list, const struct listed_link *link, const char *from_port,
                              const char *to_port, weft_error *error);

/** A vertex with any port that is not a number from 1 has all its ports numbered from 1, in the
 * order of their labels, and keeps the labels as the ports' names. O(P log P). */
weft_status listing_number_ports(listing *list, weft_error *error);

/** For files that do not say whether they list a link once or at both ends. If every two-way link
 * without port numbers is listed as often one way as the other, each pair becomes one link.
 * Otherwise repeats are parallel links. Warns of either. O(V + E). */
weft_status listing_settle_repeats(listing *list, weft_error *error);

/** "host" or "switch" for a role such as "server" or "border-leaf"; NULL for any other text. */
const char *role_kind(const char *role);

/** Where roles mark only switches, any other vertex whose links all go to switches is a host. */
void listing_find_hosts(listing *list);

/** Like strcmp(), but with runs of digits compared as numbers. Only equal names tie. */
int compare_names(const char *left, const char *right);

enum vertex_order {
    ORDER_OF_FILE,
    ORDER_OF_NAMES,
};

/** Endpoint numbers, if the file gives them, override `order`. Warns of loops. O(V log V + E). */
weft_status listing_make_network(listing *list, enum vertex_order order, weft_network **network,
                                 weft_error *error);

#endif
