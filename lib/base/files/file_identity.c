#include "base/files/file_identity.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_LINKS = 40
};

/* realpath() needs the file to exist. Here folders that are missing count as if they were made, and
 * a symbolic link may lead to a file that is yet to be written. */
static char *resolve(const char *path, unsigned *links)
{
    char *real = realpath(path, NULL);
    if (real)
        return real;
    g_autofree char *parent = g_path_get_dirname(path), *name = g_path_get_basename(path);
    if (g_str_equal(parent, path))
        return g_strdup(path);
    g_autofree char *folder = resolve(parent, links);
    g_autofree char *joined =
        g_path_is_absolute(folder) ? g_canonicalize_filename(name, folder) : g_strdup(path);
    g_autofree char *next = g_file_read_link(joined, NULL);
    if (!next || ++*links > MOST_LINKS)
        return g_steal_pointer(&joined);
    g_autofree char *target = g_build_filename(g_path_is_absolute(next) ? "" : folder, next, NULL);
    return resolve(target, links);
}

file_identity *file_identity_create(const char *path)
{
    file_identity *identity = g_new0(file_identity, 1);
    unsigned links = 0;
    identity->path = g_strdup(path);
    /* The system takes no longer path, and resolving recurses once for each folder. */
    identity->resolved = strlen(path) < PATH_MAX ? resolve(path, &links) : g_strdup(path);
    if (stat(path, &identity->status) != 0 && stat(identity->resolved, &identity->status) != 0)
        identity->status = (struct stat){0};
    return identity;
}

void file_identity_destroy(void *identity)
{
    file_identity *file = identity;
    g_free(file->path);
    g_free(file->resolved);
    g_free(file);
}

static bool same_inode(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool is_same_file(const file_identity *a, const file_identity *b)
{
    return g_str_equal(a->resolved, b->resolved) ||
           (a->status.st_ino && same_inode(&a->status, &b->status));
}

bool file_lies_in(const file_identity *inner, const file_identity *outer)
{
    return g_str_has_prefix(inner->resolved, outer->resolved) &&
           inner->resolved[strlen(outer->resolved)] == '/';
}

bool file_has_changed(const file_identity *earlier)
{
    g_autoptr(file_identity) now = file_identity_create(earlier->path);
    const struct stat *a = &earlier->status, *b = &now->status;
    return !same_inode(a, b) || a->st_size != b->st_size ||
           a->st_mtim.tv_sec != b->st_mtim.tv_sec || a->st_mtim.tv_nsec != b->st_mtim.tv_nsec;
}
