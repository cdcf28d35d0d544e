#include "analysis/reports/audit.h"

#include "analysis/reports/loads.h"
#include "network/traffic/requests.h"
#include "report/numbers.h"

#include <math.h>

#define FIGURE_GROUP "audit"

const struct option audit_options[] = {
    {"shifts", WEFT_OPTION_TEXT, "N|all", "Try this many shift permutations (default 32)"},
    {"certificate", WEFT_OPTION_TEXT, "FILE", "Write the channel order that proves the table"},
    {0},
};

static weft_status read_shift_count(const weft_request *call, size_t *count, weft_error *error)
{
    const char *text = option_text(call, "shifts");
    guint64 number = SIZE_MAX;
    if (!text)
        return WEFT_OK;
    if (g_ascii_strcasecmp(text, "all") != 0 &&
        !g_ascii_string_to_unsigned(text, 10, 0, SIZE_MAX, &number, NULL))
        return weft_fail(error, WEFT_INVALID, "--shifts takes a whole number or 'all', not '%s'",
                         text);
    *count = number;
    return WEFT_OK;
}

static weft_status report_shifts(weft_request *call, const weft_network *network,
                                 const weft_table *table, const weft_shift_options *options,
                                 weft_error *error)
{
    const weft_verdict *verdict = weft_table_verdict(table);
    weft_report *found = REPORT_SECTION(
        call->report, "shifts", "Shifts",
        "Under shift s, endpoint i sends one flow to endpoint i + s. An adaptive flow chooses at "
        "random. Null unless every pair arrives. Also null with `--detour`, and with `--protocol` "
        "where endpoints have roles",
        .quiet = true, .apart = true);
    if (!options->count || !verdict->pairs || verdict->unreachable || verdict->unchecked_lid ||
        weft_table_detours(table) || (weft_table_protocol(table) && network_has_roles(network))) {
        report_undefined(found);
        return WEFT_OK;
    }
    g_autoptr(weft_shifts) shifts = NULL;
    TRY(weft_measure_shifts(table, options, &shifts, error));
    report_say(found, "%s", AMOUNT(shifts->tried, "shift permutation(s) tried"));
    REPORT_NUMBER(found, shifts->tried, "shifts.tried", NULL, "How many were drawn from the seed");
    REPORT_NUMBER(found, shifts->mean_max_flows, "shifts.mean_max_flows", "on average",
                  "The mean of each shift's most", "flow(s) on the busiest channel");
    weft_report *worst = REPORT_NUMBER(found, shifts->max_flows, "shifts.max_flows", "at worst",
                                       "The most on one channel between routers", "flow(s)");
    found->hidden = shifts->channel == WEFT_NONE;
    if (found->hidden)
        return WEFT_OK;
    weft_channel c = weft_network_channel(network, shifts->channel);
    report_remark(worst, ", on %s:%u under a shift of %u", weft_vertex_name(network, c.from),
                  c.from_port, shifts->shift);
    REPORT_NUMBER(found, shifts->shift, "shifts.shift", NULL, "A shift that has so many");
    REPORT_VERTEX(found, network, c.from, "shifts.from", NULL,
                  "The vertex that the channel leaves");
    REPORT_NUMBER(found, c.from_port, "shifts.from_port", NULL, "Its port there");
    return WEFT_OK;
}

