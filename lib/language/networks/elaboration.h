/* Turning declarations into vertices and links. */
#ifndef WEFT_LANGUAGE_NETWORKS_ELABORATION_H
#define WEFT_LANGUAGE_NETWORKS_ELABORATION_H

#include "language/compiler.h"

/** `port plus[3]`, or `port ring`, which is single. */
struct port_group {
    const char *name;
    uint32_t first, count;
    bool is_single;
};

/** A model, with its ports by group. */
struct port_layout {
    struct model model;
    const struct port_group *groups;
    uint32_t group_count;
};

/** A name that an extent gives to indices `start..<start + width`. */
struct binder {
    const struct node *extent;
    uint32_t start, width;
    bool is_tuple;
    const struct binder *previous;
};

/** The members of one declaration in one copy, numbered with the last index fastest. */
struct array {
    const char *name;
    const struct array_shape *shape;
    uint32_t rank, size;
    const struct binder *binders;
    uint32_t first_vertex;
    struct instance *copies; /* NULL in an array of vertices */
};

/** One copy of a network. */
struct instance {
    struct scope *scope; /* its declarations, within a scope of its parameters */
    const char *prefix;  /* of its vertices' names: "pod[2]." */
    const char *path;    /* of its arrays' names: "pod." */
    const int32_t *index;
    uint32_t rank, depth;
    struct position origin; /* NAN if its position hints are dropped */
    struct value cable;     /* for its links that name none; VALUE_NOTHING for the default */
};

struct declared_route {
    const struct node *node;
    struct scope *scope;
    uint32_t depth;  /* of its instance */
    uint32_t number; /* shared by the bodies of one route */
};

/** A router that a `detour via` statement names. */
struct named_router {
    const struct node *node;
    uint32_t vertex;
    uint32_t depth; /* of its instance */
    bool is_first;  /* of its intermediate */
};

struct elaboration {
    network_builder *builder;
    name_table array_keys, model_keys;  /* in the builder's order */
    VECTOR(struct port_layout) layouts; /* by model */
    VECTOR(uint32_t) models;            /* by vertex */
    VECTOR(struct port_group) groups;   /* of the vertex being declared */
    VECTOR(struct declared_route) routes;
    VECTOR(struct named_router) intermediates;
    const char *arguments; /* of the whole, as they would stand in a call */
    weft_network *base;    /* from the file that is used, or NULL; its vertices are the first */
    const struct node *base_use;
    /* A bit for each weft_technology that is stated: by the whole network, and by its copies. */
    unsigned technology, technologies_of_copies;
};

/* shapes.c */

/** The array that a declaration's extents describe. */
struct array *shape_array(compiler *c, const struct node *declaration, struct scope *scope);

/** The number of the member that `index`, a tuple, selects. */
uint32_t array_member(compiler *c, const struct node *node, const struct array *array,
                      struct value index);

struct array_member {
    const struct node *declaration;
    const struct array *array;
    uint32_t number;
    int32_t index[MAX_RANK]; /* after those of the enclosing copies */
    GString *name;
    struct scope *scope; /* with the names that the extents give to the indices */
};

void for_each_member(compiler *c, const struct node *declaration, const struct array *array,
                     struct scope *scope, void (*visit)(compiler *, struct array_member *, void *),
                     void *data);

/* attributes.c */

/** What was given for one attribute; `node` is NULL if nothing was. */
struct attribute {
    const struct node *node;
    struct value value;
};

/** Fills `attributes` in the order of `names`, which ends with NULL. `block` may be NULL. Ports are
 * an error unless there is an `add_port`. */
void read_attributes(compiler *c, const struct node *block, struct scope *scope,
                     const char *const *names, struct attribute *attributes,
                     void (*add_port)(compiler *, const struct node *, struct scope *));

/** A bare word stands for itself, unless it names a string. */
struct value evaluate_word(compiler *c, const struct node *node, struct scope *scope);

/** A quantity that is not negative, or `otherwise`. */
double attribute_figure(compiler *c, struct attribute attribute, enum dimension dimension,
                        double otherwise);

/** From the origin of the copy being built. NAN if there is none, or hints are dropped here. */
struct position attribute_position(compiler *c, struct attribute attribute);

/* vertices.c */

void declare_vertices(compiler *c, const struct node *node, struct scope *scope);

/** The builder's number for the array with this path and rank, or WEFT_NONE. */
uint32_t find_array(const struct elaboration *made, const char *path, uint32_t rank);

/** NULL if the layout has no such ports. */
const struct port_group *find_ports(compiler *c, const struct port_layout *layout,
                                    const char *name);

/* links.c */

void declare_cable(compiler *c, const struct node *node, struct scope *scope);
void declare_link(compiler *c, const struct node *node, struct scope *scope);

/* technology.c */

void declare_technology(compiler *c, const struct node *node, struct scope *scope);

/** Notes the technology that a finished instance or its file states. */
void gather_technology(compiler *c, const struct instance *instance);

/** Gives the frozen network the technology that was stated, if any. */
void settle_technology(compiler *c, const struct node *blamed, weft_network *network);

/* intermediates.c */

void declare_intermediate(compiler *c, const struct node *node, struct scope *scope);

/** Checks the intermediates that were named, and marks them in the frozen network. */
void settle_intermediates(compiler *c, weft_network *network);

/* arguments.c. Arguments are a value for each parameter, VALUE_NOTHING where none was given. */

/** NULL on failure. `given` is a list of NODE_ITEM. */
struct value *read_arguments(compiler *c, const struct closure *network, const struct node *given,
                             struct scope *scope);

/** Applies "name=value". */
void override_argument(compiler *c, const struct closure *network, const char *setting,
                       struct value *arguments);

/** A scope of the parameters, with defaults filled in. A missing one is blamed on `blamed`. */
struct scope *bind_parameters(compiler *c, const struct closure *network,
                              const struct value *arguments, const struct node *blamed);

/** As they would stand in a call. Free it with g_free(). */
char *format_arguments(const struct closure *network, const struct value *arguments);

/* composition.c */

/** Runs a network's body as `instance`. `call` is NULL for the network of a file. */
void instantiate(compiler *c, const struct closure *network, const struct value *arguments,
                 struct instance *instance, const struct node *call);

void declare_copies(compiler *c, const struct node *node, struct scope *scope);

/* files.c */

void declare_file(compiler *c, const struct node *node);

/** The vertex whose name is the strings and integers in `parts`, joined. */
struct value vertex_of_file(compiler *c, const struct node *node, struct value file,
                            struct value parts);

/** Completes a network that uses a file, before it is frozen. */
void finish_extension(compiler *c);

/* proposals.c */

void execute_try(compiler *c, const struct node *node, struct scope *scope);

/* routes.c */

void declare_route(compiler *c, const struct node *node, struct scope *scope);

/** Lowers the routes and attaches them to the network. */
void lower_routes(compiler *c, weft_network *network);

#endif
