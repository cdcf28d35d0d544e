/* A formula as Verilog. Every operand is brought to the width of its operation, so no rule of the
 * language for widths or signs comes into play. */
#include "hardware/circuits/routing_formula.h"
#include "hardware/verilog/verilog.h"

#include <inttypes.h>
#include <string.h>

static void write_number(FILE *stream, int64_t value, unsigned bits)
{
    fprintf(stream, "%u'd%" PRIu64, bits, (uint64_t)value & (UINT64_MAX >> (64 - bits)));
}

/* A quotient, a remainder and a shift to the right are made as wide as their operands. */
static unsigned declared_bits(const struct formula *formula, uint32_t t)
{
    const struct term *term = &formula->program.terms.items[t];
    if (term->operation == OPERATION_DIVIDE || term->operation == OPERATION_REMAINDER)
        return common_bits(formula, term);
    if (term->operation == OPERATION_SHIFT_RIGHT)
        return MAX(term_bits(formula, term->operands[0]), term_bits(formula, t));
    return term_bits(formula, t);
}

static void name_term(const struct formula *formula, uint32_t t, char name[static 24])
{
    const struct term *term = &formula->program.terms.items[t];
    if (term->operation == OPERATION_AT)
        g_snprintf(name, 24, "AT_%" PRId64, term->value);
    else if (term->operands[0] == WEFT_NONE)
        g_strlcpy(name,
                  term->operation == OPERATION_MODEL ? "MODEL"
                  : term->operation == OPERATION_TO  ? "address"
                  : term->operation == OPERATION_VC  ? "in_class"
                                                     : "FROM",
                  24);
    else
        g_snprintf(name, 24, "%c%u", term->reads & (READS_TO | READS_VC) ? 't' : 'T', t);
}

static void write_operand(FILE *stream, const struct formula *formula, uint32_t t, unsigned bits)
{
    const struct term *term = &formula->program.terms.items[t];
    unsigned own = MIN(term_bits(formula, t), bits);
    char name[24];
    if (term->operation == OPERATION_CONSTANT) {
        write_number(stream, term->value, bits);
        return;
    }
    name_term(formula, t, name);
    if (own < bits && term_is_signed(formula, t))
        fprintf(stream, "{{%u{%s[%u]}}, ", bits - own, name, own - 1);
    else if (own < bits)
        fprintf(stream, "{%u'd0, ", bits - own);
    fputs(name, stream);
    if (own < declared_bits(formula, t))
        fprintf(stream, "[%u:0]", own - 1);
    if (own < bits)
        fputc('}', stream);
}

/* In `form`, A and B are the operands at the width `bits`, a and b at their own, C is the third,
 * and Z is zero. */
static void write_form(FILE *stream, const struct formula *formula, const struct term *term,
                       const char *form, unsigned bits)
{
    for (; *form; form++) {
        bool is_name = g_ascii_isalpha(form[1]) || !strchr("ABCabZ", *form);
        uint32_t operand =
            is_name || *form == 'Z' ? 0 : term->operands[g_ascii_toupper(*form) - 'A'];
        if (is_name)
            fputc(*form, stream);
        else if (*form == 'Z')
            write_number(stream, 0, bits);
        else
            write_operand(stream, formula, operand,
                          g_ascii_isupper(*form) ? bits : term_bits(formula, operand));
    }
}

static void write_order(FILE *stream, const struct formula *formula, const struct term *term)
{
    bool is_signed =
        term_is_signed(formula, term->operands[0]) || term_is_signed(formula, term->operands[1]);
    static const char *const forms[2][2] = {
        {"A < B", "A <= B"}, {"$signed(A) < $signed(B)", "$signed(A) <= $signed(B)"}};
    write_form(stream, formula, term, forms[is_signed][term->operation == OPERATION_AT_MOST],
               common_bits(formula, term));
}

static void write_expression(FILE *stream, const struct formula *formula, uint32_t t)
{
    static const char *const forms[] = {
        [OPERATION_ADD] = "A + B",
        [OPERATION_SUBTRACT] = "A - B",
        [OPERATION_MULTIPLY] = "A * B",
        [OPERATION_DIVIDE] = "A / B",
        [OPERATION_REMAINDER] = "A % B",
        [OPERATION_SHIFT_LEFT] = "A << b",
        [OPERATION_SHIFT_RIGHT] = "A >> b",
        [OPERATION_AND] = "A & B",
        [OPERATION_OR] = "A | B",
        [OPERATION_XOR] = "A ^ B",
        [OPERATION_MIN] = " ? A : B",
        [OPERATION_MAX] = " ? B : A",
        [OPERATION_EQUAL] = "A == B",
        [OPERATION_UNEQUAL] = "A != B",
        [OPERATION_LESS] = "",
        [OPERATION_AT_MOST] = "",
        [OPERATION_INDEX] = "A",
        [OPERATION_LOOKUP] = "(a)",
        [OPERATION_SELECT] = "a ? B : C",
    };
    const struct term *term = &formula->program.terms.items[t];
    enum operation operation = term->operation;
    const char *form = forms[operation];
    unsigned bits = declared_bits(formula, t);
    if (operation == OPERATION_EQUAL || operation == OPERATION_UNEQUAL)
        bits = common_bits(formula, term);
    else if (operation >= OPERATION_MIN && operation <= OPERATION_AT_MOST)
        write_order(stream, formula, term);
    else if (operation == OPERATION_LOOKUP)
        fprintf(stream, "item%u", t);
    else if (operation == OPERATION_SELECT && term_bits(formula, term->operands[0]) > 1)
        fputc('|', stream);
    else if (operation == OPERATION_SHIFT_RIGHT && term_is_signed(formula, term->operands[0]))
        form = "$signed(A) >>> b";
    else if ((operation == OPERATION_DIVIDE || operation == OPERATION_REMAINDER) &&
             formula->program.terms.items[term->operands[1]].reads)
        write_form(stream, formula, term, "B == Z ? Z : ", bits);
    write_form(stream, formula, term, form, bits);
}

