#include "analysis/reports/detours.h"

#include "base/context.h"
#include "report/numbers.h"
#include "routing/table.h"

#include <math.h>

#define FIGURE_GROUP "routing"

/* Entries of a table, and endpoints to be matched: about a second's work for each. */
static const double most_entries = 3e6, most_endpoints = 4200;

/* A simpler routing stands unless the next carries this much more. */
static const double worthwhile_gain = 1.05;

static double guarantee_of(const weft_detours *detours)
{
    return isfinite(detours->guaranteed_gbps) ? detours->guaranteed_gbps : NAN;
}

void report_detours(weft_report *section, const weft_table *table)
{
    const weft_detours *detours = weft_table_detours(table);
    weft_report *part = REPORT_SECTION(
        section, "detour", "Detours",
        "Null without `--detour`. With it, all the other figures follow the detours. Under UGAL, "
        "hops and loads are estimates, for the least share of detours that carries the most",
        .quiet = true);
    if (!detours) {
        report_undefined(part);
        return;
    }
    report_say(part, "%s, over %s%s", detours->policy,
               AMOUNT(detours->intermediates, "intermediate(s)"),
               detours->described ? " that the description names" : "");
    REPORT_TEXT(part, detours->policy, "detour.policy", NULL, "`valiant` or `ugal`");
    REPORT_NUMBER(part, detours->intermediates, "detour.intermediates", NULL,
                  "The routers, or groups of routers, that packets draw from");
    REPORT_FLAG(part, detours->described, "detour.described", NULL,
                "Whether the description names them");
    unsigned one_leg = weft_table_verdict(detours->direct)->vcs;
    REPORT_NUMBER(part, one_leg, "detour.direct_vcs", NULL, "The VC classes without detours");
    report_say(REPORT_NUMBER(part, detours->vc_offset, "detour.vc_offset", "classes",
                             "What the second leg adds to the class that the tables give"),
               "the tables have %u, and the second leg adds %u to each", one_leg,
               detours->vc_offset);
    report_remark(REPORT_NUMBER(part, guarantee_of(detours), "detour.guaranteed_gbps", "guarantee",
                                "A rate that Valiant's routing carries under any traffic in which "
                                "no endpoint sends or receives more. 0 unless every pair arrives",
                                "Gb/s an endpoint", 4, .standing = WEFT_STANDING_AT_LEAST,
                                .quiet = true),
                  ", of any traffic under Valiant's routing");
}

typedef struct worst_case {
    weft_traffic *traffic;
    weft_table *detoured;
    weft_loads *direct, *mixed;
} worst_case;

