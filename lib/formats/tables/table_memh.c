/* A routing table as one memory for Verilog's $readmemh. It is indexed by address, since hardware
 * cannot afford the division that a row's stride needs. */
#include "base/c_string.h"
#include "base/error.h"
#include "formats/tables/table_formats.h"
#include "routing/protocol/protocol.h"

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
typedef struct memory_image {
    const routing_function *function;
    uint32_t routers;
    uint64_t words;
    GPtrArray *rules;
    GHashTable *places; /* from a rule to its first word */

    /* The vertex whose entries are being gathered, and the routers that came before it. */
    uint32_t vertex, written;
    uint32_t *entries;
    FILE *stream;
} memory_image;

static void memory_image_clear(memory_image *image)
{
    g_ptr_array_unref(image->rules);
    g_hash_table_unref(image->places);
    g_free(image->entries);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(memory_image, memory_image_clear)

static bool is_port(const memory_image *image, const struct rule_range *range)
{
    return range->rule->number <= image->function->network->vertices[range->vertex].ports;
}

static void place_rule(void *data, const struct rule_range *range)
{
    memory_image *image = data;
    if (is_port(image, range) || g_hash_table_contains(image->places, range->rule))
        return;
    g_ptr_array_add(image->rules, (void *)range->rule);
    g_hash_table_insert(image->places, (void *)range->rule, GSIZE_TO_POINTER(image->words));
    image->words += 1 + 2 * (uint64_t)range->rule->count;
}

/* There is a word for every router and address, and fprintf() would take most of the time. */
static void write_word(uint32_t word, FILE *stream)
{
    for (int shift = (int)(g_bit_storage(word) - 1) / 4 * 4; shift >= 0; shift -= 4)
        putc_unlocked("0123456789abcdef"[word >> shift & 15], stream);
    putc_unlocked('\n', stream);
}

static void write_routers_before(memory_image *image, uint32_t vertex)
{
    const weft_network *network = image->function->network;
    for (; image->vertex < vertex; image->vertex++) {
        if (!image->function->has_rules[image->vertex])
            continue;
        fprintf(image->stream, "// router %u: ", image->written++);
        write_c_string(image->stream, weft_vertex_name(network, image->vertex));
        fputc('\n', image->stream);
        for (uint32_t address = 0; address < network->address_count; address++)
            write_word(image->entries[address], image->stream);
        memset(image->entries, 0, network->address_count * sizeof *image->entries);
    }
}

static void gather_entries(void *data, const struct rule_range *range)
{
    memory_image *image = data;
    write_routers_before(image, range->vertex);
    uint32_t word =
        is_port(image, range)
            ? range->rule->number
            : RULE_FLAG | GPOINTER_TO_UINT(g_hash_table_lookup(image->places, range->rule));
    for (uint64_t address = range->first; address <= range->last; address += range->stride)
        image->entries[address] = word;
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

static weft_status write_table(const weft_table *table, const weft_table_write_options *options,
                               weft_output *output, const char *path, weft_error *error)
{
    const weft_network *network = table->network;
    g_auto(memory_image) image = {table->function, .rules = g_ptr_array_new(),
                                  .places = g_hash_table_new(NULL, NULL),
                                  .entries = g_try_new0(uint32_t, network->address_count + 1)};
    if (!image.entries)
        return weft_out_of_memory(error);
    for (uint32_t v = 0; v < network->vertex_count; v++)
        image.routers += table->function->has_rules[v];
    image.words = (uint64_t)image.routers * network->address_count;
    TRY(routing_visit_ranges(table->function, place_rule, &image, options->context, error));
    if (image.words > RULE_FLAG)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "the table needs more than 2^31 words of memory" REMEDY "write it as csv");
    TRY(weft_output_open(output, path, &image.stream, error));
    fputs("// A routing table written by Weft for ", image.stream);
    write_c_string(image.stream, network->name);
    fprintf(image.stream, "\n// %s\n// ROUTERS = %u, ADDRESSES = %u, VCS = %u, WORDS = %u\n",
            table_standing(table), image.routers, network->address_count, table->proof.verdict.vcs,
            (unsigned)image.words);
    if (table->protocol)
        fprintf(image.stream, "// REPLY_VC_OFFSET = %u\n",
                weft_table_protocol(table)->reply_vc_offset);
    fputs(layout, image.stream);
    TRY(routing_visit_ranges(table->function, gather_entries, &image, options->context, error));
    write_routers_before(&image, network->vertex_count);
    if (image.rules->len)
        fputs("// rules\n", image.stream);
    for (guint i = 0; i < image.rules->len; i++)
        write_rule(image.stream, image.rules->pdata[i]);
    return WEFT_OK;
}

const struct table_format memh_table_format = {
    .name = "memh",
    .summary = "A memory image for Verilog's $readmemh",
    .write = write_table,
    .ending = ".memh",
};
