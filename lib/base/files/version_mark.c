#include "base/files/version_mark.h"

#include "base/error.h"

#include <string.h>

#define MARK "# weft-version "

/* A spreadsheet may put the line in quotes, and pad it with separators. */
weft_status version_mark_check(const char *path, const char *text, weft_error *error)
{
    text += *text == '"';
    if (!g_str_has_prefix(text, MARK))
        return WEFT_OK;
    const char *version = text + strlen(MARK);
    size_t length = strcspn(version, " \t\n\",;|");
    if (length == 1 && *version == '1')
        return WEFT_OK;
    return weft_fail_at(
        error, path, 1, 1,
        "this file has version %.*s of its format, and Weft %s reads up to version 1" REMEDY
        "use a newer Weft",
        (int)MIN(length, 20), version, weft_version());
}
