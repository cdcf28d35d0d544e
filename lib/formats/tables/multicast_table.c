/* Multicast tables as CSV, a C header or a $readmemh image. All three hold the same rows. */
#include "base/c_string.h"
#include "base/lookup.h"
#include "formats/csv/csv.h"
#include "formats/tables/network_mark.h"
#include "formats/tables/table_formats.h"
#include "multicast/plan.h"

struct multicast_output {
    const weft_multicast *plan;
    FILE *stream;
    size_t rows;
    bool marked; /* whether a row has said which network this is for */
};

struct multicast_writer {
    weft_info info;
    void (*start)(const struct multicast_output *out);
    copy_rule_visitor *row;
    const char *end;
};

static const char *group_name(const struct multicast_output *out, const struct copy_rule *rule)
{
    return weft_groups_at(out->plan->groups, rule->group)->name;
}

static void start_csv(const struct multicast_output *out)
{
    fputs("group,step,worm,router,in_port,in_vc,out_port,out_vc," MARK_COLUMN
          ",token,scheme,switching,ejection,ejection_classes\n",
          out->stream);
}

static void write_token_path(const uint32_t *parents, uint32_t token, FILE *stream)
{
    if (parents[token] != WEFT_NONE)
        write_token_path(parents, parents[token], stream);
    fprintf(stream, "%st%u", parents[token] == WEFT_NONE ? "" : "/", token);
}

/* The first row also says which network and routers the rules are for. */
static void write_csv_row(void *output, const struct copy_rule *rule)
{
    struct multicast_output *out = output;
    const weft_multicast *plan = out->plan;
    csv_write_text(out->stream, group_name(out, rule));
    fprintf(out->stream, ",%u,%u,", rule->step, rule->worm);
    csv_write_text(out->stream, weft_vertex_name(plan->network, rule->vertex));
    fprintf(out->stream, ",%u,%u,%u,%u,", rule->in_port, rule->in_vc, rule->out_port, rule->out_vc);
    if (!out->marked) {
        network_mark mark =
            network_mark_of(plan->table->design ? plan->table->design : plan->network);
        network_mark_write(&mark, out->stream);
    }
    fputc(',', out->stream);
    if (rule->token != WEFT_NONE)
        write_token_path(plan->tokens->parents, rule->token, out->stream);
    if (out->marked) {
        fputs(",,,,\n", out->stream);
        return;
    }
    fprintf(out->stream, ",%s,%s,%u,", plan->verdict.scheme, plan->verdict.switching,
            plan->verdict.ejection);
    if (plan->ejection.classes)
        fprintf(out->stream, "%u", plan->ejection.classes);
    fputc('\n', out->stream);
    out->marked = true;
}

static void count_row(void *count, const struct copy_rule *rule G_GNUC_UNUSED)
{
    ++*(size_t *)count;
}

static void write_c_name(FILE *stream, const char *name)
{
    fputs("    ", stream);
    write_c_string(stream, name);
    fputs(",\n", stream);
}

static void start_c(const struct multicast_output *out)
{
    const weft_multicast *plan = out->plan;
    fprintf(
        out->stream,
        "/* Multicast tables from Weft, for %s switching.\n"
        " * A packet starts on port 0, VC 0. Every entry that matches it makes a copy, and\n"
        " * out_port 0 delivers to a node's own endpoint. Each array ends with a zero item. */\n"
        "#ifndef WEFT_MULTICAST_TABLES_H\n#define WEFT_MULTICAST_TABLES_H\n\n"
        "#include <stdint.h>\n\n"
        "#define WEFT_MULTICAST_VCS %u\n#define WEFT_MULTICAST_GROUPS %zu\n"
        "#define WEFT_MULTICAST_ENTRIES %zu\n\n"
        "static const char *const weft_multicast_group_names[] = {\n",
        plan->verdict.switching, plan->verdict.vcs, plan->verdict.groups, out->rows);
    for (size_t g = 0; g < plan->groups->list.count; g++)
        write_c_name(out->stream, plan->groups->list.items[g].name);
    fputs("    0,\n};\n\nstatic const char *const weft_multicast_router_names[] = {\n",
          out->stream);
    for (uint32_t v = 0; v < plan->network->vertex_count; v++)
        write_c_name(out->stream, weft_vertex_name(plan->network, v));
    fputs("    0,\n};\n\n"
          "static const struct weft_multicast_entry {\n"
          "    uint32_t group, step, worm, router;\n"
          "    uint16_t in_port, in_vc, out_port, out_vc;\n"
          "} weft_multicast_entries[] = {\n",
          out->stream);
}

static void write_c_row(void *output, const struct copy_rule *rule)
{
    const struct multicast_output *out = output;
    fprintf(out->stream, "    {%u, %u, %u, %u, %u, %u, %u, %u},\n", rule->group, rule->step,
            rule->worm, rule->vertex, rule->in_port, rule->in_vc, rule->out_port, rule->out_vc);
}

static void start_memh(const struct multicast_output *out)
{
    fprintf(out->stream,
            "// Multicast tables from Weft, for %s switching: %zu words of 192 bits.\n"
            "// From the top: group, step, worm, router (32 bits each), then in_port, in_vc,\n"
            "// out_port, out_vc (16 bits each). A packet starts on port 0, VC 0. Every word that\n"
            "// matches it makes a copy, and out_port 0 delivers to a node's own endpoint.\n",
            out->plan->verdict.switching, out->rows);
}

static void write_memh_row(void *output, const struct copy_rule *rule)
{
    const struct multicast_output *out = output;
    fprintf(out->stream, "%08x%08x%08x%08x%04x%04x%04x%04x // group ", rule->group, rule->step,
            rule->worm, rule->vertex, rule->in_port, rule->in_vc, rule->out_port, rule->out_vc);
    write_c_string(out->stream, group_name(out, rule));
    fputs(" at ", out->stream);
    write_c_string(out->stream, weft_vertex_name(out->plan->network, rule->vertex));
    fputc('\n', out->stream);
}

static const struct multicast_writer writers[] = {
    {{"csv", "A row for each copy that a vertex makes"}, start_csv, write_csv_row, ""},
    {{"c", "The same rows as a C header"},
     start_c,
     write_c_row,
     "    {0, 0, 0, 0, 0, 0, 0, 0},\n};\n\n#endif\n"},
    {{"memh", "The same rows for Verilog's $readmemh"}, start_memh, write_memh_row, ""},
};

weft_info weft_multicast_writer_info(size_t index)
{
    return index < G_N_ELEMENTS(writers) ? writers[index].info : (weft_info){0};
}

weft_status weft_multicast_write(const weft_multicast *plan,
                                 const weft_table_write_options *options, FILE *stream,
                                 weft_error *error)
{
    weft_table_write_options given =
        options ? *options : (weft_table_write_options)WEFT_TABLE_WRITE_OPTIONS_INIT;
    size_t index = 0;
    if (given.format)
        TRY(info_find(weft_multicast_writer_info, "format", given.format, &index, error));
    if (!plan->verdict.safe && !given.unsafe)
        return error_pass_on(error, plan->problem);
    struct multicast_output out = {plan, stream};
    TRY(plan_visit_rules(plan, false, count_row, &out.rows, error));
    writers[index].start(&out);
    TRY(plan_visit_rules(plan, true, writers[index].row, &out, error));
    fputs(writers[index].end, stream);
    return ferror(stream) ? weft_fail(error, WEFT_SYSTEM, "cannot write the multicast table")
                          : WEFT_OK;
}
