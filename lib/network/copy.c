/* Putting a frozen network back into a builder. */
#include "base/error.h"
#include "network/parts.h"

static weft_status add_kinds(network_builder *builder, const weft_network *network,
                             weft_error *error)
{
    uint32_t number;
    builder->has_technology = true;
    builder->network->technology = network->technology;
    builder->cables.items[0].gbps = network->cables[0].gbps;
    builder->cables.items[0].gbps_stated = network->cables[0].gbps_stated;
    for (uint32_t i = 1; i < network->cable_count; i++)
        TRY(builder_add_cable(builder, &network->cables[i], &number, error));
    for (uint32_t i = 1; i < network->model_count; i++)
        TRY(builder_add_model(builder, &network->models[i], &number, error));
    for (uint32_t i = 0; i < network->array_count; i++)
        TRY(builder_add_array(builder, &network->arrays[i], &number, error));
    return WEFT_OK;
}

static struct vertex_spec spec_of(const weft_network *network, uint32_t v, bool fail)
{
    const struct vertex *vertex = &network->vertices[v];
    return (struct vertex_spec){
        .name = weft_vertex_name(network, v),
        .kind = vertex->kind,
        .role = vertex->role,
        .service = vertex->service,
        .failed = vertex->failed || fail,
        .model = vertex->model,
        .ports = vertex->ports,
        .index = vertex->array == WEFT_NONE ? NULL : vertex_index(network, v),
        .array = vertex->array,
        .position = network->positions ? &network->positions[v] : NULL,
        .fabric = network->fabric_nodes ? &network->fabric_nodes[v] : NULL,
    };
}

/* A two-way link is added at its lower end. The network's cables are the builder's last. */
static weft_status add_channel(network_builder *builder, const weft_network *network,
                               const struct channel *c, bool failed, weft_error *error)
{
    if (!stands_for_cable(c))
        return WEFT_OK;
    uint32_t cable = c->cable ? builder->cables.count - network->cable_count + c->cable : 0;
    struct link_spec spec = {c->from, c->to, c->from_port, c->to_port, cable, c->one_way, failed};
    return builder_add_link(builder, &spec, error);
}

weft_status builder_add_network(network_builder *builder, const weft_network *network,
                                const bool *fail_vertex, const bool *fail_channel,
                                weft_error *error)
{
    network_share_attachments(builder->network, network);
    TRY(add_kinds(builder, network, error));
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        struct vertex_spec spec = spec_of(network, v, fail_vertex && fail_vertex[v]);
        TRY(builder_add_vertex(builder, &spec, NULL, error));
    }
    for (uint32_t c = 0; c < network->channel_count; c++)
        TRY(add_channel(builder, network, &network->channels[c], fail_channel && fail_channel[c],
                        error));
    for (uint32_t c = 0; c < network->counts.failed_channels; c++)
        TRY(add_channel(builder, network, &network->failed_channels[c], true, error));
    for (uint32_t p = 0; p < network->fabric_port_count; p++)
        TRY(builder_add_fabric_port(builder, &network->fabric_ports[p], error));
    return WEFT_OK;
}

weft_status builder_add_part(network_builder *builder, const weft_network *network,
                             const uint32_t *members, uint32_t count, weft_error *error)
{
    g_autofree uint32_t *numbers = g_try_new(uint32_t, network->vertex_count);
    if (!numbers)
        return weft_out_of_memory(error);
    TRY(add_kinds(builder, network, error));
    for (uint32_t m = 0; m < count; m++) {
        struct vertex_spec spec = spec_of(network, members[m], false);
        spec.fabric = NULL;
        TRY(builder_add_vertex(builder, &spec, &numbers[members[m]], error));
    }
    for (uint32_t m = 0; m < count; m++) {
        FOR_EACH_OUTPUT (c, network, members[m]) {
            struct channel channel = network->channels[c];
            channel.from = numbers[channel.from];
            channel.to = numbers[channel.to];
            TRY(add_channel(builder, network, &channel, false, error));
        }
    }
    return WEFT_OK;
}

static struct attachment share(struct attachment attachment)
{
    if (attachment.data)
        attachment.data = g_atomic_rc_box_acquire(attachment.data);
    return attachment;
}

void network_share_attachments(weft_network *copy, const weft_network *original)
{
    copy->description = share(original->description);
    copy->routes = share(original->routes);
    copy->marks = share(original->marks);
}
