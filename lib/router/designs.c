#include "router/designs.h"

#include <glib.h>

const struct router_design router_designs[DESIGN_COUNT] = {
    [INPUT_QUEUED] =
        {
            {"input-queued", "A buffer for each input VC, and separable allocators"},
            .cycles = 4,
            .shortens_pipeline = true,
            .keeps_escapes = true,
            .allocates_switch = true,
            .replication = "input-replication",
            .copies_any_worm = true,
        },
    [FULLY_BUFFERED] =
        {
            {"fully-buffered", "Five stages, with a buffer for each VC at each crosspoint"},
            .cycles = 5,
            .queue_unit = "flits for each VC at each crosspoint",
            .default_queue = 8,
            .least_queue = 1,
            .replication = "crosspoint-replication",
        },
    [OUTPUT_QUEUED] =
        {
            {"output-queued", "The ideal, in which packets contend only for links"},
            .cycles = 4,
            .queue_unit = "flits for each VC class at each output",
            .default_queue = 512,
            .least_queue = 1,
        },
    [SHUFFLE] =
        {
            {"shuffle", "Validates, decodes and filters, so an output takes many packets at once"},
            .cycles = 4,
            .packet_flits = 1,
            .queue_unit = "batches for each VC class in each lane",
            .default_queue = 128,
        },
    [CENTRAL_BUFFER] =
        {
            {"central-buffer",
             "Input-queued, with one shared buffer for the packets that it copies"},
            .cycles = 4,
            .queue_unit = "flits in the central buffer",
            .default_queue = 256,
            .least_queue = 1,
            .shortens_pipeline = true,
            .keeps_escapes = true,
            .replication = "central-buffer",
        },
};

static const weft_info selections[] = {
    [SELECT_RANDOM] = {"random", "Any alternative, at random"},
    [SELECT_CREDITS] = {"credits", "The alternative with the most free buffer space"},
};

static const weft_info allocators[] = {
    [SEPARABLE] = {"separable", "Each input picks an output, and each output grants one of those"},
    [ISLIP] = {"islip", "Each output grants a request, and each input accepts one of those"},
    [WAVEFRONT] = {"wavefront", "Grants by diagonals of the request matrix, until none is left"},
};

weft_info weft_allocator_info(size_t index)
{
    return index < G_N_ELEMENTS(allocators) ? allocators[index] : (weft_info){0};
}

weft_info weft_router_info(size_t index)
{
    return index < DESIGN_COUNT ? router_designs[index].info : (weft_info){0};
}

weft_info weft_selection_info(size_t index)
{
    return index < G_N_ELEMENTS(selections) ? selections[index] : (weft_info){0};
}
