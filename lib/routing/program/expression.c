/* Keeping a network's routes. */
#include "routing/program/expression.h"

#include "base/error.h"

#include <string.h>

struct route_list {
    VECTOR(route_program *) programs;
};

static void program_destroy(route_program *program)
{
    g_free(program->terms.items);
    g_free(program->constants.items);
    g_free(program->steps.items);
    g_free(program->bodies.items);
    g_free(program->places.items);
    pool_clear(&program->memory);
    g_free(program);
}

static void route_list_clear(void *data)
{
    struct route_list *list = data;
    for (size_t i = 0; i < list->programs.count; i++)
        program_destroy(list->programs.items[i]);
    g_free(list->programs.items);
}

route_program *route_program_add(weft_network *network, const char *name)
{
    if (!network->routes.data)
        network->routes =
            (struct attachment){g_atomic_rc_box_new0(struct route_list), route_list_clear};
    struct route_list *list = network->routes.data;
    route_program *program = g_new0(route_program, 1);
    program->traits.name = pool_string(&program->memory, name);
    program->first_body = pool_new(&program->memory, uint32_t, network->array_count);
    if (program->memory.failed || !vector_push(&list->programs, program)) {
        program_destroy(program);
        return NULL;
    }
    memset(program->first_body, 0xff, network->array_count * sizeof *program->first_body);
    return program;
}

const route_program *route_program_at(const weft_network *network, size_t index)
{
    const struct route_list *list = network->routes.data;
    return list && index < list->programs.count ? list->programs.items[index] : NULL;
}

const struct route_traits *route_program_traits(const route_program *program)
{
    return &program->traits;
}

static void mark(uint32_t *needed, uint32_t term)
{
    if (term != WEFT_NONE)
        needed[term] = true;
}

static void mark_needed(const route_program *program, uint32_t *needed)
{
    for (size_t i = 0; i < program->steps.count; i++) {
        mark(needed, program->steps.items[i].guard);
        mark(needed, program->steps.items[i].port);
        mark(needed, program->steps.items[i].vc);
    }
    for (size_t t = program->terms.count; t-- > 0;) {
        for (size_t i = 0; needed[t] && i < 3; i++)
            mark(needed, program->terms.items[t].operands[i]);
    }
}

static void renumber(const uint32_t *numbers, uint32_t *term)
{
    if (*term != WEFT_NONE)
        *term = numbers[*term];
}

weft_status route_program_finish(route_program *program, weft_error *error)
{
    g_auto(pool) scratch = {0};
    uint32_t *needed = pool_new(&scratch, uint32_t, program->terms.count);
    uint32_t *numbers = pool_new(&scratch, uint32_t, program->terms.count);
    if (scratch.failed)
        return weft_out_of_memory(error);
    mark_needed(program, needed);

    uint32_t kept = 0;
    for (size_t t = 0; t < program->terms.count; t++) {
        if (!needed[t])
            continue;
        struct term term = program->terms.items[t];
        for (size_t i = 0; i < 3; i++)
            renumber(numbers, &term.operands[i]);
        program->traits.reads_vc |= term.operation == OPERATION_VC;
        program->traits.reads_port |= term.operation == OPERATION_FROM;
        numbers[t] = kept;
        program->terms.items[kept++] = term;
    }
    program->terms.count = kept;

    for (size_t i = 0; i < program->steps.count; i++) {
        struct route_step *step = &program->steps.items[i];
        renumber(numbers, &step->guard);
        renumber(numbers, &step->port);
        renumber(numbers, &step->vc);
        program->traits.marks_escapes |= step->escape;
        program->traits.assigns_vcs |= step->vc != WEFT_NONE;
    }
    return WEFT_OK;
}

weft_status route_place_fail(const struct route_place *place, const char *reason, weft_error *error)
{
    error_set(error, WEFT_INVALID, "%s%s", place->cause, reason);
    if (*place->remedy)
        error_set_remedy(error, "%s", place->remedy);
    error_add_detail(error, "%s", place->detail);
    error_locate(error, place->file, place->line, place->column);
    return WEFT_INVALID;
}
