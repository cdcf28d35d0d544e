#include "language/syntax/parser.h"

static const struct type types[] = {
    {"int", VALUE_INTEGER},
    {"bool", VALUE_BOOLEAN},
    {"real", VALUE_REAL},
    {"string", VALUE_STRING},
    {"cable", VALUE_CABLE},
    {"bandwidth", VALUE_REAL, DIMENSION_BANDWIDTH},
    {"time", VALUE_REAL, DIMENSION_TIME},
    {"length", VALUE_REAL, DIMENSION_LENGTH},
    {"power", VALUE_REAL, DIMENSION_POWER},
    {"energy", VALUE_REAL, DIMENSION_ENERGY},
};

static struct node *parse_statement(struct parser *p);

/* Takes the keyword and the name after it. */
static struct node *start_declaration(struct parser *p, enum node_kind kind)
{
    const char *help = p->token.help;
    advance(p);
    struct node *node = new_node(p, kind);
    node->help = help;
    node->name = expect_name(p, "a name");
    return node;
}

/* Fills a block up to its closing brace, or a file up to its end. */
static void parse_items(struct parser *p, struct node *block,
                        struct node *(*parse_item)(struct parser *), bool in_braces)
{
    for (struct node **tail = &block->list; !failed(p->c);) {
        if (take(p, ";") || take(p, ","))
            continue;
        if (in_braces && p->token.kind == TOKEN_END)
            fail(p->c, block, "this '{' is never closed");
        if (p->token.kind == TOKEN_END || (in_braces && take(p, "}")))
            return;
        *tail = parse_item(p);
        for (; *tail && !failed(p->c); tail = &(*tail)->next) {
            enum node_kind kind = (*tail)->kind;
            block->flag |= kind == NODE_LET || kind == NODE_FUNCTION || kind == NODE_CABLE;
        }
    }
}

static struct node *parse_braces(struct parser *p, struct node *(*parse_item)(struct parser *))
{
    struct node *block = new_node(p, NODE_BLOCK);
    if (looking_at(p, "="))
        fail(p->c, block, "expected '{', but found '='; a comparison is written ==");
    expect(p, "{");
    if (descend(p)) {
        parse_items(p, block, parse_item, true);
        p->depth--;
    }
    return block;
}

static struct node *parse_block(struct parser *p, enum setting setting)
{
    enum setting outer = p->setting;
    p->setting = setting;
    struct node *block = parse_braces(p, parse_statement);
    p->setting = outer;
    return block;
}

static struct node *parse_if_of(struct parser *p, struct node *(*parse_item)(struct parser *))
{
    struct node *node = new_node(p, NODE_IF);
    advance(p);
    node->left = parse_expression(p);
    node->body = parse_braces(p, parse_item);
    if (take(p, "else") && descend(p)) {
        node->right =
            looking_at(p, "if") ? parse_if_of(p, parse_item) : parse_braces(p, parse_item);
        p->depth--;
    }
    return node;
}

static struct node *parse_if(struct parser *p)
{
    return parse_if_of(p, parse_statement);
}

static struct node *parse_for(struct parser *p)
{
    struct node *innermost;
    advance(p);
    struct node *loop = parse_clauses(p, NODE_IF, &innermost);
    innermost->body = parse_block(p, p->setting == IN_NETWORK ? IN_LOOP : p->setting);
    return loop;
}

static struct node *parse_let(struct parser *p)
{
    struct node *node = start_declaration(p, NODE_LET);
    expect(p, "=");
    node->left = parse_expression(p);
    return node;
}

static struct node *parse_require(struct parser *p)
{
    struct node *node = new_node(p, NODE_REQUIRE);
    advance(p);
    node->left = parse_expression(p);
    for (struct node **tail = &node->list; take(p, ",") && !looking_at(p, "}");
         tail = &(*tail)->next)
        *tail = parse_expression(p);
    return node;
}

static const struct type *parse_type(struct parser *p)
{
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (take(p, types[i].name))
            return &types[i];
    }
    fail_expected(
        p, "a type: int, bool, real, string, cable, bandwidth, time, length, power or energy");
    return types;
}

static struct node *parse_parameter(struct parser *p)
{
    struct node *node = new_node(p, NODE_PARAMETER);
    node->help = p->token.help;
    node->name = expect_name(p, "the name of a parameter");
    node->type = take(p, ":") ? parse_type(p) : types;
    node->is_variadic = take(p, "...");
    node->is_list = node->is_variadic || take(p, "[");
    if (node->is_list && !node->is_variadic)
        expect(p, "]");
    if (take(p, "=")) {
        const char *start = p->token.place.at;
        node->left = parse_expression(p);
        node->text = failed(p->c) ? "" : keep_text(p->c, start, p->previous_end - start);
    }
    return node;
}