static void worst_case_clear(worst_case *found)
{
    weft_loads_destroy(found->mixed);
    weft_loads_destroy(found->direct);
    weft_table_destroy(found->detoured);
    weft_traffic_destroy(found->traffic);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(worst_case, worst_case_clear)

static weft_status find_worst_case(const weft_request *call, const weft_table *table,
                                   worst_case *found, weft_error *error)
{
    const weft_network *network = table->network;
    if (!weft_table_verdict(table)->safe)
        return weft_fail(error, WEFT_UNSUPPORTED, "the tables are not safe");
    if (network->counts.endpoints < 2)
        return weft_fail(error, WEFT_UNSUPPORTED, "traffic needs at least two endpoints");
    if ((double)network->address_count * network->counts.routers > most_entries ||
        network->counts.endpoints > most_endpoints)
        return weft_fail(error, WEFT_LIMIT,
                         "it is too large for a quick look at its worst traffic" REMEDY
                         "use 'weft route --traffic worst --detour ugal'");
    weft_context quiet = call->context;
    quiet.warn = NULL;
    TRY(weft_traffic_open(network, "worst", &(weft_traffic_options){&quiet}, &found->traffic,
                          error));
    TRY(weft_add_detours(table, &(weft_detour_options){&quiet, "ugal"}, &found->detoured, error));
    const weft_load_options options = {&quiet, found->traffic};
    TRY(weft_measure_loads(table, &options, &found->direct, error));
    return weft_measure_loads(found->detoured, &options, &found->mixed, error);
}

static void report_best_routing(weft_report *part, const weft_table *table, const worst_case *found)
{
    const weft_detours *detours = weft_table_detours(found->detoured);
    double direct = found->direct->throughput_gbps, mixed = found->mixed->throughput_gbps;
    bool gains = mixed > worthwhile_gain * direct;
    REPORT_TEXT(part, weft_traffic_name(found->traffic), "worst_case.traffic", NULL,
                "The pattern that `--traffic worst` stands for");
    REPORT_NUMBER(part, direct, "worst_case.direct_gbps", "on the tables",
                  "The throughput of that traffic without detours", "Gb/s", 4,
                  .better = MORE_IS_BETTER, .row = "Worst traffic, on the tables");
    REPORT_NUMBER(part, gains ? mixed : direct, "worst_case.throughput_gbps", "at best",
                  "The same with the best routing: those tables, with the best share of detours if "
                  "that carries 5% more. UGAL looks for that share, and may fall short of it",
                  "Gb/s", 4, .better = MORE_IS_BETTER, .row = "Worst traffic, best routing");
    REPORT_TEXT(part, gains ? "ugal" : "none", "worst_case.detour", "detours",
                "`ugal` if that routing has detours, or else `none`", .better = NEITHER_IS_BETTER,
                .row = "Detours of that routing");
    REPORT_NUMBER(part, gains ? found->mixed->detour_share : 0, "worst_case.detour_share", NULL,
                  "The share of the traffic that takes one");
    REPORT_NUMBER(part, weft_table_verdict(gains ? found->detoured : table)->vcs, "worst_case.vcs",
                  "VC classes", "The VC classes of that routing", .better = LESS_IS_BETTER,
                  .row = "VC classes of that routing");
    REPORT_NUMBER(part, guarantee_of(detours), "worst_case.guaranteed_gbps", "guarantee",
                  "As `detour.guaranteed_gbps`", "Gb/s", 4, .standing = WEFT_STANDING_AT_LEAST,
                  .better = MORE_IS_BETTER, .row = "Any traffic, under Valiant");
}

weft_status report_worst_case(const weft_request *call, weft_report *section,
                              const weft_table *table, weft_error *error)
{
    g_auto(worst_case) found = {0};
    weft_error refusal;
    weft_status status = find_worst_case(call, table, &found, &refusal);
    if (status != WEFT_OK && status != WEFT_UNSUPPORTED && status != WEFT_LIMIT)
        return error_pass_on(error, &refusal);
    weft_report *part = REPORT_SECTION(
        section, "worst_case", "Worst traffic",
        "In `compare` and `explore`: the network under `--traffic worst`, or null", .quiet = true);
    if (status == WEFT_OK) {
        report_best_routing(part, table, &found);
        return WEFT_OK;
    }
    report_undefined(part);
    REPORT_TEXT(section, refusal.message, "worst_case_error", NULL,
                "Only where `worst_case` is null: the reason");
    return WEFT_OK;
}

void report_worst_cases(weft_report *report, const weft_report *designs)
{
    weft_report *table =
        REPORT_LIST(report, NULL, "Families' best under the worst traffic", .quiet = true);
    report_remark(table, ", in Gb/s an endpoint");
    g_autoptr(GString) missing = g_string_new(NULL);
    FOR_EACH_PART (network, designs) {
        if (!weft_report_flag(network, "family_best"))
            continue;
        const weft_report *worst = weft_report_find(network, "routing.worst_case");
        if (!weft_report_count(worst)) {
            g_string_append_printf(missing, "%s%s", missing->len ? ", " : "",
                                   weft_report_text(network, "network"));
            continue;
        }
        weft_report *row = report_row(table);
        REPORT_NUMBER(row, weft_report_number(worst, "direct_gbps"), NULL, "Tables", .digits = 4);
        REPORT_NUMBER(row, weft_report_number(worst, "throughput_gbps"), NULL, "Best routing",
                      .digits = 4);
        REPORT_TEXT(row, weft_report_text(worst, "detour"), NULL, "Detours");
        REPORT_NUMBER(row, weft_report_number(worst, "vcs"), NULL, "VCs");
        REPORT_NUMBER(row, weft_report_number(worst, "guaranteed_gbps"), NULL, "Valiant guarantees",
                      .digits = 4);
        REPORT_TEXT(row, weft_report_text(network, "network"), NULL, "Network");
    }
    if (!missing->len)
        return;
    report_note(report, "Not tried", "%s", missing->str);
    report_evidence(report, "what to do",
                    "raise --effort, or use 'weft route NET --traffic worst --detour ugal'");
}
