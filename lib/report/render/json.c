#include "report/render/render.h"

#include <math.h>

json_t *report_to_json(const weft_report *report)
{
    weft_value_kind kind = weft_report_kind(report);
    if (kind == WEFT_VALUE_NONE)
        return json_null();
    if (kind == WEFT_VALUE_FLAG)
        return json_boolean(report->number != 0);
    if (kind == WEFT_VALUE_TEXT)
        return json_string(report->text);
    if (kind == WEFT_VALUE_NUMBER) {
        bool whole = report->number == floor(report->number) && fabs(report->number) < 0x1p53;
        return whole ? json_integer((json_int_t)report->number) : json_real(report->number);
    }
    json_t *parts = kind == WEFT_VALUE_LIST ? json_array() : json_object();
    FOR_EACH_PART (part, report) {
        if (kind == WEFT_VALUE_LIST)
            json_array_append_new(parts, report_to_json(part));
        else if (weft_report_key(part))
            json_object_set_new(parts, weft_report_key(part), report_to_json(part));
    }
    return parts;
}

void render_json(const weft_report *report, FILE *stream)
{
    g_autoptr(json_t) value = report_to_json(report);
    json_dumpf(value, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(15) | JSON_ENCODE_ANY);
    fputc('\n', stream);
}
