/* A row for each value of the JSON, under the path of its keys; or a report's own sheet. */
#include "formats/csv/csv.h"
#include "report/numbers.h"
#include "report/render/render.h"

static void write_cell(const weft_report *part, FILE *stream)
{
    weft_value_kind kind = weft_report_kind(part);
    if (kind == WEFT_VALUE_NUMBER)
        fprintf(stream, "%.15g", part->number);
    else if (kind == WEFT_VALUE_FLAG)
        fputs(part->number != 0 ? "true" : "false", stream);
    else if (kind == WEFT_VALUE_TEXT)
        csv_write_words(stream, part->text);
}

/* `owner` is the part that gives the label, the unit and the standing. */
static void write_value(const weft_report *part, const weft_report *owner, const char *path,
                        FILE *stream)
{
    csv_write_words(stream, path);
    fputc(',', stream);
    write_cell(part, stream);
    const char *unit = owner->figure->unit, *label = report_label(owner);
    struct amount plural = amount_unit(unit && *unit != '%' ? unit : "", false);
    const char *cells[] = {plural.unit, standing_name(owner->standing), label ? label : ""};
    for (size_t i = 0; i < G_N_ELEMENTS(cells); i++) {
        fputc(',', stream);
        csv_write_words(stream, cells[i]);
    }
    fputc('\n', stream);
}

static void write_parts(const weft_report *report, GString *path, FILE *stream)
{
    size_t length = path->len, index = 0;
    bool is_list = report->kind == WEFT_VALUE_LIST;
    FOR_EACH_PART (part, report) {
        g_string_append(g_string_truncate(path, length), length ? "." : "");
        if (is_list)
            g_string_append_printf(path, "%zu", index);
        else if (weft_report_key(part))
            g_string_append(path, weft_report_key(part));
        else
            continue;
        bool inherits = is_list || (report->is_interval && index < 2);
        if (part->parts)
            write_parts(part, path, stream);
        else
            write_value(part, inherits ? report : part, path->str, stream);
        index++;
    }
}

/* The first row's labels are the headings. */
static void write_sheet(const weft_report *list, FILE *stream)
{
    const weft_report *first = weft_report_at(list, 0);
    size_t columns = weft_report_count(first);
    for (size_t line = 0; line <= weft_report_count(list); line++) {
        for (size_t c = 0; c < columns; c++) {
            if (line)
                write_cell(weft_report_at(weft_report_at(list, line - 1), c), stream);
            else
                csv_write_words(stream, report_label(weft_report_at(first, c)));
            fputc(c + 1 < columns ? ',' : '\n', stream);
        }
    }
}

void render_csv(const weft_report *report, FILE *stream)
{
    FOR_EACH_PART (part, report) {
        if (part->figure->sheet) {
            write_sheet(part, stream);
            return;
        }
    }
    g_autoptr(GString) path = g_string_new(NULL);
    fputs("key,value,unit,standing,label\n", stream);
    if (report->parts)
        write_parts(report, path, stream);
    else
        write_value(report, report, "", stream);
}
