/* Moving through tokens. */
#include "language/syntax/parser.h"

enum {
    MAX_SYNTAX_DEPTH = 500
};

/* Every other keyword means something only where a name could not stand. */
static const char *const reserved[] = {"and", "else", "false", "fn",      "for",  "if", "in",
                                       "let", "not",  "or",    "require", "true", NULL};

struct parser parser_start(compiler *c, const struct source_file *source)
{
    struct parser p = {.c = c, .cursor = {source, source->text, 1, 1}, .setting = IN_FILE};
    p.ahead = (struct token){.place = p.cursor, .end = source->text};
    advance(&p);
    advance(&p);
    return p;
}

void advance(struct parser *p)
{
    p->previous_end = p->token.end;
    p->token = p->ahead;
    if (!failed(p->c))
        p->ahead = read_token(p->c, &p->cursor);
    if (failed(p->c))
        p->token.kind = p->ahead.kind = TOKEN_END;
}

bool token_is(const struct token *token, const char *text)
{
    return (token->kind == TOKEN_WORD || token->kind == TOKEN_SYMBOL) && *token->text == *text &&
           strcmp(token->text, text) == 0;
}

bool looking_at(const struct parser *p, const char *text)
{
    return !failed(p->c) && token_is(&p->token, text);
}

bool take(struct parser *p, const char *text)
{
    bool found = looking_at(p, text);
    if (found)
        advance(p);
    return found;
}

void fail_expected(struct parser *p, const char *wanted)
{
    const struct token *token = &p->token;
    if (token->kind == TOKEN_END)
        fail_at(p->c, &token->place, "expected %s, but the text ends here", wanted);
    else
        fail_at(p->c, &token->place, "expected %s, but found '%.*s'", wanted,
                (int)MIN(token->end - token->place.at, MAX_NAME_LENGTH), token->place.at);
    advance(p);
}

void expect(struct parser *p, const char *text)
{
    if (take(p, text))
        return;
    g_autofree char *quoted = g_strdup_printf("'%s'", text);
    fail_expected(p, quoted);
}

bool is_name(const struct token *token)
{
    return token->kind == TOKEN_WORD && !g_strv_contains(reserved, token->text);
}

const char *expect_name(struct parser *p, const char *wanted)
{
    if (!is_name(&p->token)) {
        fail_expected(p, wanted);
        return "";
    }
    const char *name = p->token.text;
    advance(p);
    return name;
}

bool descend(struct parser *p)
{
    if (p->depth >= MAX_SYNTAX_DEPTH)
        fail_as(p->c, FAILURE_FATAL, WEFT_LIMIT, &p->token.place,
                "this is nested more than %d deep", MAX_SYNTAX_DEPTH);
    p->depth += !failed(p->c);
    return !failed(p->c);
}

struct node *new_node(struct parser *p, enum node_kind kind)
{
    struct node *node = allocate(p->c, &p->c->lasting, sizeof *node);
    node->kind = kind;
    node->place = p->token.place;
    return node;
}

static bool at_closing(const struct parser *p, const char *closing)
{
    return closing ? looking_at(p, closing) : p->token.kind == TOKEN_END;
}

struct node *parse_list(struct parser *p, struct node *(*parse_item)(struct parser *),
                        const char *closing)
{
    struct node *first = NULL, **tail = &first;
    while (!failed(p->c) && !at_closing(p, closing)) {
        *tail = parse_item(p);
        tail = &(*tail)->next;
        if (!take(p, ",") && !at_closing(p, closing)) {
            g_autofree char *wanted = closing ? g_strdup_printf("',' or '%s'", closing) : NULL;
            fail_expected(p, wanted ? wanted : "an operator or the end");
        }
    }
    advance(p);
    return first;
}
