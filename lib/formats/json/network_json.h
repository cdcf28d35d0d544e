/* network.json. docs/reference/network-json.md lists its keys. */
#ifndef WEFT_FORMATS_NETWORK_JSON_H
#define WEFT_FORMATS_NETWORK_JSON_H

#include "formats/json/json_walk.h"
#include "network/builder.h"

#define NETWORK_JSON_FORMAT "weft-network"

/** Goes up only when a reader of the version before would misread a file. */
enum {
    NETWORK_JSON_VERSION = 1
};

weft_status network_json_write(const weft_network *network, const weft_write_options *options,
                               FILE *stream, weft_error *error);

typedef VECTOR(struct address) address_list;

/** The network without its description, and the addresses that the file lists, or else the
 * network's own. An address of a vertex that is not in the file has the vertex WEFT_NONE. The
 * caller frees the list, even after a failure. */
weft_status network_json_read_addresses(const text_file *file, const weft_context *context,
                                        weft_network **network, address_list *addresses,
                                        weft_error *error);

/* The rest is shared by the parts of the reader. */

/** A cable of the file's list, and its number in the builder. */
struct listed_cable {
    struct cable cable;
    uint32_t number;
};

struct json_vertex {
    const char *at;
    uint32_t endpoint, order; /* WEFT_NONE if not given */
    weft_kind kind;
    bool service, failed;
};

struct listed_channel {
    const char *at;
    struct link_spec link;
};

typedef struct json_reader {
    const text_file *file;
    const weft_context *context;
    network_builder *builder;
    VECTOR(struct listed_cable) cables;
    VECTOR(uint32_t) models; /* their numbers in the builder */
    VECTOR(uint32_t) ranks;  /* by array */
    bool in_failed;          /* whether the array in hand lists what has failed */
    VECTOR(struct json_vertex) vertices;
    VECTOR(struct listed_channel) channels;
    /* Cables that are one of the file's at another bandwidth. The builder numbers them in a run. */
    name_table variants;
    uint32_t first_variant;
    pool memory;
} json_reader;

/** The first two visit the elements of an array. The others then add them all to the builder. */
json_visitor json_list_vertex, json_list_channel;
weft_status json_add_vertices(json_reader *reader, weft_error *error);
weft_status json_add_channels(json_reader *reader, weft_error *error);

/** Compiles the description stored at `at`, and gives `network` its routes if the two still match.
 * With parameters in `options`, replaces `network` by what the description makes of them. A file
 * `from_0_1` does not say which bandwidths were stated, so the description does. */
weft_status json_restore_description(const text_file *file, const char *at, bool from_0_1,
                                     const weft_open_options *options, weft_network **network,
                                     weft_error *error);

#endif
