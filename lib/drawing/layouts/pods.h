/* Shared by the files of the layout in levels. */
#ifndef WEFT_DRAWING_LAYOUTS_PODS_H
#define WEFT_DRAWING_LAYOUTS_PODS_H

#include "drawing/picture.h"

/** A drawing keeps pods apart even where links run sideways between them. */
static inline uint32_t tree_band(const picture *drawn, uint32_t low, uint32_t high, uint32_t *first)
{
    return tree_levels_band(drawn->network, &drawn->levels, low, high, false, first);
}

/** The bytes with which some names all start and end, up to a separator. Start it as {0}. */
struct affixes {
    const char *first;
    size_t prefix, suffix;
    uint32_t count;
};

void affixes_add(struct affixes *common, const char *name);

/** What the labels of a level leave out of its names. */
struct affixes level_affixes(const picture *drawn, uint32_t level);

void tree_reduce(picture *drawn);

/** Frames and names the pods, and names the levels. `pod` is by shape, and WEFT_NONE outside them;
 * pods are numbered from left to right. */
void tree_annotate(picture *drawn, const uint32_t *pod, uint32_t pods);

#endif
