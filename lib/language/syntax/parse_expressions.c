#include "language/syntax/parser.h"

enum precedence {
    BINDS_OR = 1,
    BINDS_AND,
    BINDS_COMPARISON,
    BINDS_RANGE,
    BINDS_BIT_OR,
    BINDS_BIT_XOR,
    BINDS_BIT_AND,
    BINDS_SHIFT,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_POWER,
};

static const struct infix {
    const char *text;
    enum precedence precedence;
    enum node_kind kind;
    enum operation operation;
    bool swaps; /* a > b is b < a */
} infixes[] = {
    {"||", BINDS_OR, NODE_OR},
    {"or", BINDS_OR, NODE_OR},
    {"&&", BINDS_AND, NODE_AND},
    {"and", BINDS_AND, NODE_AND},
    {"==", BINDS_COMPARISON, NODE_ARITHMETIC, OPERATION_EQUAL},
    {"!=", BINDS_COMPARISON, NODE_ARITHMETIC, OPERATION_UNEQUAL},
    {"<", BINDS_COMPARISON, NODE_ARITHMETIC, OPERATION_LESS},
    {"<=", BINDS_COMPARISON, NODE_ARITHMETIC, OPERATION_AT_MOST},
    {">", BINDS_COMPARISON, NODE_ARITHMETIC, OPERATION_LESS, true},
    {">=", BINDS_COMPARISON, NODE_ARITHMETIC, OPERATION_AT_MOST, true},
    {"..<", BINDS_RANGE, NODE_RANGE},
    {"|", BINDS_BIT_OR, NODE_ARITHMETIC, OPERATION_OR},
    {"^", BINDS_BIT_XOR, NODE_ARITHMETIC, OPERATION_XOR},
    {"&", BINDS_BIT_AND, NODE_ARITHMETIC, OPERATION_AND},
    {"<<", BINDS_SHIFT, NODE_ARITHMETIC, OPERATION_SHIFT_LEFT},
    {">>", BINDS_SHIFT, NODE_ARITHMETIC, OPERATION_SHIFT_RIGHT},
    {"+", BINDS_SUM, NODE_ARITHMETIC, OPERATION_ADD},
    {"-", BINDS_SUM, NODE_ARITHMETIC, OPERATION_SUBTRACT},
    {"*", BINDS_PRODUCT, NODE_ARITHMETIC, OPERATION_MULTIPLY},
    {"/", BINDS_PRODUCT, NODE_ARITHMETIC, OPERATION_DIVIDE},
    {"%", BINDS_PRODUCT, NODE_ARITHMETIC, OPERATION_REMAINDER},
    {"**", BINDS_POWER, NODE_ARITHMETIC, OPERATION_POWER},
};

static struct node *parse_operators(struct parser *p, enum precedence least);

static struct node *parse_loop_clause(struct parser *p)
{
    struct node *loop = new_node(p, NODE_FOR);
    loop->name = expect_name(p, "the name of a loop variable");
    expect(p, "in");
    loop->left = parse_expression(p);
    return loop;
}

struct node *parse_clauses(struct parser *p, enum node_kind filter, struct node **innermost)
{
    struct node *outermost = parse_loop_clause(p), *last = outermost;
    for (;; last = last->body) {
        bool more = take(p, ",");
        if (take(p, "if")) {
            last->body = new_node(p, filter);
            last->body->left = parse_expression(p);
        } else if (take(p, "for") || (more && p->token.kind == TOKEN_WORD)) {
            last->body = parse_loop_clause(p);
        } else {
            *innermost = last;
            return outermost;
        }
    }
}

/* [a, b, c] or [f(i) for i in ...] */
static struct node *parse_tuple(struct parser *p)
{
    struct node *tuple = new_node(p, NODE_TUPLE);
    advance(p);
    if (take(p, "]"))
        return tuple;
    struct node *first = parse_expression(p);
    if (take(p, "for")) {
        struct node *innermost;
        tuple->kind = NODE_COMPREHENSION;
        tuple->body = parse_clauses(p, NODE_FILTER, &innermost);
        innermost->body = new_node(p, NODE_YIELD);
        innermost->body->left = first;
        expect(p, "]");
        return tuple;
    }
    tuple->list = first;
    if (take(p, ","))
        first->next = parse_list(p, parse_expression, "]");
    else if (!take(p, "]"))
        fail_expected(p, "',' or ']'");
    return tuple;
}

static struct node *parse_atom(struct parser *p)
{
    struct node *node = new_node(p, NODE_INTEGER);
    const struct token *token = &p->token;
    if (token->kind == TOKEN_INTEGER) {
        node->integer = token->integer;
    } else if (token->kind == TOKEN_REAL) {
        node->kind = NODE_REAL;
        node->real = token->real;
        node->dimension = token->dimension;
    } else if (token->kind == TOKEN_STRING) {
        node->kind = NODE_STRING;
        node->text = token->text;
    } else if (looking_at(p, "true") || looking_at(p, "false")) {
        node->kind = NODE_BOOLEAN;
        node->integer = looking_at(p, "true");
    } else if (is_name(token)) {
        node->kind = NODE_NAME;
        node->name = token->text;
    } else {
        fail_expected(p, "a value");
    }
    advance(p);
    return node;
}

