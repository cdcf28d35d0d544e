/* The vertices of network.json. The builder numbers endpoints in order of arrival, so the vertices
 * are first listed and put in order, and only then read in full. */
#include "base/context.h"
#include "base/limits.h"
#include "base/lookup.h"
#include "formats/json/network_json.h"

static weft_status read_kind(const json_item *item, weft_kind *kind, weft_error *error)
{
    const char *name = "";
    TRY(item_string(item, "kind", &name, error));
    for (*kind = WEFT_SWITCH; *kind <= WEFT_NODE; ++*kind) {
        if (g_ascii_strcasecmp(name, vertex_kind_name(*kind)) == 0)
            return WEFT_OK;
    }
    return item_fail(item, error, "\"kind\" must be \"switch\", \"host\" or \"node\"");
}

static weft_status read_role(const json_item *item, weft_role *role, weft_error *error)
{
    const char *name = weft_role_info(WEFT_BOTH_ROLES).name;
    size_t index;
    TRY(item_string(item, "role", &name, error));
    TRY(file_blame(item->file, item->at, info_find(weft_role_info, "role", name, &index, error),
                   error));
    *role = index;
    return WEFT_OK;
}

weft_status json_list_vertex(void *data, const json_item *item, weft_error *error)
{
    json_reader *reader = data;
    struct json_vertex vertex = {item->at, WEFT_NONE, WEFT_NONE, .failed = reader->in_failed};
    TRY(item_require(item, (const char *[]){"name", "kind", NULL}, error));
    TRY(read_kind(item, &vertex.kind, error));
    TRY(item_flag(item, "service", &vertex.service, error));
    TRY(item_count(item, "endpoint", 0, WEFT_NONE - 1, &vertex.endpoint, error));
    if (reader->in_failed)
        TRY(item_count(item, "order", 0, WEFT_NONE - 1, &vertex.order, error));
    if (vertex.kind == WEFT_SWITCH && vertex.endpoint != WEFT_NONE)
        return item_fail(item, error, "a switch has no \"endpoint\"; one that does is a \"node\"");
    if (!vector_push(&reader->vertices, vertex))
        return weft_out_of_memory(error);
    return file_blame(item->file, item->at,
                      limit_check(reader->context, LIMIT_VERTICES, reader->vertices.count, error),
                      error);
}

/* A failed vertex takes the place that its `order` names, if that is free, and the others fill the
 * rest in turn. */
static void restore_order(const struct json_vertex *listed, size_t count,
                          struct json_vertex *ordered)
{
    for (size_t i = 0; i < count; i++) {
        if (listed[i].order < count && !ordered[listed[i].order].at)
            ordered[listed[i].order] = listed[i];
    }
    for (size_t i = 0, next = 0; i < count; i++) {
        if (listed[i].order < count && ordered[listed[i].order].at == listed[i].at)
            continue;
        while (ordered[next].at)
            next++;
        ordered[next] = listed[i];
    }
}

static bool is_numbered_with(const struct json_vertex *vertex, bool service)
{
    return vertex->kind != WEFT_SWITCH && vertex->service == service;
}

/* Shuffles the endpoints, or the service hosts, among their own places until they are in order of
 * number. They have the numbers from `*first`, which is moved past them. */
static weft_status honour_numbers(const text_file *file, struct json_vertex *vertices, size_t count,
                                  bool service, size_t *first, weft_error *error)
{
    size_t members = 0, numbered = 0, base = *first;
    for (size_t v = 0; v < count; v++) {
        members += is_numbered_with(&vertices[v], service);
        numbered += is_numbered_with(&vertices[v], service) && vertices[v].endpoint != WEFT_NONE;
    }
    *first += members;
    if (!numbered)
        return WEFT_OK;
    g_autofree struct json_vertex *by_number = g_try_new0(struct json_vertex, members);
    if (!by_number)
        return weft_out_of_memory(error);
    for (const struct json_vertex *vertex = vertices; vertex < vertices + count; vertex++) {
        if (!is_numbered_with(vertex, service))
            continue;
        if (vertex->endpoint < base || vertex->endpoint >= *first)
            return file_fail(file, vertex->at, error,
                             "this needs an \"endpoint\" from %zu to %zu, since the %s are "
                             "numbered without gaps; or leave that key out of them all",
                             base, *first - 1, service ? "service hosts" : "endpoints");
        if (by_number[vertex->endpoint - base].at)
            return file_fail(file, vertex->at, error,
                             "another vertex is endpoint %u too" REMEDY "give each its own number",
                             vertex->endpoint);
        by_number[vertex->endpoint - base] = *vertex;
    }
    for (size_t v = 0, next = 0; v < count; v++) {
        if (is_numbered_with(&vertices[v], service))
            vertices[v] = by_number[next++];
    }
    return WEFT_OK;
}

static weft_status read_index(const json_reader *reader, const json_item *item, uint32_t *array,
                              int32_t **index, weft_error *error)
{
    if (!item_member(item, "array"))
        return WEFT_OK;
    json_t *tuple = NULL;
    TRY(item_count(item, "array", 0, UINT32_MAX, array, error));
    TRY(item_array(item, "index", &tuple, error));
    if (*array >= reader->ranks.count)
        return item_fail(item, error, "\"arrays\" has no entry %u", *array);
    uint32_t rank = reader->ranks.items[*array];
    *index = g_new(int32_t, rank + 1);
    bool ok = json_array_size(tuple) == rank;
    for (uint32_t i = 0; ok && i < rank; i++) {
        ok = json_is_whole(json_array_get(tuple, i), INT32_MIN, INT32_MAX);
        (*index)[i] = ok ? (int32_t)json_number_value(json_array_get(tuple, i)) : 0;
    }
    return ok ? WEFT_OK
              : item_fail(item, error, "\"index\" must have %u whole numbers, its array's rank",
                          rank);
}

