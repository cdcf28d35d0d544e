/* The statement `technology = chip`. */
#include "network/technology.h"

#include "language/networks/elaboration.h"

void declare_technology(compiler *c, const struct node *node, struct scope *scope)
{
    struct scope *owner = node->flag ? scope : c->instance->scope;
    struct value word = evaluate_word(c, node->left, scope);
    weft_technology technology;
    if (word.kind != VALUE_STRING)
        fail_type(c, node->left, "ideal, chip or cluster", word);
    else if (owner->technology)
        fail(c, node, "the technology is given twice");
    else if (succeeded(c, node->left, technology_find(word.text, &technology, &c->error)))
        owner->technology = 1U << technology;
}

/* A network ends after those that it merges, so its own word is the last. */
void gather_technology(compiler *c, const struct instance *instance)
{
    const struct scope *scope = instance->scope;
    while (scope && !scope->technology)
        scope = scope->outer;
    if (scope && *instance->prefix)
        c->made->technologies_of_copies |= scope->technology;
    else if (scope)
        c->made->technology = scope->technology;
}

/* Chips may be joined by cables into a cluster, so copies count only where no length tells. */
void settle_technology(compiler *c, const struct node *blamed, weft_network *network)
{
    unsigned stated = c->made->technology;
    if (!stated && network->technology == WEFT_IDEAL)
        stated = c->made->technologies_of_copies;
    if (stated & (stated - 1))
        fail(c, blamed,
             "the copies are of different technologies" REMEDY
             "state one for the whole network, as in technology = cluster");
    else if (stated)
        network->technology = __builtin_ctz(stated);
}
