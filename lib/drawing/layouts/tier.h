/* The places of a group's parts: in a grid if their links then keep to rows and columns, in two
 * rows if only some of them have hosts, and otherwise round a circle, clockwise. */
#ifndef WEFT_DRAWING_LAYOUTS_TIER_H
#define WEFT_DRAWING_LAYOUTS_TIER_H

#include "drawing/picture.h"

/* How the groups of one partition are laid out from their parts. All have the same room. */
struct tier {
    const struct partition *parts, *groups;
    uint32_t *seat, *size; /* by the first router of a part, and of a group */
    uint32_t *in_row[2];   /* by group, for two rows: the parts without hosts, and with */
    uint8_t *row;          /* by part */
    uint32_t most_parts, columns;
    bool two_rows;
    bool round; /* set by the caller, to have a circle whatever the links */
    /* Optional, by group: the sum of the directions of its parts that have links out of it. The
     * group turns that way toward the picture's centre. */
    struct point *front;
    const struct partition *rings; /* within the groups; given with `front` */
    bool turns; /* with its place round an outer circle, so that the picture is symmetric */
    struct point pitch, room;
    double radius;
};

static inline bool leads_part(const picture *drawn, const struct partition *partition,
                              uint32_t vertex)
{
    return !is_host(drawn, vertex) && partition->first[vertex] == vertex;
}

/** Chooses the arrangement, and each part's seat in it. `scratch` has room for every vertex. */
void tier_seat_parts(struct tier *tier, const picture *drawn, uint32_t *scratch);

/** Sets the pitch, radius and room, from the room of one part and the gap between two. */
void tier_measure(struct tier *tier, struct point part, double gap);

/** A part's place in its group. `facing` is the angle from the group to the picture's centre. */
struct point tier_offset(const struct tier *tier, uint32_t part, double facing);

#endif
