/* Sorts a network's parts into items, and adds up their prices and powers. */
#include "analysis/cost/catalogue.h"
#include "analysis/cost/chip.h"
#include "base/error.h"
#include "base/search.h"
#include "network/network.h"

#include <math.h>
#include <string.h>

typedef struct bill {
    weft_cost cost; /* first, so that the caller's pointer is the bill's */
    weft_cost_total price, watts;
    weft_chip_cost chip;
    VECTOR(weft_cost_item) items;
    VECTOR(double) chip_watts; /* of all the parts of each item, were they on a chip */
    pool memory;
} bill;

/** Vertices of equal types are one item. */
struct vertex_type {
    uint32_t kind, array, model, ports;
    double gbps;
    uint32_t vertex;
};

static int compare_types(const void *left, const void *right)
{
    const struct vertex_type *a = left, *b = right;
    ORDER_BY(a->kind, b->kind);
    ORDER_BY(a->array, b->array);
    ORDER_BY(a->model, b->model);
    ORDER_BY(a->ports, b->ports);
    return THREE_WAY(a->gbps, b->gbps);
}

/* Ports' names alone do not make another item. */
static uint32_t priced_model(const weft_network *network, uint32_t model)
{
    return isnan(network->models[model].price) && isnan(network->models[model].watts) &&
                   !network->description.data
               ? 0
               : model;
}

static void find_types(const weft_network *network, struct vertex_type *types)
{
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        const struct vertex *vertex = &network->vertices[v];
        uint32_t radix = network->models[vertex->model].radix;
        types[v] =
            (struct vertex_type){vertex->kind, vertex->array, priced_model(network, vertex->model),
                                 radix ? radix : vertex->ports, .vertex = v};
    }
    for (uint32_t c = 0; c < built_channel_count(network); c++) {
        const struct channel *channel = built_channel(network, c);
        double gbps = network->cables[channel->cable].gbps;
        types[channel->from].gbps = MAX(types[channel->from].gbps, gbps);
        types[channel->to].gbps = MAX(types[channel->to].gbps, gbps);
    }
}

static weft_cost_item vertex_item(const weft_network *network, const struct vertex_type *type)
{
    return (weft_cost_item){
        .kind = vertex_kind_name(type->kind),
        .name = type->array == WEFT_NONE ? NULL : network->arrays[type->array].name,
        .ports = type->ports,
        .gbps = type->gbps,
        .length_m = NAN,
        .price = network->models[type->model].price,
        .watts = network->models[type->model].watts,
    };
}

static bool add_item(bill *made, weft_cost_item item, double chip_watts)
{
    return vector_push(&made->items, item) && vector_push(&made->chip_watts, chip_watts);
}

/* `router_watts` is by vertex, and NULL unless the network is a chip. */
static bool list_vertices(const weft_network *network, const double *router_watts, bill *made)
{
    g_autofree struct vertex_type *types = g_try_new(struct vertex_type, network->vertex_count);
    if (!types)
        return false;
    find_types(network, types);
    qsort(types, network->vertex_count, sizeof *types, compare_types);
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        bool is_new = v == 0 || compare_types(&types[v - 1], &types[v]) != 0;
        if (is_new && !add_item(made, vertex_item(network, &types[v]), 0))
            return false;
        made->items.items[made->items.count - 1].count++;
        if (router_watts)
            made->chip_watts.items[made->items.count - 1] += router_watts[types[v].vertex];
        made->cost.switches += types[v].kind == WEFT_SWITCH;
    }
    return true;
}

/* A service host is as a rule inside its switch, so its link is a cable only if it is priced. */
static bool is_cable(const weft_network *network, const struct channel *channel)
{
    bool internal =
        network->vertices[channel->from].service || network->vertices[channel->to].service;
    return !internal || !isnan(network->cables[channel->cable].price);
}

/* Then a two-way link draws twice what a one-way link does, and they are listed apart. */
static bool is_powered_by_bit(const bill *made, const struct cable *cable)
{
    return isnan(cable->watts) && (made->cost.chip || !isnan(cable->pj_per_bit));
}

static bool list_cables(const weft_network *network, bill *made)
{
    g_autofree uint32_t *halves = g_try_new0(uint32_t, (size_t)2 * network->cable_count);
    if (!halves)
        return false;
    for (uint32_t c = 0; c < built_channel_count(network); c++) {
        const struct channel *channel = built_channel(network, c);
        bool apart = channel->one_way && is_powered_by_bit(made, &network->cables[channel->cable]);
        if (is_cable(network, channel))
            halves[2 * channel->cable + apart] += channel->one_way ? 2 : 1;
    }
    for (uint32_t i = 0; i < 2 * network->cable_count; i++) {
        const struct cable *cable = &network->cables[i / 2];
        double gbps =
            made->cost.chip && !cable->gbps_stated ? made->chip.unstated_gbps : cable->gbps;
        double watts_per_pj = gbps * (i % 2 ? 1 : 2) / 1000;
        weft_cost_item item = {
            .kind = "cable",
            .name = cable->name,
            .count = halves[i] / 2,
            .gbps = gbps,
            .medium = cable->medium,
            .length_m = cable->length_m,
            .price = cable->price,
            .watts = isnan(cable->watts) ? cable->pj_per_bit * watts_per_pj : cable->watts,
        };
        if (item.count &&
            !add_item(made, item, item.count * chip_wire_pj_per_bit(cable) * watts_per_pj))
            return false;
        made->cost.cables += item.count;
    }
    return true;
}