static struct node *parse_function_parameter(struct parser *p)
{
    struct node *node = new_node(p, NODE_PARAMETER);
    node->name = expect_name(p, "the name of a parameter");
    if (looking_at(p, ":") || looking_at(p, "="))
        fail_at(p->c, &p->token.place, "a function's parameters have no types or defaults");
    return node;
}

/* at: pod.leaf */
static struct node *parse_route_parameter(struct parser *p)
{
    struct node *node = new_node(p, NODE_PARAMETER);
    node->name = expect_name(p, "at, to, vc or from");
    if (!take(p, ":"))
        return node;
    node->left = new_node(p, NODE_NAME);
    g_autoptr(GString) path = g_string_new(expect_name(p, "the name of a vertex array"));
    while (take(p, "."))
        g_string_append_printf(path, ".%s", expect_name(p, "a name after the dot"));
    node->text = keep_text(p->c, path->str, path->len);
    return node;
}

static struct node *parse_parameters(struct parser *p, struct node *(*parse_one)(struct parser *))
{
    expect(p, "(");
    struct node *list = parse_list(p, parse_one, ")");
    size_t count = 0;
    for (const struct node *node = list; node && !failed(p->c); node = node->next) {
        if (++count > MAX_PARAMETERS)
            fail_limit(p->c, node, "there can be at most %d parameters", MAX_PARAMETERS);
    }
    return list;
}

/* { let ...  let ...  result } */
static struct node *parse_locals(struct parser *p)
{
    struct node *node = new_node(p, NODE_LOCALS);
    advance(p);
    for (struct node **tail = &node->list; looking_at(p, "let"); tail = &(*tail)->next) {
        *tail = parse_let(p);
        take(p, ";");
    }
    node->left = parse_expression(p);
    take(p, ";");
    expect(p, "}");
    return node;
}

static struct node *parse_function(struct parser *p)
{
    struct node *node = start_declaration(p, NODE_FUNCTION);
    node->list = parse_parameters(p, parse_function_parameter);
    if (!looking_at(p, "{"))
        expect(p, "=");
    node->body = looking_at(p, "{") ? parse_locals(p) : parse_expression(p);
    return node;
}

static struct node *parse_network(struct parser *p)
{
    struct node *node = start_declaration(p, NODE_NETWORK);
    if (!looking_at(p, "{"))
        node->list = parse_parameters(p, parse_parameter);
    node->body = parse_block(p, IN_NETWORK);
    return node;
}

static struct node *parse_route(struct parser *p)
{
    struct node *node = start_declaration(p, NODE_ROUTE);
    node->list = parse_parameters(p, parse_route_parameter);
    node->body = parse_block(p, IN_ROUTE);
    return node;
}

static struct node *parse_detour(struct parser *p)
{
    struct node *node = new_node(p, NODE_DETOUR);
    advance(p);
    expect(p, "via");
    node->left = parse_expression(p);
    return node;
}

static struct node *parse_import(struct parser *p)
{
    advance(p);
    struct node *node = new_node(p, NODE_IMPORT);
    if (p->token.kind == TOKEN_STRING) {
        node->text = p->token.text;
        advance(p);
    } else {
        node->name = expect_name(p, "a file's name in quotes, or a family's");
        if (looking_at(p, "."))
            fail(p->c, node, "a file's name is written in double quotes");
    }
    return node;
}

/* Whether the list of ports goes on after a comma, or another attribute has begun. */
static bool is_another_port(const struct parser *p)
{
    return is_name(&p->token) && !token_is(&p->ahead, "=") &&
           !(looking_at(p, "port") && is_name(&p->ahead));
}

static struct node *parse_ports(struct parser *p)
{
    struct node *first = NULL, **tail = &first;
    advance(p);
    do {
        struct node *port = *tail = new_node(p, NODE_PORT);
        port->name = expect_name(p, "the name of a port");
        if (take(p, "[")) {
            port->left = parse_expression(p);
            expect(p, "]");
        }
        tail = &port->next;
    } while (take(p, ",") && is_another_port(p));
    return first;
}

