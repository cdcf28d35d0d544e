#include "multicast/proofs/assumptions.h"

#include "base/error.h"

#include <string.h>

weft_status assumptions_extend(const char *const **list, const char *const *more, pool *owner,
                               weft_error *error)
{
    size_t count = g_strv_length((char **)*list);
    const char **joined = pool_new(owner, const char *, count + g_strv_length((char **)more) + 1);
    if (!joined)
        return weft_out_of_memory(error);
    memcpy(joined, *list, count * sizeof *joined);
    for (; *more; more++) {
        if (!g_strv_contains(joined, *more))
            joined[count++] = *more;
    }
    *list = joined;
    return WEFT_OK;
}

weft_status assumptions_add(const char *const **list, const char *sentence, pool *owner,
                            weft_error *error)
{
    return assumptions_extend(list, (const char *const[]){sentence, NULL}, owner, error);
}
