/* Why a channel is among the busiest. The answer is a likely cause, and no proof. */
#ifndef WEFT_ANALYSIS_DIAGNOSIS_CAUSES_H
#define WEFT_ANALYSIS_DIAGNOSIS_CAUSES_H

#include "network/network.h"

/** Stores the cause for each of `count` channels. `use` is the load over bandwidth, by channel.
 * An audit of the cables, and O(E) for each. */
weft_status find_likely_causes(const weft_network *network, const double *use,
                               const uint32_t *channels, size_t count, weft_info *causes,
                               weft_error *error);

#endif
