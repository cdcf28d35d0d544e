#include "formats/tables/table_match.h"

#include "base/context.h"
#include "base/search.h"
#include "formats/json/network_json.h"
#include "formats/tables/network_mark.h"
#include "network/pairing.h"

static weft_status check_vertices(const struct pairing *pairing, bool may_grow, uint32_t *gone,
                                  weft_error *error)
{
    const weft_network *then = pairing->then, *now = pairing->now;
    *gone = then->vertex_count;
    for (uint32_t v = 0; v < now->vertex_count; v++) {
        uint32_t was = pairing->back[v];
        *gone -= was != WEFT_NONE;
        if (was == WEFT_NONE && !may_grow && !now->vertices[v].failed)
            return weft_fail(error, WEFT_INVALID, "that has no vertex '%s'",
                             weft_vertex_name(now, v));
        if (was != WEFT_NONE && then->vertices[was].kind != now->vertices[v].kind)
            return weft_fail(error, WEFT_INVALID, "there '%s' is a %s, not a %s",
                             weft_vertex_name(now, v), vertex_kind_name(then->vertices[was].kind),
                             vertex_kind_name(now->vertices[v].kind));
    }
    if (*gone > then->vertex_count / 2)
        return weft_fail(error, WEFT_INVALID, "%u of its %u vertices are missing here", *gone,
                         then->vertex_count);
    return WEFT_OK;
}

/* The rows keep their ports, and the checker follows them along the cables as they are now. */
static void warn_of_moved_links(const struct pairing *pairing, const char *path,
                                const weft_context *context)
{
    const weft_network *then = pairing->then, *now = pairing->now;
    const struct channel *first = NULL;
    size_t moved = 0;
    for (const struct channel *c = now->channels; c < now->channels + now->channel_count; c++) {
        if (pairing->back[c->from] == WEFT_NONE)
            continue;
        uint32_t was = channel_from_port(then, pairing->back[c->from], c->from_port);
        if (was != WEFT_NONE && pairing->forward[then->channels[was].to] != c->to && !moved++)
            first = c;
    }
    if (first)
        context_warn(context, "%zu ports lead elsewhere than they do in %s, first port %u of '%s'",
                     moved, path, first->from_port, weft_vertex_name(now, first->from));
}

static uint64_t address_key(uint32_t vertex, const struct address *address)
{
    return (uint64_t)vertex << 32 | (uint32_t)address->port << 8 | address->offset;
}

/* Between two fabrics an address is a port's. Otherwise only endpoints' own addresses carry over.
 */
static weft_status map_addresses(network_match *match, const weft_network *now,
                                 const struct address *listed, weft_error *error)
{
    g_auto(pool) scratch = {0};
    struct keyed *index = pool_new(&scratch, struct keyed, now->address_count);
    bool *taken = pool_new(&scratch, bool, now->address_count);
    if (scratch.failed)
        return weft_out_of_memory(error);
    for (uint32_t a = 0; a < now->address_count; a++)
        index[a] = (struct keyed){address_key(now->addresses[a].vertex, &now->addresses[a]), a};
    keyed_sort(index, now->address_count);
    bool by_port = match->original->fabric_nodes && now->fabric_nodes;
    for (uint32_t a = 0; a < match->address_count; a++) {
        uint32_t vertex = listed[a].vertex, address = WEFT_NONE;
        vertex = vertex == WEFT_NONE ? WEFT_NONE : match->vertices[vertex];
        if (vertex != WEFT_NONE)
            address = by_port
                          ? keyed_find(index, now->address_count, address_key(vertex, &listed[a]))
                          : now->vertices[vertex].endpoint;
        match->addresses[a] = address == WEFT_NONE || taken[address] ? WEFT_NONE : address;
        if (address != WEFT_NONE)
            taken[address] = true;
    }
    return WEFT_OK;
}

static weft_status allocate_maps(network_match *match, const weft_network *original,
                                 uint32_t address_count, weft_error *error)
{
    match->original = original;
    match->address_count = address_count;
    match->vertices = pool_new(&match->memory, uint32_t, original->vertex_count);
    match->addresses = pool_new(&match->memory, uint32_t, address_count);
    return match->memory.failed ? weft_out_of_memory(error) : WEFT_OK;
}

static weft_status match_itself(const weft_network *network, network_match *match,
                                weft_error *error)
{
    TRY(allocate_maps(match, network, network->address_count, error));
    for (uint32_t v = 0; v < network->vertex_count; v++)
        match->vertices[v] = v;
    for (uint32_t a = 0; a < network->address_count; a++)
        match->addresses[a] = a;
    return WEFT_OK;
}

/* What is added to a fabric gets the next LIDs, so its earlier addresses are those with the lowest,
 * still in their order. The mark tells whether that is so; if not, `match` is left without maps. */
