/* The grammar of explore blocks. */
#include "language/syntax/parser.h"

/* Only the brace tells explore(a, b) { ... } from a link that starts with a function's call. */
bool starts_explore(const struct parser *p)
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

struct node *parse_explore(struct parser *p)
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

struct node *parse_try(struct parser *p)
{
    if (!token_is(&p->ahead, "("))
        fail_at(p->c, &p->ahead.place, "expected the network's arguments, as in try(leaves = 8)");
    struct node *node = new_node(p, NODE_TRY);
    node->list = parse_call(p)->list;
    return node;
}
