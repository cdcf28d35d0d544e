#include "analysis/request/destination.h"

bool report_is_for_programs(const weft_request *call)
{
    return g_str_equal(call->format, "json") || g_str_equal(call->format, "csv");
}

bool report_needs_all_keys(const weft_request *call)
{
    return !call->write_only || report_is_for_programs(call);
}

const char *table_format(const weft_request *call)
{
    const char *format = option_text(call, "format"), *path = option_text(call, "output");
    if (format || !path)
        return format;
    if (g_str_has_suffix(path, ".h"))
        return "c";
    if (g_str_has_suffix(path, ".memh") || g_str_has_suffix(path, ".hex"))
        return "memh";
    bool for_report = option_flag(call, "json") || option_text(call, "report");
    return for_report && !g_str_has_suffix(path, ".csv") ? NULL : "csv";
}

const struct option unsafe_options[] = {
    {"unsafe", WEFT_OPTION_FLAG, NULL, "Write the files even if the routes fail their check",
     FIELD(weft_table_write_options, unsafe)},
    {0},
};

weft_table_write_options table_writing(const weft_request *call)
{
    weft_table_write_options options = {&call->context, table_format(call)};
    options_fill(call, unsafe_options, &options);
    return options;
}

bool tables_are_printed(const weft_request *call)
{
    return table_format(call) && is_standard_output(option_text(call, "output"));
}

weft_status refuse_json_beside(const weft_request *call, const char *what, weft_error *error)
{
    const char *option = option_flag(call, "json") ? "--json" : "--report";
    if (!is_standard_output(option_text(call, "output")) ||
        (!option_flag(call, "json") && !option_text(call, "report")))
        return WEFT_OK;
    return weft_fail(error, WEFT_INVALID,
                     "%s and %s would both print" REMEDY "send %s to a file with -o", option, what,
                     what);
}
