/* Arrays whose extents may depend on earlier indices. */
#include "language/networks/elaboration.h"

#include <inttypes.h>

/* One index runs over low..<low + count, and is followed by the same shape whatever its value, or
 * else by a shape for each. NULL is the shape of a single member. */
struct array_shape {
    int32_t low;
    uint32_t count;
    uint64_t size;
    const struct array_shape *same;
    struct shape_branch {
        const struct array_shape *shape;
        uint64_t start; /* members before it */
    } * branches;
};

/* The indices that one extent stands for. */
struct axes {
    const struct node *extent;
    struct value sides; /* a tuple of counts or ranges */
    uint32_t start;
    bool is_tuple;
};

struct shape_builder {
    compiler *c;
    struct array *array;
    bool measured; /* some member has been reached, which settles the rank and the binders */
    const struct binder *binders;
    int32_t index[MAX_RANK];
};

static uint64_t size_of(const struct array_shape *shape)
{
    return shape ? shape->size : 1;
}

static struct binding *bind_index(compiler *c, struct scope *scope, const struct binder *binder,
                                  const int32_t *index)
{
    struct value *items = new_items(c, binder->extent, binder->width), value = NOTHING;
    for (uint32_t i = 0; items && i < binder->width; i++)
        items[i] = integer_value(index[binder->start + i]);
    if (items)
        value = binder->is_tuple ? tuple_value(items, binder->width) : items[0];
    return scope_define(c, scope, binder->extent->name, value, binder->extent);
}

static const struct array_shape *shape_from(struct shape_builder *s, const struct node *extent,
                                            struct scope *scope, uint32_t rank);

static const struct array_shape *shape_after(struct shape_builder *s, const struct axes *axes,
                                             struct scope *scope)
{
    compiler *c = s->c;
    uint32_t rank = axes->start + axes->sides.count;
    if (!axes->extent->name)
        return shape_from(s, axes->extent->next, scope, rank);
    struct binder *binder = NEW(c, struct binder);
    *binder =
        (struct binder){axes->extent, axes->start, axes->sides.count, axes->is_tuple, s->binders};
    if (failed(c))
        return NULL;
    struct scope *inner = scope_create(c, scope);
    struct frame frame = {c->frame, bind_index(c, inner, binder, s->index)};
    const struct binder *outer = s->binders;
    c->frame = &frame;
    s->binders = binder;
    const struct array_shape *shape = shape_from(s, axes->extent->next, inner, rank);
    s->binders = outer;
    c->frame = frame.outer;
    return shape;
}

static struct array_shape *shape_of_side(compiler *c, const struct node *extent, struct value side)
{
    struct array_shape *shape = NEW(c, struct array_shape);
    bool is_range = side.kind == VALUE_RANGE;
    int64_t low = is_range ? side.items[0].integer : 0;
    if (!is_range && expect_integer(c, extent, side) < 0)
        fail(c, extent, "an extent cannot be negative, but this is %" PRId64, side.integer);
    uint64_t count = is_range ? sequence_length(side) : (uint64_t)side.integer;
    if (within_limit(c, extent, LIMIT_VERTICES, count) &&
        (low < INT32_MIN || low > INT32_MAX - (int64_t)count))
        fail(c, extent, "an index must fit in a 32-bit integer");
    if (!failed(c))
        *shape = (struct array_shape){(int32_t)low, count};
    return shape;
}

static const struct array_shape *shape_along(struct shape_builder *s, const struct axes *axes,
                                             uint32_t axis, struct scope *scope)
{
    compiler *c = s->c;
    const struct node *extent = axes->extent;
    if (axis == axes->sides.count)
        return shape_after(s, axes, scope);
    struct array_shape *shape = shape_of_side(c, extent, axes->sides.items[axis]);
    if (failed(c))
        return NULL;
    if (!extent->name || !extent->next) {
        shape->same = shape_along(s, axes, axis + 1, scope);
        shape->size = shape->count * size_of(shape->same);
        return within_limit(c, extent, LIMIT_VERTICES, shape->size) ? shape : NULL;
    }
    shape->branches = NEW_ARRAY(c, struct shape_branch, shape->count);
    for (uint32_t i = 0; i < shape->count && within_limit(c, extent, LIMIT_VERTICES, shape->size);
         i++) {
        s->index[axes->start + axis] = shape->low + (int32_t)i;
        const struct array_shape *rest = shape_along(s, axes, axis + 1, scope);
        shape->branches[i] = (struct shape_branch){rest, shape->size};
        shape->size += size_of(rest);
    }
    return within_limit(c, extent, LIMIT_VERTICES, shape->size) ? shape : NULL;
}

