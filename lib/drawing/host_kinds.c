/* Tells hosts apart by their arrays, such as cpu and mem. */
#include "drawing/picture.h"

static uint8_t kind_named(picture *drawn, const char *name)
{
    for (uint32_t kind = 0; kind < drawn->host_kind_count; kind++) {
        if (g_str_equal(drawn->host_kinds[kind].name, name))
            return kind;
    }
    if (drawn->host_kind_count == MAX_HOST_KINDS)
        name = "other";
    else
        drawn->host_kind_count++;
    drawn->host_kinds[drawn->host_kind_count - 1].name = name;
    return drawn->host_kind_count - 1;
}

void picture_find_host_kinds(picture *drawn)
{
    const weft_network *network = drawn->network;
    drawn->kind_of = pool_new(&drawn->memory, uint8_t, network->vertex_count);
    for (uint32_t v = 0; drawn->kind_of && v < network->vertex_count; v++) {
        uint32_t array = network->vertices[v].array;
        if (!is_host(drawn, v))
            continue;
        drawn->kind_of[v] =
            kind_named(drawn, array == WEFT_NONE ? "other" : network->arrays[array].name);
        drawn->host_kinds[drawn->kind_of[v]].count++;
    }
    if (drawn->host_kind_count == 1)
        drawn->host_kind_count = 0;
}
