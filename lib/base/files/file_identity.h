/* Which file a path means, however it is spelt, and whether or not the file exists yet. */
#ifndef WEFT_BASE_FILES_FILE_IDENTITY_H
#define WEFT_BASE_FILES_FILE_IDENTITY_H

#include <glib.h>
#include <stdbool.h>
#include <sys/stat.h>

typedef struct file_identity {
    char *path;         /* as it was given */
    char *resolved;     /* absolute, and free of symbolic links, "." and ".." */
    struct stat status; /* all zero if nothing is there */
} file_identity;

file_identity *file_identity_create(const char *path);
void file_identity_destroy(void *identity);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(file_identity, file_identity_destroy)

/** Hard links to one file are the same file. */
bool is_same_file(const file_identity *a, const file_identity *b);

/** Whether `inner` would need `outer` to be a folder. */
bool file_lies_in(const file_identity *inner, const file_identity *outer);

/** Whether the file has been made, removed, replaced or written to since `earlier` was taken. */
bool file_has_changed(const file_identity *earlier);

#endif
