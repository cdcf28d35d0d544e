/* The options that name a network. */
#include "command.h"

#include "base/values/quantity.h"

const struct option network_options[] = {
    {"define", OPTION_LIST, "NAME=VALUE", "Set a parameter of the description", .letter = 'D'},
    {"from", OPTION_TEXT, "FORMAT", "Read the file as this format", .choices = weft_reader_info},
    {"partial", OPTION_FLAG, NULL, "Accept a fabric dump that was cut short"},
    {"technology", OPTION_TEXT, "NAME", "What it is made of (default: as stated, or by its cables)",
     .choices = weft_technology_info},
    {"fail", OPTION_LIST, "NAME", "Fail a vertex, or a link as VERTEX:PORT"},
    {"fail-links", OPTION_TEXT, "N|N%", "Fail router-to-router links at random"},
    {0},
};

const struct option bandwidth_options[] = {
    {"link-gbps", OPTION_TEXT, "GBPS", "Give every cable this bandwidth"},
    {0},
};

weft_status open_network(const struct invocation *call, const char *name, weft_network **network,
                         weft_error *error)
{
    weft_open_options options = WEFT_OPEN_OPTIONS_INIT;
    options.context = &call->context;
    options.format = option_text(call, "from");
    options.parameters = option_list(call, "define");
    options.partial = option_flag(call, "partial");
    options.technology = option_text(call, "technology");
    const char *gbps =
        command_takes(call->command, bandwidth_options) ? option_text(call, "link-gbps") : NULL;
    options.link_gbps = gbps ? quantity_value(gbps, DIMENSION_BANDWIDTH) : 0;
    if (gbps && !(options.link_gbps >= 1e-6 && options.link_gbps <= 1e6))
        return command_fail(error, WEFT_INVALID,
                            "--link-gbps takes a number from 1e-06 to 1000000, or a bandwidth such "
                            "as 400G or 50GB/s, not '%s'",
                            gbps);
    weft_fault_options faults = WEFT_FAULT_OPTIONS_INIT;
    faults.context = &call->context;
    faults.names = option_list(call, "fail");
    faults.random_links = option_text(call, "fail-links");
    if (!faults.names && !faults.random_links)
        return weft_network_open(name, &options, network, error);

    g_autoptr(weft_network) whole = NULL;
    TRY(weft_network_open(name, &options, &whole, error));
    return weft_network_fail(whole, &faults, network, error);
}
