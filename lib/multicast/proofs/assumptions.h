/* The conditions that a proof rests on, as lists of sentences that end with NULL. */
#ifndef WEFT_MULTICAST_PROOFS_ASSUMPTIONS_H
#define WEFT_MULTICAST_PROOFS_ASSUMPTIONS_H

#include "base/memory.h"

#include <weft/base.h>

/** Replaces `*list` by one from `owner` that goes on with those of `more` that it lacks. The
 * sentences are not copied. */
weft_status assumptions_extend(const char *const **list, const char *const *more, pool *owner,
                               weft_error *error);

/** The same for one sentence. */
weft_status assumptions_add(const char *const **list, const char *sentence, pool *owner,
                            weft_error *error);

#endif
