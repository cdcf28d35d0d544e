#include "base/values/spellings.h"

#include "base/error.h"

#include "base/values/quantity.h"
#include <inttypes.h>
#include <string.h>

static char *known_form(const name_table *names, const char *name, GNormalizeMode mode)
{
    g_autofree char *form = g_utf8_normalize(name, -1, mode);
    return form && names_find(names, form) != WEFT_NONE ? g_steal_pointer(&form) : NULL;
}

/* 3e5 may be a name in hexadecimal, so an exponent needs its sign. */
char *names_respell(const name_table *names, const char *name)
{
    uint64_t number;
    bool has_exponent = g_ascii_isdigit(*name) && strchr(name, '+');
    if ((!has_exponent && g_str_is_ascii(name)) || names_find(names, name) != WEFT_NONE)
        return NULL;
    if (has_exponent && number_read_whole(name, &number))
        return g_strdup_printf("%" PRIu64, number);
    g_autofree char *plain = g_utf8_normalize(name, -1, G_NORMALIZE_NFKC);
    if (plain && !plain[strspn(plain, G_CSET_DIGITS)] && g_unichar_isdigit(g_utf8_get_char(name)))
        return g_steal_pointer(&plain);
    char *composed = known_form(names, name, G_NORMALIZE_NFC);
    return composed ? composed : known_form(names, name, G_NORMALIZE_NFD);
}

uint32_t names_add_typed(name_table *names, const char *name)
{
    g_autofree char *meant = names_respell(names, name);
    return names_add(names, meant ? meant : name);
}

static char *fold(const char *name)
{
    g_autofree char *plain =
        g_str_is_ascii(name) ? NULL : g_utf8_normalize(name, -1, G_NORMALIZE_NFKC);
    char *key = g_strstrip(plain ? g_utf8_casefold(plain, -1) : g_ascii_strdown(name, -1));
    for (size_t end = strlen(key); end > 1 && strchr(".,;:!? ", key[end - 1]);)
        key[--end] = '\0';
    char *point = key + strspn(key, G_CSET_DIGITS);
    if (point > key && *point == '.' && !point[1 + strspn(point + 1, "0")])
        *point = '\0';
    return key;
}

/* Most names are their own keys, and need no second table. */
weft_status names_find_twins(const name_table *names, uint32_t twins[2], weft_error *error)
{
    g_auto(name_table) keys = {0};
    AUTO_VECTOR VECTOR(uint32_t) bearers = {0};
    twins[0] = twins[1] = WEFT_NONE;
    for (uint32_t n = 0; n < names->offsets.count && twins[0] == WEFT_NONE; n++) {
        g_autofree char *key = fold(names_at(names, n));
        if (g_str_equal(key, names_at(names, n)))
            continue;
        uint32_t index = names_add(&keys, key), other = names_find(names, key);
        if (index < bearers.count)
            other = bearers.items[index];
        else if (index == WEFT_NONE || !vector_push(&bearers, n))
            return weft_out_of_memory(error);
        if (other != WEFT_NONE) {
            twins[0] = MIN(n, other);
            twins[1] = MAX(n, other);
        }
    }
    return WEFT_OK;
}
