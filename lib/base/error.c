#include "base/error.h"

#include "base/c_locale.h"

#include <stdarg.h>
#include <string.h>

/* Messages quote users' input, which may be cut mid-character or hold terminal controls. */
static void store_text(char *field, size_t size, const char *text, size_t length)
{
    g_strlcpy(field, text, MIN(size, length + 1));
    const char *bad = field;
    while (!g_utf8_validate(bad, -1, &bad))
        field[bad - field] = '?';
    for (char *c = field; *c; c++) {
        if (g_ascii_iscntrl(*c) && *c != '\n' && *c != '\t')
            *c = '?';
    }
}
#define STORE(field, text) store_text(field, sizeof(field), text, strlen(text))

G_GNUC_PRINTF(1, 0)
static char *format_text(const char *format, va_list arguments)
{
    USE_C_LOCALE;
    char text[sizeof((weft_error *)0)->message];
    g_vsnprintf(text, sizeof text, format, arguments);
    return g_strdup(text);
}
#define FORMAT_ARGUMENTS(text, format)                                                             \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    g_autofree char *(text) = format_text(format, arguments);                                      \
    va_end(arguments)

static char *placed_cause(const weft_error *error)
{
    if (error->line)
        return g_strdup_printf("%s:%zu:%zu: %s", error->file, error->line, error->column,
                               error->cause);
    return g_strconcat(error->file, *error->file ? ": " : "", error->cause, NULL);
}

static void compose_message(weft_error *error)
{
    g_autofree char *cause = placed_cause(error);
    g_autofree char *message = g_strconcat(cause, *error->remedy ? "; " : "", error->remedy,
                                           *error->detail ? "\n" : "", error->detail, NULL);
    STORE(error->message, message);
}

static void set_place(weft_error *error, const char *file, size_t line, size_t column)
{
    STORE(error->file, file);
    error->line = line;
    error->column = column;
    compose_message(error);
}

void error_set(weft_error *error, weft_status status, const char *format, ...)
{
    if (!error)
        return;
    FORMAT_ARGUMENTS(text, format);
    const char *mark = strrchr(text, *REMEDY), *last = mark ? mark + 1 : text;
    const char *end = strchrnul(last, '\n');
    error->status = status;
    store_text(error->cause, sizeof error->cause, text, (mark ? mark : end) - text);
    store_text(error->remedy, sizeof error->remedy, last, mark ? end - last : 0);
    STORE(error->detail, end + (*end != '\0'));
    set_place(error, "", 0, 0);
}

void error_prefix(weft_error *error, const char *format, ...)
{
    if (!error)
        return;
    FORMAT_ARGUMENTS(prefix, format);
    g_autofree char *cause = placed_cause(error), *whole = g_strconcat(prefix, cause, NULL);
    STORE(error->cause, whole);
    set_place(error, "", 0, 0);
}

void error_locate(weft_error *error, const char *file, size_t line, size_t column)
{
    if (!error)
        return;
    g_autofree char *cause = placed_cause(error);
    STORE(error->cause, cause);
    set_place(error, file, line, column);
}

void error_set_remedy(weft_error *error, const char *format, ...)
{
    if (!error)
        return;
    FORMAT_ARGUMENTS(remedy, format);
    STORE(error->remedy, remedy);
    compose_message(error);
}

void error_add_detail(weft_error *error, const char *format, ...)
{
    if (!error)
        return;
    FORMAT_ARGUMENTS(line, format);
    g_autofree char *detail = g_strconcat(error->detail, *error->detail ? "\n" : "", line, NULL);
    STORE(error->detail, detail);
    compose_message(error);
}
