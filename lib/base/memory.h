/* Memory whose size depends on the input, where running out must be an error and not an abort. */
#ifndef WEFT_BASE_MEMORY_H
#define WEFT_BASE_MEMORY_H

#include <glib.h>
#include <stdbool.h>

enum {
    HUGE_PAGE = 2 << 20
};

/** Arrays that are freed together. Make several, then test `failed` once:
 *
 *     g_auto(pool) scratch = {0};
 *     uint32_t *queue = pool_new(&scratch, uint32_t, count);
 *     if (scratch.failed) ...
 */
typedef struct pool {
    GSList *blocks;
    bool failed;
} pool;

/** Zeroed memory, or NULL with `failed` set. Never NULL for a count of 0. */
void *pool_allocate(pool *owner, size_t count, size_t size);
#define pool_new(owner, type, count) ((type *)pool_allocate(owner, count, sizeof(type)))

/** A copy of `count` items. */
void *pool_copy(pool *owner, const void *items, size_t count, size_t size);

/** A copy of a string, or NULL for NULL. */
char *pool_string(pool *owner, const char *text);

void pool_clear(pool *owner);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(pool, pool_clear)

/** A zeroed result for a caller, which owns a pool for all that it points to. */
void *result_allocate(size_t size);
#define result_new(type) ((type *)result_allocate(sizeof(type)))
pool *result_pool(void *result);
void result_destroy(void *result);

/** An array that grows. Start it as {0} and g_free its `items`, or declare it AUTO_VECTOR. */
#define VECTOR(type)                                                                               \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

#define AUTO_VECTOR __attribute__((cleanup(vector_clear)))

bool vector_grow(void *items, size_t *capacity, size_t needed, size_t size);
void vector_clear(void *vector);

/** Makes room for `extra` more items. False if memory ran out. */
#define vector_reserve(vector, extra)                                                              \
    ((vector)->count + (extra) <= (vector)->capacity ||                                            \
     vector_grow(&(vector)->items, &(vector)->capacity, (vector)->count + (extra),                 \
                 sizeof *(vector)->items))

/** Appends one item. False if memory ran out. */
#define vector_push(vector, ...)                                                                   \
    (vector_reserve(vector, 1) &&                                                                  \
     ((vector)->items[(vector)->count] = (__VA_ARGS__), (vector)->count++, true))

#endif
