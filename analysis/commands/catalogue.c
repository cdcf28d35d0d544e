#include "analysis/commands/commands.h"

#define FIGURE_GROUP "catalogue"

static weft_status run_catalogue(weft_request *call, G_GNUC_UNUSED weft_error *error)
{
    call->report_to_output = true;
    REPORT_TEXT(call->report, weft_example_catalogue(), "csv", "", "The text of the file")
        ->verbatim = true;
    return WEFT_OK;
}

const struct command catalogue_command = {
    .name = "catalogue",
    .arguments = "",
    .summary = "Print the example prices and powers, to edit and give to --catalogue",
    .example = "-o prices.csv",
    .run = run_catalogue,
};
