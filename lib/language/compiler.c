/* The compiler's memory and its limits. */
#include "language/compiler.h"

#include "base/context.h"
#include "base/limits.h"

enum {
    STEPS_BETWEEN_CHECKS = 1 << 20
};

compiler *compiler_create(const weft_context *context)
{
    compiler *c = g_new0(compiler, 1);
    c->context = context;
    c->words = g_hash_table_new(g_str_hash, g_str_equal);
    c->sources_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    c->step_limit = limit_value(context, LIMIT_STEPS);
    c->next_check = MIN(STEPS_BETWEEN_CHECKS, c->step_limit);
    c->undecided = WEFT_NONE;
    return c;
}

void compiler_destroy(compiler *c)
{
    arena_rewind(&c->lasting, &(struct arena){0});
    arena_rewind(&c->values, &(struct arena){0});
    g_hash_table_unref(c->words);
    g_hash_table_unref(c->sources_by_name);
    g_free(c->sources.items);
    g_free(c);
}

weft_status compiler_status(const compiler *c, weft_error *error)
{
    if (!failed(c))
        return WEFT_OK;
    if (error)
        *error = c->error;
    return c->error.status;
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
    else if (!c->lowering && !failed(c))
        succeeded(c, node,
                  limit_check(c->context, LIMIT_IDLE_STEPS, c->steps - c->idle_since, &c->error));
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
