/* The options that name a network. */
#include "network/network.h"
#include "analysis/request/request.h"
#include "formats/formats.h"

struct network_choices {
    weft_open_options opening;
    weft_fault_options faults;
};

const struct option network_options[] = {
    {"define", WEFT_OPTION_LIST, "NAME=VALUE", "Set a parameter of the description", .letter = 'D',
     FIELD(struct network_choices, opening.parameters)},
    {"from", WEFT_OPTION_TEXT, "FORMAT", "Read the file as this format",
     .choices = weft_reader_info, FIELD(struct network_choices, opening.format)},
    {"partial", WEFT_OPTION_FLAG, NULL, "Accept a fabric dump that was cut short",
     FIELD(struct network_choices, opening.partial)},
    {"technology", WEFT_OPTION_TEXT, "NAME",
     "What it is made of (default: as stated, or by its cables)", .choices = weft_technology_info,
     FIELD(struct network_choices, opening.technology)},
    {"fail", WEFT_OPTION_LIST, "NAME", "Fail a vertex, or a link as VERTEX:PORT",
     FIELD(struct network_choices, faults.names)},
    {"fail-links", WEFT_OPTION_TEXT, "N|N%", "Fail router-to-router links at random",
     .dimension = DIMENSION_SHARE, FIELD(struct network_choices, faults.random_links)},
    {0},
};

const struct option bandwidth_options[] = {
    {"link-gbps", WEFT_OPTION_TEXT, "GBPS", "Give every cable this bandwidth", 1e-6, 1e6,
     .dimension = DIMENSION_BANDWIDTH, .example = "400G or 50GB/s",
     FIELD(weft_open_options, link_gbps)},
    {0},
};

weft_status open_network(const weft_request *call, int argument, weft_network **network,
                         weft_error *error)
{
    struct network_choices chosen = {{&call->context}, {&call->context}};
    options_fill(call, network_options, &chosen);
    options_fill(call, bandwidth_options, &chosen.opening);
    g_autoptr(weft_network) whole = NULL;
    TRY(open_argument(call, argument, &chosen.opening, &whole, error));
    if (chosen.faults.names || chosen.faults.random_links)
        return weft_network_fail(whole, &chosen.faults, network, error);
    *network = g_steal_pointer(&whole);
    return WEFT_OK;
}

weft_status open_argument(const weft_request *call, int argument, const weft_open_options *options,
                          weft_network **network, weft_error *error)
{
    const weft_network *given = call->networks->pdata[argument];
    return given ? network_reopen(given, options, network, error)
                 : weft_network_open(call->arguments[argument], options, network, error);
}
