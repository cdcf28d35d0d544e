#include "analysis/commands/commands.h"
#include "analysis/reports/json.h"
#include "analysis/reports/sheet.h"

enum {
    PAIRS_SHOWN = 10
};

static const struct option diff_options[] = {
    {"ignore-ports", WEFT_OPTION_FLAG, NULL, "Compare neighbours only, whatever their ports"},
    {"pair", WEFT_OPTION_LIST, "DESIGNED=FOUND", "Take these two vertices to be the same"},
    {"define", WEFT_OPTION_LIST, "NAME=VALUE", "Set a parameter of DESIGN", .letter = 'D'},
    {"from", WEFT_OPTION_TEXT, "FORMAT", "Read DUMP as this format", .choices = weft_reader_info},
    {"partial", WEFT_OPTION_FLAG, NULL, "Accept a fabric dump that was cut short"},
    {0},
};

static const char *const fault_keys[] = {
    [WEFT_LINK_MISSING] = "missing",
    [WEFT_LINK_EXTRA] = "extra",
    [WEFT_LINK_MISCABLED] = "miscabled",
    [WEFT_LINK_SLOW] = "slow",
};

static const struct {
    const char *key, *words;
} methods[] = {
    [WEFT_PAIRED_BY_USER] = {"given", "as given"},
    [WEFT_PAIRED_BY_GUID] = {"guid", "by GUID"},
    [WEFT_PAIRED_BY_NAME] = {"name", "by name"},
    [WEFT_PAIRED_BY_BARE_NAME] = {"bare_name", "by bare name"},
    [WEFT_PAIRED_BY_WIRING] = {"wiring", "by wiring"},
    [WEFT_PAIRED_BY_GUESS] = {"guess", "by a guess"},
};

struct report {
    weft_request *call;
    const weft_network *designed, *found;
    const weft_diff *diff;
    sheet *rows;
};

static json_t *json_link(const weft_network *network, weft_channel link, const char *const *ports)
{
    return json_pack("{so si ss* so si ss* so}", "from", json_vertex(network, link.from),
                     "from_port", (int)link.from_port, "from_port_name", ports[0], "to",
                     json_vertex(network, link.to), "to_port", (int)link.to_port, "to_port_name",
                     ports[1], "gbps", json_figure(link.gbps));
}

static char *port_text(const char *label, unsigned number)
{
    return label ? g_strdup(label) : g_strdup_printf("%u", number);
}

static void add_link_cell(sheet *rows, const weft_network *network, weft_channel link,
                          const char *const *ports, bool speed)
{
    if (link.from == WEFT_NONE) {
        sheet_cell(rows, "-");
        return;
    }
    g_autofree char *gbps = speed ? g_strdup_printf(", %.4g Gb/s", link.gbps) : g_strdup("");
    g_autofree char *from_port = port_text(ports[0], link.from_port);
    g_autofree char *to_port = port_text(ports[1], link.to_port);
    sheet_cell(rows, "%s:%s -- %s:%s%s", weft_vertex_name(network, link.from), from_port,
               weft_vertex_name(network, link.to), to_port, gbps);
}

static void report_links(const struct report *report, weft_link_fault fault)
{
    json_t *list = json_array();
    const weft_link_difference *link;
    for (size_t i = 0; (link = weft_diff_link(report->diff, i)); i++) {
        if (link->fault != fault)
            continue;
        json_t *entry = fault == WEFT_LINK_EXTRA
                            ? json_link(report->found, link->found, link->found_ports)
                            : json_link(report->designed, link->designed, link->designed_ports);
        if (fault == WEFT_LINK_MISCABLED || fault == WEFT_LINK_SLOW)
            json_object_set_new(entry, "found",
                                json_link(report->found, link->found, link->found_ports));
        json_array_append_new(list, entry);
        sheet_row(report->rows, "%s", fault_keys[fault]);
        add_link_cell(report->rows, report->designed, link->designed, link->designed_ports,
                      fault == WEFT_LINK_SLOW);
        add_link_cell(report->rows, report->found, link->found, link->found_ports,
                      fault == WEFT_LINK_SLOW);
    }
    size_t count = json_array_size(list);
    text_fact(report->call->text, fault_keys[fault], "%zu link%s", count, plural(count));
    report->call->answer_is_no |= count > 0;
    json_object_set_new(report->call->json, fault_keys[fault], list);
}

