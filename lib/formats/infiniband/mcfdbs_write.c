/* Shared trees as port masks, laid out as OpenSM dumps them. */
#include "base/error.h"
#include "base/search.h"
#include "formats/infiniband/fabric_routes.h"
#include "formats/infiniband/mcfdbs.h"
#include "multicast/plan.h"

struct mask_bit {
    uint32_t vertex;
    uint16_t group, port;
};

typedef VECTOR(struct mask_bit) mask_bits;

static weft_status check_fit(const weft_multicast *plan, weft_error *error)
{
    const weft_multicast_verdict *verdict = &plan->verdict;
    for (size_t g = 0; g < verdict->groups; g++) {
        const weft_group *group = weft_groups_at(plan->groups, g);
        if (!is_shared(group) || plan->scheme->kind != TREE_WORMS)
            return weft_fail(error, WEFT_INFEASIBLE,
                             "group '%s' is not a shared tree, but an InfiniBand multicast entry "
                             "is a port mask on which any member may send",
                             group->name);
    }
    if (verdict->groups > MLID_COUNT)
        return weft_fail(error, WEFT_INFEASIBLE,
                         "InfiniBand has %d multicast LIDs, too few for %zu groups", MLID_COUNT,
                         verdict->groups);
    if (!verdict->safe)
        return error_pass_on(error, plan->problem);
    if (verdict->shared_vc != 0 && verdict->shared_vc != WEFT_NONE)
        return weft_fail(
            error, WEFT_INFEASIBLE,
            "the groups would travel on VL 0, where they can deadlock with these routes" REMEDY
            "try --engine general");
    return WEFT_OK;
}

/* A tree's links are two-way, so a switch's mask has both the ports that its worm enters and those
 * that it leaves by. */
static bool list_bits(const weft_network *fabric, const weft_worm *worm, mask_bits *bits)
{
    if (!vector_reserve(bits, 2 * worm->hop_count) || !bits->items)
        return false;
    for (size_t i = 0; i < worm->hop_count; i++) {
        const struct channel *c = &fabric->channels[worm->hops[i].hop.channel];
        if (is_router(fabric, c->from))
            bits->items[bits->count++] = (struct mask_bit){c->from, worm->group, c->from_port};
        if (is_router(fabric, c->to))
            bits->items[bits->count++] = (struct mask_bit){c->to, worm->group, c->to_port};
    }
    return true;
}

static int compare_bits(const void *left, const void *right)
{
    const struct mask_bit *a = left, *b = right;
    ORDER_BY(a->vertex, b->vertex);
    ORDER_BY(a->group, b->group);
    return THREE_WAY(a->port, b->port);
}

static void write_bits(const weft_network *fabric, const mask_bits *bits, FILE *stream)
{
    for (size_t i = 0; i < bits->count; i++) {
        const struct mask_bit *bit = &bits->items[i];
        bool new_switch = !i || bit[-1].vertex != bit->vertex;
        if (new_switch)
            fprintf(stream, "\nSwitch " GUID_FORMAT "\nLID    : Out Port(s)\n",
                    fabric->fabric_nodes[bit->vertex].guid);
        if (new_switch || bit[-1].group != bit->group)
            fprintf(stream, MLID_FORMAT " :", FIRST_MLID + bit->group);
        fprintf(stream, " 0x%03X ", bit->port);
        if (i + 1 == bits->count || bit[1].vertex != bit->vertex || bit[1].group != bit->group)
            fputc('\n', stream);
    }
}

weft_status mcfdbs_write(const weft_multicast *plan, weft_output *output, const char *folder,
                         weft_error *error)
{
    FILE *stream;
    TRY(open_in_folder(output, folder, "mcfdbs", &stream, error));
    if (!plan)
        return WEFT_OK;
    TRY(check_fit(plan, error));
    AUTO_VECTOR mask_bits bits = {0};
    for (size_t w = 0; w < plan->worms.count; w++) {
        if (!list_bits(plan->network, &plan->worms.items[w], &bits))
            return weft_out_of_memory(error);
    }
    if (bits.count)
        qsort(bits.items, bits.count, sizeof *bits.items, compare_bits);
    write_bits(plan->network, &bits, stream);
    return WEFT_OK;
}