static void write_lookup(FILE *stream, const struct formula *formula, uint32_t t)
{
    const struct term *term = &formula->program.terms.items[t];
    struct bounds reach = term_bounds(formula, term->operands[0]);
    unsigned index_width = term_bits(formula, term->operands[0]), bits = term_bits(formula, t);
    fprintf(stream, "    function [%u:0] item%u(input [%u:0] index);\n        case (index)\n",
            bits - 1, t, index_width - 1);
    for (int64_t i = reach.low; i <= reach.high; i++) {
        if (i < reach.high)
            fprintf(stream, "%12s%u'd%" PRId64 ": item%u = ", "", index_width, i, t);
        else
            fprintf(stream, "%12sdefault: item%u = ", "", t);
        write_number(stream, formula_item(formula, term, i), bits);
        fputs(";\n", stream);
    }
    fputs("        endcase\n    endfunction\n", stream);
}

static bool is_parameter(const struct term *term)
{
    return term->operands[0] == WEFT_NONE && term->reads & (READS_AT | READS_FROM);
}

static void write_term(FILE *stream, const struct formula *formula, uint32_t t)
{
    const struct term *term = &formula->program.terms.items[t];
    char name[24];
    name_term(formula, t, name);
    if (term->operation == OPERATION_FROM)
        fprintf(stream, "    localparam [%u:0] FROM = IN_PORT[%u:0];\n", term_bits(formula, t) - 1,
                term_bits(formula, t) - 1);
    if (term->operands[0] == WEFT_NONE)
        return;
    if (term->operation == OPERATION_LOOKUP)
        write_lookup(stream, formula, t);
    fprintf(stream, "    %s [%u:0] %s = ", name[0] == 't' ? "wire" : "localparam",
            declared_bits(formula, t) - 1, name);
    write_expression(stream, formula, t);
    fputs(";\n", stream);
}

void formula_write(FILE *stream, const struct formula *formula, const struct circuit *circuit)
{
    fputs("\n// The route ", stream);
    verilog_quote(stream, circuit->table->program->traits.name);
    fputs(" at ", stream);
    verilog_quote(stream, circuit->network->arrays[formula->array].name);
    fprintf(stream, ". AT_0 is at[0], and so on.\nmodule weft_route_%u #(\n", formula->array);
    for (size_t i = 0; i < formula->live.count; i++) {
        uint32_t t = formula->live.items[i];
        const struct term *term = &formula->program.terms.items[t];
        char name[24];
        name_term(formula, t, name);
        if (is_parameter(term) && term->operation != OPERATION_FROM)
            fprintf(stream, "    parameter [%u:0] %s = 0,\n", term_bits(formula, t) - 1, name);
    }
    unsigned port_bits = term_bits(formula, formula->port),
             vc_bits = index_bits(circuit->spec.classes);
    fprintf(stream,
            "    parameter IN_PORT = 0\n"
            ") (\n"
            "    input  wire [%u:0] address,\n"
            "    input  wire [%u:0] in_class,\n"
            "    output wire [%u:0] port,\n"
            "    output wire [%u:0] vc\n"
            ");\n",
            circuit->address_bits - 1, vc_bits - 1, port_bits - 1, vc_bits - 1);
    for (size_t i = 0; i < formula->live.count; i++)
        write_term(stream, formula, formula->live.items[i]);
    fputs("    assign port = ", stream);
    write_operand(stream, formula, formula->port, port_bits);
    fputs(";\n    assign vc = ", stream);
    write_operand(stream, formula, formula->vc, vc_bits);
    fputs(";\nendmodule\n", stream);
}

void formula_instantiate(FILE *stream, const struct formula *formula, const weft_network *network,
                         uint32_t vertex)
{
    fprintf(stream, "    weft_route_%u #(", formula->array);
    for (size_t i = 0; i < formula->live.count; i++) {
        uint32_t t = formula->live.items[i];
        const struct term *term = &formula->program.terms.items[t];
        if (!is_parameter(term) || term->operation == OPERATION_FROM)
            continue;
        char name[24];
        name_term(formula, t, name);
        fprintf(stream, ".%s(", name);
        write_number(stream, formula_input(term, network, (struct circuit_query){vertex}),
                     term_bits(formula, t));
        fputs("), ", stream);
    }
    fputs(".IN_PORT(IN_PORT))\n"
          "        route (.address(address), .in_class(in_class), .port(port), .vc(vc));\n",
          stream);
}
