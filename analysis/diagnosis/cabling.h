/* The audit of cables: what differs from its siblings in a way that suggests a fault. It needs no
 * plan of the network. A bundle is all the working links between two vertices. */
#ifndef WEFT_ANALYSIS_DIAGNOSIS_CABLING_H
#define WEFT_ANALYSIS_DIAGNOSIS_CABLING_H

#include "network/network.h"

/** Something that has less than its siblings usually have. */
struct shortfall {
    uint32_t subject;
    double value, usual;
};

/** The one with the least share of the usual comes first. */
typedef VECTOR(struct shortfall) shortfall_list;

typedef struct cabling {
    shortfall_list slow_links;    /* a channel of each, in Gb/s */
    shortfall_list thin_bundles;  /* a channel of each, in links */
    shortfall_list thin_switches; /* vertices, in uplinks, where thin bundles do not explain that */
    VECTOR(uint32_t) bad_lids;    /* places in `fabric_ports`, whose LID is 0 or another's too */
    uint32_t *levels;             /* by vertex; NULL unless the network is a tree */
    pool memory;
} cabling;

/** Start `found` as {0}. O(E log E), and the cost of finding a tree's levels. */
weft_status cabling_audit(const weft_network *network, cabling *found, weft_error *error);

void cabling_clear(cabling *found);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cabling, cabling_clear)

#endif
