#include "analysis/diff/diff.h"

#include "base/error.h"

static struct diff_side make_side(const weft_network *network, bool ignore_ports, pool *memory)
{
    uint32_t count = network->vertex_count;
    struct diff_side side = {network, pool_new(memory, uint32_t, count),
                             pool_new(memory, uint32_t, count), pool_new(memory, bool, count)};
    for (uint32_t v = 0; v < count && !memory->failed; v++) {
        side.partner[v] = WEFT_NONE;
        side.whole[v] = v;
        side.portless[v] = ignore_ports;
    }
    return side;
}

/* A description numbers its ports itself. A file's labels are numbered by their order, so that one
 * more or less shifts the rest. */
static bool has_port_labels(const weft_network *network)
{
    for (uint32_t m = 0; m < network->model_count && !network->description.data; m++) {
        if (network->models[m].named_ports)
            return true;
    }
    return false;
}

/* A label that is a number stands for itself, and the others come after every number. */
static weft_status number_labels(struct diff_side *side, name_table *labels, pool *memory,
                                 weft_error *error)
{
    side->port_labels = pool_new(memory, uint32_t *, side->network->model_count);
    for (uint32_t m = 0; m < side->network->model_count && !memory->failed; m++) {
        const struct model *model = &side->network->models[m];
        uint32_t *numbers = side->port_labels[m] = pool_new(memory, uint32_t, model->named_ports);
        for (uint32_t p = 0; numbers && p < model->named_ports; p++) {
            guint64 number;
            uint32_t label = names_add(labels, model->port_names[p]);
            if (label >= (1U << PORT_BITS) - MAX_PORT - 1)
                return weft_out_of_memory(error);
            if (!g_ascii_string_to_unsigned(model->port_names[p], 10, 1, MAX_PORT, &number, NULL))
                number = MAX_PORT + 1 + label;
            numbers[p] = number;
        }
    }
    return memory->failed ? weft_out_of_memory(error) : WEFT_OK;
}

static weft_status require_a_pair(const struct diff_state *comparison, weft_error *error)
{
    const weft_network *designed = comparison->sides[DESIGNED].network;
    for (uint32_t v = 0; v < designed->vertex_count; v++) {
        if (comparison->how[v] != WEFT_UNPAIRED)
            return WEFT_OK;
    }
    return weft_fail(
        error, WEFT_UNSUPPORTED,
        "%s and %s have no name or GUID in common" REMEDY
        "say which vertex is which with --pair DESIGNED=FOUND, and the wiring places the rest",
        designed->name, comparison->sides[FOUND].network->name);
}

/* A vertex that has failed counts as absent. */
static uint32_t working_partner(const struct diff_state *comparison, int side, uint32_t vertex)
{
    const struct diff_side *own = &comparison->sides[side];
    uint32_t partner = own->partner[own->whole[vertex]];
    bool absent =
        partner == WEFT_NONE || comparison->sides[!side].network->vertices[partner].failed;
    return absent ? WEFT_NONE : partner;
}

static weft_status list_vertices(const struct diff_state *comparison, weft_diff *diff,
                                 weft_error *error)
{
    const weft_network *designed = comparison->sides[DESIGNED].network;
    const weft_network *found = comparison->sides[FOUND].network;
    for (uint32_t v = 0; v < designed->vertex_count; v++) {
        weft_vertex_pair pair = {WEFT_UNPAIRED, v, working_partner(comparison, DESIGNED, v)};
        bool missing = !designed->vertices[v].failed && pair.found == WEFT_NONE;
        if (missing && !vector_push(&diff->vertices, pair))
            return weft_out_of_memory(error);
    }
    for (uint32_t v = 0; v < found->vertex_count; v++) {
        weft_vertex_pair pair = {WEFT_UNPAIRED, working_partner(comparison, FOUND, v), v};
        if (pair.designed != WEFT_NONE)
            pair.how = comparison->how[pair.designed];
        else if (found->vertices[v].service)
            pair.how = WEFT_UNPAIRED_SERVICE;
        if (!found->vertices[v].failed && !vector_push(&diff->vertices, pair))
            return weft_out_of_memory(error);
    }
    return WEFT_OK;
}

weft_status weft_network_diff(const weft_network *designed, const weft_network *found,
                              const weft_diff_options *options, weft_diff **diff, weft_error *error)
{
    weft_diff_options given = options ? *options : (weft_diff_options)WEFT_DIFF_OPTIONS_INIT;
    *diff = NULL;
    g_auto(pool) scratch = {0};
    struct diff_state comparison = {.context = given.context};
    comparison.sides[DESIGNED] = make_side(designed, given.ignore_ports, &scratch);
    comparison.sides[FOUND] = make_side(found, given.ignore_ports, &scratch);
    comparison.how = pool_new(&scratch, uint8_t, designed->vertex_count);
    if (scratch.failed)
        return weft_out_of_memory(error);
    g_auto(name_table) labels = {0};
    for (int side = 0; side < SIDES && has_port_labels(designed) && has_port_labels(found); side++)
        TRY(number_labels(&comparison.sides[side], &labels, &scratch, error));

    TRY(pair_by_labels(&comparison, given.pairs, error));
    TRY(require_a_pair(&comparison, error));
    TRY(pair_by_wiring(&comparison, error));
    g_autoptr(weft_diff) result = g_new0(weft_diff, 1);
    TRY(list_vertices(&comparison, result, error));
    TRY(compare_links(&comparison, result, error));
    *diff = g_steal_pointer(&result);
    return WEFT_OK;
}

void weft_diff_destroy(weft_diff *diff)
{
    if (!diff)
        return;
    g_free(diff->vertices.items);
    g_free(diff->links.items);
    g_free(diff);
}

const weft_vertex_pair *weft_diff_vertex(const weft_diff *diff, size_t index)
{
    return index < diff->vertices.count ? &diff->vertices.items[index] : NULL;
}

const weft_link_difference *weft_diff_link(const weft_diff *diff, size_t index)
{
    return index < diff->links.count ? &diff->links.items[index] : NULL;
}
