#include "analysis/reports/sections/section.h"

#undef FIGURE_GROUP
#define FIGURE_GROUP "path counts"

static void report_path_counts(weft_report *section, const weft_path_counts *counts,
                               const char *caveat)
{
    REPORT_NUMBER(section, counts->least, "min", NULL, "The fewest for one ordered pair");
    weft_report *mean =
        REPORT_NUMBER(section, counts->mean, "mean", NULL, "The mean", .better = MORE_IS_BETTER);
    REPORT_NUMBER(section, counts->most, "max", NULL, "The most. Null above about 10³⁰⁸");
    REPORT_NUMBER(section, (double)counts->pairs, "pairs", NULL,
                  "The pairs that were measured and have a path");
    REPORT_FLAG(section, counts->sampled, "sampled", NULL,
                "Whether those are a sample. The mean is then an estimate, and the true range may "
                "be wider");
    g_autofree char *row = g_strconcat(report_label(section), ", mean", NULL);
    report_name(mean, NULL, row)->hidden = true;
    section->hidden = !counts->pairs;
    if (counts->least == counts->most)
        report_say(section, "%s per pair%s", AMOUNT(counts->least, NULL), caveat);
    else
        report_say(section, "%s to %s, mean %s, per pair%s", AMOUNT(counts->least, NULL),
                   AMOUNT(counts->most, NULL), AMOUNT(counts->mean, NULL), caveat);
    if (counts->sampled) {
        section->standing = mean->standing = WEFT_STANDING_SAMPLE;
        report_margins(mean, counts->mean - counts->least, counts->most - counts->mean);
        report_remark(section, ", in a sample of %s", AMOUNT((double)counts->pairs, NULL));
    }
}

#undef FIGURE_GROUP
#define FIGURE_GROUP "analysis"

weft_status diversity_section(const weft_request *call, analysis *results, weft_report *report,
                              weft_error *error)
{
    weft_diversity_options options = {.context = &call->context};
    g_autoptr(weft_diversity) diversity = NULL;
    TRY(weft_measure_diversity(results->network, &options, &diversity, error));
    report_path_counts(REPORT_SECTION(report, "shortest_paths", "Shortest paths",
                                      "The [path counts] of the paths with fewest channels"),
                       diversity->shortest, "");
    report_path_counts(
        REPORT_SECTION(report, "disjoint_paths", "Disjoint paths",
                       "The [path counts] of the most paths, of any length, that share no link. A "
                       "host whose links all join one router is taken as that router"),
        diversity->disjoint,
        results->network->counts.hosts ? ", taking a host with one router as that router" : "");
    return WEFT_OK;
}
