#include "network/technology.h"

#include "base/error.h"
#include "base/lookup.h"

#include <math.h>

/* No wire on a die or between chiplets is this long. The slack admits 100 mm after conversion. */
#define LEAST_CLUSTER_METRES (0.1 * (1 - 1e-12))

static const weft_info technologies[] = {
    [WEFT_IDEAL] = {"ideal", "A textbook network, with BookSim's router"},
    [WEFT_CHIP] = {"chip", "Routers and wires on a chip"},
    [WEFT_CLUSTER] = {"cluster", "Switches and cables in a machine room"},
};

weft_info weft_technology_info(size_t index)
{
    return index < G_N_ELEMENTS(technologies) ? technologies[index] : (weft_info){0};
}

weft_technology weft_network_technology(const weft_network *network)
{
    return network->technology;
}

weft_status technology_find(const char *name, weft_technology *technology, weft_error *error)
{
    size_t index;
    TRY(info_find(weft_technology_info, "technology", name, &index, error));
    *technology = index;
    return WEFT_OK;
}

weft_technology technology_of_lengths(const weft_network *network)
{
    double longest_m = NAN;
    for (uint32_t c = 0; network->cable_count > 1 && c < built_channel_count(network); c++)
        longest_m = fmax(longest_m, network->cables[built_channel(network, c)->cable].length_m);
    if (longest_m >= LEAST_CLUSTER_METRES)
        return WEFT_CLUSTER;
    return isnan(longest_m) ? WEFT_IDEAL : WEFT_CHIP;
}