static void report_unpaired(const struct report *report)
{
    json_t *missing = json_array(), *extra = json_array();
    size_t services = 0;
    const weft_vertex_pair *pair;
    for (size_t i = 0; (pair = weft_diff_vertex(report->diff, i)); i++) {
        services += pair->how == WEFT_UNPAIRED_SERVICE;
        if (pair->how != WEFT_UNPAIRED)
            continue;
        report->call->answer_is_no = true;
        if (pair->found == WEFT_NONE) {
            json_array_append_new(missing, json_vertex(report->designed, pair->designed));
            sheet_row(report->rows, "missing vertex\t%s\t-",
                      weft_vertex_name(report->designed, pair->designed));
        } else {
            json_array_append_new(extra, json_vertex(report->found, pair->found));
            sheet_row(report->rows, "extra vertex\t-\t%s",
                      weft_vertex_name(report->found, pair->found));
        }
    }
    text_fact(report->call->text, "vertices", "%zu missing, %zu extra", json_array_size(missing),
              json_array_size(extra));
    if (services)
        text_fact(report->call->text, "left out", "%zu service host%s not in the design", services,
                  plural(services));
    json_object_set_new(report->call->json, "missing_vertices", missing);
    json_object_set_new(report->call->json, "extra_vertices", extra);
    json_object_set_new(report->call->json, "ignored_service_hosts", json_figure((double)services));
}

/* Returns how many were paired in this way. Those that no name or GUID vouches for are listed. */
static size_t report_method(const struct report *report, weft_pairing how, json_t *placed)
{
    size_t count = 0;
    const weft_vertex_pair *pair;
    for (size_t i = 0; (pair = weft_diff_vertex(report->diff, i)); i++) {
        count += pair->how == how;
        if (pair->how != how || how < WEFT_PAIRED_BY_WIRING)
            continue;
        json_array_append_new(placed, json_pack("{so so ss}", "designed",
                                                json_vertex(report->designed, pair->designed),
                                                "found", json_vertex(report->found, pair->found),
                                                "by", methods[how].key));
        if (count <= PAIRS_SHOWN)
            sheet_row(report->rows, "paired %s\t%s\t%s", methods[how].words,
                      weft_vertex_name(report->designed, pair->designed),
                      weft_vertex_name(report->found, pair->found));
    }
    if (how >= WEFT_PAIRED_BY_WIRING && count > PAIRS_SHOWN)
        sheet_row(report->rows, "paired %s\t%zu more; see --json", methods[how].words,
                  count - PAIRS_SHOWN);
    return count;
}

static void report_pairs(const struct report *report)
{
    json_t *counts = json_object(), *placed = json_array();
    g_autoptr(GString) words = g_string_new(NULL);
    for (weft_pairing how = WEFT_PAIRED_BY_USER; how <= WEFT_PAIRED_BY_GUESS; how++) {
        size_t count = report_method(report, how, placed);
        json_object_set_new(counts, methods[how].key, json_figure((double)count));
        if (count)
            g_string_append_printf(words, "%s%zu %s", words->len ? ", " : "", count,
                                   methods[how].words);
        if (count && how == WEFT_PAIRED_BY_GUESS)
            report->call->context.warn(NULL, "some vertices fit several places equally well and "
                                             "were paired by a guess; settle them with --pair");
    }
    text_fact(report->call->text, "paired", "%s", words->len ? words->str : "none");
    json_object_set_new(report->call->json, "paired", counts);
    json_object_set_new(report->call->json, "placed", placed);
}

static weft_status open_sides(const weft_request *call, weft_network **designed,
                              weft_network **found, weft_error *error)
{
    weft_open_options options = WEFT_OPEN_OPTIONS_INIT;
    options.context = &call->context;
    options.partial = option_flag(call, "partial") && !call->networks->pdata[0];
    options.parameters = option_list(call, "define");
    TRY(open_argument(call, 0, &options, designed, error));
    options.parameters = NULL;
    options.format = option_text(call, "from");
    options.partial = option_flag(call, "partial");
    return open_argument(call, 1, &options, found, error);
}

static weft_status run_diff(weft_request *call, weft_error *error)
{
    g_autoptr(weft_network) designed = NULL;
    g_autoptr(weft_network) found = NULL;
    g_autoptr(weft_diff) diff = NULL;
    call->report_to_output = true;
    TRY(open_sides(call, &designed, &found, error));
    weft_diff_options options = WEFT_DIFF_OPTIONS_INIT;
    options.context = &call->context;
    options.ignore_ports = option_flag(call, "ignore-ports");
    options.pairs = option_list(call, "pair");
    TRY(weft_network_diff(designed, found, &options, &diff, error));

    g_autoptr(sheet) rows = sheet_create("l");
    struct report report = {call, designed, found, diff, rows};
    sheet_row(rows, "\tdesigned\tfound");
    for (weft_link_fault fault = WEFT_LINK_MISSING; fault <= WEFT_LINK_SLOW; fault++)
        report_links(&report, fault);
    report_unpaired(&report);
    report_pairs(&report);
    if (call->answer_is_no || json_array_size(json_object_get(call->json, "placed"))) {
        g_string_append_c(call->text, '\n');
        sheet_append_to(rows, call->text);
    }
    return WEFT_OK;
}

const struct command diff_command = {
    .name = "diff",
    .arguments = "DESIGN DUMP",
    .least_arguments = 2,
    .most_arguments = 2,
    .summary = "List the links that are missing, extra, miscabled or slow",
    .example = "'fat_tree(8)' fabric.topo",
    .options = {diff_options},
    .run = run_diff,
};
