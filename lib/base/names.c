#include "base/names.h"

#include "base/error.h"

#include <string.h>

/* FNV-1a, since g_str_hash gives one value to many names of the form n[12,34,56]. */
static size_t hash_of(const char *name)
{
    uint64_t hash = 0xcbf29ce484222325U;
    for (const char *c = name; *c; c++)
        hash = (hash ^ (unsigned char)*c) * 0x100000001b3U;
    return hash ^ (hash >> 32);
}

/* The slot that holds the name, or the empty one where it belongs. Reading another name is a cache
 * miss, which a name that is known to be new does without. */
static uint32_t *slot_of(const name_table *names, const char *name, bool is_new)
{
    for (size_t i = hash_of(name);; i++) {
        uint32_t *slot = &names->slots[i & (names->slot_count - 1)];
        if (!*slot || (!is_new && strcmp(names_at(names, *slot - 1), name) == 0))
            return slot;
    }
}

static bool double_slots(name_table *names)
{
    size_t count = MAX(names->slot_count * 2, 64);
    uint32_t *slots = g_try_new0(uint32_t, count);
    if (!slots)
        return false;
    g_free(names->slots);
    names->slots = slots;
    names->slot_count = count;
    for (uint32_t i = 0; i < names->offsets.count; i++)
        *slot_of(names, names_at(names, i), true) = i + 1;
    return true;
}

uint32_t names_find(const name_table *names, const char *name)
{
    return names->slots ? *slot_of(names, name, false) - 1 : WEFT_NONE;
}

uint32_t names_add(name_table *names, const char *name)
{
    if (names->offsets.count * 2 >= names->slot_count && !double_slots(names))
        return WEFT_NONE;
    uint32_t *slot = slot_of(names, name, false);
    if (*slot)
        return *slot - 1;
    size_t size = strlen(name) + 1;
    if (!vector_reserve(&names->text, size) || !vector_push(&names->offsets, names->text.count))
        return WEFT_NONE;
    memcpy(names->text.items + names->text.count, name, size);
    names->text.count += size;
    *slot = names->offsets.count;
    return *slot - 1;
}

weft_status names_intern(name_table *names, const char *name, uint32_t *number, bool *is_new,
                         weft_error *error)
{
    size_t known = names->offsets.count;
    uint32_t found = names_add(names, name);
    if (number)
        *number = found;
    if (is_new)
        *is_new = found == known;
    return found == WEFT_NONE ? weft_out_of_memory(error) : WEFT_OK;
}

void names_clear(name_table *names)
{
    g_free(names->text.items);
    g_free(names->offsets.items);
    g_free(names->slots);
    *names = (name_table){0};
}
