/* A collective's port masks as CSV, a C header or a $readmemh image: a row for each unit. */
#include "base/c_string.h"
#include "base/error.h"
#include "base/lookup.h"
#include "formats/csv/csv.h"
#include "formats/tables/table_formats.h"
#include "multicast/collectives/collective.h"

struct mask_output {
    const weft_collective *plan;
    FILE *stream;
    size_t rows, words;
    /* The row at hand. */
    weft_collective_direction direction;
    const weft_collective_unit *unit;
    const char *router;
    uint32_t parent_number;
    uint32_t *parent, *children;
};

struct mask_writer {
    weft_info info;
    void (*start)(const struct mask_output *out);
    void (*row)(const struct mask_output *out);
    const char *end;
};

static void write_hex(const struct mask_output *out, const char *before, const uint32_t *mask)
{
    fputs(before, out->stream);
    for (size_t w = out->words; w--;)
        fprintf(out->stream, "%08x", mask[w]);
}

static void start_csv(const struct mask_output *out)
{
    fputs("tree,router,unit,parent_unit,vc,children,parent_mask,child_mask\n", out->stream);
}

static void write_csv_row(const struct mask_output *out)
{
    fputs(out->direction == WEFT_INWARD ? "inward," : "outward,", out->stream);
    csv_write_text(out->stream, out->router);
    fprintf(out->stream, ",%u,%u,%u,%u", out->unit->number, out->parent_number, out->unit->vc,
            out->unit->child_count);
    write_hex(out, ",0x", out->parent);
    write_hex(out, ",0x", out->children);
    fputc('\n', out->stream);
}

static void start_c(const struct mask_output *out)
{
    fprintf(
        out->stream,
        "/* The port masks of a collective (%s) from Weft. Port p is bit p %% 32 of word p / 32,\n"
        " * and port 0 is a node's own endpoint. The root has an empty parent mask. */\n"
        "#ifndef WEFT_COLLECTIVE_MASKS_H\n#define WEFT_COLLECTIVE_MASKS_H\n\n"
        "#include <stdint.h>\n\n"
        "#define WEFT_COLLECTIVE_VCS %u\n#define WEFT_COLLECTIVE_MASK_WORDS %zu\n"
        "#define WEFT_COLLECTIVE_ENTRIES %zu\n\n"
        "static const struct weft_collective_entry {\n"
        "    const char *name;\n"
        "    uint32_t outward, router, unit, parent_unit, vc, children;\n"
        "    uint32_t parent_mask[WEFT_COLLECTIVE_MASK_WORDS];\n"
        "    uint32_t child_mask[WEFT_COLLECTIVE_MASK_WORDS];\n"
        "} weft_collective_entries[] = {\n",
        out->plan->summary.operation, out->plan->summary.vcs, out->words, out->rows);
}

static void write_c_mask(const struct mask_output *out, const uint32_t *mask)
{
    for (size_t w = 0; w < out->words; w++)
        fprintf(out->stream, "%s0x%08x", w ? ", " : ", {", mask[w]);
    fputc('}', out->stream);
}

static void write_c_row(const struct mask_output *out)
{
    fputs("    {", out->stream);
    write_c_string(out->stream, out->router);
    fprintf(out->stream, ", %d, %u, %u, %u, %u, %u", out->direction == WEFT_OUTWARD,
            out->unit->vertex, out->unit->number, out->parent_number, out->unit->vc,
            out->unit->child_count);
    write_c_mask(out, out->parent);
    write_c_mask(out, out->children);
    fputs("},\n", out->stream);
}

static void start_memh(const struct mask_output *out)
{
    fprintf(
        out->stream,
        "// The port masks of a collective (%s) from Weft: %zu words of %zu bits.\n"
        "// From the top: outward, router, unit, parent_unit, vc, children (32 bits each), then\n"
        "// parent_mask and child_mask (%zu bits each). Port p is bit p, and port 0 is a node's\n"
        "// own endpoint. The root has an empty parent mask.\n",
        out->plan->summary.operation, out->rows, 192 + 64 * out->words, 32 * out->words);
}

static void write_memh_row(const struct mask_output *out)
{
    fprintf(out->stream, "%08x%08x%08x%08x%08x%08x", (unsigned)(out->direction == WEFT_OUTWARD),
            out->unit->vertex, out->unit->number, out->parent_number, out->unit->vc,
            out->unit->child_count);
    write_hex(out, "", out->parent);
    write_hex(out, "", out->children);
    fputs(" // ", out->stream);
    write_c_string(out->stream, out->router);
    fputc('\n', out->stream);
}

static const struct mask_writer writers[] = {
    {{"csv", "A row of masks for each router in each tree"}, start_csv, write_csv_row, ""},
    {{"c", "The same rows as a C header"}, start_c, write_c_row, "};\n\n#endif\n"},
    {{"memh", "The same rows for Verilog's $readmemh"}, start_memh, write_memh_row, ""},
};

weft_info weft_collective_writer_info(size_t index)
{
    return index < G_N_ELEMENTS(writers) ? writers[index].info : (weft_info){0};
}

static void write_rows(struct mask_output *out, const struct mask_writer *writer)
{
    for (out->direction = WEFT_INWARD; out->direction <= WEFT_OUTWARD; out->direction++) {
        const unit_tree *tree = &out->plan->trees[out->direction];
        for (size_t u = 0; u < tree->count; u++) {
            out->unit = &tree->items[u];
            if (out->unit->is_member)
                continue;
            out->router = weft_vertex_name(out->plan->network, out->unit->vertex);
            out->parent_number = u ? tree->items[out->unit->parent].number : 0;
            collective_masks(out->plan, out->direction, u, out->words, out->parent, out->children);
            writer->row(out);
        }
    }
}

weft_status weft_collective_write(const weft_collective *plan,
                                  const weft_table_write_options *options, FILE *stream,
                                  weft_error *error)
{
    weft_table_write_options given =
        options ? *options : (weft_table_write_options)WEFT_TABLE_WRITE_OPTIONS_INIT;
    size_t index = 0, words = collective_mask_words(plan);
    if (given.format)
        TRY(info_find(weft_collective_writer_info, "format", given.format, &index, error));
    if (plan->summary.deadlock_free != WEFT_PROVEN && !given.unsafe)
        return weft_fail(error, WEFT_INFEASIBLE, "the trees are not proven free of deadlock");
    g_autofree uint32_t *masks = g_new(uint32_t, 2 * words);
    struct mask_output out = {plan, stream, .words = words, .parent = masks,
                              .children = masks + words};
    for (const unit_tree *tree = plan->trees; tree <= &plan->trees[WEFT_OUTWARD]; tree++) {
        for (size_t u = 0; u < tree->count; u++)
            out.rows += !tree->items[u].is_member;
    }
    writers[index].start(&out);
    write_rows(&out, &writers[index]);
    fputs(writers[index].end, stream);
    return ferror(stream) ? weft_fail(error, WEFT_SYSTEM, "cannot write the masks") : WEFT_OK;
}
