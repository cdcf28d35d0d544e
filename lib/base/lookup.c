#include "base/lookup.h"

#include "base/error.h"

#include <string.h>

enum {
    LONGEST_WORD = 96
};

/* Edits that turn a into b, ignoring case and counting a swap of neighbours as one. */
static size_t edit_distance(const char *a, const char *b, size_t b_length)
{
    size_t rows[3][LONGEST_WORD + 1] = {0};
    size_t i = 0;
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (; a[i]; i++) {
        const size_t *older = rows[(i + 2) % 3], *old = rows[i % 3];
        size_t *row = rows[(i + 1) % 3];
        row[0] = i + 1;
        for (size_t j = 0; j < b_length; j++) {
            bool differ = g_ascii_tolower(a[i]) != g_ascii_tolower(b[j]);
            row[j + 1] = MIN(MIN(row[j], old[j + 1]) + 1, old[j] + differ);
            if (i && j && a[i] == b[j - 1] && a[i - 1] == b[j])
                row[j + 1] = MIN(row[j + 1], older[j - 1] + 1);
        }
    }
    return rows[i % 3][b_length];
}

void suggestion_offer(struct suggestion *suggestion, const char *candidate)
{
    size_t length = strlen(candidate), word_length = strlen(suggestion->word);
    size_t allowed = MIN((word_length + 1) / 3, 3);
    if (length > LONGEST_WORD || length > word_length + allowed || word_length > length + allowed)
        return;
    size_t distance = edit_distance(suggestion->word, candidate, length);
    if (distance <= allowed && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

weft_status info_find(weft_info (*list)(size_t), const char *what, const char *name, size_t *index,
                      weft_error *error)
{
    for (*index = 0; list(*index).name; ++*index) {
        if (g_ascii_strcasecmp(list(*index).name, name) == 0)
            return WEFT_OK;
    }
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; error && i < *index; i++)
        g_string_append_printf(known, "%s%s", i ? ", " : "", list(i).name);
    return weft_fail(error, WEFT_INVALID, "unknown %s '%s'" REMEDY "choose from %s", what, name,
                     known->str);
}
