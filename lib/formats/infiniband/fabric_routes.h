/* A table as InfiniBand holds it: in each switch one port for each LID, and for each sending port
 * and LID a service level (SL), which selects the virtual lane (VL) of the same number. */
#ifndef WEFT_FORMATS_FABRIC_ROUTES_H
#define WEFT_FORMATS_FABRIC_ROUTES_H

#include "formats/tables/table_formats.h"

#include <inttypes.h>

#define GUID_FORMAT "0x%016" PRIx64

enum {
    LID_COUNT = 0xc000, /* unicast LIDs, with the unused 0 */
    NO_PATH = 255,      /* the port that discards */
    DATA_VLS = 15,
};

/** WEFT_INFEASIBLE, with an example, if InfiniBand cannot express the routes; WEFT_UNSUPPORTED if
 * it could but the network lacks GUIDs or LIDs. O(addresses * routers). */
weft_status fabric_routes_check(const weft_table *table, weft_error *error);

/** WEFT_UNSUPPORTED if the fabric has a planarized port: one GUID and LID on several links. */
weft_status refuse_planarized(const weft_network *fabric, weft_error *error);

/** The groups of switches that have hosts, and no link to one another. Each is a subnet. */
weft_status count_subnets(const weft_network *fabric, uint32_t *count, weft_error *error);

/** A switch's port for an address: 0 for its own, NO_PATH if it has none. */
unsigned forwarding_port(const weft_table *table, uint32_t vertex, uint32_t address);

/** A stage counts the lanes of senders whose routes it withdraws, too. */
unsigned table_lanes(const weft_table *table);

/** The VC of the first hop from a switch. A sender keeps it while that hop is dead or withdrawn. */
unsigned service_level(const weft_table *table, const struct fabric_port *source, uint32_t address);

/** Whether the port is a working switch's own, or has a working link. */
bool port_is_up(const weft_network *fabric, const struct fabric_port *port);

unsigned highest_lmc(const weft_network *fabric);

/** The address behind each of the LID_COUNT LIDs, or WEFT_NONE where none is up. Free it. */
uint32_t *addresses_by_lid(const weft_network *fabric);

/** The first of a vertex's fabric ports whose number is at least `number`. O(log ports). */
const struct fabric_port *fabric_port_of(const weft_network *fabric, uint32_t vertex,
                                         unsigned number);

/** At most 64 bytes of the vertex's name, with whatever could end a field made a blank. */
enum {
    LABEL_SIZE = 65
};
const char *vertex_label(const weft_network *fabric, uint32_t vertex, char label[LABEL_SIZE]);

/** Opens a file in the folder that a format fills. */
weft_status open_in_folder(weft_output *output, const char *folder, const char *name, FILE **stream,
                           weft_error *error);

/** The file's path, quoted for a shell if it needs that. Free it. */
char *shell_path(const char *folder, const char *name);

#endif
