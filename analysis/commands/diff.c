#include "analysis/commands/commands.h"
#include "analysis/reports/network.h"
#include "report/numbers.h"

enum {
    PAIRS_SHOWN = 10
};

static const struct option diff_options[] = {
    {"ignore-ports", WEFT_OPTION_FLAG, NULL, "Compare neighbours only, whatever their ports",
     FIELD(weft_diff_options, ignore_ports)},
    {"pair", WEFT_OPTION_LIST, "DESIGNED=FOUND", "Take these two vertices to be the same",
     FIELD(weft_diff_options, pairs)},
    {0},
};

static const struct option side_options[] = {
    {"define", WEFT_OPTION_LIST, "NAME=VALUE", "Set a parameter of DESIGN", .letter = 'D',
     FIELD(weft_open_options, parameters)},
    {"from", WEFT_OPTION_TEXT, "FORMAT", "Read DUMP as this format", .choices = weft_reader_info},
    {"partial", WEFT_OPTION_FLAG, NULL, "Accept a fabric dump that was cut short",
     FIELD(weft_open_options, partial)},
    {0},
};

struct diff_view {
    weft_request *call;
    const weft_network *designed, *found;
    const weft_diff *diff;
    weft_report *table; /* of every difference, for people */
};

#define FIGURE_GROUP "differing link"

static weft_report *report_link(weft_report *section, const weft_network *network,
                                weft_channel link, const char *const *ports)
{
    REPORT_VERTEX(section, network, link.from, "from", NULL, "The vertex at one end");
    REPORT_NUMBER(section, link.from_port, "from_port", NULL, "Its port there");
    if (ports[0])
        REPORT_TEXT(section, ports[0], "from_port_name", NULL,
                    "That port's label, only where both networks come from files that label ports");
    REPORT_VERTEX(section, network, link.to, "to", NULL, "The vertex at the other end");
    REPORT_NUMBER(section, link.to_port, "to_port", NULL, "Its port there");
    if (ports[1])
        REPORT_TEXT(section, ports[1], "to_port_name", NULL, "Its label, on the same condition");
    REPORT_NUMBER(section, link.gbps, "gbps", NULL, "Its bandwidth", "Gb/s");
    return section;
}

static void report_difference(const struct diff_view *view, const weft_link_difference *link,
                              weft_report *row)
{
    if (link->fault != WEFT_LINK_EXTRA)
        report_link(row, view->designed, link->designed, link->designed_ports);
    if (link->fault == WEFT_LINK_MISCABLED || link->fault == WEFT_LINK_SLOW)
        row = REPORT_SECTION(row, "found", NULL,
                             "Only if it is miscabled or slow: the same keys for what was found");
    if (link->fault != WEFT_LINK_MISSING)
        report_link(row, view->found, link->found, link->found_ports);
}

#undef FIGURE_GROUP
#define FIGURE_GROUP "diff"

static void show_difference(const struct diff_view *view, const char *what, const char *designed,
                            const char *found)
{
    weft_report *row = report_row(view->table);
    REPORT_TEXT(row, what, NULL, "");
    REPORT_TEXT(row, designed, NULL, "designed");
    REPORT_TEXT(row, found, NULL, "found");
}

static char *link_text(const weft_network *network, weft_channel link, const char *const *ports,
                       bool speed)
{
    if (link.from == WEFT_NONE)
        return NULL;
    GString *text = g_string_new(NULL);
    for (int end = 0; end < 2; end++) {
        g_string_append_printf(text, "%s%s:", end ? " -- " : "",
                               weft_vertex_name(network, end ? link.to : link.from));
        if (ports[end])
            g_string_append(text, ports[end]);
        else
            g_string_append_printf(text, "%u", end ? link.to_port : link.from_port);
    }
    if (speed)
        g_string_append_printf(text, ", %s", AMOUNT(link.gbps, "Gb/s"));
    return g_string_free(text, false);
}

static void report_links(const struct diff_view *view, weft_link_fault fault,
                         const struct figure *figure)
{
    weft_report *list = report_add(view->call->report, figure, WEFT_VALUE_LIST);
    const weft_link_difference *link;
    for (size_t i = 0; (link = weft_diff_link(view->diff, i)); i++) {
        if (link->fault != fault)
            continue;
        report_difference(view, link, report_row(list));
        bool slow = fault == WEFT_LINK_SLOW;
        g_autofree char *designed =
            link_text(view->designed, link->designed, link->designed_ports, slow);
        g_autofree char *found = link_text(view->found, link->found, link->found_ports, slow);
        show_difference(view, figure->key, designed, found);
        view->call->answer_is_no = true;
    }
    report_say(list, "%s", AMOUNT((double)weft_report_count(list), "link(s)"));
}

static void report_unpaired(const struct diff_view *view)
{
    weft_report *report = view->call->report;
    weft_report *missing = REPORT_LIST(report, "missing_vertices", "vertices",
                                       "The names of those not found. Their links are listed too");
    weft_report *extra =
        REPORT_LIST(report, "extra_vertices", NULL, "The names of those not in the design");
    size_t services = 0;
    const weft_vertex_pair *pair;
    for (size_t i = 0; (pair = weft_diff_vertex(view->diff, i)); i++) {
        services += pair->how == WEFT_UNPAIRED_SERVICE;
        if (pair->how != WEFT_UNPAIRED)
            continue;
        view->call->answer_is_no = true;
        if (pair->found == WEFT_NONE) {
            const char *name = weft_vertex_name(view->designed, pair->designed);
            report_text(missing, NULL, name);
            show_difference(view, "missing vertex", name, NULL);
        } else {
            const char *name = weft_vertex_name(view->found, pair->found);
            report_text(extra, NULL, name);
            show_difference(view, "extra vertex", NULL, name);
        }
    }
    report_say(missing, "%s missing, %s extra", AMOUNT((double)weft_report_count(missing), NULL),
               AMOUNT((double)weft_report_count(extra), NULL));
    REPORT_NUMBER(
        report, (double)services, "ignored_service_hosts", "left out",
        "Such as aggregation nodes, which the dump has and the design does not. They are no fault",
        "service host(s) not in the design", .quiet = true);
}

