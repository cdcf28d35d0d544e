/* Sources and their syntax trees. */
#ifndef WEFT_LANGUAGE_SYNTAX_SYNTAX_H
#define WEFT_LANGUAGE_SYNTAX_SYNTAX_H

#include "base/values/units.h"
#include "routing/program/arithmetic.h"

typedef struct compiler compiler;

struct source_file {
    const char *name; /* as it is stored */
    const char *path; /* as messages show it, and for a file as it is opened */
    const char *text;
    bool is_family;
    struct scope *scope; /* its own names, within those it imports; NULL until it has run */
    const struct node *last_network;
};

struct source_place {
    const struct source_file *source;
    const char *at;
    uint32_t line, column;
};

/* Each comment names the fields of `struct node` that the kind uses, in the order of the text. */
enum node_kind {
    NODE_INTEGER,       /* integer */
    NODE_BOOLEAN,       /* integer */
    NODE_REAL,          /* real dimension */
    NODE_STRING,        /* text */
    NODE_NAME,          /* name */
    NODE_TUPLE,         /* [list] */
    NODE_COMPREHENSION, /* body: loops and filters round a NODE_YIELD */
    NODE_ARITHMETIC,    /* left operation right; `text` is the operator */
    NODE_RANGE,         /* left ..< right */
    NODE_NEGATE,        /* - left */
    NODE_NOT,           /* ! left */
    NODE_AND,           /* left && right */
    NODE_OR,            /* left || right */
    NODE_CHOICE,        /* left ? body : right */
    NODE_SUBSCRIPT,     /* left[list] */
    NODE_MEMBER,        /* left.name */
    NODE_CALL,          /* left(list); `builtin` if there is one of that name */
    NODE_LOCALS,        /* { list of lets, then left } */

    NODE_ITEM,      /* an argument, extent or attribute: left, perhaps with a name */
    NODE_PARAMETER, /* name: type = left; `text` is the default as written */
    NODE_PORT,      /* port name[left] */

    NODE_BLOCK,      /* { list }; `flag` if it defines names of its own */
    NODE_LET,        /* let name = left */
    NODE_FUNCTION,   /* fn name(list) = body */
    NODE_REQUIRE,    /* require left, list */
    NODE_IF,         /* if left body else right */
    NODE_FOR,        /* for name in left body */
    NODE_FILTER,     /* if left, within a comprehension: body */
    NODE_YIELD,      /* left */
    NODE_IMPORT,     /* import "text", or import name */
    NODE_NETWORK,    /* network name(list) body */
    NODE_CABLE,      /* cable name body; `flag` if it stands in a loop */
    NODE_TECHNOLOGY, /* technology = left; `flag` if it stands outside any network */
    NODE_VERTICES,   /* integer (a weft_kind) name[list] body */
    NODE_USE,        /* use name[list] = left : right body, or use name = "text" */
    NODE_LINK,       /* left -- right : list body; `flag` if it is one-way */
    NODE_ROUTE,      /* route name(list) body; a parameter's `text` is its array */
    NODE_OFFER,      /* offer left on right; `flag` if it is an escape */
    NODE_SEND,       /* likewise */
    NODE_DETOUR,     /* detour via left */
    NODE_EXPLORE,    /* explore(list) body */
    NODE_TRY,        /* try(list) */
};

/** The type of a network's parameter. */
struct type {
    const char *name;
    int kind; /* an enum value_kind */
    enum dimension dimension;
};

/** Names are interned, so equal names are equal pointers. */
struct node {
    enum node_kind kind;
    bool flag;
    bool is_list, is_variadic; /* of a parameter */
    struct source_place place;
    const char *name, *text;
    struct node *left, *right, *list, *body;
    struct node *next; /* in a list */
    const char *help;  /* the first of the ## lines before a network or a parameter */
    enum dimension dimension;
    union {
        int64_t integer;
        double real;
        enum operation operation;
        const struct builtin *builtin;
        const struct type *type;
    };
};

static inline size_t list_length(const struct node *list)
{
    size_t length = 0;
    for (; list; list = list->next)
        length++;
    return length;
}

/* After a failure, what these return must not be used. */

/** A block of the file's declarations. */
struct node *parse_file(compiler *c, const struct source_file *source);

/** A call that fills the text. A bare name counts as one. */
struct node *parse_whole_call(compiler *c, const struct source_file *source);

/** Arguments that fill the text, as a list of NODE_ITEM. */
struct node *parse_whole_arguments(compiler *c, const struct source_file *source);

#endif
