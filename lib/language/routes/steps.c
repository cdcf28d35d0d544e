/* What a route's statements and values become. */
#include "language/routes/lowering.h"

#include <inttypes.h>

enum {
    STEPS_PER_TERM = 8
};

static uint32_t add_place(compiler *c, struct route_place place)
{
    route_program *program = c->lowering->program;
    const char **texts[] = {&place.file, &place.cause, &place.remedy, &place.detail};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        c->steps += strlen(*texts[i]);
        *texts[i] = pool_string(&program->memory, *texts[i]);
    }
    if (program->memory.failed || !vector_push(&program->places, place))
        fail_memory(c);
    return program->places.count - 1;
}

uint32_t place_of(compiler *c, const struct node *node)
{
    guint known = GPOINTER_TO_UINT(g_hash_table_lookup(c->lowering->places, node));
    if (known)
        return known - 1;
    const struct source_place *place = &node->place;
    g_autoptr(GString) excerpt = excerpt_at(place);
    uint32_t number = add_place(c, (struct route_place){place->source->path, place->line,
                                                        place->column, "", "", excerpt->str});
    g_hash_table_insert(c->lowering->places, (void *)node, GUINT_TO_POINTER(number + 1));
    return number;
}

uint32_t term_for(compiler *c, const struct node *node, struct value value)
{
    term_maker *terms = &c->lowering->terms;
    if (!is_integer(value) && value.kind != VALUE_FAULT)
        fail_type(c, node, "an integer", value);
    if (!spend(c, node, STEPS_PER_TERM))
        return WEFT_NONE;
    uint32_t term = value.kind == VALUE_TERM    ? value.term
                    : value.kind == VALUE_FAULT ? term_failure(terms, value.integer)
                                                : term_constant(terms, value.integer);
    if (terms->failed)
        fail_memory(c);
    return term;
}

struct value value_for(compiler *c, const struct node *node, uint32_t term)
{
    const struct route_lowering *lowering = c->lowering;
    if (lowering->terms.failed)
        return fail_memory(c);
    if (lowering->terms.facts.items[term].depth > MAX_TERM_DEPTH)
        return fail_limit(c, node, "this is more than %d operations deep", MAX_TERM_DEPTH);
    const struct term *made = &lowering->program->terms.items[term];
    return made->operation == OPERATION_CONSTANT ? integer_value(made->value)
                                                 : (struct value){VALUE_TERM, .term = term};
}

struct value checked_index(compiler *c, const struct node *node, struct value index,
                           struct value count, const char *what)
{
    if (!is_integer(index) || !is_integer(count))
        return fail_type(c, node, "an integer", is_integer(index) ? count : index);
    if (is_known_integer(count) && count.integer < 1)
        return fail_value(c, node, "the index is out of range: %s is empty", what);
    if (index.kind == VALUE_TERM || count.kind == VALUE_TERM)
        return operate(c, node, OPERATION_INDEX, index, count);
    if (index.integer < 0 || index.integer >= count.integer)
        return fail_value(c, node, "the index %" PRId64 " is out of range: %s has 0..<%" PRId64,
                          index.integer, what, count.integer);
    return index;
}

struct value look_up(compiler *c, const struct node *node, const int64_t *items, size_t count,
                     struct value index)
{
    if (!spend(c, node, count + STEPS_PER_TERM))
        return NOTHING;
    if (index.kind != VALUE_TERM)
        return integer_value(items[index.integer]);
    return value_for(c, node, term_lookup(&c->lowering->terms, items, count, index.term));
}

static struct route_step step_of(enum step_action action, uint32_t place)
{
    return (struct route_step){action, WEFT_NONE, WEFT_NONE, WEFT_NONE, .place = place};
}

static size_t add_step(compiler *c, struct route_step step)
{
    route_program *program = c->lowering->program;
    step.end = program->steps.count + 1;
    if (!failed(c) && !vector_push(&program->steps, step))
        fail_memory(c);
    return step.end - 1;
}

size_t open_group(compiler *c, const struct node *node, struct value guard)
{
    struct route_step step = step_of(STEP_GROUP, 0);
    step.guard = term_for(c, node, guard);
    return add_step(c, step);
}

/* A group of one plain step becomes that step with a guard, and an empty group nothing. */
void close_group(compiler *c, size_t group)
{
    if (failed(c))
        return;
    route_program *program = c->lowering->program;
    struct route_step *steps = &program->steps.items[group];
    size_t inside = program->steps.count - group - 1;
    if (inside == 1 && steps[1].guard == WEFT_NONE) {
        steps[1].guard = steps[0].guard;
        steps[0] = steps[1];
        program->steps.count--;
    } else if (inside == 0) {
        program->steps.count--;
    }
    steps[0].end = program->steps.count;
}

uint32_t keep_failure(compiler *c)
{
    const weft_error *e = &c->error;
    c->failure = FAILURE_NONE;
    return add_place(
        c, (struct route_place){e->file, e->line, e->column, e->cause, e->remedy, e->detail});
}

struct value raise_failure(compiler *c, uint32_t place)
{
    weft_error error;
    route_place_fail(&c->lowering->program->places.items[place], "", &error);
    fail_with(c, FAILURE_OF_VALUE, &error);
    return NOTHING;
}

void defer_failure(compiler *c)
{
    add_step(c, step_of(STEP_FAIL, keep_failure(c)));
}

static bool lower_block(compiler *c, const struct node *block, struct scope *scope)
{
    if (failed(c))
        return false;
    bool stopped = execute(c, block, scope);
    if (c->failure != FAILURE_OF_VALUE)
        return stopped;
    defer_failure(c);
    return true;
}

static bool lower_guarded(compiler *c, const struct node *block, struct scope *scope,
                          struct value guard)
{
    size_t group = open_group(c, block, guard);
    bool stopped = lower_block(c, block, scope);
    close_group(c, group);
    return stopped;
}

bool lower_if(compiler *c, const struct node *node, struct scope *scope, struct value condition)
{
    bool stopped = lower_guarded(c, node->body, scope, condition);
    if (!node->right)
        return false;
    if (stopped)
        return lower_block(c, node->right, scope);
    lower_guarded(c, node->right, scope,
                  operate(c, node, OPERATION_EQUAL, condition, boolean_value(false)));
    return false;
}

bool lower_offer(compiler *c, const struct node *node, struct scope *scope)
{
    bool sends = node->kind == NODE_SEND;
    struct route_step step = step_of(sends ? STEP_SEND : STEP_OFFER, place_of(c, node));
    struct value port = evaluate(c, node->left, scope);
    if (!is_integer(port) || port.kind == VALUE_BOOLEAN)
        fail_type(c, node->left, "one of the vertex's ports, by name or number", port);
    step.port = term_for(c, node->left, port);
    if (node->right)
        step.vc = term_for(c, node->right, evaluate(c, node->right, scope));
    step.escape = node->flag;
    add_step(c, step);
    return sends;
}

void lower_to_the_end(compiler *c, const struct node *route, struct scope *scope)
{
    if (!lower_block(c, route->body, scope))
        add_step(c, step_of(STEP_STOP, place_of(c, route)));
}
