#include "base/adjacency.h"

#include <string.h>

/* first[v + 1] counts list v. It then becomes the list's start, and storing moves it to the list's
 * end, which is the start of the next. `items` points to a pointer of any type, hence the copy. */
bool adjacency_begin_pass(int pass, uint32_t **first, void *items, size_t item_size,
                          size_t list_count, pool *memory)
{
    void *block = NULL;
    if (pass == 0) {
        *first = pool_new(memory, uint32_t, list_count + 1);
    } else {
        uint64_t total = 0;
        for (uint32_t *entry = *first + 1, *last = *first + list_count; entry <= last; entry++) {
            uint32_t count = *entry;
            *entry = (uint32_t)total;
            total += count;
        }
        memory->failed |= total > UINT32_MAX;
        block = memory->failed ? NULL : pool_allocate(memory, total, item_size);
    }
    memcpy(items, &block, sizeof block);
    return !memory->failed;
}
