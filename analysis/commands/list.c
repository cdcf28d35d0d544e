/* weft list: the families, or one of them in full. */
#include "analysis/commands/commands.h"
#include "analysis/reports/json.h"
#include "analysis/reports/sheet.h"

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

static json_t *family_json(const weft_family *family)
{
    json_t *parameters = json_array();
    for (size_t i = 0; i < family->parameter_count; i++) {
        const weft_parameter *parameter = family->parameters[i];
        json_array_append_new(parameters,
                              json_pack("{ss ss ss? ss}", "name", parameter->name, "type",
                                        parameter->type, "default", parameter->default_value,
                                        "help", parameter->help));
    }
    return json_pack("{ss ss ss so ss}", "name", family->name, "summary", family->summary,
                     "details", family->details, "parameters", parameters, "example",
                     family->example);
}

static void append_briefly(GString *text, const weft_family *family)
{
    g_autofree char *signature = signature_of(family);
    g_string_append_printf(text, "%s\n    %s\n    Example: %s\n\n", signature, family->summary,
                           family->example);
}

static void append_in_full(GString *text, const weft_family *family)
{
    g_autofree char *signature = signature_of(family);
    g_string_append_printf(text, "%s\n\n%s\n%s%s\nParameters:\n", signature, family->summary,
                           family->details, *family->details ? "\n" : "");
    g_autoptr(sheet) table = sheet_create("l");
    for (size_t i = 0; i < family->parameter_count; i++)
        sheet_row(table, "  %s\t%s\t%s", family->parameters[i]->name, family->parameters[i]->type,
                  family->parameters[i]->help);
    sheet_append_to(table, text);
    g_string_append_printf(text, "\nExample:\n  weft analyze '%s'\n", family->example);
}

static weft_status list_one(weft_request *call, json_t *families, weft_error *error)
{
    g_autoptr(weft_family) family = NULL;
    TRY(weft_family_describe(call->arguments[0], &family, error));
    json_t *entry = family_json(family);
    json_array_append_new(families, entry);
    if (option_flag(call, "source")) {
        json_object_set_new(entry, "source", json_text(family->source));
        g_string_append(call->text, family->source);
    } else {
        append_in_full(call->text, family);
    }
    return WEFT_OK;
}

static weft_status run_list(weft_request *call, weft_error *error)
{
    json_t *families = json_array();
    json_object_set_new(call->json, "families", families);
    call->report_to_output = true;
    if (call->argument_count)
        return list_one(call, families, error);
    if (option_flag(call, "source"))
        return weft_fail(error, WEFT_INVALID, "--source needs a family: weft list mesh --source");
    for (size_t i = 0; weft_family_name(i); i++) {
        g_autoptr(weft_family) family = NULL;
        TRY(weft_family_describe(weft_family_name(i), &family, error));
        json_array_append_new(families, family_json(family));
        append_briefly(call->text, family);
    }
    g_string_append(call->text, "'weft list FAMILY' says more.\n");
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
