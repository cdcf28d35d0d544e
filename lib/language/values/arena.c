#include "language/values/arena.h"

#include <glib.h>

enum {
    BLOCK_BYTES = 1 << 15
};

struct arena_block {
    struct arena_block *previous;
    _Alignas(8) char bytes[];
};

void *arena_extend(struct arena *arena, size_t size)
{
    size = MAX(size, BLOCK_BYTES);
    struct arena_block *block = g_try_malloc(sizeof *block + size);
    if (!block)
        return NULL;
    block->previous = arena->block;
    *arena = (struct arena){block, block->bytes, size, arena->total + size};
    return block;
}

void arena_rewind(struct arena *arena, const struct arena *mark)
{
    while (arena->block != mark->block) {
        struct arena_block *previous = arena->block->previous;
        g_free(arena->block);
        arena->block = previous;
    }
    *arena = *mark;
}
