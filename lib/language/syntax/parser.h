/* What the lexer and the parts of the parser share. After a failure every token is the end of
 * the text, so the parser unwinds by itself. */
#ifndef WEFT_LANGUAGE_SYNTAX_PARSER_H
#define WEFT_LANGUAGE_SYNTAX_PARSER_H

#include "language/compiler.h"

enum token_kind {
    TOKEN_END,
    TOKEN_WORD, /* a name or a keyword */
    TOKEN_SYMBOL,
    TOKEN_INTEGER,
    TOKEN_REAL,
    TOKEN_STRING,
};

struct token {
    enum token_kind kind;
    struct source_place place;
    const char *end;
    const char *text; /* of a word, a symbol or a string */
    const char *help;
    bool starts_line;
    int64_t integer;
    double real;
    enum dimension dimension;
};

/* Where a statement stands. */
enum setting {
    IN_FILE = 1,
    IN_NETWORK = 2,
    IN_LOOP = 4, /* of a network */
    IN_ROUTE = 8,
    IN_EXPLORE = 16,
};

struct parser {
    compiler *c;
    struct source_place cursor;
    struct token token, ahead;
    const char *previous_end;
    unsigned depth;
    enum setting setting;
};

/* lexer.c */

struct token read_token(compiler *c, struct source_place *cursor);

/* parser.c */

struct parser parser_start(compiler *c, const struct source_file *source);
void advance(struct parser *p);
bool token_is(const struct token *token, const char *text);
bool looking_at(const struct parser *p, const char *text);
bool take(struct parser *p, const char *text);
void expect(struct parser *p, const char *text);
void fail_expected(struct parser *p, const char *wanted);

/** Whether the token is a word that is not reserved. */
bool is_name(const struct token *token);
const char *expect_name(struct parser *p, const char *wanted);

/** Guards recursion. If it is true, p->depth must be lowered afterwards. */
bool descend(struct parser *p);

/** A node placed at the current token. */
struct node *new_node(struct parser *p, enum node_kind kind);

/** Items parted by commas, then `closing`; NULL stands for the end of the text. */
struct node *parse_list(struct parser *p, struct node *(*parse_item)(struct parser *),
                        const char *closing);

/* parse_expressions.c */

struct node *parse_expression(struct parser *p);
struct node *parse_call(struct parser *p);

/** `a in x, b in y if c` as loops and `filter` nodes within one another. Returns the outermost, and
 * leaves the innermost's body to the caller. */
struct node *parse_clauses(struct parser *p, enum node_kind filter, struct node **innermost);

#endif
