#include "formats/graphs/attributes.h"

#include "formats/infiniband/link_speed.h"
#include "formats/writing.h"

#include <stdlib.h>
#include <string.h>

const struct attribute_key vertex_attributes[] = {
    [VERTEX_KIND] = {"kind", "string"},
    [VERTEX_ENDPOINT] = {"endpoint", "int"},
    [VERTEX_PORTS] = {"ports", "int"},
    [VERTEX_RADIX] = {"radix", "int"},
    [VERTEX_PRICE] = {"price", "double"},
    [VERTEX_WATTS] = {"watts", "double"},
    [VERTEX_ROLE] = {"role"},
    [VERTEX_FUNCTION] = {"function"},
    [VERTEX_TYPE] = {"type"},
    [VERTEX_INTERNAL] = {"Internal"},
    [VERTEX_SHAPE] = {"shape"},
    [VERTEX_ID] = {"id"},
    [VERTEX_LABEL] = {"label", "string"},
};

const struct attribute_key link_attributes[] = {
    [LINK_FROM_PORT] = {"from_port", "int"},
    [LINK_TO_PORT] = {"to_port", "int"},
    [LINK_DIRECTION] = {"direction", "string"},
    [LINK_GBPS] = {"gbps", "double"},
    [LINK_CABLE] = {"cable", "string"},
    [LINK_LENGTH] = {"length_m", "double"},
    [LINK_LATENCY] = {"latency_ns", "double"},
    [LINK_MEDIUM] = {"medium", "string"},
    [LINK_PRICE] = {"price", "double"},
    [LINK_WATTS] = {"watts", "double"},
    [LINK_LANES] = {"lanes", "int"},
    [LINK_LANE_GBPS] = {"lane_gbps", "double"},
    [LINK_CONVERSION] = {"conversion_ns", "double"},
    [LINK_ENERGY] = {"pj_per_bit", "double"},
    [LINK_GBPS_STATED] = {"gbps_stated", "string"},
    [LINK_ARROWS] = {"dir"},
    [LINK_TAIL_PORT] = {"tailport"},
    [LINK_HEAD_PORT] = {"headport"},
    [LINK_BANDWIDTH] = {"bandwidth"},
    [LINK_SPEED] = {"speed"},
    [LINK_CAPACITY] = {"capacity"},
};

/* The first of each kind is the one written. */
static const struct {
    const char *word;
    weft_kind kind;
    bool service;
} kinds[] = {
    {"switch", WEFT_SWITCH}, {"host", WEFT_HOST},
    {"node", WEFT_NODE},     {"service", WEFT_HOST, true},
    {"leaf", WEFT_SWITCH},   {"spine", WEFT_SWITCH},
    {"sw", WEFT_SWITCH},     {"server", WEFT_HOST},
    {"hca", WEFT_HOST},      {"ca", WEFT_HOST},
    {"nic", WEFT_HOST},
};

static bool is_one_of(const char *text, const char *const *words)
{
    for (; *words; words++) {
        if (g_ascii_strcasecmp(text, *words) == 0)
            return true;
    }
    return false;
}

#define IS_ONE_OF(text, ...) is_one_of(text, (const char *const[]){__VA_ARGS__, NULL})

/* Leaves `value` alone if `text` is empty. */
static weft_status read_figure(const char *key, const char *text, enum dimension dimension,
                               double *value, weft_error *error)
{
    return *text ? quantity_read(key, text, dimension, NULL, value, error) : WEFT_OK;
}

/* InfiniBand's HDR, or 2xHDR; four lanes unless it says. */
static weft_status read_bandwidth(const char *text, double *gbps, weft_error *error)
{
    char *generation;
    unsigned long lanes = strtoul(text, &generation, 10);
    bool has_lanes = generation > text && g_ascii_tolower(*generation) == 'x';
    const char *name = has_lanes ? generation + 1 + strspn(generation + 1, " ") : text;
    unsigned speed = link_speed_find(has_lanes ? MIN(lanes, UINT8_MAX) : 4, name, strlen(name));
    if (!speed)
        return read_figure("the speed", text, DIMENSION_BANDWIDTH, gbps, error);
    *gbps = link_speed_gbps(speed);
    return WEFT_OK;
}

bool attribute_is_bandwidth(const char *text)
{
    double gbps = NAN;
    return isnan(quantity_value(text, DIMENSION_NONE)) && text[strspn(text, "0123456789., ")] &&
           read_bandwidth(text, &gbps, NULL) == WEFT_OK && gbps > 0;
}

weft_status attribute_whole(const char *key, const char *text, uint32_t least, uint32_t most,
                            uint32_t *value, weft_error *error)
{
    double figure = NAN;
    uint64_t whole;
    if (!*text)
        return WEFT_OK;
    if (number_read_whole(text, &whole))
        figure = (double)whole;
    else
        read_figure(key, text, DIMENSION_NONE, &figure, NULL);
    if (!(figure >= least && figure <= most) || figure != floor(figure))
        return weft_fail(error, WEFT_INVALID, "%s must be a whole number from %u to %u, not '%s'",
                         key, least, most, text);
    *value = (uint32_t)figure;
    return WEFT_OK;
}

