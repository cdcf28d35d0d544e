/* Whether a piece of work depends on the seed. */
#ifndef WEFT_BASE_SEED_READS_H
#define WEFT_BASE_SEED_READS_H

#include <stdint.h>

/** How often this thread has called context_seed(). Work on one thread that leaves this unchanged
 * would give the same result with any seed. */
uint64_t context_seed_reads(void);

#endif
