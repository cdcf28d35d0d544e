/* A routing table as one memory for Verilog's $readmemh. It is indexed by address, since hardware
 * cannot afford the division that a row's stride needs. */
#include "base/c_string.h"
#include "base/context.h"
#include "base/error.h"
#include "formats/tables/table_formats.h"

#include <string.h>

#define RULE_FLAG 0x80000000U

enum {
    ESCAPE_FLAG = 0x8000,
    KEEP_VC = 0x7fff,
};

static const char layout[] =
    "// Words are 32 bits. The entry of router r for address a is word r * ADDRESSES + a:\n"
    "//   0             no route\n"
    "//   bit 31 clear  leave by this port, keeping the VC\n"
    "//   bit 31 set    bits 30:0 are the index of a rule\n"
    "// A rule is a count of cases, then two words for each:\n"
    "//   {in_port[15:0], in_vc[15:0]}            ffff matches any\n"
    "//   {out_port[15:0], escape, out_vc[14:0]}  7fff keeps the VC\n"
    "// The first case that matches applies; those after it with the same first word are adaptive\n"
    "// alternatives. A packet starts on port 0, VC 0. A host with one way out needs no route.\n";

/* Rules are placed after the entries, in the order in which those first name them. */
struct writer {
    const weft_table *table;
    FILE *stream;
    VECTOR(const struct rule *) rules;
    uint32_t *places; /* by entry, for the slot being laid out */
    uint64_t words;
};

static void writer_clear(struct writer *writer)
{
    g_free(writer->rules.items);
    g_free(writer->places);
}

/* Counts the words that the slot's rules take, and with a stream writes its entries too. */
static bool lay_out_slot(struct writer *writer, uint32_t slot)
{
    const weft_table *table = writer->table;
    uint32_t first_rule = table->network->vertices[table->slots[slot].vertex].ports + 1;
    memset(writer->places, 0, table->slots[slot].rules.count * sizeof *writer->places);
    for (uint32_t address = 0; address < table->network->address_count; address++) {
        uint32_t entry = table_entry(table, address, slot);
        const struct rule *rule = table_rule(table, slot, entry);
        if (rule && !writer->places[entry - first_rule]) {
            if (writer->stream && !vector_push(&writer->rules, rule))
                return false;
            writer->places[entry - first_rule] = RULE_FLAG | (uint32_t)writer->words;
            writer->words += 1 + 2 * (uint64_t)rule->count;
        }
        if (writer->stream)
            fprintf(writer->stream, "%x\n", rule ? writer->places[entry - first_rule] : entry);
    }
    return true;
}

static weft_status lay_out(struct writer *writer, const weft_context *context, weft_error *error)
{
    const weft_table *table = writer->table;
    writer->words = (uint64_t)table->slot_count * table->network->address_count;
    for (uint32_t slot = 0; slot < table->slot_count; slot++) {
        if (!context_progress(context, "writing", (double)slot / table->slot_count))
            return weft_interrupted(error);
        if (writer->stream) {
            fprintf(writer->stream, "// router %u: ", slot);
            write_c_string(writer->stream,
                           weft_vertex_name(table->network, table->slots[slot].vertex));
            fputc('\n', writer->stream);
        }
        if (!lay_out_slot(writer, slot))
            return weft_out_of_memory(error);
    }
    if (writer->words > RULE_FLAG)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "the table needs more than 2^31 words of memory" REMEDY "write it as csv");
    return WEFT_OK;
}

/* A rule's cases are in order of port and then VC, with "any" last, so the first that matches is
 * the most specific. */
static void write_rule(FILE *stream, const struct rule *rule)
{
    fprintf(stream, "%x\n", rule->count);
    for (const struct rule_case *c = rule->cases; c < rule->cases + rule->count; c++) {
        unsigned vc = c->out.vc == WEFT_ANY ? KEEP_VC : c->out.vc;
        fprintf(stream, "%04x%04x %04x%04x\n", c->in_port, c->in_vc, c->out.port,
                vc | (c->out.escape ? ESCAPE_FLAG : 0));
    }
}

static void write_head(const struct writer *writer)
{
    const weft_table *table = writer->table;
    fputs("// A routing table written by Weft for ", writer->stream);
    write_c_string(writer->stream, table->network->name);
    fprintf(writer->stream, "\n// %s\n// ROUTERS = %u, ADDRESSES = %u, VCS = %u, WORDS = %u\n%s",
            table_standing(table), table->slot_count, table->network->address_count,
            table->verdict.vcs, (unsigned)writer->words, layout);
}

static weft_status write_table(const weft_table *table, const weft_context *context,
                               weft_output *output, const char *path, weft_error *error)
{
    size_t most_rules = 0;
    for (uint32_t slot = 0; slot < table->slot_count; slot++)
        most_rules = MAX(most_rules, table->slots[slot].rules.count);
    __attribute__((cleanup(writer_clear))) struct writer writer = {
        .table = table, .places = g_try_new(uint32_t, most_rules + 1)};
    if (!writer.places)
        return weft_out_of_memory(error);
    TRY(lay_out(&writer, context, error));
    TRY(weft_output_open(output, path, &writer.stream, error));
    write_head(&writer);
    TRY(lay_out(&writer, context, error));
    if (writer.rules.count)
        fputs("// rules\n", writer.stream);
    for (size_t i = 0; i < writer.rules.count; i++)
        write_rule(writer.stream, writer.rules.items[i]);
    return WEFT_OK;
}

const struct table_format memh_table_format = {
    .name = "memh",
    .summary = "A memory image for Verilog's $readmemh",
    .write = write_table,
};
