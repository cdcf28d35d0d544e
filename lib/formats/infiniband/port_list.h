/* Dumps that have a line for each port: ibnetdiscover -p, iblinkinfo and subnet.lst. */
#ifndef WEFT_FORMATS_PORT_LIST_H
#define WEFT_FORMATS_PORT_LIST_H

#include "formats/infiniband/dump.h"

/** One end of a line. `node.guid` is 0 where the dump gives only the port's. */
struct link_end {
    struct dump_port port;
    struct dump_node node;
};

struct port_line {
    const char *place;
    struct link_end near, far;
    unsigned speed;
    bool cabled; /* and so it has a far end */
};

typedef VECTOR(struct port_line) port_list;

/** Keeps a line, within the limit on ports, and reports progress. */
weft_status port_list_add(port_list *list, const fabric_dump *dump, const struct port_line *line,
                          weft_error *error);

/** Makes a switch of each adapter that has one GUID on more ports than an adapter can. O(n log n).
 */
weft_status port_list_find_switches(port_list *list, weft_error *error);

/** Enters the lines' nodes and links in the dump, and stores each end's node in `port.node`. An
 * adapter whose own GUID is not given goes by that of its first port. */
weft_status port_list_fill_dump(port_list *list, fabric_dump *dump, weft_error *error);

#endif
