/* Memory that is given back in the reverse of the order it was taken. Values never change, so what
 * one turn of a loop makes can be dropped when the turn ends. */
#ifndef WEFT_LANGUAGE_VALUES_ARENA_H
#define WEFT_LANGUAGE_VALUES_ARENA_H

#include <stddef.h>
#include <string.h>

struct arena_block;

/** Start it as {0}. A copy of it marks a point to go back to. */
struct arena {
    struct arena_block *block;
    char *next;
    size_t room;  /* bytes left in the block */
    size_t total; /* bytes in all blocks */
};

/** Starts a block with room for `size` bytes. NULL if memory ran out. */
void *arena_extend(struct arena *arena, size_t size);

/** Zeroed memory, or NULL. */
static inline void *arena_take(struct arena *arena, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    if (size >= arena->room && !arena_extend(arena, size))
        return NULL;
    arena->room -= size;
    arena->next += size;
    return memset(arena->next - size, 0, size);
}

/** Drops what was taken since `mark` was copied from the arena; everything, if it is {0}. */
void arena_rewind(struct arena *arena, const struct arena *mark);

#endif
