#include "analysis/reports/proof.h"

#define FIGURE_GROUP "proof"

weft_report *report_verdict(weft_report *parent, const struct figure *figure, weft_proof proof)
{
    static const struct {
        weft_standing standing;
        const char *words;
    } verdicts[] = {
        [WEFT_UNPROVEN] = {WEFT_STANDING_UNPROVEN, "UNPROVEN, so treated as unsafe"},
        [WEFT_PROVEN] = {WEFT_STANDING_PROVEN, "yes, proven"},
        [WEFT_REFUTED] = {WEFT_STANDING_REFUTED, "NO"},
    };
    weft_report *flag = report_flag(parent, figure, proof == WEFT_PROVEN);
    flag->standing = verdicts[proof].standing;
    report_say(flag, "%s", verdicts[proof].words);
    return proof == WEFT_UNPROVEN ? report_undefined(flag) : flag;
}

void report_proof(weft_report *section, weft_proof proof, const char *method,
                  const char *const *conditions)
{
    REPORT_VERDICT(section, proof, "deadlock_free", "Deadlock-free",
                   "True if proven, false with a counter-example, and null with neither",
                   .headline = true);
    REPORT_TEXT(section, method, "method", "method", "The argument, or what was found",
                .detail = true, .quiet = true);
    weft_report *list = REPORT_LIST(section, "assumes", "assumes", "The proof's conditions",
                                    .detail = true, .quiet = true, .unrolled = true);
    list->hidden = proof != WEFT_PROVEN;
    for (; conditions && *conditions; conditions++)
        report_text(list, NULL, *conditions);
}

static void report_message(weft_report *step, const weft_network *network, const weft_wait *wait)
{
    REPORT_TEXT(step, wait->message == WEFT_REPLY ? "reply" : "request", "cycle[].message", "kind",
                "Only with `--protocol`: `request` or `reply`");
    uint32_t vertex = wait->at_endpoint ? network->channels[wait->hop.channel].to : WEFT_NONE;
    weft_report *endpoint = REPORT_VERTEX(
        step, network, vertex, "cycle[].endpoint", "waits at endpoint",
        "Only with `--protocol`: null, or the endpoint through which the wait passes. It takes in "
        "no more until it has sent a reply by the next step's channel");
    if (wait->at_endpoint)
        report_remark(endpoint, ", which must first send a reply");
    else
        report_say(endpoint, "%s", "");
}

weft_report *report_cycle(weft_report *section, const weft_network *network, const weft_wait *waits,
                          size_t length)
{
    weft_report *cycle = REPORT_LIST(
        section, "cycle", "The cycle",
        "Any counter-example. Each step is a [channel] that a packet holds while it waits for the "
        "next step's",
        .quiet = true);
    report_remark(cycle, ". Each packet holds its hop and waits for the next line's, the last for "
                         "the first's");
    for (const weft_wait *wait = waits; wait < waits + length; wait++) {
        weft_report *step = report_hop(report_row(cycle), network, wait->hop);
        REPORT_VERTEX(step, network, wait->source, "cycle[].source", "packet from",
                      "The sender of a packet that holds it. Null, like `destination`, in a "
                      "cycle that requests and replies close only by taking detours");
        weft_report *to = REPORT_VERTEX(step, network, wait->destination, "cycle[].destination",
                                        "to", "That packet's destination. Null for a multicast");
        if (wait->destination == WEFT_NONE && wait->message == WEFT_NO_PROTOCOL)
            report_say(to, "a group");
        if (wait->message != WEFT_NO_PROTOCOL)
            report_message(step, network, wait);
    }
    return cycle;
}
