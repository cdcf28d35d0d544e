#include "multicast/schemes/mesh.h"

#include "base/error.h"

/* What the network has or is that rules it out, or NULL. */
static const char *objection(const weft_network *network, const struct grid *grid)
{
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (network->vertices[v].kind != WEFT_NODE)
            return "has hosts or switches";
    }
    if (!grid->rank)
        return "is not a grid";
    if (grid->rank != 2)
        return grid->rank == 1 ? "has only one dimension" : "has more than two dimensions";
    return grid->two_way ? NULL : "has one-way channels";
}

weft_status mesh_recognise(const weft_network *network, const char *scheme, pool *owner,
                           struct mesh *mesh, weft_error *error)
{
    *mesh = (struct mesh){network};
    TRY(grid_recognise(network, owner, &mesh->grid, error));
    const char *fault = objection(network, &mesh->grid);
    if (fault)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "%s needs a 2-D mesh of nodes, but %s %s" REMEDY
                         "try --scheme path or --scheme tree",
                         scheme, network->name, fault);
    mesh->width = (int32_t)mesh->grid.sides[0].length;
    mesh->height = (int32_t)mesh->grid.sides[1].length;
    mesh->vertices = pool_new(owner, uint32_t, network->vertex_count);
    if (!mesh->vertices)
        return weft_out_of_memory(error);
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        struct mesh_point at = mesh_point(mesh, v);
        mesh->vertices[(size_t)at.y * mesh->width + at.x] = v;
    }
    return WEFT_OK;
}