static struct node *parse_primary(struct parser *p)
{
    if (looking_at(p, "["))
        return parse_tuple(p);
    if (!take(p, "("))
        return parse_atom(p);
    struct node *inner = parse_expression(p);
    if (looking_at(p, ","))
        fail_at(p->c, &p->token.place, "a tuple is written in square brackets, as in [1, 2]");
    expect(p, ")");
    return inner;
}

static struct node *parse_argument(struct parser *p)
{
    struct node *argument = new_node(p, NODE_ITEM);
    if (token_is(&p->ahead, "=")) {
        argument->name = expect_name(p, "the name of a parameter");
        advance(p);
    }
    argument->left = parse_expression(p);
    return argument;
}

static struct node *wrap(struct parser *p, enum node_kind kind, struct node *left)
{
    struct node *node = new_node(p, kind);
    node->place = left->place;
    node->left = left;
    return node;
}

static const struct builtin *builtin_named(const struct node *callee)
{
    for (size_t i = 0; callee->kind == NODE_NAME && builtin_at(i); i++) {
        if (g_str_equal(builtin_at(i)->name, callee->name))
            return builtin_at(i);
    }
    return NULL;
}

/* A bracket that starts a line starts a new statement. */
static struct node *parse_postfix(struct parser *p)
{
    for (struct node *node = parse_primary(p);;) {
        if (take(p, ".")) {
            node = wrap(p, NODE_MEMBER, node);
            node->place = p->token.place;
            node->name = expect_name(p, "a name after the dot");
        } else if (!p->token.starts_line && take(p, "[")) {
            node = wrap(p, NODE_SUBSCRIPT, node);
            node->list = parse_list(p, parse_expression, "]");
        } else if (!p->token.starts_line && take(p, "(")) {
            node = wrap(p, NODE_CALL, node);
            node->builtin = failed(p->c) ? NULL : builtin_named(node->left);
            node->list = parse_list(p, parse_argument, ")");
        } else {
            return node;
        }
    }
}

static struct node *parse_prefix(struct parser *p)
{
    bool is_word = looking_at(p, "not");
    if (!is_word && !looking_at(p, "-") && !looking_at(p, "!"))
        return parse_postfix(p);
    struct node *node = new_node(p, looking_at(p, "-") ? NODE_NEGATE : NODE_NOT);
    advance(p);
    node->left = parse_operators(p, is_word ? BINDS_COMPARISON : BINDS_POWER);
    return node;
}

static const struct infix *infix_here(const struct parser *p)
{
    for (size_t i = 0; i < G_N_ELEMENTS(infixes); i++) {
        if (looking_at(p, infixes[i].text))
            return &infixes[i];
    }
    return NULL;
}

static struct node *parse_operators(struct parser *p, enum precedence least)
{
    if (!descend(p))
        return new_node(p, NODE_INTEGER);
    struct node *left = parse_prefix(p);
    bool compared = false;
    for (const struct infix *infix; (infix = infix_here(p)) && infix->precedence >= least;) {
        struct node *node = new_node(p, infix->kind);
        if (compared && infix->precedence == BINDS_COMPARISON)
            fail(p->c, node, "comparisons do not chain" REMEDY "write a < b && b < c");
        compared = infix->precedence == BINDS_COMPARISON;
        advance(p);
        struct node *right = parse_operators(p, MIN(infix->precedence + 1, BINDS_POWER));
        node->operation = infix->operation;
        node->text = infix->text;
        node->left = infix->swaps ? right : left;
        node->right = infix->swaps ? left : right;
        left = node;
    }
    p->depth--;
    return left;
}

struct node *parse_expression(struct parser *p)
{
    struct node *condition = parse_operators(p, BINDS_OR);
    if (!looking_at(p, "?") || !descend(p))
        return condition;
    struct node *choice = new_node(p, NODE_CHOICE);
    advance(p);
    choice->left = condition;
    choice->body = parse_expression(p);
    expect(p, ":");
    choice->right = parse_expression(p);
    p->depth--;
    return choice;
}

struct node *parse_call(struct parser *p)
{
    struct node *callee = new_node(p, NODE_NAME);
    callee->name = expect_name(p, "a call such as mesh(8, 8)");
    struct node *call = wrap(p, NODE_CALL, callee);
    if (take(p, "("))
        call->list = parse_list(p, parse_argument, ")");
    return call;
}

struct node *parse_whole_call(compiler *c, const struct source_file *source)
{
    struct parser p = parser_start(c, source);
    struct node *call = parse_call(&p);
    take(&p, ";");
    if (p.token.kind != TOKEN_END)
        fail_expected(&p, "nothing after the call");
    return call;
}

struct node *parse_whole_arguments(compiler *c, const struct source_file *source)
{
    struct parser p = parser_start(c, source);
    return parse_list(&p, parse_argument, NULL);
}
