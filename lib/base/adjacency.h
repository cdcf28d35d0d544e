/* Numbered lists laid end to end, such as the neighbours of each vertex: compressed sparse rows. */
#ifndef WEFT_BASE_ADJACENCY_H
#define WEFT_BASE_ADJACENCY_H

#include "base/memory.h"

#include <stdint.h>

/** List v is items[first[v]..<first[v + 1]]. */
#define ADJACENCY(type)                                                                            \
    struct {                                                                                       \
        uint32_t *first;                                                                           \
        __typeof__(type) *items;                                                                   \
    }

typedef ADJACENCY(uint32_t) adjacency;

/** Makes lists 0..<list_count by a counting sort, in O(lists + items). The statement that follows
 * runs twice, to count and then to store, and must add the same items both times:
 *
 *     BUILD_ADJACENCY (&entering, vertex_count, memory) {
 *         for (uint32_t a = 0; a < arc_count; a++)
 *             adjacency_add(&entering, arcs[a].to, a);
 *     }
 *     if (memory->failed) ...
 *
 * It does not run once `memory` has failed, as it does too if there are 2^32 items or more. */
#define BUILD_ADJACENCY(lists, list_count, memory)                                                 \
    for (int adjacency_pass = 0;                                                                   \
         adjacency_pass < 2 &&                                                                     \
         adjacency_begin_pass(adjacency_pass, &(lists)->first, &(lists)->items,                    \
                              sizeof *(lists)->items, list_count, memory);                         \
         adjacency_pass++)

/** Appends an item to a list. The item is evaluated only on the pass that stores. */
#define adjacency_add(lists, list, ...)                                                            \
    ((lists)->items ? (void)((lists)->items[(lists)->first[(list) + 1]] = (__VA_ARGS__),           \
                             (lists)->first[(list) + 1]++)                                         \
                    : (void)(lists)->first[(list) + 1]++)

/** Within an item that is being added: the place in `items` that a list's next item will take. */
#define adjacency_next_place(lists, list) ((lists)->first[(list) + 1])

#define adjacency_count(lists, list) ((lists)->first[(list) + 1] - (lists)->first[list])

/** Points `item` at each item of a list in turn. */
#define FOR_EACH_ADJACENT(item, lists, list)                                                       \
    for (__typeof__(*(lists)->items) *(item) = (lists)->items + (lists)->first[list],              \
                                     *item##_end = (lists)->items + (lists)->first[(list) + 1];    \
         (item) < item##_end; (item)++)

bool adjacency_begin_pass(int pass, uint32_t **first, void *items, size_t item_size,
                          size_t list_count, pool *memory);

#endif
