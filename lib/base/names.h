/* Distinct strings, numbered in order of arrival. Unlike a GHashTable it holds millions in a few
 * bytes each, and survives running out of memory. */
#ifndef WEFT_BASE_NAMES_H
#define WEFT_BASE_NAMES_H

#include "base/memory.h"

#include <weft/base.h>

/** Start it as {0}. */
typedef struct name_table {
    VECTOR(char) text;
    VECTOR(size_t) offsets;
    uint32_t *slots; /* open addressing: a name's number plus one, or 0 */
    size_t slot_count;
} name_table;

/** The name's number, or WEFT_NONE. */
uint32_t names_find(const name_table *names, const char *name);

/** The name's number, which is the next one if it is new; WEFT_NONE if memory ran out. */
uint32_t names_add(name_table *names, const char *name);

/** The same as a step that can fail. `number` and `is_new` may be NULL. */
weft_status names_intern(name_table *names, const char *name, uint32_t *number, bool *is_new,
                         weft_error *error);

/** Valid until the next names_add(). */
static inline const char *names_at(const name_table *names, uint32_t number)
{
    return names->text.items + names->offsets.items[number];
}

void names_clear(name_table *names);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(name_table, names_clear)

#endif