static weft_status read_position(const json_item *item, struct position *position,
                                 weft_error *error)
{
    json_t *pair = item_member(item, "position");
    double *coordinates[] = {&position->x, &position->y};
    for (size_t i = 0; i < 2; i++) {
        json_t *value = json_array_get(pair, i);
        if (json_array_size(pair) != 2 || !(json_is_number(value) || json_is_null(value)))
            return item_fail(item, error, "\"position\" must be two numbers, as in [3, 4.5]");
        *coordinates[i] = json_is_null(value) ? NAN : json_number_value(value);
    }
    return WEFT_OK;
}

static weft_status read_fabric_node(const json_item *item, struct fabric_node *node,
                                    weft_error *error)
{
    *node = (struct fabric_node){0};
    TRY(item_guid(item, "guid", &node->guid, error));
    TRY(item_guid(item, "system_guid", &node->system_guid, error));
    TRY(item_count(item, "vendor_id", 0, UINT32_MAX, &node->vendor_id, error));
    TRY(item_count(item, "device_id", 0, UINT32_MAX, &node->device_id, error));
    return item_string(item, "description", &node->description, error);
}

static weft_status read_fabric_ports(json_reader *reader, const json_item *item, weft_kind kind,
                                     uint32_t vertex, weft_error *error)
{
    json_t *ports = NULL;
    TRY(item_array(item, "fabric_ports", &ports, error));
    uint32_t least = kind == WEFT_SWITCH ? 0 : 1, most = kind == WEFT_SWITCH ? 0 : MAX_PORT;
    for (size_t i = 0; i < json_array_size(ports); i++) {
        json_item entry = {item->file, item->at, json_array_get(ports, i)};
        uint32_t port = 0, lid = 0, lmc = 0;
        uint64_t guid = 0;
        TRY(item_require(&entry, (const char *[]){"port", "guid", NULL}, error));
        TRY(item_count(&entry, "port", 0, MAX_PORT, &port, error));
        TRY(item_guid(&entry, "guid", &guid, error));
        TRY(item_count(&entry, "lid", 0, UINT16_MAX, &lid, error));
        TRY(item_count(&entry, "lmc", 0, 7, &lmc, error));
        if (port < least || port > most)
            return item_fail(item, error,
                             "\"fabric_ports\" lists port 0 of a switch, or the cabled ports of a "
                             "host in rising order");
        least = port + 1;
        struct fabric_port added = {guid, vertex, port, lid, lmc};
        TRY(builder_add_fabric_port(reader->builder, &added, error));
    }
    return WEFT_OK;
}

static weft_status add_vertex(json_reader *reader, const struct json_vertex *listed,
                              weft_error *error)
{
    g_auto(json_item) item = {0};
    TRY(json_parse_item(reader->file, listed->at, &item, error));
    struct vertex_spec spec = {
        .kind = listed->kind, .service = listed->service, .failed = listed->failed};
    uint32_t model = 0, vertex;
    TRY(item_string(&item, "name", &spec.name, error));
    TRY(read_role(&item, &spec.role, error));
    TRY(item_count(&item, "ports", 0, MAX_PORT, &spec.ports, error));
    TRY(item_count(&item, "model", 0, reader->models.count - 1, &model, error));
    spec.model = reader->models.items[model];
    spec.ports = MAX(spec.ports, builder_model(reader->builder, spec.model).named_ports);
    g_autofree int32_t *index = NULL;
    TRY(read_index(reader, &item, &spec.array, &index, error));
    spec.index = index;
    struct position position;
    if (item_member(&item, "position")) {
        TRY(read_position(&item, &position, error));
        spec.position = &position;
    }
    struct fabric_node fabric;
    if (item_member(&item, "guid")) {
        TRY(read_fabric_node(&item, &fabric, error));
        spec.fabric = &fabric;
    }
    TRY(file_blame(item.file, item.at, builder_add_vertex(reader->builder, &spec, &vertex, error),
                   error));
    return spec.fabric ? read_fabric_ports(reader, &item, spec.kind, vertex, error) : WEFT_OK;
}

weft_status json_add_vertices(json_reader *reader, weft_error *error)
{
    const text_file *file = reader->file;
    size_t count = reader->vertices.count, next_number = 0;
    g_autofree struct json_vertex *ordered = g_try_new0(struct json_vertex, count + 1);
    if (!ordered)
        return weft_out_of_memory(error);
    restore_order(reader->vertices.items, count, ordered);
    vector_clear(&reader->vertices);
    TRY(honour_numbers(file, ordered, count, false, &next_number, error));
    TRY(honour_numbers(file, ordered, count, true, &next_number, error));
    for (size_t v = 0; v < count; v++) {
        if (v % 4096 == 0 && !context_progress(reader->context, "reading", (double)v / count))
            return weft_interrupted(error);
        TRY(add_vertex(reader, &ordered[v], error));
    }
    return WEFT_OK;
}