static struct node *parse_attribute(struct parser *p)
{
    if (looking_at(p, "if"))
        return parse_if_of(p, parse_attribute);
    if (looking_at(p, "port") && !token_is(&p->ahead, "="))
        return parse_ports(p);
    if (p->token.kind == TOKEN_INTEGER && p->previous_end == p->token.place.at)
        fail_at(p->c, &p->token.place,
                "a number has no commas" REMEDY "write 24000, 24_000 or 2.5");
    struct node *node = new_node(p, NODE_ITEM);
    node->name = expect_name(p, "an attribute, as in price = 100");
    expect(p, "=");
    node->left = parse_expression(p);
    return node;
}

static struct node *parse_attributes(struct parser *p)
{
    return looking_at(p, "{") ? parse_braces(p, parse_attribute) : NULL;
}

static struct node *parse_cable(struct parser *p)
{
    struct node *node = start_declaration(p, NODE_CABLE);
    node->flag = p->setting == IN_LOOP;
    node->body = parse_braces(p, parse_attribute);
    return node;
}

static struct node *parse_technology(struct parser *p)
{
    struct node *node = new_node(p, NODE_TECHNOLOGY);
    node->flag = p->setting == IN_FILE;
    advance(p);
    expect(p, "=");
    node->left = parse_expression(p);
    return node;
}

static struct node *parse_extent(struct parser *p)
{
    struct node *node = new_node(p, NODE_ITEM);
    if (token_is(&p->ahead, "in")) {
        node->name = expect_name(p, "the name of an index");
        advance(p);
    }
    node->left = parse_expression(p);
    return node;
}

static struct node *parse_vertices(struct parser *p)
{
    weft_kind kind = looking_at(p, "switch") ? WEFT_SWITCH
                     : looking_at(p, "host") ? WEFT_HOST
                                             : WEFT_NODE;
    struct node *node = start_declaration(p, NODE_VERTICES);
    node->integer = kind;
    if (take(p, "["))
        node->list = parse_list(p, parse_extent, "]");
    if (looking_at(p, ",") && is_name(&p->ahead) && !p->ahead.starts_line)
        fail_at(p->c, &p->token.place, "each array needs a declaration of its own");
    node->body = parse_attributes(p);
    return node;
}

static struct node *parse_use(struct parser *p)
{
    advance(p);
    struct node *node = new_node(p, NODE_USE);
    if (token_is(&p->ahead, "=") || token_is(&p->ahead, "[")) {
        node->name = expect_name(p, "a name");
        if (take(p, "["))
            node->list = parse_list(p, parse_extent, "]");
        expect(p, "=");
    }
    if (p->token.kind == TOKEN_STRING) {
        if (!node->name || node->list)
            fail(p->c, node, "a file is used once, under a name, as in use old = \"fabric.txt\"");
        node->text = p->token.text;
        advance(p);
        return node;
    }
    node->left = parse_call(p);
    if (take(p, ":"))
        node->right = parse_expression(p);
    node->body = parse_attributes(p);
    return node;
}

static struct node *parse_offer(struct parser *p)
{
    struct node *node = new_node(p, looking_at(p, "send") ? NODE_SEND : NODE_OFFER);
    advance(p);
    node->left = parse_expression(p);
    if (take(p, "on"))
        node->right = parse_expression(p);
    node->flag = take(p, "escape");
    return node;
}

static struct node *parse_link(struct parser *p)
{
    struct node *node = new_node(p, NODE_LINK);
    node->left = parse_expression(p);
    node->flag = take(p, "->");
    if (!node->flag && !take(p, "--"))
        fail_expected(p, "a link, with '--' or '->'");
    node->right = parse_expression(p);
    if (looking_at(p, "--") || looking_at(p, "->"))
        fail_at(p->c, &p->token.place,
                "links do not chain" REMEDY "write each on a line of its own");
    if (take(p, ":") && !looking_at(p, "{"))
        node->list = parse_expression(p);
    node->body = parse_attributes(p);
    return node;
}

/* Only the brace tells explore(a, b) { ... } from a link that starts with a function's call. */
static bool starts_explore(const struct parser *p)
{
    if (!looking_at(p, "explore") || !token_is(&p->ahead, "("))
        return false;
    struct parser scout = *p;
    advance(&scout);
    advance(&scout);
    while (is_name(&scout.token) || looking_at(&scout, ",") || looking_at(&scout, ":"))
        advance(&scout);
    return take(&scout, ")") && looking_at(&scout, "{");
}

static struct node *parse_explore(struct parser *p)
{
    struct node *node = new_node(p, NODE_EXPLORE);
    if (p->depth > 1)
        fail(p->c, node,
             "'explore' belongs directly within a network" REMEDY "put the 'if' inside it");
    advance(p);
    node->list = parse_parameters(p, parse_function_parameter);
    const struct node *second = node->list && !failed(p->c) ? node->list->next : NULL;
    if (!second || second->next || g_str_equal(node->list->name, "radix"))
        fail(p->c, node, "expected explore(endpoints, radix), with two names in that order");
    node->body = parse_block(p, IN_EXPLORE);
    return node;
}

