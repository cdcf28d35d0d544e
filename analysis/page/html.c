#include "analysis/page/html.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

void html_text(GString *html, const char *plain)
{
    g_autofree char *valid = g_utf8_make_valid(plain ? plain : "", -1);
    g_autofree char *escaped = g_markup_escape_text(valid, -1);
    g_string_append(html, escaped);
}

void html_element(GString *html, const char *tag, const char *plain)
{
    g_string_append_printf(html, "<%s>", tag);
    html_text(html, plain);
    g_string_append_printf(html, "</%.*s>", (int)strcspn(tag, " "), tag);
}

void html_elementf(GString *html, const char *tag, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *plain = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    html_element(html, tag, plain);
}

void html_data(GString *html, const char *class_name, GBytes *bytes)
{
    g_autofree char *text = g_base64_encode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    g_string_append_printf(html, "<script type=\"text/plain\" class=\"%s\">%s</script>\n",
                           class_name, text);
}

/* On irregular tables, level 4 takes a sixth of the default's time for a few percent more bytes. */
GBytes *deflated(const void *data, size_t size)
{
    uLongf length = compressBound(size);
    g_autofree Bytef *packed = g_try_malloc(length);
    if (!packed || compress2(packed, &length, data, size, 4) != Z_OK)
        return NULL;
    return g_bytes_new(packed, length);
}

struct digits grouped(double value)
{
    struct digits result = {0};
    char plain[32];
    if (!(value >= 0 && value < 1e20)) {
        g_snprintf(result.text, sizeof result.text, "%g", value);
        return result;
    }
    int length = g_snprintf(plain, sizeof plain, "%.0f", value);
    for (int from = 0, to = 0; from < length; from++) {
        if (from && (length - from) % 3 == 0)
            result.text[to++] = ',';
        result.text[to++] = plain[from];
    }
    return result;
}

double figure_in(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

const char *text_in(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}
