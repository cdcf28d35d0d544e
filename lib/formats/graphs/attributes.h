/* What DOT, GraphML, GML and cable lists can say of a vertex or a link, as text under the same
 * keys. A value that is not given is "". */
#ifndef WEFT_FORMATS_ATTRIBUTES_H
#define WEFT_FORMATS_ATTRIBUTES_H

#include "formats/graphs/listing.h"
#include "solvers/graph_reader.h"

enum vertex_attribute {
    VERTEX_KIND,
    VERTEX_ENDPOINT,
    VERTEX_PORTS,
    VERTEX_RADIX, /* this and those after it make up the model */
    VERTEX_PRICE,
    VERTEX_WATTS,
    VERTEX_ATTRIBUTES,
};

enum link_attribute {
    LINK_FROM_PORT,
    LINK_TO_PORT,
    LINK_DIRECTION,
    LINK_GBPS, /* this and those after it make up the cable */
    LINK_CABLE,
    LINK_LENGTH,
    LINK_LATENCY,
    LINK_MEDIUM,
    LINK_PRICE,
    LINK_WATTS,
    LINK_LANES,
    LINK_LANE_GBPS,
    LINK_CONVERSION,
    LINK_ENERGY,
    LINK_GBPS_STATED,
    LINK_ATTRIBUTES,
};

/* Other programs' keys, which a graph file's parser is asked for too. */
enum {
    VERTEX_ROLE = VERTEX_ATTRIBUTES, /* these three may stand for the kind */
    VERTEX_FUNCTION,
    VERTEX_TYPE,
    VERTEX_INTERNAL,
    VERTEX_SHAPE, /* DOT's */
    VERTEX_ID,
    VERTEX_LABEL,
    VERTEX_KEYS,
    LINK_ARROWS = LINK_ATTRIBUTES, /* DOT's dir */
    LINK_TAIL_PORT,                /* and its node:port */
    LINK_HEAD_PORT,
    LINK_BANDWIDTH, /* this and the rest are read only if they give their unit */
    LINK_SPEED,
    LINK_CAPACITY,
    LINK_KEYS,
};

extern const struct attribute_key vertex_attributes[VERTEX_KEYS];
extern const struct attribute_key link_attributes[LINK_KEYS];

/** A whole number from `least` to `most`. Leaves `value` alone if `text` is empty. */
weft_status attribute_whole(const char *key, const char *text, uint32_t least, uint32_t most,
                            uint32_t *value, weft_error *error);

/** Whether the text is a bandwidth that gives its unit, such as 25G or HDR. */
bool attribute_is_bandwidth(const char *text);

/** These two store the attribute that was wrong in `culprit`, and leave locating to the caller. A
 * vertex may be described again, so long as its kind and number stay the same. A link's ports are
 * left to listing_add_cable(). */
weft_status attributes_read_vertex(listing *list, uint32_t vertex, const char *const *values,
                                   size_t *culprit, weft_error *error);
weft_status attributes_read_link(listing *list, const char *const *values, struct listed_link *link,
                                 size_t *culprit, weft_error *error);

/** The values of one vertex or link. They point into `numbers` and into the network. */
struct attribute_values {
    const char *text[LINK_ATTRIBUTES];
    char numbers[LINK_ATTRIBUTES][G_ASCII_DTOSTR_BUF_SIZE];
};

void attributes_of_vertex(const weft_network *network, uint32_t vertex,
                          struct attribute_values *values);
void attributes_of_link(const weft_network *network, const struct channel *channel,
                        struct attribute_values *values);

#endif
