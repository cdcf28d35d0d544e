/* Until every command fills the tree: the shared figures, for results that are made by hand. */
#ifndef WEFT_ANALYSIS_REPORTS_LEGACY_H
#define WEFT_ANALYSIS_REPORTS_LEGACY_H

#include "analysis/reports/gates.h"
#include "analysis/reports/multicast.h"
#include "analysis/reports/routing.h"

#define LEGACY(object, text, add, ...)                                                             \
    ({                                                                                             \
        g_autoptr(weft_report) legacy = report_create();                                           \
        add(legacy, __VA_ARGS__);                                                                  \
        legacy_add(legacy, object, text);                                                          \
    })
#define LEGACY_JSON(key, add, ...)                                                                 \
    ({                                                                                             \
        g_autoptr(weft_report) legacy_part = report_create();                                      \
        add(legacy_part, __VA_ARGS__);                                                             \
        report_to_json(weft_report_find(legacy_part, key));                                        \
    })
#define routing_fill_json(object, ...) LEGACY(object, NULL, report_routing, __VA_ARGS__)
#define routing_append_text(text, ...) LEGACY(NULL, text, report_routing, __VA_ARGS__)
#define vc_advice_fill_json(object, table) LEGACY(object, NULL, report_vc_advice, table)
#define vc_advice_append_text(text, table) LEGACY(NULL, text, report_vc_advice, table)
#define legacy_vc_advice(call, table) LEGACY((call)->json, (call)->text, report_vc_advice, table)
#define failed_endpoints_fill_json(object, n) LEGACY(object, NULL, report_failed_endpoints, n)
#define failed_endpoints_append_text(text, n) LEGACY(NULL, text, report_failed_endpoints, n)
#define legacy_failed_endpoints(call, n)                                                           \
    LEGACY((call)->json, (call)->text, report_failed_endpoints, n)
#define technology_fill_json(object, t) LEGACY(object, NULL, report_technology, t)
#define technology_append_text(text, t) LEGACY(NULL, text, report_technology, t)
#define gates_to_json(gates, object) LEGACY(object, NULL, report_gates, gates)
#define gates_to_text(gates, text) LEGACY(NULL, text, report_gates, gates)
#define clock_check_append_text(text, ghz) LEGACY(NULL, text, report_clock_check, ghz)
#define multicast_fill_json(object, plan, ...) LEGACY(object, NULL, report_multicast, plan)
#define multicast_append_text(text, plan) LEGACY(NULL, text, report_multicast_section, plan)
#define json_hop(...) LEGACY_JSON("", report_hop, __VA_ARGS__)
#define json_cycle(...) LEGACY_JSON("cycle", report_cycle, __VA_ARGS__)
#define text_cycle(text, ...) LEGACY(NULL, text, report_cycle, __VA_ARGS__)
#define json_conditions(c) LEGACY_JSON("assumes", report_proof, WEFT_PROVEN, NULL, c)
#define json_load_histogram(...) LEGACY_JSON("load_histogram", report_load_histogram, __VA_ARGS__)
#define text_conditions(text, conditions)                                                          \
    for (const char *const *first = conditions, *const *each = first; *each; each++)               \
    text_fact(text, each == first ? "Assumes" : "", "%s", *each)

#endif
