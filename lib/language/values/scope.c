#include "language/compiler.h"

enum {
    MOST_UNHASHED = 16
};

struct scope *scope_create(compiler *c, struct scope *outer)
{
    struct scope *scope = NEW(c, struct scope);
    scope->outer = outer;
    return scope;
}

static struct binding **slot_of(const struct scope *scope, const char *name)
{
    for (size_t i = (uintptr_t)name * UINT64_C(0x9e3779b97f4a7c15) >> 32;; i++) {
        struct binding **slot = &scope->slots[i & (scope->slot_count - 1)];
        if (!*slot || (*slot)->name == name)
            return slot;
    }
}

static void enlarge_slots(compiler *c, struct scope *scope)
{
    uint32_t count = MAX(scope->slot_count * 2, 4 * MOST_UNHASHED);
    struct binding **slots = NEW_ARRAY(c, struct binding *, count);
    if (failed(c))
        return;
    scope->slots = slots;
    scope->slot_count = count;
    for (struct binding *binding = scope->last; binding; binding = binding->previous)
        *slot_of(scope, binding->name) = binding;
}

struct binding *scope_find_here(const struct scope *scope, const char *name)
{
    if (scope->slots)
        return *slot_of(scope, name);
    struct binding *binding = scope->last;
    while (binding && binding->name != name)
        binding = binding->previous;
    return binding;
}

struct binding *scope_define(compiler *c, struct scope *scope, const char *name, struct value value,
                             const struct node *origin)
{
    struct binding *binding = NEW(c, struct binding);
    if (failed(c))
        return binding;
    const struct binding *earlier = scope_find_here(scope, name);
    if (earlier && !g_str_equal(name, "_")) {
        fail(c, origin, "'%s' is already defined, on line %u", name, earlier->origin->place.line);
        return binding;
    }
    *binding = (struct binding){name, value, origin, scope->last};
    scope->last = binding;
    if (++scope->count > MOST_UNHASHED && scope->count * 2 > scope->slot_count)
        enlarge_slots(c, scope);
    else if (scope->slots)
        *slot_of(scope, name) = binding;
    return binding;
}

const struct binding *scope_find(compiler *c, const struct scope *scope, const struct node *node,
                                 enum value_kind kind)
{
    for (unsigned searched = 0; scope; scope = scope->outer) {
        const struct binding *binding = scope_find_here(scope, node->name);
        c->steps += ++searched > MOST_UNHASHED;
        if (!binding)
            continue;
        if (binding->value.kind == VALUE_AMBIGUOUS) {
            fail(c, node, "two imported files define '%s'" REMEDY "rename one of them", node->name);
            return NULL;
        }
        if (kind == VALUE_NOTHING || binding->value.kind == kind)
            return binding;
    }
    return NULL;
}

void scope_suggest(const struct scope *scope, enum value_kind kind, struct suggestion *suggestion)
{
    for (; scope; scope = scope->outer) {
        for (const struct binding *binding = scope->last; binding; binding = binding->previous) {
            if (kind == VALUE_NOTHING || binding->value.kind == kind)
                suggestion_offer(suggestion, binding->name);
        }
    }
}
