/* weft list: the families, or one of them in full. */
#include "analysis/commands/commands.h"

#define FIGURE_GROUP "list"

static const struct option list_options[] = {
    {"source", WEFT_OPTION_FLAG, NULL, "Print the family's description, to start your own from"},
    {0},
};

static char *signature_of(const weft_family *family)
{
    GString *text = g_string_new(family->name);
    g_string_append_c(text, '(');
    for (size_t i = 0; i < family->parameter_count; i++) {
        const weft_parameter *parameter = family->parameters[i];
        g_string_append_printf(text, "%s%s%s", i ? ", " : "", parameter->name,
                               g_str_has_suffix(parameter->type, "...") ? "..." : "");
        if (parameter->default_value)
            g_string_append_printf(text, " = %s", parameter->default_value);
    }
    g_string_append_c(text, ')');
    return g_string_free(text, false);
}

static void report_parameter(weft_report *row, const weft_parameter *parameter)
{
    REPORT_TEXT(row, parameter->name, "families[].parameters[].name", "name",
                "As a call or -D spells it");
    REPORT_TEXT(row, parameter->type, "families[].parameters[].type", "type", "Such as `int`");
    REPORT_TEXT(row, parameter->default_value, "families[].parameters[].default", NULL,
                "Null if it must be given");
    REPORT_TEXT(row, parameter->help, "families[].parameters[].help", "meaning", "What it sets");
}

static weft_status report_family(const weft_request *call, const char *name, weft_report *row,
                                 weft_error *error)
{
    g_autoptr(weft_family) family = NULL;
    TRY(weft_family_describe(name, &family, error));
    g_autofree char *signature = signature_of(family);
    report_say(REPORT_TEXT(row, family->name, "families[].name", "", "What a call starts with"),
               "%s", signature);
    REPORT_TEXT(row, family->summary, "families[].summary", "summary", "Its help in one line",
                .detail = true);
    REPORT_TEXT(row, family->example, "families[].example", "example", "A call", .detail = true);
    weft_report *details = REPORT_TEXT(row, family->details, "families[].details", "",
                                       "The rest of its help", .apart = true);
    weft_report *parameters = REPORT_LIST(row, "families[].parameters", "Parameters");
    for (size_t i = 0; i < family->parameter_count; i++)
        report_parameter(report_row(parameters), family->parameters[i]);
    details->hidden = parameters->hidden = !call->argument_count;
    if (option_flag(call, "source")) {
        report_hide_parts(row);
        REPORT_TEXT(row, family->source, "families[].source", "",
                    "With `--source`: its description")
            ->verbatim = true;
    }
    return WEFT_OK;
}

static weft_status run_list(weft_request *call, weft_error *error)
{
    weft_report *families =
        REPORT_LIST(call->report, "families", "", "All, or the one named", .unrolled = true);
    call->report_to_output = true;
    if (call->argument_count)
        return report_family(call, call->arguments[0], report_row(families), error);
    if (option_flag(call, "source"))
        return weft_fail(error, WEFT_INVALID, "--source needs a family: weft list mesh --source");
    for (size_t i = 0; weft_family_name(i); i++)
        TRY(report_family(call, weft_family_name(i), report_row(families), error));
    report_paragraph(call->report, "'weft list FAMILY' says more.");
    return WEFT_OK;
}

const struct command list_command = {
    .name = "list",
    .arguments = "[FAMILY]",
    .most_arguments = 1,
    .summary = "Show the built-in families of networks and their parameters",
    .example = "fat_tree",
    .options = {list_options},
    .run = run_list,
};