weft_status audit_table(weft_request *call, const weft_network *network, const weft_table *table,
                        const weft_traffic *traffic, weft_error *error)
{
    weft_shift_options shift_options = WEFT_SHIFT_OPTIONS_INIT;
    shift_options.context = &call->context;
    TRY(read_shift_count(call, &shift_options.count, error));
    g_autoptr(weft_distances) distances = NULL;
    TRY(weft_measure_distances(network, &(weft_distance_options){&call->context}, &distances,
                               error));
    const weft_verdict *verdict = weft_table_verdict(table);
    report_network_name(call->report, network);
    report_failed_endpoints(call->report, network);
    report_routing(call->report, network, table, distances);
    unsigned lid = verdict->unchecked_lid;
    weft_report *unchecked = REPORT_NUMBER(
        call->report, lid ? (double)lid : NAN, "unchecked_lid", "Not checked",
        "A LID that the dump of the tables left out, whose routes count nowhere", .quiet = true);
    if (lid)
        report_say(unchecked,
                   "routes to LID %u, which dump_fts leaves out; opensm-lfts.dump has them", lid);
    g_autoptr(weft_traffic) both_kinds = NULL;
    if (weft_table_protocol(table) && network->counts.endpoints > 1)
        TRY(traffic_with_replies(network, traffic, &call->context, &both_kinds, error));
    TRY(report_loads(call, call->report, table, both_kinds ? both_kinds : traffic, error));
    report_load_histogram(call->report, network, verdict);
    TRY(report_shifts(call, network, table, &shift_options, error));
    const weft_counts *counts = weft_network_counts(network);
    bool none_left = counts->failed_endpoints && !counts->endpoints;
    if (none_left)
        report_paragraph(call->report, "The faults leave no working endpoint.");
    call->answer_is_no = !verdict->safe || none_left;
    if (!option_text(call, "certificate"))
        return WEFT_OK;
    FILE *stream;
    TRY(weft_output_open(call->output, option_text(call, "certificate"), &stream, error));
    return weft_table_write_certificate(table, stream, error);
}

#undef FIGURE_GROUP
#define FIGURE_GROUP "verify"

static void report_faults(weft_report *section, const weft_network *network,
                          const weft_multicast_audit *audit)
{
    static const weft_info causes[] = {
        [WEFT_COPY_MISSING] = {"missing", "no copy reaches"},
        [WEFT_COPY_REPEATED] = {"repeated", "several copies reach"},
        [WEFT_COPY_STRAY] = {"stray", "an unwanted copy reaches"},
        [WEFT_COPY_LOOP] = {"loop", "a copy loops through"},
        [WEFT_COPY_DEAD_PORT] = {"dead-port", "a copy finds no working link at"},
    };
    weft_report *total = REPORT_NUMBER(section, audit->fault_total, "multicast.fault_total",
                                       "copies", "The copies that go wrong");
    if (audit->fault_total)
        report_say(total, "%s go WRONG", AMOUNT(audit->fault_total, NULL));
    else
        report_say(total, "every member gets one from each sender");
    REPORT_NUMBER(section, audit->unreachable, "multicast.unreachable", NULL,
                  "How many of those are missing copies");
    weft_report *faults =
        REPORT_LIST(section, "multicast.faults", "Copies that go wrong",
                    "The first 100 copies that go wrong", .quiet = true, .most = 10);
    faults->total = audit->fault_total;
    for (size_t i = 0; i < audit->fault_count; i++) {
        const weft_copy_fault *fault = &audit->faults[i];
        weft_report *row = report_row(faults);
        REPORT_TEXT(row, fault->group, "multicast.faults[].group", "group", "The group's name");
        weft_report *sender =
            REPORT_VERTEX(row, network, fault->sender, "multicast.faults[].sender", "from",
                          "Null where the tables disagree with the groups whoever sends");
        if (fault->sender == WEFT_NONE)
            report_say(sender, "anyone");
        report_say(
            REPORT_TEXT(row, causes[fault->cause].name, "multicast.faults[].cause", "fault",
                        "`missing`: a member gets no copy. `repeated`: a vertex gets several. "
                        "`stray`: the sender gets one, or a vertex that is neither a member "
                        "nor a relay does. `loop`: a copy comes back to a port for ever. "
                        "`dead-port`: a packet is copied to a port with no working link"),
            "%s", causes[fault->cause].summary);
        REPORT_VERTEX(row, network, fault->at, "multicast.faults[].at", "vertex",
                      "Where it goes wrong");
        REPORT_NUMBER(row, fault->port == WEFT_NONE ? NAN : (double)fault->port,
                      "multicast.faults[].port", "port", "Null where no port is concerned",
                      .quiet = true);
    }
}

