#include "analysis/reports/sections/section.h"

weft_status counts_section(G_GNUC_UNUSED const weft_request *call, analysis *results,
                           weft_report *report, G_GNUC_UNUSED weft_error *error)
{
    const weft_counts *counts = &results->network->counts;
    report_network_name(report, results->network);
    REPORT_NUMBER(report, counts->endpoints, "endpoints", "Endpoints",
                  "Hosts and nodes that work, without service hosts", .headline = true,
                  .better = MORE_IS_BETTER);
    REPORT_NUMBER(report, counts->service_hosts, "service_hosts", "service hosts",
                  "Hosts that are not endpoints", .detail = true, .quiet = true);
    REPORT_NUMBER(report, counts->routers, "routers", "Routers", "Switches and nodes that work",
                  .headline = true, .better = LESS_IS_BETTER);
    REPORT_NUMBER(report, counts->radix, "radix", "Radix", "The most connected ports on one router",
                  .headline = true, .better = LESS_IS_BETTER);
    weft_report *channels =
        REPORT_NUMBER(report, counts->channels, "channels", "Channels",
                      "One-way channels that work, the hosts' included", .better = LESS_IS_BETTER);
    if (counts->router_channels != counts->channels)
        report_remark(channels, ", %s between routers", AMOUNT(counts->router_channels, NULL));
    REPORT_NUMBER(report, counts->router_channels, "router_channels", NULL,
                  "Those between routers");
    REPORT_NUMBER(report, counts->switches, "switches", NULL, "Vertices that only forward");
    REPORT_NUMBER(report, counts->hosts, "hosts", NULL, "Vertices that only send and receive");
    REPORT_NUMBER(report, counts->nodes, "nodes", NULL, "Vertices that do both");
    REPORT_NUMBER(report, counts->failed_vertices, "failed_vertices", "Failed vertices",
                  .quiet = true, .headline = true);
    REPORT_NUMBER(report, counts->failed_channels, "failed_channels", "Failed channels",
                  .quiet = true, .headline = true);
    report_failed_endpoints(report, results->network);
    return WEFT_OK;
}
