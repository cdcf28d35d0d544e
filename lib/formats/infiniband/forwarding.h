/* Reading the forwarding tables of InfiniBand switches, as OpenSM, dump_fts and ibroute print them.
 */
#ifndef WEFT_FORMATS_FORWARDING_H
#define WEFT_FORMATS_FORWARDING_H

#include "formats/formats.h"
#include "formats/infiniband/fabric_routes.h"
#include "formats/scan.h"

#define POLICY_FILE "qos-policy.conf"

/* forwarding_lines.c */

/** The heading of a switch's table, or one of its entries. What a line does not give is 0. */
struct table_line {
    const text_file *file;
    const char *at;
    bool is_heading;
    uint64_t guid; /* of the switch, or of the entry's destination port */
    uint32_t lid, port;
    struct span name;
    /* The end of a heading's range, if dump_fts and ibroute would stop short of it. */
    uint32_t omitted_lid;
};

typedef weft_status line_visitor(void *data, const struct table_line *line, weft_error *error);

bool is_forwarding_text(const char *text);

/** Visits the headings and entries, passing over all else. Refuses a table that is cut short, and
 * with `warn` tells of one that may be. */
weft_status visit_table_lines(const table_files *files, const weft_context *context, bool warn,
                              line_visitor *visit, void *data, weft_error *error);

/** The GUID of the switch whose table the file holds; 0 if it has those of several, or none. */
uint64_t forwarding_sole_switch(const text_file *file);

/* forwarding_lids.c */

/** What the GUIDs and LIDs in a set of files stand for. */
typedef struct lid_map {
    const weft_network *fabric;
    const weft_context *context;
    GHashTable *nodes, *ports; /* from a GUID to the fabric_node or fabric_port */
    uint32_t *address_of;      /* by LID; WEFT_NONE if the fabric has no such port */
    bool guessed;              /* some LID was taken from the fabric, for want of a GUID */
    /* The LID that the tools left out of every table, and its address. 0 if there is none. */
    uint32_t omitted_lid, omitted_address;
    pool memory;
} lid_map;

/** `folder`, which may be NULL, can hold a guid2lid or subnet.lst that names the LIDs. Refuses
 * another fabric's tables, and LIDs that cannot be trusted. */
weft_status lid_map_create(const weft_network *fabric, const table_files *files, const char *folder,
                           const weft_context *context, lid_map *map, weft_error *error);

/** The vertex with this node GUID, or the switch with this port GUID; or WEFT_NONE. */
uint32_t lid_map_vertex(const lid_map *map, uint64_t guid);

void lid_map_clear(lid_map *map);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lid_map, lid_map_clear)

/** Reads a file of the folder, or leaves `file->text` NULL if there is none. `owner` keeps the
 * path. */
weft_status read_if_present(const char *folder, const char *name, pool *owner,
                            const weft_context *context, text_file *file, weft_error *error);

/* service_levels.c */

/** Gives the packets of a table of plain ports the VCs that the folder's QoS policy, or else its
 * path.sl, says. `source` is then that file's name, or NULL if it has neither. */
weft_status apply_service_levels(weft_table *table, const lid_map *map, const char *folder,
                                 bool from_policy, const char **source, weft_error *error);

/* forwarding.c */

/** Reads and checks a table, and says in its `reason` how lanes were treated. `folder` is NULL
 * unless the user named the one that holds the files. A LID that dump_fts left out is not checked
 * in an `audit`; a table that is to be used has no route to it. */
weft_status table_read_forwarding(const table_files *files, const char *folder, bool audit,
                                  const weft_network *network, const weft_context *context,
                                  weft_table **table, weft_error *error);

#endif
