/* What the stages of the compiler share.
 *
 * One evaluator serves both for building a network and for lowering its routes: in a route, an
 * integer that depends on the packet is a term, and arithmetic on it makes further terms.
 *
 * The first failure sticks. After it every function here does nothing and returns something
 * harmless, so callers test failed() only before they rely on a result. */
#ifndef WEFT_LANGUAGE_COMPILER_H
#define WEFT_LANGUAGE_COMPILER_H

#include "base/error.h"
#include "base/limits.h"
#include "language/language.h"
#include "language/syntax/syntax.h"
#include "language/values/value.h"
#include "network/builder.h"

#include <string.h>

enum {
    MAX_NESTING = 2000,    /* of expressions, blocks and calls together */
    MAX_COMPOSITION = 64,  /* of networks within networks, and of imports */
    MAX_RANK = 64,         /* indices of a vertex */
    MAX_PARAMETERS = 256,  /* of a network or a function */
    MAX_NAME_LENGTH = 255, /* in bytes */
};

enum failure {
    FAILURE_NONE,
    FAILURE_FATAL,
    /* Bad arithmetic or a bad index. In a route it counts only if a packet gets that far. */
    FAILURE_OF_VALUE,
    /* A route needs the value of the term `wanted`, so it must be lowered case by case. */
    FAILURE_UNKNOWN_TERM,
};

/** Memory that is given back in the reverse of the order it was taken. Values never change, so what
 * one turn of a loop makes can be dropped when the turn ends. Start it as {0}. A copy of it marks a
 * point to go back to. */
struct arena {
    struct arena_block *block;
    char *next;
    size_t room;  /* bytes left in the block */
    size_t total; /* bytes in all blocks */
};

/** What the compiler is in the middle of: a turn of a loop, or else a call. */
struct frame {
    const struct frame *outer;
    const struct binding *variable;
    const struct node *call;
};

struct compiler {
    const weft_context *context;
    enum failure failure;
    weft_error error;
    uint32_t wanted;

    struct arena lasting; /* sources and their trees */
    struct arena values;
    max_align_t spare[16]; /* stands in for a small allocation that failed */
    GHashTable *words;
    const struct finite_field *fields; /* the finite fields used so far, in `lasting` */

    const struct frame *frame;
    unsigned nesting;
    uint64_t steps, step_limit, next_check;
    uint64_t idle_since; /* the step at which the last vertex or link was made */

    VECTOR(struct source_file *) sources;
    GHashTable *sources_by_name;
    const struct description *stored; /* if set, the only place that sources come from */
    unsigned import_depth;
    network_reader *read; /* may be NULL */

    struct elaboration *made;        /* the network so far */
    struct instance *instance;       /* the copy being built */
    struct comprehension *collector; /* the comprehension being filled */
    struct route_lowering *lowering; /* the route being lowered */
    struct proposer *proposer;       /* the calls that an explore block has proposed */
    uint32_t undecided; /* the innermost condition both of whose branches are being run */
};

/* compiler.c */

/** `name` is for the network that it will build. */
compiler *compiler_create(const char *name, const weft_context *context);
void compiler_destroy(compiler *c);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(compiler, compiler_destroy)

/** WEFT_OK, or the failure, copied to `error`. */
weft_status compiler_status(const compiler *c, weft_error *error);

static inline bool failed(const compiler *c)
{
    return c->failure != FAILURE_NONE;
}

/** Zeroed memory. On failure this is NULL, unless it is for a single struct. */
void *allocate(compiler *c, struct arena *arena, size_t size);
#define NEW(c, type) ((type *)allocate(c, &(c)->values, sizeof(type)))
#define NEW_ARRAY(c, type, count) ((type *)allocate(c, &(c)->values, (count) * sizeof(type)))

/** Drops what was taken since `mark` was copied from the arena; everything, if it is {0}. */
void arena_rewind(struct arena *arena, const struct arena *mark);

/** A copy that lasts as long as the compiler. */
const char *keep_text(compiler *c, const char *text, size_t length);
const char *intern_word(compiler *c, const char *text, size_t length);

/** Fails if `amount` is over the limit. False if the compiler has failed. */
bool within_limit(compiler *c, const struct node *node, enum limit limit, uint64_t amount);

bool check_steps(compiler *c, const struct node *node);

/** Counts work against the limit. False if the compiler has failed. */
static inline bool spend(compiler *c, const struct node *node, uint64_t steps)
{
    c->steps += steps;
    return c->steps < c->next_check ? !failed(c) : check_steps(c, node);
}

bool fail_too_deep(compiler *c, const struct node *node);

/** Guards recursion, and costs a step. If it is true, leave() must follow. */
static inline bool enter(compiler *c, const struct node *node)
{
    if (!spend(c, node, 1) || (c->nesting >= MAX_NESTING && fail_too_deep(c, node)))
        return false;
    c->nesting++;
    return true;
}

static inline void leave(compiler *c)
{
    c->nesting--;
}

