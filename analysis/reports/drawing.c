#include "analysis/reports/drawing.h"

#include "analysis/reports/json.h"
#include "analysis/reports/sheet.h"

void drawing_to_json(const weft_drawing *drawing, json_t *object)
{
    json_t *notes = json_array();
    for (const char *const *note = drawing->notes; *note; note++)
        json_array_append_new(notes, json_text(*note));
    json_object_set_new(object, "layout", json_string(drawing->layout));
    json_object_set_new(object, "folded", json_integer(drawing->folded));
    json_object_set_new(object, "omitted", json_integer(drawing->omitted));
    json_object_set_new(object, "notes", notes);
}

void drawing_to_text(const weft_drawing *drawing, const char *path, GString *text)
{
    text_fact(text, "Diagram", "%s (layout: %s)", path, drawing->layout);
    for (const char *const *note = drawing->notes; *note; note++)
        text_fact(text, "", "%s", *note);
}
