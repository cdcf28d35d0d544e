/* Deadlock freedom of a collective.
 *
 * Its VCs are its own, so it neither waits for unicast nor holds it up. A flit in an inward buffer
 * waits for the buffer above, or at the root for those of the outward tree; a flit in an outward
 * buffer waits for those below. It also waits for its siblings' flits, but a sibling's buffer that
 * lacks one is empty and so blocks nothing. The buffers are taken here as the units name them, by
 * channel and VC: two edges on one would close a cycle on a one-way ring. */
#include "base/error.h"
#include "multicast/collectives/collective.h"
#include "routing/proof/cycle.h"

static const char *const assumptions[] = {
    "the collective has its VCs to itself, with a buffer for each, and links serve VCs fairly",
    "every member enters the same operations in the same order",
    "endpoints always consume what arrives",
    NULL,
};

struct wait {
    uint32_t buffer, next;
};

/* Buffer 0 stands for the root. */
struct waits {
    uint32_t buffers;
    uint32_t *first_buffer; /* by channel */
    uint32_t *first_wait;   /* by buffer: a chain through `list`, which 0 ends */
    struct wait *list;
    uint32_t count;
};

static void number_buffers(const weft_collective *plan, struct waits *waits)
{
    for (unsigned direction = 0; direction < 2; direction++) {
        for (size_t u = 0; u < plan->trees[direction].count; u++) {
            const weft_collective_unit *unit = &plan->trees[direction].items[u];
            if (unit->channel != WEFT_NONE)
                waits->first_buffer[unit->channel] =
                    MAX(waits->first_buffer[unit->channel], unit->vc + 1);
        }
    }
    for (uint32_t c = 0; c < plan->network->channel_count; c++) {
        uint32_t vcs = waits->first_buffer[c];
        waits->first_buffer[c] = waits->buffers;
        waits->buffers += vcs;
    }
}

static uint32_t buffer_of(const struct waits *waits, const weft_collective_unit *unit)
{
    return unit->parent == WEFT_NONE ? 0 : waits->first_buffer[unit->channel] + unit->vc;
}

/* A node's own endpoint is left out: nothing waits for it to send, and it always receives. */
static void add_waits(struct waits *waits, const unit_tree *tree, bool inward)
{
    for (size_t u = 1; u < tree->count; u++) {
        const weft_collective_unit *unit = &tree->items[u];
        if (unit->channel == WEFT_NONE)
            continue;
        uint32_t lower = buffer_of(waits, unit);
        uint32_t upper = buffer_of(waits, &tree->items[unit->parent]);
        uint32_t held = inward ? lower : upper, wanted = inward ? upper : lower;
        waits->list[++waits->count] = (struct wait){wanted, waits->first_wait[held]};
        waits->first_wait[held] = waits->count;
    }
}

/* `position` is the wait that was given last. */
static uint32_t next_buffer(const void *data, uint32_t buffer, uint32_t *position)
{
    const struct waits *waits = data;
    uint32_t wait = *position ? waits->list[*position].next : waits->first_wait[buffer];
    if (!wait)
        return WEFT_NONE;
    *position = wait;
    return waits->list[wait].buffer;
}

weft_status collective_prove(weft_collective *plan, weft_error *error)
{
    g_auto(pool) scratch = {0};
    struct waits waits = {1, pool_new(&scratch, uint32_t, plan->network->channel_count)};
    if (scratch.failed)
        return weft_out_of_memory(error);
    number_buffers(plan, &waits);
    waits.first_wait = pool_new(&scratch, uint32_t, waits.buffers);
    waits.list = pool_new(&scratch, struct wait, plan->trees[0].count + plan->trees[1].count);
    if (scratch.failed)
        return weft_out_of_memory(error);
    add_waits(&waits, &plan->trees[WEFT_INWARD], true);
    add_waits(&waits, &plan->trees[WEFT_OUTWARD], false);
    AUTO_VECTOR wait_cycle cycle = {0};
    TRY(cycle_find(&(struct wait_graph){waits.buffers, next_buffer, &waits}, &cycle, error));
    plan->summary.deadlock_free = cycle.count ? WEFT_REFUTED : WEFT_PROVEN;
    plan->summary.method = "acyclic waits between the buffers of both trees, on VCs of their own";
    plan->summary.assumes = assumptions;
    return WEFT_OK;
}