/* The number, from 1, of this combination of values; 0 if all are empty. */
static weft_status number_values(name_table *known, const char *const *values, size_t count,
                                 uint32_t *number, bool *is_new, weft_error *error)
{
    size_t first = 0;
    while (first < count && !*values[first])
        first++;
    *number = 0;
    *is_new = false;
    if (first == count)
        return WEFT_OK;
    g_autoptr(GString) key = g_string_new(NULL);
    for (size_t i = 0; i < count; i++)
        g_string_append_c(*values[i] ? g_string_append(key, values[i]) : key, '\x1f');
    TRY(names_intern(known, key->str, number, is_new, error));
    ++*number;
    return WEFT_OK;
}

static weft_status read_kind(listing *list, uint32_t number, const char *text, weft_error *error)
{
    struct listed_vertex *vertex = &list->vertices.items[number];
    if (!*text)
        return WEFT_OK;
    size_t k = 0;
    while (k < G_N_ELEMENTS(kinds) && g_ascii_strcasecmp(text, kinds[k].word) != 0)
        k++;
    if (k == G_N_ELEMENTS(kinds)) {
        if (!list->has_unknown_kind)
            listing_warn(
                list, vertex->place,
                "'%s' is not switch, host or node; reading vertices of such kinds as nodes", text);
        list->has_unknown_kind = vertex->has_other_kind = true;
        return WEFT_OK;
    }
    if (vertex->has_kind && (vertex->kind != kinds[k].kind || vertex->service != kinds[k].service))
        return weft_fail(error, WEFT_INVALID,
                         "'%s' has another kind than %s further up" REMEDY "make them agree",
                         names_at(&list->names, number), text);
    vertex->has_kind = true;
    vertex->kind = kinds[k].kind;
    vertex->service = kinds[k].service;
    return WEFT_OK;
}

static weft_status read_model(listing *list, const char *const *values, uint32_t *number,
                              size_t *culprit, weft_error *error)
{
    bool is_new;
    TRY(number_values(&list->model_keys, values + VERTEX_RADIX, VERTEX_ATTRIBUTES - VERTEX_RADIX,
                      number, &is_new, error));
    if (!is_new)
        return WEFT_OK;
    struct model model = MODEL_INIT;
    TRY(attribute_whole("radix", values[ *culprit = VERTEX_RADIX], 1, MAX_PORT, &model.radix,
                        error));
    if (*values[ *culprit = VERTEX_PRICE])
        TRY(quantity_read("price", values[VERTEX_PRICE], DIMENSION_PRICE, &list->notation,
                          &model.price, error));
    TRY(read_figure("watts", values[ *culprit = VERTEX_WATTS], DIMENSION_POWER, &model.watts,
                    error));
    return builder_add_model(list->builder, &model, number, error);
}

weft_status attributes_read_vertex(listing *list, uint32_t vertex, const char *const *values,
                                   size_t *culprit, weft_error *error)
{
    struct listed_vertex *listed = &list->vertices.items[vertex];
    uint32_t earlier = listed->endpoint;
    TRY(read_kind(list, vertex, values[ *culprit = VERTEX_KIND], error));
    TRY(attribute_whole("endpoint", values[ *culprit = VERTEX_ENDPOINT], 0, INT32_MAX,
                        &listed->endpoint, error));
    if (earlier != WEFT_NONE && earlier != listed->endpoint)
        return weft_fail(error, WEFT_INVALID,
                         "'%s' is endpoint %u further up" REMEDY "make them agree",
                         names_at(&list->names, vertex), earlier);
    TRY(attribute_whole("ports", values[ *culprit = VERTEX_PORTS], 0, MAX_PORT, &listed->ports,
                        error));
    return read_model(list, values, &listed->model, culprit, error);
}

static weft_status read_width(const char *const *values, struct cable *cable, size_t *culprit,
                              weft_error *error)
{
    struct cable_width width = {NAN, NAN};
    TRY(attribute_whole("lanes", values[ *culprit = LINK_LANES], 1, MAX_LANES, &width.lanes,
                        error));
    TRY(read_figure("lane_gbps", values[ *culprit = LINK_LANE_GBPS], DIMENSION_BANDWIDTH,
                    &width.lane_gbps, error));
    TRY(read_bandwidth(values[ *culprit = LINK_GBPS], &width.gbps, error));
    if (isnan(width.gbps))
        *culprit = isnan(width.lane_gbps) ? LINK_LANES : LINK_LANE_GBPS;
    return cable_set_width(cable, width, error);
}

/* A bandwidth that has been edited away from the default is stated, whatever the mark says. */
static weft_status read_stated(const char *text, struct cable *cable, weft_error *error)
{
    if (IS_ONE_OF(text, "false"))
        cable->gbps_stated = cable->gbps != DEFAULT_GBPS;
    else if (*text && !IS_ONE_OF(text, "true"))
        return weft_fail(error, WEFT_INVALID, "gbps_stated must be true or false, not '%s'", text);
    return WEFT_OK;
}

