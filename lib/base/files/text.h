/* The one place where a file becomes text. */
#ifndef WEFT_BASE_FILES_TEXT_H
#define WEFT_BASE_FILES_TEXT_H

#include <glib.h>
#include <weft/base.h>

typedef struct text_file {
    const char *path; /* borrowed */
    /* UTF-8 with no byte-order mark, every line ending as \n, and a NUL after the last byte. */
    char *text;
    size_t length;
} text_file;

/** Reads a file or pipe, which gzip may have compressed. One that is missing or not UTF-8 is
 * WEFT_INVALID. */
weft_status text_file_read(const char *path, const weft_context *context, text_file *file,
                           weft_error *error);

/** The same for a file that is not text. Its bytes are neither checked nor changed. */
weft_status binary_file_read(const char *path, const weft_context *context, text_file *file,
                             weft_error *error);

/** As text_file_read(), for what may be a dump of a fabric's tables, which has a higher limit
 * unless it comes through a pipe. "-" is standard input. */
weft_status text_file_read_tables(const char *path, const weft_context *context, text_file *file,
                                  weft_error *error);

/** Reads the start of a regular file, as far as it is text, to tell what the file is. That does not
 * make it an input. False if it cannot be read. */
bool text_file_peek(const char *path, text_file *file);

/** A description or a CSV file has version 1 unless its first line is `# weft-version N`. Weft
 * writes no such line until one of these formats changes, and then an older Weft can tell.
 * WEFT_INVALID for any version but 1. */
weft_status version_mark_check(const char *path, const char *text, weft_error *error);

/** The line and column, both from 1, of a byte of `text`. Columns count characters. */
void text_locate(const char *text, const char *at, size_t *line, size_t *column);

void text_file_clear(text_file *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(text_file, text_file_clear)

#endif
