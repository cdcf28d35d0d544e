#include "hardware/circuits/routing_circuit.h"

#include "base/context.h"
#include "base/error.h"
#include "hardware/circuits/routing_rows.h"
#include "hardware/gates/gates.h"

static weft_status wants_compiled(const struct circuit *circuit, bool *wanted, weft_error *error)
{
    const char *form = circuit->options.routing;
    *wanted = g_strcmp0(form, "compiled") == 0;
    if (*wanted || g_strcmp0(form, "table") == 0 || (!form && !circuit->table->program))
        return WEFT_OK;
    g_auto(pool) scratch = {0};
    weft_routing_logic *logic =
        pool_new(&scratch, weft_routing_logic, circuit->network->vertex_count + 1);
    if (scratch.failed)
        return weft_out_of_memory(error);
    TRY(price_routing_logic(circuit->table, form, logic, error));
    *wanted = g_strcmp0(logic->form, "compiled") == 0;
    return WEFT_OK;
}

weft_status choose_routing_form(const struct circuit *circuit, compiled_route **compiled,
                                weft_error *error)
{
    bool wanted;
    *compiled = NULL;
    const char *obstacle = NULL;
    TRY(wants_compiled(circuit, &wanted, error));
    if (wanted)
        TRY(compiled_route_create(circuit, UINT64_MAX, compiled, &obstacle, error));
    if (obstacle && circuit->options.routing)
        return refuse_to_compile(obstacle, error);
    if (obstacle)
        context_warn(circuit->options.context, "the routing circuits are tables, since %s",
                     obstacle);
    if (circuit->table->proof.verdict.adaptive)
        context_warn(circuit->options.context,
                     "the routing is adaptive, but the hardware is not: it takes the escape where "
                     "there is one, and otherwise chooses by the address");
    return WEFT_OK;
}

weft_status routing_circuits_write(const struct circuit *circuit, const compiled_route *compiled,
                                   uint32_t only, FILE *stream, weft_error *error)
{
    fputs("// A circuit need not read all of its inputs, and its parameters may settle a "
          "comparison.\n"
          "/* verilator lint_off DECLFILENAME */\n"
          "/* verilator lint_off UNUSED */\n"
          "/* verilator lint_off UNSIGNED */\n"
          "/* verilator lint_off CMPCONST */\n",
          stream);
    if (compiled)
        compiled_route_write(stream, compiled, only);
    else
        TRY(visit_covers(circuit, only, write_cover, stream, error));
    fputs("/* verilator lint_on CMPCONST */\n"
          "/* verilator lint_on UNSIGNED */\n"
          "/* verilator lint_on UNUSED */\n",
          stream);
    return WEFT_OK;
}

void routing_circuit_instantiate(const compiled_route *compiled, uint32_t vertex, unsigned in_port,
                                 const struct routing_wires *wires, FILE *stream)
{
    fprintf(stream,
            "    weft_%s_%u #(.IN_PORT(%u)) %s (\n"
            "        .address(%s), .in_class(%s),\n"
            "        .out(%s), .out_class(%s));\n",
            compiled ? "compiled" : "table", vertex, in_port, wires->instance, wires->address,
            wires->in_class, wires->output, wires->out_class);
}
