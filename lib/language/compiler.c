/* The compiler's memory and its limits. */
#include "base/context.h"
#include "language/networks/elaboration.h"

enum {
    STEPS_BETWEEN_CHECKS = 1 << 20,
    BLOCK_BYTES = 1 << 15,
};

compiler *compiler_create(const char *name, const weft_context *context)
{
    compiler *c = g_new0(compiler, 1);
    c->context = context;
    c->words = g_hash_table_new(g_str_hash, g_str_equal);
    c->sources_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    c->step_limit = limit_value(context, LIMIT_STEPS);
    c->next_check = MIN(STEPS_BETWEEN_CHECKS, c->step_limit);
    c->undecided = WEFT_NONE;
    c->made = g_new0(struct elaboration, 1);
    c->made->builder = builder_create(name, context);
    if (!vector_push(&c->made->layouts, (struct port_layout){MODEL_INIT}))
        fail_memory(c);
    return c;
}

void compiler_destroy(compiler *c)
{
    builder_destroy(c->made->builder);
    weft_network_destroy(c->made->base);
    names_clear(&c->made->array_keys);
    names_clear(&c->made->model_keys);
    g_free(c->made->layouts.items);
    g_free(c->made->models.items);
    g_free(c->made->groups.items);
    g_free(c->made->routes.items);
    g_free(c->made->intermediates.items);
    g_free(c->made);
    arena_rewind(&c->lasting, &(struct arena){0});
    arena_rewind(&c->values, &(struct arena){0});
    g_hash_table_unref(c->words);
    g_hash_table_unref(c->sources_by_name);
    g_free(c->sources.items);
    g_free(c);
}

weft_status compiler_status(const compiler *c, weft_error *error)
{
    return failed(c) ? error_pass_on(error, &c->error) : WEFT_OK;
}

struct arena_block {
    struct arena_block *previous;
    _Alignas(8) char bytes[];
};

/* Zeroed memory, or NULL. */
static void *arena_take(struct arena *arena, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    if (size >= arena->room) {
        size_t room = MAX(size, BLOCK_BYTES);
        struct arena_block *block = g_try_malloc(sizeof *block + room);
        if (!block)
            return NULL;
        block->previous = arena->block;
        *arena = (struct arena){block, block->bytes, room, arena->total + room};
    }
    arena->room -= size;
    arena->next += size;
    return memset(arena->next - size, 0, size);
}

void arena_rewind(struct arena *arena, const struct arena *mark)
{
    while (arena->block != mark->block) {
        struct arena_block *previous = arena->block->previous;
        g_free(arena->block);
        arena->block = previous;
    }
    *arena = *mark;
}

void *allocate(compiler *c, struct arena *arena, size_t size)
{
    bool fits =
        size + 8 < arena->room || arena->total + size <= limit_value(c->context, LIMIT_FILE_BYTES);
    void *memory = fits ? arena_take(arena, size) : NULL;
    if (memory)
        return memory;
    if (fits)
        fail_memory(c);
    else
        fail_as(c, FAILURE_FATAL, WEFT_LIMIT, NULL,
                "the description is over the limit of %" G_GUINT64_FORMAT " bytes of memory" REMEDY
                "--limit-scale N raises it N times",
                limit_value(c->context, LIMIT_FILE_BYTES));
    return size <= sizeof c->spare ? memset(c->spare, 0, sizeof c->spare) : NULL;
}

const char *keep_text(compiler *c, const char *text, size_t length)
{
    char *copy = allocate(c, &c->lasting, length + 1);
    return copy && copy != (char *)c->spare ? memcpy(copy, text, length) : "";
}

const char *intern_word(compiler *c, const char *text, size_t length)
{
    char word[MAX_NAME_LENGTH + 1];
    length = MIN(length, MAX_NAME_LENGTH);
    memcpy(word, text, length);
    word[length] = '\0';
    const char *known = g_hash_table_lookup(c->words, word);
    if (!known) {
        known = keep_text(c, word, length);
        g_hash_table_add(c->words, (char *)known);
    }
    return known;
}

bool within_limit(compiler *c, const struct node *node, enum limit limit, uint64_t amount)
{
    return !failed(c) && succeeded(c, node, limit_check(c->context, limit, amount, &c->error));
}

bool check_steps(compiler *c, const struct node *node)
{
    c->next_check = MIN(c->steps + STEPS_BETWEEN_CHECKS, c->step_limit);
    if (c->steps > c->step_limit)
        fail_limit(c, node,
                   "%sover the limit of %" G_GUINT64_FORMAT " evaluation steps" REMEDY
                   "--limit-scale N raises it N times",
                   c->lowering ? "with its loops unrolled and its cases split, the route is " : "",
                   c->step_limit);
    else if (!context_progress(c->context, "compiling", (double)c->steps / (double)c->step_limit))
        fail_as(c, FAILURE_FATAL, WEFT_INTERRUPTED, NULL, "interrupted");
    else if (!c->lowering)
        within_limit(c, node, LIMIT_IDLE_STEPS, c->steps - c->idle_since);
    return !failed(c);
}

/* A recursion that ends on a condition about the packet does end, once the packet is known. */
bool fail_too_deep(compiler *c, const struct node *node)
{
    if (c->undecided != WEFT_NONE)
        fail_type(c, node, "a known condition", (struct value){VALUE_TERM, .term = c->undecided});
    else
        fail_limit(c, node,
                   "expressions and calls are nested more than %d deep; does a function call "
                   "itself without end?",
                   MAX_NESTING);
    return true;
}
