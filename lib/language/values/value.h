/* Values, and the scopes that name them. */
#ifndef WEFT_LANGUAGE_VALUES_VALUE_H
#define WEFT_LANGUAGE_VALUES_VALUE_H

#include "base/lookup.h"
#include "language/syntax/syntax.h"

/* Each comment names the fields of `struct value` that the kind uses. */
enum value_kind {
    VALUE_NOTHING,
    VALUE_INTEGER, /* integer */
    VALUE_BOOLEAN, /* integer; counts as 0 or 1 in arithmetic */
    VALUE_TERM,    /* term: an integer that depends on the packet */
    VALUE_REAL,    /* real, dimension */
    VALUE_STRING,  /* text */
    VALUE_FAULT,   /* integer: the failure to raise if a packet ever needs this value */
    VALUE_PORT,    /* vertex, integer */

    /* From here on, values point into the arena. */
    VALUE_TUPLE,        /* items, count */
    VALUE_RANGE,        /* items: the first integer and the one past the last */
    VALUE_GRID,         /* items, count: its shape */
    VALUE_FUNCTION,     /* closure */
    VALUE_NETWORK,      /* closure */
    VALUE_CABLE,        /* cable, count: its number in the builder */
    VALUE_ARRAY,        /* array */
    VALUE_VERTEX,       /* array, vertex */
    VALUE_COPY,         /* instance */
    VALUE_FILE,         /* array, for its name: the network file that is used */
    VALUE_PORT_GROUP,   /* group, vertex; a NULL group is all the ports, by number */
    VALUE_PORT_NUMBERS, /* items: in a route, a group's first port and how many it has */
    VALUE_AMBIGUOUS,    /* a name that two imports define */
};

struct value {
    enum value_kind kind;
    union {
        uint32_t count, vertex, term;
        enum dimension dimension;
    };
    union {
        int64_t integer;
        double real;
        const char *text;
        const struct value *items;
        const struct closure *closure;
        const struct cable *cable;
        const struct array *array;
        const struct instance *instance;
        const struct port_group *group;
    };
};

struct closure {
    const struct node *definition;
    struct scope *scope;
};

struct binding {
    const char *name;
    struct value value;
    const struct node *origin;
    struct binding *previous;
};

struct scope {
    struct scope *outer;
    struct binding *last;
    uint32_t count, slot_count;
    struct binding **slots; /* a hash table, once there are too many names to go through */
    unsigned technology;    /* a bit for the one that it states; else 0 */
};

#define NOTHING ((struct value){VALUE_NOTHING})

static inline struct value integer_value(int64_t integer)
{
    return (struct value){VALUE_INTEGER, .integer = integer};
}

static inline struct value boolean_value(bool truth)
{
    return (struct value){VALUE_BOOLEAN, .integer = truth};
}

static inline struct value real_value(double real, enum dimension dimension)
{
    return (struct value){VALUE_REAL, .dimension = dimension, .real = real};
}

static inline struct value tuple_value(const struct value *items, size_t count)
{
    return (struct value){VALUE_TUPLE, .count = count, .items = items};
}

static inline bool is_known_integer(struct value value)
{
    return value.kind == VALUE_INTEGER || value.kind == VALUE_BOOLEAN;
}

static inline bool is_integer(struct value value)
{
    return is_known_integer(value) || value.kind == VALUE_TERM;
}

static inline bool is_sequence(struct value value)
{
    return value.kind == VALUE_TUPLE || value.kind == VALUE_RANGE || value.kind == VALUE_GRID;
}

/** Whether the value survives rewinding the arena. */
static inline bool is_self_contained(struct value value)
{
    return value.kind < VALUE_TUPLE;
}

/* values.c. Those that expect a kind of value fail at `node` if they get another. */

/** Room for a tuple's items, or NULL on failure. */
struct value *new_items(compiler *c, const struct node *node, uint64_t count);

int64_t expect_integer(compiler *c, const struct node *node, struct value value);

/** An integer is accepted where the dimension is DIMENSION_NONE. */
double expect_quantity(compiler *c, const struct node *node, struct value value,
                       enum dimension dimension);

/** Ranges and grids are written out. On failure the tuple is empty. */
struct value expect_tuple(compiler *c, const struct node *node, struct value value);

/** One tuple of these values, with each sequence among them replaced by its items. */
struct value splice_values(compiler *c, const struct node *node, const struct value *values,
                           size_t count);

/** How many items a tuple, range or grid has, or UINT64_MAX if that is more. */
uint64_t sequence_length(struct value sequence);
struct value sequence_item(compiler *c, const struct node *node, struct value sequence,
                           uint64_t index);

/** Such as "a tuple". */
const char *kind_name(struct value value);

/** Appends the value as the language writes it, cut short once `text` is over `most` bytes. */
void append_value(GString *text, struct value value, size_t most);

/* scope.c */

struct scope *scope_create(compiler *c, struct scope *outer);

/** Fails if this very scope has the name already. */
struct binding *scope_define(compiler *c, struct scope *scope, const char *name, struct value value,
                             const struct node *origin);

/** In this scope alone; NULL if it is not there. */
struct binding *scope_find_here(const struct scope *scope, const char *name);

/** The innermost binding of `node->name`, or NULL. Unless `kind` is VALUE_NOTHING, bindings of
 * other kinds are passed over. */
const struct binding *scope_find(compiler *c, const struct scope *scope, const struct node *node,
                                 enum value_kind kind);

/** Offers the names of this scope and those round it. `kind` is as above. */
void scope_suggest(const struct scope *scope, enum value_kind kind, struct suggestion *suggestion);

#endif