static weft_status match_before_growth(const network_mark *mark, const weft_network *fabric,
                                       network_match *match, weft_error *error)
{
    struct keyed *by_lid = pool_new(&match->memory, struct keyed, fabric->address_count);
    uint32_t *earlier = pool_new(&match->memory, uint32_t, mark->address_count);
    if (match->memory.failed)
        return weft_out_of_memory(error);
    for (uint32_t a = 0; a < fabric->address_count; a++) {
        uint32_t port = fabric->addresses[a].fabric_port;
        by_lid[a] = (struct keyed){port == WEFT_NONE ? 0 : fabric->fabric_ports[port].lid, a};
    }
    keyed_sort(by_lid, fabric->address_count);
    for (uint32_t i = 0; i < mark->address_count; i++)
        earlier[i] = by_lid[i].value;
    qsort(earlier, mark->address_count, sizeof *earlier, compare_uint32);
    if (!network_mark_fits_addresses(mark, fabric, earlier))
        return WEFT_OK;
    TRY(match_itself(fabric, match, error));
    match->addresses = earlier;
    match->address_count = mark->address_count;
    return WEFT_OK;
}

static weft_status read_recorded(const char *beside, const weft_context *context,
                                 network_match *match, address_list *listed, weft_error *error)
{
    g_auto(text_file) file = {0};
    TRY(text_file_read(beside, context, &file, error));
    return network_json_read_addresses(&file, context, &match->recorded, listed, error);
}

static weft_status match_recorded(const char *path, const char *beside, const address_list *listed,
                                  const weft_network *network, const weft_context *context,
                                  network_match *match, weft_error *error)
{
    TRY(allocate_maps(match, match->recorded, listed->count, error));
    struct pairing pairing = {match->recorded, network, match->vertices,
                              pool_new(&match->memory, uint32_t, network->vertex_count)};
    if (!pairing.back)
        return weft_out_of_memory(error);
    pairing_reset(&pairing);
    TRY(pair_by_guid(&pairing, LEAST_MAKERS_GUID, error));
    pair_by_name(&pairing);
    TRY(pair_by_guid(&pairing, 1, error));
    uint32_t gone;
    if (check_vertices(&pairing, match->may_grow, &gone, error) != WEFT_OK) {
        error_prefix(error, "%s does not match %s: by %s the table is for %s, and ", path,
                     network->name, beside, match->recorded->name);
        error_set_remedy(error, "route again");
        return WEFT_INVALID;
    }
    if (gone)
        context_warn(context, "%u of the vertices of %s in %s %s gone; their rows are left out",
                     gone, match->recorded->name, beside, gone == 1 ? "is" : "are");
    warn_of_moved_links(&pairing, beside, context);
    return map_addresses(match, network, listed->items, error);
}

/* A network.json that cannot be read is nobody's, and so not this table's. */
static weft_status find_fit_beside(const network_mark *mark, const char *beside,
                                   const weft_context *context, mark_fit *fit, weft_error *error)
{
    const weft_context aside = context_aside(context);
    g_auto(network_match) trial = {0};
    AUTO_VECTOR address_list listed = {0};
    weft_status status = read_recorded(beside, &aside, &trial, &listed, error);
    *fit = status == WEFT_OK ? network_mark_fit(mark, trial.recorded) : FIT_NONE;
    return status == WEFT_INVALID ? WEFT_OK : status;
}

/* The file beside the table counts only if it fits the mark better than the named network does. */
static weft_status follow_mark(const text_file *file, const char *beside,
                               const weft_network *network, const weft_context *context,
                               network_match *match, bool *use_beside, weft_error *error)
{
    network_mark mark;
    TRY(network_mark_find(file, &mark, error));
    mark_fit named = mark.present ? network_mark_fit(&mark, network) : FIT_EXACT, other = FIT_NONE;
    if (named != FIT_EXACT)
        TRY(find_fit_beside(&mark, beside, context, &other, error));
    *use_beside = other > named;
    bool unfit = named == FIT_NONE && other == FIT_NONE;
    if (unfit && match->may_grow && network->fabric_nodes &&
        mark.address_count < network->address_count)
        TRY(match_before_growth(&mark, network, match, error));
    if (unfit && !match->original)
        return weft_fail(
            error, WEFT_INVALID,
            "%s does not match %s: it was made for another network, whose addresses "
            "stand for other vertices" REMEDY "route again, or export that network to %s; "
            "to take the addresses as they are, empty the table's " MARK_COLUMN " cell",
            file->path, network->name, beside);
    return WEFT_OK;
}

weft_status network_match_table(const text_file *file, bool has_mark_column,
                                const weft_network *network, const weft_context *context,
                                network_match *match, weft_error *error)
{
    g_autofree char *folder = g_path_get_dirname(file->path);
    g_autofree char *beside = g_build_filename(folder, "network.json", NULL);
    bool use_beside = g_file_test(beside, G_FILE_TEST_EXISTS);
    if (has_mark_column)
        TRY(follow_mark(file, beside, network, context, match, &use_beside, error));
    if (!use_beside)
        return match->original ? WEFT_OK : match_itself(network, match, error);
    AUTO_VECTOR address_list listed = {0};
    TRY(read_recorded(beside, context, match, &listed, error));
    weft_status status =
        match_recorded(file->path, beside, &listed, network, context, match, error);
    if (status == WEFT_INVALID && !has_mark_column)
        error_add_detail(error, "  if that file is not this table's, move it away");
    return status;
}

void network_match_clear(network_match *match)
{
    weft_network_destroy(match->recorded);
    pool_clear(&match->memory);
}
