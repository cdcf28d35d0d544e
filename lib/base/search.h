/* Comparing, and the sorting and searching that the C library lacks. */
#ifndef WEFT_BASE_SEARCH_H
#define WEFT_BASE_SEARCH_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/** Negative, zero or positive, as a comparison for qsort() returns. */
#define THREE_WAY(a, b) (((a) > (b)) - ((a) < (b)))

/** One key of a comparison: returns from it unless the two are equal. */
#define ORDER_BY(a, b)                                                                             \
    do {                                                                                           \
        if ((a) != (b))                                                                            \
            return (a) < (b) ? -1 : 1;                                                             \
    } while (0)

static inline int compare_uint32(const void *left, const void *right)
{
    return THREE_WAY(*(const uint32_t *)left, *(const uint32_t *)right);
}

static inline int compare_uint64(const void *left, const void *right)
{
    return THREE_WAY(*(const uint64_t *)left, *(const uint64_t *)right);
}

/** Sorts, keeps one of each run of equal items, and returns how many are left. */
static inline size_t sort_distinct(void *items, size_t count, size_t size,
                                   int (*compare)(const void *, const void *))
{
    if (count < 2)
        return count;
    qsort(items, count, size, compare);
    char *last = items;
    for (char *item = last + size, *end = last + count * size; item < end; item += size) {
        if (compare(last, item) != 0)
            last = memmove(last + size, item, size);
    }
    return (last - (char *)items) / size + 1;
}

/** The place of the first of `count` sorted items that is not before `key`, or else `count`. The
 * arguments are those of bsearch(): `compare` is positive where the key comes after the item. */
static inline size_t lower_bound(const void *key, const void *items, size_t count, size_t size,
                                 int (*compare)(const void *key, const void *item))
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare(key, (const char *)items + middle * size) > 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

#endif
