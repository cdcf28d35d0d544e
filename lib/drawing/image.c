#include "drawing/image.h"

#include "base/error.h"

#include <string.h>

/* Older cairo dates a PDF whatever it is asked. Blanks in the date's place keep the file's
 * offsets right. */
static void write_undated(const char *bytes, size_t size, FILE *stream)
{
    static const char key[] = "/CreationDate (";
    const char *date = memmem(bytes, size, key, strlen(key));
    const char *end = date ? memchr(date, ')', bytes + size - date) : NULL;
    if (end && memcmp(bytes, "%PDF", 4) == 0) {
        fwrite(bytes, 1, date - bytes, stream);
        fprintf(stream, "%*s", (int)(end + 1 - date), "");
        size -= end + 1 - bytes;
        bytes = end + 1;
    }
    fwrite(bytes, 1, size, stream);
}

static bool is_whole_image(const char *format, const char *bytes, size_t size)
{
    static const struct {
        const char *format, *opening, *closing;
    } marks[] = {{"svg", "<svg", "</svg>"}, {"png", "\x89PNG", "IEND"}, {"pdf", "%PDF", "%%EOF"}};
    size_t tail = MIN(size, 16);
    for (size_t i = 0; size && i < G_N_ELEMENTS(marks); i++) {
        if (g_str_equal(format, marks[i].format))
            return memmem(bytes, size, marks[i].opening, strlen(marks[i].opening)) &&
                   memmem(bytes + size - tail, tail, marks[i].closing, strlen(marks[i].closing));
    }
    return false;
}

weft_status render_image(const char *package, const char *const *command, const char *script,
                         const char *format, const weft_context *context, FILE *stream,
                         weft_error *error)
{
    g_autoptr(FILE) input = NULL;
    TRY(helper_scratch_file(&input, error));
    fputs(script, input);
    g_autoptr(GBytes) image = NULL;
    TRY(helper_run(package, command, input, context, &image, error));
    size_t size;
    const char *bytes = g_bytes_get_data(image, &size);
    if (!is_whole_image(format, bytes, size))
        return weft_fail(error, WEFT_SYSTEM, "%s, of the package %s, drew %s", command[0], package,
                         size ? "something that is not a whole picture" : "nothing");
    write_undated(bytes, size, stream);
    return WEFT_OK;
}