static weft_status read_cable(listing *list, const char *const *values, uint32_t *number,
                              size_t *culprit, weft_error *error)
{
    bool is_new;
    TRY(number_values(&list->cable_keys, values + LINK_GBPS, LINK_ATTRIBUTES - LINK_GBPS, number,
                      &is_new, error));
    if (!is_new)
        return WEFT_OK;
    struct cable cable = CABLE_INIT;
    const struct {
        enum link_attribute attribute;
        enum dimension dimension;
        double *value;
    } figures[] = {
        {LINK_LENGTH, DIMENSION_LENGTH, &cable.length_m},
        {LINK_LATENCY, DIMENSION_TIME, &cable.latency_ns},
        {LINK_PRICE, DIMENSION_PRICE, &cable.price},
        {LINK_WATTS, DIMENSION_POWER, &cable.watts},
        {LINK_CONVERSION, DIMENSION_TIME, &cable.conversion_ns},
        {LINK_ENERGY, DIMENSION_ENERGY, &cable.pj_per_bit},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        *culprit = figures[i].attribute;
        if (*values[*culprit])
            TRY(quantity_read(link_attributes[*culprit].key, values[*culprit], figures[i].dimension,
                              &list->notation, figures[i].value, error));
    }
    TRY(read_width(values, &cable, culprit, error));
    TRY(read_stated(values[ *culprit = LINK_GBPS_STATED], &cable, error));
    g_autofree char *by_speed = cable_name_by_bandwidth(cable.gbps);
    cable.name = *values[LINK_CABLE] ? values[LINK_CABLE] : by_speed;
    cable.medium = *values[LINK_MEDIUM] ? values[LINK_MEDIUM] : NULL;
    return builder_add_cable(list->builder, &cable, number, error);
}

static weft_status read_direction(const char *text, bool *one_way, weft_error *error)
{
    if (IS_ONE_OF(text, "one-way", "one way", "directed", "unidirectional", "simplex"))
        *one_way = true;
    else if (IS_ONE_OF(text, "two-way", "two way", "undirected", "bidirectional", "duplex", "both"))
        *one_way = false;
    else if (*text)
        return weft_fail(error, WEFT_INVALID, "direction must be one-way or two-way, not '%s'",
                         text);
    return WEFT_OK;
}

weft_status attributes_read_link(listing *list, const char *const *values, struct listed_link *link,
                                 size_t *culprit, weft_error *error)
{
    TRY(read_direction(values[ *culprit = LINK_DIRECTION], &link->one_way, error));
    return read_cable(list, values, &link->cable, culprit, error);
}

static void put_figure(struct attribute_values *values, size_t attribute, double figure)
{
    values->text[attribute] = isnan(figure) ? "" : figure_text(figure, values->numbers[attribute]);
}

void attributes_of_vertex(const weft_network *network, uint32_t vertex,
                          struct attribute_values *values)
{
    const struct vertex *v = &network->vertices[vertex];
    const struct model *model = &network->models[v->model];
    size_t k = 0;
    while (kinds[k].kind != v->kind || kinds[k].service != v->service)
        k++;
    values->text[VERTEX_KIND] = kinds[k].word;
    put_figure(values, VERTEX_ENDPOINT, v->kind == WEFT_SWITCH ? NAN : (double)v->endpoint);
    put_figure(values, VERTEX_PORTS, v->ports);
    put_figure(values, VERTEX_RADIX, model->radix ? (double)model->radix : NAN);
    put_figure(values, VERTEX_PRICE, model->price);
    put_figure(values, VERTEX_WATTS, model->watts);
}

void attributes_of_link(const weft_network *network, const struct channel *channel,
                        struct attribute_values *values)
{
    const struct cable *cable = &network->cables[channel->cable];
    put_figure(values, LINK_FROM_PORT, channel->from_port);
    put_figure(values, LINK_TO_PORT, channel->to_port);
    values->text[LINK_DIRECTION] = channel->one_way ? "one-way" : "two-way";
    put_figure(values, LINK_GBPS, cable->gbps);
    values->text[LINK_CABLE] = channel->cable ? cable->name : "";
    put_figure(values, LINK_LENGTH, cable->length_m);
    put_figure(values, LINK_LATENCY, cable->latency_ns);
    values->text[LINK_MEDIUM] = cable->medium ? cable->medium : "";
    put_figure(values, LINK_PRICE, cable->price);
    put_figure(values, LINK_WATTS, cable->watts);
    put_figure(values, LINK_LANES, cable->lanes ? (double)cable->lanes : NAN);
    put_figure(values, LINK_LANE_GBPS, cable->lanes ? cable->gbps / cable->lanes : NAN);
    put_figure(values, LINK_CONVERSION, cable->conversion_ns);
    put_figure(values, LINK_ENERGY, cable->pj_per_bit);
    values->text[LINK_GBPS_STATED] = cable->gbps_stated ? "" : "false";
}
