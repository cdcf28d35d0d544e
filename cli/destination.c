#include "destination.h"

#include "base/files/output.h"

bool is_standard_output(const char *path)
{
    return weft_is_standard_output(path);
}

weft_status reserve_outputs(struct invocation *call, weft_error *error)
{
    static const char *const names[] = {"output", "certificate", "channels", "packets", "plot"};
    call->context.output = call->output;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        TRY(weft_output_reserve(call->output, option_text(call, names[i]), error));
    return WEFT_OK;
}

const char *table_format(const struct invocation *call)
{
    const char *format = option_text(call, "format"), *path = option_text(call, "output");
    if (format || !path)
        return format;
    if (g_str_has_suffix(path, ".h"))
        return "c";
    if (g_str_has_suffix(path, ".memh") || g_str_has_suffix(path, ".hex"))
        return "memh";
    return option_flag(call, "json") && !g_str_has_suffix(path, ".csv") ? NULL : "csv";
}

bool tables_are_printed(const struct invocation *call)
{
    return table_format(call) && is_standard_output(option_text(call, "output"));
}

weft_status refuse_json_beside(const struct invocation *call, const char *what, weft_error *error)
{
    if (!option_flag(call, "json"))
        return WEFT_OK;
    return command_fail(error, WEFT_INVALID,
                        "--json and %s would both print" REMEDY "send %s to a file with -o", what,
                        what);
}
