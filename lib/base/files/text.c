#include "base/files/text.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/memory.h"

#include "base/files/output.h"
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

enum {
    PEEK_BYTES = 1 << 16,
    STEP_BYTES = 1 << 16,
};

#define VERSION_MARK "# weft-version "

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(gzFile, gzclose, NULL)

/* A file that is missing or forbidden is the user's to mend; a failing machine is not. */
static weft_status cannot_read(weft_error *error)
{
    if (errno == EINTR)
        return weft_interrupted(error);
    bool system = errno == ENOMEM || errno == EIO || errno == EMFILE || errno == ENFILE;
    weft_status status = system ? WEFT_SYSTEM : WEFT_INVALID;
    return weft_fail(error, status, "%s", g_strerror(errno));
}

static weft_status check_stream(gzFile stream, weft_error *error)
{
    int code;
    gzerror(stream, &code);
    if (code == Z_OK)
        return WEFT_OK;
    if (code == Z_MEM_ERROR)
        return weft_out_of_memory(error);
    return code == Z_ERRNO ? cannot_read(error)
                           : weft_fail(error, WEFT_INVALID, "the compressed data is %s",
                                       code == Z_BUF_ERROR ? "cut short" : "damaged");
}

/* zlib passes a file that is not compressed through. The limit is on what comes out, since a pipe,
 * a device or a small compressed file may be endless. */
static weft_status read_bytes(const weft_context *context, enum limit limit, text_file *file,
                              weft_error *error)
{
    g_auto(gzFile) stream = gzopen(file->path, "rbe");
    struct stat status;
    if (!stream || stat(file->path, &status) != 0)
        return cannot_read(error);
    if (!status.st_size)
        limit = LIMIT_FILE_BYTES;
    TRY(limit_check(context, limit, status.st_size, error));

    AUTO_VECTOR VECTOR(char) bytes = {0};
    do {
        if (!vector_reserve(&bytes, (bytes.count ? 0 : status.st_size) + STEP_BYTES + 1))
            return weft_out_of_memory(error);
        bytes.count += gzfread(bytes.items + bytes.count, 1, STEP_BYTES, stream);
        TRY(check_stream(stream, error));
        TRY(limit_check(context, limit, bytes.count, error));
    } while (!gzeof(stream));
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

static weft_status read_input(enum limit limit, const char *path, const weft_context *context,
                              text_file *file, weft_error *error)
{
    *file = (text_file){.path = path};
    if (context && context->output)
        TRY(output_protect(context->output, path, error));
    weft_status status = read_bytes(context, limit, file, error);
    if (status != WEFT_OK) {
        error_locate(error, path, 0, 0);
        return status;
    }
    if (context && context->read)
        context->read(context->data, path, file->text, file->length);
    return WEFT_OK;
}

weft_status binary_file_read(const char *path, const weft_context *context, text_file *file,
                             weft_error *error)
{
    return read_input(LIMIT_FILE_BYTES, path, context, file, error);
}

static weft_status read_within(enum limit limit, const char *path, const weft_context *context,
                               text_file *file, weft_error *error)
{
    TRY(read_input(limit, path, context, file, error));
    normalise(file);
    const char *bad;
    if (g_utf8_validate_len(file->text, file->length, &bad))
        return WEFT_OK;
    size_t line, column;
    text_locate(file->text, bad, &line, &column);
    return weft_fail_at(error, path, line, column,
                        "byte 0x%02x is not UTF-8 text" REMEDY
                        "save the file with the encoding UTF-8",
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
    return read_within(g_str_has_suffix(path, ".csv") || g_str_has_suffix(path, ".csv.gz")
                           ? LIMIT_FILE_BYTES
                           : LIMIT_DUMP_BYTES,
                       g_str_equal(path, "-") ? "/dev/stdin" : path, context, file, error);
}

bool text_file_peek(const char *path, text_file *file)
{
    *file = (text_file){.path = path};
    g_auto(gzFile) stream = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? gzopen(path, "rbe") : NULL;
    if (!stream)
        return false;
    file->text = g_malloc0(PEEK_BYTES + 1);
    file->length = gzfread(file->text, 1, PEEK_BYTES, stream);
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

/* A spreadsheet may put the line in quotes, and pad it with separators. */
weft_status version_mark_check(const char *path, const char *text, weft_error *error)
{
    text += *text == '"';
    if (!g_str_has_prefix(text, VERSION_MARK))
        return WEFT_OK;
    const char *version = text + strlen(VERSION_MARK);
    size_t length = strcspn(version, " \t\n\",;|");
    if (length == 1 && *version == '1')
        return WEFT_OK;
    return weft_fail_at(
        error, path, 1, 1,
        "this file has version %.*s of its format, and Weft %s reads up to version 1" REMEDY
        "use a newer Weft",
        (int)MIN(length, 20), version, weft_version());
}
