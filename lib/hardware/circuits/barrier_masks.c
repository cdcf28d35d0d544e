#include "base/error.h"
#include "hardware/circuits/barrier.h"

#include <string.h>

const char *const barrier_mask_names[] = {
    [INWARD_CHILDREN] = "INWARD_CHILDREN",
    [INWARD_PARENT] = "INWARD_PARENT",
    [OUTWARD_PARENT] = "OUTWARD_PARENT",
    [OUTWARD_CHILDREN] = "OUTWARD_CHILDREN",
};

unsigned barrier_word_bits(const weft_network *network)
{
    unsigned ports = 0;
    for (uint32_t vertex = 0; vertex < network->vertex_count; vertex++) {
        if (is_router(network, vertex))
            ports = MAX(ports, network->vertices[vertex].ports);
    }
    return index_bits(ports / 32 + 1);
}

static weft_status add_tree(struct barrier_masks *masks, weft_collective_direction direction,
                            bool *has_unit, weft_error *error)
{
    const weft_network *network = masks->plan->network;
    const unit_tree *tree = &masks->plan->trees[direction];
    enum barrier_mask parent = direction == WEFT_INWARD ? INWARD_PARENT : OUTWARD_PARENT;
    enum barrier_mask children = direction == WEFT_INWARD ? INWARD_CHILDREN : OUTWARD_CHILDREN;
    memset(has_unit, 0, network->vertex_count * sizeof *has_unit);
    for (size_t unit = 0; unit < tree->count; unit++) {
        uint32_t vertex = tree->items[unit].vertex;
        if (tree->items[unit].is_member) {
            masks->is_member[network->vertices[vertex].endpoint] = true;
            continue;
        }
        if (has_unit[vertex])
            return weft_fail(error, WEFT_UNSUPPORTED,
                             "the %s tree passes through %s more than once, but a router has one "
                             "barrier unit" REMEDY "use the shape least-depth",
                             masks->plan->summary.shape, weft_vertex_name(network, vertex));
        has_unit[vertex] = true;
        collective_masks(masks->plan, direction, unit, (size_t)1 << masks->word_bits,
                         masks->words + barrier_mask_address(masks, vertex, parent),
                         masks->words + barrier_mask_address(masks, vertex, children));
    }
    return WEFT_OK;
}

weft_status barrier_masks_init(struct barrier_masks *masks, const weft_collective *plan,
                               pool *owner, weft_error *error)
{
    const weft_network *network = plan->network;
    *masks = (struct barrier_masks){.plan = plan, .word_bits = barrier_word_bits(network)};
    /* A mask's address, in bytes, must fit a driver's 32 bits. */
    if (barrier_address_bits(network) > 30)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "the barrier's masks would take more than 4 GiB of addresses");
    bool *has_unit = pool_new(owner, bool, network->vertex_count);
    masks->is_member = pool_new(owner, bool, network->endpoint_limit);
    masks->words = pool_new(owner, uint32_t, barrier_mask_address(masks, network->vertex_count, 0));
    if (owner->failed)
        return weft_out_of_memory(error);
    TRY(add_tree(masks, WEFT_INWARD, has_unit, error));
    return add_tree(masks, WEFT_OUTWARD, has_unit, error);
}
