#include "analysis/commands/commands.h"

static weft_status run_catalogue(weft_request *call, G_GNUC_UNUSED weft_error *error)
{
    call->report_to_output = true;
    g_string_append(call->text, weft_example_catalogue());
    json_object_set_new(call->json, "csv", json_string(weft_example_catalogue()));
    return WEFT_OK;
}

const struct command catalogue_command = {
    .name = "catalogue",
    .arguments = "",
    .summary = "Print the example prices and powers, to edit and give to --catalogue",
    .example = "-o prices.csv",
    .run = run_catalogue,
};