static const struct array_shape *shape_from(struct shape_builder *s, const struct node *extent,
                                            struct scope *scope, uint32_t rank)
{
    compiler *c = s->c;
    if (!extent) {
        if (s->measured && s->array->rank != rank)
            fail(c, s->binders->extent, "every member of %s needs the same number of indices",
                 s->array->name);
        s->measured = true;
        s->array->rank = rank;
        s->array->binders = s->binders;
        return NULL;
    }
    struct value value = evaluate(c, extent->left, scope);
    if (value.kind == VALUE_TUPLE && extent->name)
        fail(c, extent, "a named index runs over a range, or over grid(shape)");
    bool is_tuple = value.kind == VALUE_TUPLE || value.kind == VALUE_GRID;
    struct axes axes = {extent, is_tuple ? value : tuple_value(&value, 1), rank, is_tuple};
    if (c->instance->rank + rank + axes.sides.count > MAX_RANK)
        fail_limit(c, extent, "a vertex can have at most %d indices", MAX_RANK);
    if (!enter(c, extent))
        return NULL;
    const struct array_shape *shape = shape_along(s, &axes, 0, scope);
    leave(c);
    return shape;
}

struct array *shape_array(compiler *c, const struct node *declaration, struct scope *scope)
{
    struct shape_builder s = {c, NEW(c, struct array)};
    s.array->name = declaration->name;
    const struct array_shape *shape = shape_from(&s, declaration->list, scope, 0);
    s.array->shape = shape;
    s.array->size = failed(c) ? 0 : size_of(shape);
    return s.array;
}

static uint32_t fail_index(compiler *c, const struct node *node, const struct array *array,
                           struct value index, uint32_t axis, const struct array_shape *shape)
{
    g_autoptr(GString) shown = g_string_new(array->name);
    append_value(shown, index, MAX_NAME_LENGTH);
    if (!array->size)
        fail_value(c, node, "there is no %s: %s has no members", shown->str, array->name);
    else
        fail_value(c, node, "there is no %s: %" PRId64 " is out of range, %d..<%d", shown->str,
                   index.items[axis].integer, shape->low, shape->low + (int32_t)shape->count);
    return 0;
}

uint32_t array_member(compiler *c, const struct node *node, const struct array *array,
                      struct value index)
{
    if (!array->size)
        return fail_index(c, node, array, index, 0, NULL);
    if (index.count != array->rank)
        fail(c, node, "%s takes %u %s, not %u", array->name, array->rank,
             array->rank == 1 ? "index" : "indices", index.count);
    uint64_t number = 0;
    const struct array_shape *shape = array->shape;
    for (uint32_t axis = 0; shape && !failed(c); axis++) {
        uint64_t offset = (uint64_t)expect_integer(c, node, index.items[axis]) - shape->low;
        if (offset >= shape->count)
            return fail_index(c, node, array, index, axis, shape);
        number += shape->branches ? shape->branches[offset].start : offset * size_of(shape->same);
        shape = shape->branches ? shape->branches[offset].shape : shape->same;
    }
    return number;
}

/* The last branch that starts at or before the member. */
static uint32_t branch_of(const struct array_shape *shape, uint64_t number)
{
    uint32_t low = 0, high = shape->count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(shape->branches[middle].start <= number ? &low : &high) = middle;
    }
    return low;
}

static void index_of(const struct array_shape *shape, uint64_t number, int32_t *index)
{
    while (shape) {
        uint32_t offset =
            shape->branches ? branch_of(shape, number) : number / size_of(shape->same);
        *index++ = shape->low + (int32_t)offset;
        number -= shape->branches ? shape->branches[offset].start : offset * size_of(shape->same);
        shape = shape->branches ? shape->branches[offset].shape : shape->same;
    }
}

static void name_member(const compiler *c, struct array_member *member, const int32_t *index)
{
    g_string_assign(member->name, c->instance->prefix);
    g_string_append(member->name, member->array->name);
    for (uint32_t i = 0; i < member->array->rank; i++) {
        char digits[16];
        g_snprintf(digits, sizeof digits, "%c%d", i ? ',' : '[', index[i]);
        g_string_append(member->name, digits);
    }
    g_string_append(member->name, member->array->rank ? "]" : "");
}

/* Names the indices, the first outermost, as loops would. */
static void bind_indices(compiler *c, struct scope *scope, const struct binder *binder,
                         const int32_t *index)
{
    if (!binder || !enter(c, binder->extent))
        return;
    bind_indices(c, scope, binder->previous, index);
    struct frame *frame = NEW(c, struct frame);
    *frame = (struct frame){c->frame, bind_index(c, scope, binder, index)};
    if (!failed(c))
        c->frame = frame;
    leave(c);
}

void for_each_member(compiler *c, const struct node *declaration, const struct array *array,
                     struct scope *scope, void (*visit)(compiler *, struct array_member *, void *),
                     void *data)
{
    g_autoptr(GString) name = g_string_new(NULL);
    struct array_member member = {declaration, array, .name = name, .scope = scope};
    for (uint32_t i = 0; i < c->instance->rank; i++)
        member.index[i] = c->instance->index[i];
    int32_t *own_index = member.index + c->instance->rank;
    const struct frame *frame = c->frame;
    struct arena mark = c->values;
    for (; !failed(c) && member.number < array->size; member.number++) {
        index_of(array->shape, member.number, own_index);
        name_member(c, &member, own_index);
        if (array->binders) {
            member.scope = scope_create(c, scope);
            bind_indices(c, member.scope, array->binders, own_index);
        }
        if (spend(c, declaration, name->len))
            visit(c, &member, data);
        c->frame = frame;
        if (!array->copies)
            arena_rewind(&c->values, &mark);
    }
}
