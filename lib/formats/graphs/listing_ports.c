/* Ports as a file names them: by number, or by a label such as swp7. */
#include "formats/graphs/attributes.h"
#include "formats/writing.h"

#include <stdlib.h>
#include <string.h>

static weft_status find_port(listing *list, uint32_t vertex, const char *label, const char *place,
                             uint32_t *index, weft_error *error)
{
    *index = WEFT_NONE;
    if (!*label)
        return WEFT_OK;
    struct named_port port = {vertex, .link = WEFT_NONE};
    if (attribute_whole("port", label, 1, MAX_PORT, &port.number, NULL) != WEFT_OK &&
        !list->has_labels) {
        list->has_labels = true;
        listing_warn(
            list, place,
            "the port '%s' is not a number from 1; numbering the ports of each such vertex "
            "from 1, in the order of their names",
            label);
    }
    char owner[G_ASCII_DTOSTR_BUF_SIZE], number[G_ASCII_DTOSTR_BUF_SIZE];
    g_autofree char *key =
        g_strconcat(figure_text(vertex, owner), " ",
                    port.number ? figure_text(port.number, number) : label, NULL);
    *index = names_add(&list->port_keys, key);
    if (*index == WEFT_NONE || (*index == list->ports.count && !vector_push(&list->ports, port)))
        return weft_out_of_memory(error);
    return WEFT_OK;
}

/* Any other second use of a port is for the builder to refuse. */
static bool is_listed_already(listing *list, const struct listed_link *link, const uint32_t *ports)
{
    if (link->one_way || ports[0] == WEFT_NONE || ports[1] == WEFT_NONE)
        return false;
    struct named_port *from = &list->ports.items[ports[0]], *to = &list->ports.items[ports[1]];
    if (from->link == WEFT_NONE && to->link == WEFT_NONE) {
        from->link = to->link = list->links.count;
        return false;
    }
    return from->link == to->link && list->links.items[to->link].cable == link->cable;
}

weft_status listing_add_cable(listing *list, const struct listed_link *link, const char *from_port,
                              const char *to_port, weft_error *error)
{
    struct link_ports ends = {list->links.count};
    TRY(find_port(list, link->from, from_port, link->place, &ends.ports[0], error));
    TRY(find_port(list, link->to, to_port, link->place, &ends.ports[1], error));
    if (is_listed_already(list, link, ends.ports)) {
        if (!list->has_repeated_cable)
            listing_warn(list, link->place,
                         "this cable is listed already; counting each cable once");
        list->has_repeated_cable = true;
        return WEFT_OK;
    }
    if ((*from_port || *to_port) && !vector_push(&list->link_ports, ends))
        return weft_out_of_memory(error);
    return listing_add_link(list, link, error);
}

static int compare_port_keys(const void *left, const void *right, void *keys)
{
    return compare_names(names_at(keys, *(const uint32_t *)left),
                         names_at(keys, *(const uint32_t *)right));
}

/* Numbers the ports of one vertex, and gives it a model that has their labels. */
static weft_status label_ports(listing *list, const uint32_t *ports, size_t count,
                               weft_error *error)
{
    struct listed_vertex *vertex = &list->vertices.items[list->ports.items[*ports].vertex];
    if (count > MAX_PORT)
        return listing_fail(list, vertex->place, error, "no vertex can have more than %d ports",
                            MAX_PORT);
    g_autofree const char **labels = g_new(const char *, count);
    g_autoptr(GString) key = g_string_new(NULL);
    g_string_printf(key, "%u", vertex->model);
    for (size_t i = 0; i < count; i++) {
        list->ports.items[ports[i]].number = i + 1;
        labels[i] = strchr(names_at(&list->port_keys, ports[i]), ' ') + 1;
        g_string_append_printf(key, " %zu:%s", strlen(labels[i]), labels[i]);
    }
    struct model model = builder_model(list->builder, vertex->model);
    model.named_ports = count;
    model.port_names = labels;
    bool is_new;
    TRY(names_intern(&list->model_keys, key->str, &vertex->model, &is_new, error));
    vertex->model++;
    return is_new ? builder_add_model(list->builder, &model, &vertex->model, error) : WEFT_OK;
}

static weft_status number_labelled_ports(listing *list, weft_error *error)
{
    const struct named_port *ports = list->ports.items;
    size_t count = list->ports.count;
    g_autofree uint32_t *order = g_try_new(uint32_t, count);
    if (!order)
        return weft_out_of_memory(error);
    for (uint32_t p = 0; p < count; p++)
        order[p] = p;
    qsort_r(order, count, sizeof *order, compare_port_keys, &list->port_keys);
    for (size_t first = 0, end = 0; first < count; first = end) {
        bool labelled = false;
        for (; end < count && ports[order[end]].vertex == ports[order[first]].vertex; end++)
            labelled |= !ports[order[end]].number;
        if (labelled)
            TRY(label_ports(list, order + first, end - first, error));
    }
    return WEFT_OK;
}

weft_status listing_number_ports(listing *list, weft_error *error)
{
    if (list->has_labels)
        TRY(number_labelled_ports(list, error));
    for (size_t i = 0; i < list->link_ports.count; i++) {
        const uint32_t *ports = list->link_ports.items[i].ports;
        struct listed_link *link = &list->links.items[list->link_ports.items[i].link];
        link->from_port = ports[0] == WEFT_NONE ? 0 : list->ports.items[ports[0]].number;
        link->to_port = ports[1] == WEFT_NONE ? 0 : list->ports.items[ports[1]].number;
    }
    return WEFT_OK;
}