/* An ejection channel leads from port 0 to port 0 of one vertex, with its class as the VC. */
static void report_joint_cycle(weft_report *report, const weft_network *network,
                               const weft_multicast_audit *audit)
{
    weft_report *cycle = report_cycle(report, network, NULL, 0);
    for (size_t i = 0; i < audit->cycle_length; i++) {
        const weft_resource *held = &audit->cycle[i];
        weft_report *step = report_row(cycle);
        if (held->hop.channel == WEFT_NONE)
            report_ejection_channel(step, network, held->vertex, held->ejection);
        else
            report_hop(step, network, held->hop);
        report_undefined_keys(step, (const char *const[]){"source", "destination", NULL});
        const char *group = audit->cycle_groups[i];
        report_say(REPORT_TEXT(step, group, "cycle[].group", "packet",
                               "In a cycle that needs multicast: whose packet holds this step, or "
                               "null for unicast. Port 0 is an ejection channel, with its class as "
                               "the VC"),
                   "%s%s", group ? "group " : "unicast", group ? group : "");
    }
}

/* The verdict on unicast gives way to that on both kinds of traffic. */
static void report_joint_proof(weft_report *report, const weft_network *network,
                               const weft_multicast_audit *audit)
{
    report_proof(report, audit->deadlock_free, audit->method, audit->assumes);
    report_remark(report_find(report, "deadlock_free"),
                  ", for unicast and multicast together under %s switching", audit->switching);
    if (audit->deadlock_free != WEFT_PROVEN)
        report_verdict(report, report_find(report, "all_deadlock_free")->figure,
                       audit->deadlock_free)
            ->hidden = true;
    if (!audit->safe)
        report_flag(report, report_find(report, "safe")->figure, false);
    if (audit->cycle_length)
        report_joint_cycle(report, network, audit);
}

void report_multicast_audit(weft_report *report, const weft_table *table,
                            const weft_network *network, const weft_multicast_audit *audit,
                            const char *path, const char *groups_path)
{
    weft_report *section = report_find(report, "multicast");
    REPORT_TEXT(section, path, "multicast.file", NULL, "The multicast tables");
    REPORT_NUMBER(section, audit->groups, "multicast.groups", NULL, "How many groups they have");
    REPORT_NUMBER(section, audit->senders, "multicast.senders", NULL,
                  "The packets that were followed: one for each sender of each group");
    report_say(section, "checked %s: %s, %s", path, AMOUNT(audit->groups, "group(s)"),
               AMOUNT(audit->senders, "sender(s)"));
    REPORT_TEXT(section, groups_path, "multicast.groups_file", "members",
                "The file that lists the members, or null", .quiet = true);
    weft_report *inferred =
        REPORT_NUMBER(section, audit->inferred_groups, "multicast.inferred_groups", "members",
                      "Groups that no such file lists", .quiet = true);
    if (audit->inferred_groups)
        report_say(inferred, "those that the tables deliver to, in %s",
                   AMOUNT(audit->inferred_groups, "group(s)"));
    REPORT_FLAG(section, audit->safe, "multicast.safe", NULL,
                "Whether no copy goes wrong, and the proof holds");
    REPORT_TEXT(section, audit->switching, "multicast.switching", NULL,
                "The switching mode that the proof assumes");
    REPORT_NUMBER(section, audit->ejection, "multicast.ejection", NULL,
                  "The ejection channels that it assumes");
    REPORT_NUMBER(section, audit->vcs, "multicast.vcs", NULL, "VC classes, unicast's included");
    REPORT_VERDICT(section, weft_table_verdict(table)->deadlock_free,
                   "multicast.unicast_deadlock_free", "unicast alone",
                   "The verdict without multicast")
        ->hidden = audit->deadlock_free == WEFT_PROVEN;
    report_faults(section, network, audit);
    if (audit->groups)
        report_joint_proof(report, network, audit);
    else
        report_hide_parts(section);
}