/** NAN if neither part is given. */
static double with_ports(double base, double each, uint32_t ports)
{
    return isnan(each) ? base : (isnan(base) ? 0 : base) + each * ports;
}

static weft_cost_source settle(double *figure, double listed, bool example)
{
    if (!isnan(*figure))
        return WEFT_COST_DESCRIPTION;
    *figure = listed;
    if (isnan(listed))
        return WEFT_COST_UNKNOWN;
    return example ? WEFT_COST_EXAMPLE : WEFT_COST_CATALOGUE;
}

static void add_to_total(weft_cost_total *total, const weft_cost_item *item, double figure,
                         weft_cost_source source)
{
    if (source != WEFT_COST_UNKNOWN)
        total->total += figure * item->count;
    else if (!g_str_equal(item->kind, "host"))
        total->unknown += item->count;
    if (source == WEFT_COST_EXAMPLE)
        total->from_examples += figure * item->count;
}

/* `catalogue` is NULL for a chip that was given none. */
static void price_item(bill *made, size_t index, const weft_catalogue *catalogue)
{
    weft_cost_item *item = &made->items.items[index];
    const struct catalogue_row *row = catalogue ? catalogue_find(catalogue, item) : NULL;
    double price = row ? with_ports(row->price, row->port_price, item->ports) : NAN;
    double watts = row ? with_ports(row->watts, row->port_watts, item->ports) : NAN;
    bool from_process = made->cost.chip && isnan(watts) && !g_str_equal(item->kind, "host");
    if (from_process)
        watts = made->chip_watts.items[index] / item->count;
    item->price_source = settle(&item->price, price, row && row->example);
    item->watts_source = settle(&item->watts, watts, from_process || (row && row->example));
    add_to_total(&made->price, item, item->price, item->price_source);
    add_to_total(&made->watts, item, item->watts, item->watts_source);
}

static weft_status fill_bill(bill *made, const weft_network *network,
                             const weft_cost_options *options, weft_error *error)
{
    double *router_watts = NULL;
    if (network->technology == WEFT_CHIP) {
        made->cost.chip = &made->chip;
        router_watts = pool_new(&made->memory, double, network->vertex_count);
        if (!router_watts)
            return weft_out_of_memory(error);
        TRY(chip_price_routers(network, options->routers, &made->chip, router_watts, error));
    }
    if (!list_vertices(network, router_watts, made) || !list_cables(network, made))
        return weft_out_of_memory(error);
    const weft_cost_item **items =
        pool_new(&made->memory, const weft_cost_item *, made->items.count);
    if (!items)
        return weft_out_of_memory(error);
    bool has_price = !made->cost.chip;
    for (size_t i = 0; i < made->items.count; i++) {
        price_item(made, i, options->catalogue);
        items[i] = &made->items.items[i];
        has_price |= items[i]->price_source != WEFT_COST_UNKNOWN;
    }
    if (!has_price)
        made->price = (weft_cost_total){.total = NAN};
    made->cost.price = &made->price;
    made->cost.watts = &made->watts;
    made->cost.item_count = made->items.count;
    made->cost.items = items;
    return WEFT_OK;
}

weft_status weft_estimate_cost(const weft_network *network, const weft_cost_options *options,
                               weft_cost **cost, weft_error *error)
{
    weft_cost_options settings = options ? *options : (weft_cost_options)WEFT_COST_OPTIONS_INIT;
    *cost = NULL;
    g_autoptr(weft_catalogue) examples = NULL;
    if (!settings.catalogue && network->technology != WEFT_CHIP) {
        TRY(catalogue_of_examples(&examples, error));
        settings.catalogue = examples;
    }
    g_autoptr(weft_cost) made = (weft_cost *)g_new0(bill, 1);
    TRY(fill_bill((bill *)made, network, &settings, error));
    *cost = g_steal_pointer(&made);
    return WEFT_OK;
}

void weft_cost_destroy(weft_cost *cost)
{
    bill *made = (bill *)cost;
    if (!made)
        return;
    g_free(made->items.items);
    g_free(made->chip_watts.items);
    pool_clear(&made->memory);
    g_free(made);
}