/* diagnostics.c. Those that return a value return VALUE_NOTHING. */

/** `place` may be NULL. */
struct value fail_as(compiler *c, enum failure failure, weft_status status,
                     const struct source_place *place, const char *format, ...) G_GNUC_PRINTF(5, 6);
#define fail_at(c, place, ...) fail_as(c, FAILURE_FATAL, WEFT_INVALID, place, __VA_ARGS__)
#define fail(c, node, ...) fail_at(c, &(node)->place, __VA_ARGS__)
#define fail_value(c, node, ...)                                                                   \
    fail_as(c, FAILURE_OF_VALUE, WEFT_INVALID, &(node)->place, __VA_ARGS__)
#define fail_limit(c, node, ...) fail_as(c, FAILURE_FATAL, WEFT_LIMIT, &(node)->place, __VA_ARGS__)
#define fail_memory(c) fail_as(c, FAILURE_FATAL, WEFT_SYSTEM, NULL, "out of memory")

/** Fails with an error that has its place already. */
void fail_with(compiler *c, enum failure failure, const weft_error *error);

/** Locates the failure, if any, of a call that was given &c->error. True if there was none. */
bool succeeded(compiler *c, const struct node *node, weft_status status);

/** Fails with "expected `wanted`, but this is ...". A term is asked for case by case instead. */
struct value fail_type(compiler *c, const struct node *node, const char *wanted,
                       struct value found);

/** The remedy "did you mean 'x'?", or "" for NULL. It lasts as long as the compiler. */
const char *did_you_mean(compiler *c, const char *nearest);

/** A line with the text at `place`, and another with a caret. The caller frees it. */
GString *excerpt_at(const struct source_place *place);

/* evaluate.c */

struct value evaluate(compiler *c, const struct node *node, struct scope *scope);

/** In a route, sets the failure aside and numbers it, so that it can be raised again. */
uint32_t keep_failure(compiler *c);
struct value raise_failure(compiler *c, uint32_t place);

/** As evaluate(), but in a route a FAILURE_OF_VALUE becomes a VALUE_FAULT. */
struct value evaluate_or_defer(compiler *c, const struct node *node, struct scope *scope);

/** The items or arguments in `node->list`, as a tuple. */
struct value evaluate_list(compiler *c, const struct node *node, struct scope *scope);

int64_t evaluate_integer(compiler *c, const struct node *node, struct scope *scope);

/** A boolean or a term. */
struct value evaluate_condition(compiler *c, const struct node *node, struct scope *scope);

/* subscripts.c */

struct value evaluate_subscript(compiler *c, const struct node *node, struct scope *scope);
struct value evaluate_member(compiler *c, const struct node *node, struct scope *scope);

/* operators.c */

/** Arithmetic or a comparison, on integers, terms or quantities; equality on anything. */
struct value operate(compiler *c, const struct node *node, enum operation operation, struct value a,
                     struct value b);

/** `condition ? a : b`, where the condition may be a term, and then either of the others a fault.
 */
struct value choose(compiler *c, const struct node *node, struct value condition, struct value a,
                    struct value b);

struct value negate(compiler *c, const struct node *node, struct value value);

/** Whether an integer or a term is other than 0. */
struct value truth_of(compiler *c, const struct node *node, struct value value);

/* builtins.c */

struct builtin {
    const char *name;
    const char *parameters; /* as messages show them */
    unsigned least, most;   /* arguments */
    struct value (*call)(compiler *c, const struct node *node, const struct value *arguments,
                         size_t count);
};

/** NULL past the last. */
const struct builtin *builtin_at(size_t index);

/* statements.c */

/** True if it ends the route for every packet that gets to it. */
bool execute(compiler *c, const struct node *node, struct scope *scope);

struct value evaluate_comprehension(compiler *c, const struct node *node, struct scope *scope);

/* sources.c */

/** Parses a source and runs its declarations. The texts are copied. */
const struct source_file *load_source(compiler *c, const char *name, const char *path,
                                      const char *text);

/** The source of a built-in family, or NULL, without failing, if there is no such family. */
const struct source_file *load_family(compiler *c, const char *family);

/** A source that is only parsed, such as a call. It must be UTF-8. */
struct source_file *passing_source(compiler *c, const char *path, const char *text);

/** Reads the file that `node->text` names, from the folder of the node's own source. The file's
 * path lasts as long as the compiler. False on failure. */
bool read_named_file(compiler *c, const struct node *node, text_file *file);

void execute_import(compiler *c, const struct node *node, struct scope *scope);

/** The network that a call names: one of the description's own, or else a family. */
const struct closure *find_network(compiler *c, const struct node *call, const struct scope *scope);

/** One that a source declares, or NULL on failure. `name` is interned, or NULL for the last. */
const struct closure *network_of_source(compiler *c, const struct source_file *source,
                                        const char *name);

/** Keeps the sources with the network. */
void attach_description(compiler *c, weft_network *network, const char *root,
                        const char *arguments);

#endif