/* Counts the vertices that were paired in one way. Those that no name or GUID vouches for are
 * listed too. */
static void report_pairing(const struct diff_view *view, weft_pairing how, weft_report *count,
                           weft_report *placed)
{
    g_autofree char *what = g_strconcat("paired ", report_label(count), NULL);
    const weft_vertex_pair *pair;
    for (size_t i = 0; (pair = weft_diff_vertex(view->diff, i)); i++) {
        count->number += pair->how == how;
        if (pair->how != how || how < WEFT_PAIRED_BY_WIRING)
            continue;
        const char *designed = weft_vertex_name(view->designed, pair->designed);
        const char *found = weft_vertex_name(view->found, pair->found);
        weft_report *row = report_row(placed);
        REPORT_TEXT(row, designed, "placed[].designed", NULL, "Its name in the design");
        REPORT_TEXT(row, found, "placed[].found", NULL, "Its name in the dump");
        REPORT_TEXT(row, weft_report_key(count), "placed[].by", NULL, "`wiring` or `guess`");
        if (count->number <= PAIRS_SHOWN)
            show_difference(view, what, designed, found);
        else
            view->table->total++;
    }
}

static void report_pairs(const struct diff_view *view)
{
    const struct figure *ways[] = {
        [WEFT_PAIRED_BY_USER] = FIGURE("paired.given", "as given", "By `--pair`"),
        [WEFT_PAIRED_BY_GUID] = FIGURE("paired.guid", "by GUID"),
        [WEFT_PAIRED_BY_NAME] = FIGURE("paired.name", "by name"),
        [WEFT_PAIRED_BY_BARE_NAME] = FIGURE("paired.bare_name", "by bare name",
                                            "Without what firmware and drivers add to a name"),
        [WEFT_PAIRED_BY_WIRING] = FIGURE("paired.wiring", "by wiring",
                                         "It fits its paired neighbours better than any other"),
        [WEFT_PAIRED_BY_GUESS] = FIGURE("paired.guess", "by a guess", "Another fits them as well"),
    };
    weft_report *counts = REPORT_SECTION(view->call->report, "paired", "paired",
                                         "How many vertices were paired in each way");
    weft_report *placed = REPORT_LIST(view->call->report, "placed", NULL,
                                      "The pairs that no name or GUID vouches for");
    g_autoptr(GString) words = g_string_new(NULL);
    for (weft_pairing how = WEFT_PAIRED_BY_USER; how <= WEFT_PAIRED_BY_GUESS; how++) {
        weft_report *count = report_number(counts, ways[how], 0);
        report_pairing(view, how, count, placed);
        if (count->number > 0)
            g_string_append_printf(words, "%s%s %s", words->len ? ", " : "",
                                   AMOUNT(count->number, NULL), report_label(count));
    }
    report_hide_parts(report_say(counts, "%s", words->len ? words->str : "none"));
    if (weft_report_number(counts, "guess") > 0)
        context_warn(&view->call->context, "some vertices fit several places equally well and were "
                                           "paired by a guess; settle them with --pair");
}

static weft_status open_sides(const weft_request *call, weft_network **designed,
                              weft_network **found, weft_error *error)
{
    weft_open_options options = {.context = &call->context};
    options_fill(call, side_options, &options);
    options.partial &= !call->networks->pdata[0];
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
    weft_diff_options options = {.context = &call->context};
    options_fill(call, diff_options, &options);
    TRY(weft_network_diff(designed, found, &options, &diff, error));

    g_autoptr(weft_report) last = report_create();
    struct diff_view view = {call, designed, found, diff, REPORT_LIST(last, NULL, "")};
    report_links(&view, WEFT_LINK_MISSING,
                 FIGURE("missing", "missing", "Each [differing link] that is only in the design"));
    report_links(&view, WEFT_LINK_EXTRA,
                 FIGURE("extra", "extra", "Those only in the dump, by its names"));
    report_links(
        &view, WEFT_LINK_MISCABLED,
        FIGURE("miscabled", "miscabled",
               "Designed links, each with the link `found` in its place: one that shares a port "
               "with it, or joins the same two vertices. Two swapped cables make two entries"));
    report_links(&view, WEFT_LINK_SLOW,
                 FIGURE("slow", "slow",
                        "Links in their right place with less than 95% of the expected `gbps`"));
    report_unpaired(&view);
    report_pairs(&view);
    view.table->total += weft_report_count(view.table);
    report_move_parts(call->report, last);
    return WEFT_OK;
}

const struct command diff_command = {
    .name = "diff",
    .arguments = "DESIGN DUMP",
    .least_arguments = 2,
    .summary = "List the links that are missing, extra, miscabled or slow",
    .example = "'fat_tree(8)' fabric.topo",
    .options = {diff_options, side_options},
    .run = run_diff,
};
