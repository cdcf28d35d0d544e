#include "analysis/overlays/kind.h"
#include "report/numbers.h"

static weft_status show_cut(const struct overlay_input *input, overlay *shown, weft_error *error)
{
    weft_bisection_options options = WEFT_BISECTION_OPTIONS_INIT;
    options.context = &input->call->context;
    g_autoptr(weft_bisection) found = NULL;
    const weft_bisection *cut = input->known->cut;
    if (!cut) {
        TRY(weft_bisect(input->network, &options, &found, error));
        cut = found;
    }
    const weft_counts *counts = weft_network_counts(input->network);
    for (uint32_t v = 0; v < counts->vertices; v++)
        shown->marks[v] = cut->side[v] ? MEMBER : 0;
    for (uint32_t c = 0; c < counts->channels; c++) {
        weft_channel channel = weft_network_channel(input->network, c);
        shown->values[c] = cut->side[channel.from] && !cut->side[channel.to];
    }
    shown->vertex_legend[0] = g_strdup_printf("One side, with %u of %u endpoints",
                                              cut->side_endpoints, counts->endpoints);
    shown->channel_legend = g_strdup_printf(
        "%s: %s, %.10g Gb/s", cut->exact ? "A least bisection" : "The least bisection found",
        AMOUNT(cut->cut_channels, "channel(s)"), cut->upper_gbps);
    return WEFT_OK;
}

const struct overlay_kind cut_overlay = {
    .info = {"cut", "The best bisection found"},
    .show = show_cut,
};
