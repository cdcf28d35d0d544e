#include "base/text.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/memory.h"

#include <errno.h>
#include <internal/output.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum {
    PEEK_BYTES = 1 << 16
};

/* A file that is missing or forbidden is the user's to mend; a failing machine is not. */
static weft_status cannot_read(weft_error *error)
{
    if (errno == EINTR)
        return weft_interrupted(error);
    bool system = errno == ENOMEM || errno == EIO || errno == EMFILE || errno == ENFILE;
    weft_status status = system ? WEFT_SYSTEM : WEFT_INVALID;
    return weft_fail(error, status, "%s", g_strerror(errno));
}

/* g_file_get_contents() would read an endless pipe or device until memory ran out. */
static weft_status read_bytes(const weft_context *context, enum limit limit, text_file *file,
                              weft_error *error)
{
    g_autoptr(FILE) stream = fopen(file->path, "rbe");
    struct stat status;
    if (!stream || fstat(fileno(stream), &status) != 0)
        return cannot_read(error);
    if (!status.st_size)
        limit = LIMIT_FILE_BYTES;
    TRY(limit_check(context, limit, status.st_size, error));

    AUTO_VECTOR VECTOR(char) bytes = {0};
    size_t step = MAX((size_t)status.st_size + 1, 1U << 16);
    do {
        if (!vector_reserve(&bytes, step + 1))
            return weft_out_of_memory(error);
        bytes.count += fread(bytes.items + bytes.count, 1, step, stream);
        if (ferror(stream))
            return cannot_read(error);
        TRY(limit_check(context, limit, bytes.count, error));
    } while (!feof(stream));
    file->length = bytes.count;
    file->text = g_steal_pointer(&bytes.items);
    file->text[file->length] = '\0';
    return WEFT_OK;
}

/* A terminal capture may end a line with several carriage returns before its line feed. */
static void normalise(text_file *file)
{
    const char *in = file->text, *end = in + file->length;
    if (g_str_has_prefix(in, "\xef\xbb\xbf"))
        in += 3;
    else if (!memchr(in, '\r', file->length))
        return;
    char *out = file->text;
    while (in < end) {
        size_t returns = *in == '\r' ? strspn(in, "\r") : 0;
        if (!returns)
            *out++ = *in++;
        else if (in[returns] != '\n')
            out = (char *)memset(out, '\n', returns) + returns;
        in += returns;
    }
    *out = '\0';
    file->length = out - file->text;
}

static weft_status read_within(enum limit limit, const char *path, const weft_context *context,
                               text_file *file, weft_error *error)
{
    *file = (text_file){.path = path};
    if (context && context->size > offsetof(weft_context, output) && context->output)
        TRY(weft_output_protect(context->output, path, error));
    weft_status status = read_bytes(context, limit, file, error);
    if (status != WEFT_OK) {
        error_prefix(error, "%s: ", path);
        return status;
    }
    if (context && context->size > offsetof(weft_context, read) && context->read)
        context->read(context->data, path, file->text, file->length);
    normalise(file);
    const char *bad;
    if (g_utf8_validate_len(file->text, file->length, &bad))
        return WEFT_OK;
    size_t line, column;
    text_locate(file->text, bad, &line, &column);
    return weft_fail_at(error, path, line, column,
                        "byte 0x%02x is not UTF-8 text; save the file with the encoding UTF-8",
                        (unsigned char)*bad);
}

weft_status text_file_read(const char *path, const weft_context *context, text_file *file,
                           weft_error *error)
{
    return read_within(LIMIT_FILE_BYTES, path, context, file, error);
}

weft_status text_file_read_tables(const char *path, const weft_context *context, text_file *file,
                                  weft_error *error)
{
    return read_within(g_str_has_suffix(path, ".csv") ? LIMIT_FILE_BYTES : LIMIT_DUMP_BYTES,
                       g_str_equal(path, "-") ? "/dev/stdin" : path, context, file, error);
}

bool text_file_peek(const char *path, text_file *file)
{
    *file = (text_file){.path = path};
    g_autoptr(FILE) stream = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rbe") : NULL;
    if (!stream)
        return false;
    file->text = g_malloc0(PEEK_BYTES + 1);
    file->length = fread(file->text, 1, PEEK_BYTES, stream);
    normalise(file);
    const char *end;
    g_utf8_validate_len(file->text, file->length, &end);
    file->length = end - file->text;
    file->text[file->length] = '\0';
    return true;
}

void text_locate(const char *text, const char *at, size_t *line, size_t *column)
{
    *line = *column = 1;
    for (const char *c = text; c < at; c++) {
        if (*c == '\n') {
            ++*line;
            *column = 1;
        } else if ((*c & 0xc0) != 0x80) {
            ++*column;
        }
    }
}

void text_file_clear(text_file *file)
{
    g_clear_pointer(&file->text, g_free);
}
