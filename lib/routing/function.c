#include "routing/function.h"

#include "base/error.h"
#include "base/search.h"

weft_status routing_function_init(routing_function *function, const struct routing_methods *methods,
                                  const weft_network *network, const bool *also, weft_error *error)
{
    *function = (routing_function){methods, network, .vc_limit = 1};
    function->has_rules = pool_new(&function->memory, bool, network->vertex_count);
    function->reads_port = pool_new(&function->memory, bool, network->vertex_count);
    if (function->memory.failed)
        return weft_out_of_memory(error);
    for (uint32_t v = 0; v < network->vertex_count; v++)
        function->has_rules[v] =
            is_router(network, v) || out_degree(network, v) > 1 || (also && also[v]);
    return sources_find(network, function->has_rules, WEFT_NONE, &function->memory,
                        &function->sources, error);
}

const struct rule_case *port_cases(unsigned last, pool *owner)
{
    struct rule_case *cases = pool_new(owner, struct rule_case, last + 1);
    for (unsigned port = 0; cases && port <= last; port++)
        cases[port] = (struct rule_case){WEFT_ANY, WEFT_ANY, {port, WEFT_ANY}};
    return cases;
}

static int compare_input(const void *key, const void *item)
{
    return THREE_WAY(*(const uint32_t *)key, case_input(item));
}

struct choices rule_choices(const struct rule *rule, unsigned in_port, unsigned in_vc)
{
    if (!rule->reads_port && !rule->reads_vc)
        return (struct choices){rule->cases, rule->count};
    size_t first = 0, end = 0;
    for (unsigned rank = rule->reads_port ? 0 : 2; rank < 4 && first == end; rank++) {
        uint32_t key = (rank & 2 ? WEFT_ANY : in_port) << 16 | (rank & 1 ? WEFT_ANY : in_vc);
        first = lower_bound(&key, rule->cases, rule->count, sizeof *rule->cases, compare_input);
        for (end = first; end < rule->count && case_input(&rule->cases[end]) == key;)
            end++;
    }
    return (struct choices){rule->cases + first, end - first, rule->reads_port};
}
