/* Endpoints that faults have cut off count as failed. */
#include "base/context.h"
#include "base/error.h"
#include "network/faults.h"
#include "network/parts.h"

enum {
    MOST_NAMES = 4
};

struct link_state {
    bool sends, receives, lost_output, lost_input;
    bool joins_endpoint; /* by a working channel */
};

static void find_link_states(const network_builder *builder, struct link_state *states)
{
    const struct vertex *vertices = builder->vertices.items;
    for (size_t i = 0; i < builder->failed_channels.count; i++) {
        const struct channel *c = &builder->failed_channels.items[i];
        states[c->from].lost_output = states[c->to].lost_input = true;
    }
    for (size_t i = 0; i < builder->channels.count; i++) {
        const struct channel *c = &builder->channels.items[i];
        if (c->from == c->to)
            continue;
        states[c->from].sends = states[c->to].receives = true;
        states[c->from].joins_endpoint |= vertices[c->to].kind != WEFT_SWITCH;
        states[c->to].joins_endpoint |= vertices[c->from].kind != WEFT_SWITCH;
    }
}

/* A node that can still send or receive stays. Failing it would take links from its neighbours, and
 * one fault would then spread round the whole of a one-way ring. */
static bool is_cut_off(const struct vertex *vertex, struct link_state state)
{
    if (vertex->failed || vertex->kind == WEFT_SWITCH)
        return false;
    bool lost_direction =
        (state.lost_output && !state.sends) || (state.lost_input && !state.receives);
    if (vertex->kind == WEFT_HOST)
        return lost_direction && !state.joins_endpoint;
    return lost_direction && !state.sends && !state.receives;
}

static weft_status fail_their_channels(network_builder *builder, weft_error *error)
{
    const struct vertex *vertices = builder->vertices.items;
    size_t kept = 0;
    for (size_t i = 0; i < builder->channels.count; i++) {
        struct channel c = builder->channels.items[i];
        if (!vertices[c.from].failed && !vertices[c.to].failed)
            builder->channels.items[kept++] = c;
        else if (!vector_push(&builder->failed_channels, c))
            return weft_out_of_memory(error);
    }
    builder->channels.count = kept;
    return WEFT_OK;
}

weft_status builder_fail_cut_off(network_builder *builder, weft_error *error)
{
    if (!builder->failed_channels.count)
        return WEFT_OK;
    g_autofree struct link_state *states = g_try_new0(struct link_state, builder->vertices.count);
    if (!states)
        return weft_out_of_memory(error);
    find_link_states(builder, states);
    g_autoptr(GString) names = g_string_new(NULL);
    uint32_t count = 0;
    for (uint32_t v = 0; v < builder->vertices.count; v++) {
        if (!is_cut_off(&builder->vertices.items[v], states[v]))
            continue;
        builder->vertices.items[v].failed = true;
        if (count++ < MOST_NAMES)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "",
                                   weft_vertex_name(builder->network, v));
    }
    if (count > MOST_NAMES)
        g_string_append_printf(names, " and %u more", count - MOST_NAMES);
    if (count)
        context_warn(builder->context, "faults cut off %s, so %s as failed", names->str,
                     count == 1 ? "it counts" : "they count");
    return fail_their_channels(builder, error);
}
