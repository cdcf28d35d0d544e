#include "base/memory.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Large arrays are read at random, and page faults are much of a short run. This is only advice. */
static void prefer_huge_pages(void *block, size_t size)
{
    if (block && size >= HUGE_PAGE) {
        size_t into_page = (uintptr_t)block % (size_t)getpagesize();
        madvise((char *)block - into_page, size + into_page, MADV_HUGEPAGE);
    }
}

void *pool_allocate(pool *owner, size_t count, size_t size)
{
    void *block = g_try_malloc0_n(MAX(count, 1), size);
    prefer_huge_pages(block, count * size);
    if (block)
        owner->blocks = g_slist_prepend(owner->blocks, block);
    else
        owner->failed = true;
    return block;
}

void *pool_copy(pool *owner, const void *items, size_t count, size_t size)
{
    void *block = pool_allocate(owner, count, size);
    return block && count ? memcpy(block, items, count * size) : block;
}

char *pool_string(pool *owner, const char *text)
{
    return text ? pool_copy(owner, text, strlen(text) + 1, 1) : NULL;
}

void pool_clear(pool *owner)
{
    g_slist_free_full(owner->blocks, g_free);
    *owner = (pool){0};
}

struct result_block {
    pool memory;
    max_align_t result[];
};

void *result_allocate(size_t size)
{
    return ((struct result_block *)g_malloc0(sizeof(struct result_block) + size))->result;
}

pool *result_pool(void *result)
{
    return (pool *)((char *)result - offsetof(struct result_block, result));
}

void result_destroy(void *result)
{
    if (result) {
        pool_clear(result_pool(result));
        g_free(result_pool(result));
    }
}

/* `items` points to a pointer of any type, hence the copies. */
bool vector_grow(void *items, size_t *capacity, size_t needed, size_t size)
{
    void *block;
    memcpy(&block, items, sizeof block);
    size_t larger = MAX(MAX(needed, 8), *capacity + *capacity / 2);
    block = g_try_realloc_n(block, larger, size);
    if (!block)
        return false;
    prefer_huge_pages(block, larger * size);
    memcpy(items, &block, sizeof block);
    *capacity = larger;
    return true;
}

void vector_clear(void *vector)
{
    VECTOR(void) plain;
    memcpy(&plain, vector, sizeof plain);
    g_free(plain.items);
    memset(vector, 0, sizeof plain);
}