static struct node *parse_try(struct parser *p)
{
    if (!token_is(&p->ahead, "("))
        fail_at(p->c, &p->ahead.place, "expected the network's arguments, as in try(leaves = 8)");
    struct node *node = new_node(p, NODE_TRY);
    node->list = parse_call(p)->list;
    return node;
}

enum {
    IN_BODY = IN_NETWORK | IN_LOOP | IN_ROUTE | IN_EXPLORE
};

#define IN_NETWORK_ONLY "within a network, outside its loops and routes"

static const struct statement {
    const char *keyword;
    struct node *(*parse)(struct parser *p);
    unsigned settings;
    const char *belongs;
} statements[] = {
    {"let", parse_let, IN_FILE | IN_BODY},
    {"fn", parse_function, IN_FILE | IN_BODY},
    {"require", parse_require, IN_FILE | IN_BODY},
    {"if", parse_if, IN_BODY, "within a network"},
    {"for", parse_for, IN_BODY, "within a network"},
    {"import", parse_import, IN_FILE, "outside any network"},
    {"network", parse_network, IN_FILE, "outside any other network; is a '}' missing?"},
    {"cable", parse_cable, IN_FILE | IN_NETWORK | IN_LOOP, "outside routes and explore blocks"},
    {"technology", parse_technology, IN_FILE | IN_NETWORK, "outside loops and routes"},
    {"node", parse_vertices, IN_NETWORK, IN_NETWORK_ONLY},
    {"switch", parse_vertices, IN_NETWORK, IN_NETWORK_ONLY},
    {"host", parse_vertices, IN_NETWORK, IN_NETWORK_ONLY},
    {"use", parse_use, IN_NETWORK, IN_NETWORK_ONLY},
    {"route", parse_route, IN_NETWORK, IN_NETWORK_ONLY},
    {"detour", parse_detour, IN_NETWORK | IN_LOOP, "within a network, outside its routes"},
    {"send", parse_offer, IN_ROUTE, "within a route"},
    {"offer", parse_offer, IN_ROUTE, "within a route"},
    {"explore", parse_explore, IN_NETWORK, IN_NETWORK_ONLY},
    {"try", parse_try, IN_EXPLORE, "within an explore block"},
};

/* In host[0] -- leaf, the first word is only a name. */
static bool may_start_link(const struct parser *p)
{
    bool links_allowed = p->setting == IN_NETWORK || p->setting == IN_LOOP;
    bool two_words = p->ahead.kind == TOKEN_WORD || p->ahead.kind == TOKEN_STRING;
    bool setting = looking_at(p, "technology") && token_is(&p->ahead, "=");
    return links_allowed && !setting && (looking_at(p, "(") || (is_name(&p->token) && !two_words));
}

static struct node *parse_statement(struct parser *p)
{
    if (may_start_link(p) && !starts_explore(p))
        return parse_link(p);
    for (size_t i = 0; i < G_N_ELEMENTS(statements); i++) {
        const struct statement *statement = &statements[i];
        if (!looking_at(p, statement->keyword))
            continue;
        if (!(statement->settings & p->setting))
            fail_at(p->c, &p->token.place, "'%s' belongs %s", statement->keyword,
                    statement->belongs);
        return statement->parse(p);
    }
    struct suggestion nearest = {.word = p->token.kind == TOKEN_WORD ? p->token.text : ""};
    for (size_t i = 0; i < G_N_ELEMENTS(statements); i++)
        suggestion_offer(&nearest, statements[i].keyword);
    if (nearest.best)
        fail_at(p->c, &p->token.place, "unknown statement '%s'%s", nearest.word,
                did_you_mean(p->c, nearest.best));
    fail_expected(p, p->setting == IN_FILE      ? "network, cable, import, let or fn"
                     : p->setting == IN_ROUTE   ? "send, offer, if, for or let"
                     : p->setting == IN_EXPLORE ? "try, if, for or let"
                                                : "a declaration, a loop or a link");
    return new_node(p, NODE_BLOCK);
}

struct node *parse_file(compiler *c, const struct source_file *source)
{
    struct parser p = parser_start(c, source);
    struct node *block = new_node(&p, NODE_BLOCK);
    parse_items(&p, block, parse_statement, false);
    return block;
}
