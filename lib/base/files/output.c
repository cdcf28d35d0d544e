/* Each file is streamed to a hidden one beside its target, then renamed. g_file_set_contents()
 * would need it whole in memory, and could not hold back one file until the others are complete. */
#include "base/files/output.h"

#include "base/error.h"
#include "base/files/cleanup.h"
#include "base/files/file_identity.h"
#include "base/files/folder_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

struct staged_file {
    char *target;
    file_identity *identity; /* NULL when written to directly */
    cleanup *temporary;      /* likewise */
    FILE *stream;
    bool standard;
};

struct folder_rule {
    char *folder;
    output_rule *apply;
    void *data;
};

struct weft_output {
    GPtrArray *files;
    GPtrArray *rules;
    FILE *standard;
    GSList *inputs, *reserved, *watched, *retired; /* of file_identity */
    GSList *folders; /* the cleanup made for the files, newest first */
    GMutex mutex;    /* of `inputs`, since any thread may read a file */
};

static void discard(void *data)
{
    struct staged_file *file = data;
    if (file->stream && !file->standard)
        fclose(file->stream);
    cleanup_remove(file->temporary);
    g_clear_pointer(&file->identity, file_identity_destroy);
    g_free(file->target);
    g_free(file);
}

static void destroy_rule(void *data)
{
    struct folder_rule *rule = data;
    g_free(rule->folder);
    g_free(rule->data);
    g_free(rule);
}

weft_output *weft_output_create(void)
{
    weft_output *output = g_new0(weft_output, 1);
    output->files = g_ptr_array_new_with_free_func(discard);
    output->rules = g_ptr_array_new_with_free_func(destroy_rule);
    output->standard = stdout;
    g_mutex_init(&output->mutex);
    return output;
}

void output_redirect(weft_output *output, FILE *stream)
{
    output->standard = stream;
}

FILE *output_standard_stream(const weft_output *output)
{
    return output->standard;
}

bool output_used_standard_stream(const weft_output *output)
{
    for (guint i = 0; i < output->files->len; i++) {
        if (((struct staged_file *)output->files->pdata[i])->standard)
            return true;
    }
    return false;
}

void output_discard(weft_output *output)
{
    g_ptr_array_set_size(output->files, 0);
    g_ptr_array_set_size(output->rules, 0);
    g_clear_slist(&output->watched, file_identity_destroy);
    g_clear_slist(&output->retired, file_identity_destroy);
    g_slist_free_full(g_steal_pointer(&output->folders), (GDestroyNotify)cleanup_remove);
}

void weft_output_destroy(weft_output *output)
{
    if (!output)
        return;
    output_discard(output);
    g_ptr_array_unref(output->files);
    g_ptr_array_unref(output->rules);
    g_slist_free_full(output->inputs, file_identity_destroy);
    g_slist_free_full(output->reserved, file_identity_destroy);
    g_mutex_clear(&output->mutex);
    g_free(output);
}

static const file_identity *find_listed(const GSList *list, const file_identity *wanted)
{
    for (; list; list = list->next) {
        if (is_same_file(list->data, wanted))
            return list->data;
    }
    return NULL;
}

static const file_identity *find_input(weft_output *output, const file_identity *wanted)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&output->mutex);
    return find_listed(output->inputs, wanted);
}

static struct staged_file *find_staged(const weft_output *output, const file_identity *wanted)
{
    for (guint i = 0; i < output->files->len; i++) {
        struct staged_file *file = output->files->pdata[i];
        if (file->identity && is_same_file(file->identity, wanted))
            return file;
    }
    return NULL;
}

static weft_status refuse_input(const file_identity *target, const file_identity *input,
                                weft_error *error)
{
    bool alike = g_str_equal(target->path, input->path);
    return weft_fail(error, WEFT_INVALID,
                     "writing %s would replace an input of this run%s%s" REMEDY
                     "write to another place",
                     target->path, alike ? "" : ", ", alike ? "" : input->path);
}

static weft_status refuse_pair(const file_identity *first, const file_identity *second,
                               weft_error *error)
{
    return weft_fail(error, WEFT_INVALID,
                     "cannot write both %s and %s: the outputs each need a file of their own",
                     first->path, second->path);
}

weft_status output_protect(weft_output *output, const char *path, weft_error *error)
{
    g_autoptr(file_identity) input = file_identity_create(path);
    if (!S_ISREG(input->status.st_mode))
        return WEFT_OK;
    const struct staged_file *staged = find_staged(output, input);
    const file_identity *target = staged ? staged->identity : find_listed(output->reserved, input);
    if (target)
        return refuse_input(target, input, error);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&output->mutex);
    if (!find_listed(output->inputs, input))
        output->inputs = g_slist_append(output->inputs, g_steal_pointer(&input));
    return WEFT_OK;
}

bool output_protects(weft_output *output, const char *path)
{
    g_autoptr(file_identity) file = file_identity_create(path);
    return find_input(output, file);
}

bool is_standard_output(const char *path)
{
    return !path || g_str_equal(path, "-") || g_str_equal(path, "/dev/stdout");
}

weft_status output_reserve(weft_output *output, const char *path, weft_error *error)
{
    if (is_standard_output(path) || !*path)
        return WEFT_OK;
    g_autoptr(file_identity) target = file_identity_create(path);
    if (target->status.st_mode && !S_ISREG(target->status.st_mode))
        return WEFT_OK;
    const file_identity *other = find_listed(output->reserved, target);
    if (other)
        return refuse_pair(other, target, error);
    output->reserved = g_slist_append(output->reserved, g_steal_pointer(&target));
    return WEFT_OK;
}

static weft_status check_target(weft_output *output, const file_identity *target, weft_error *error)
{
    const file_identity *input = find_input(output, target);
    if (input)
        return refuse_input(target, input, error);
    for (guint i = 0; i < output->files->len; i++) {
        const file_identity *other = ((struct staged_file *)output->files->pdata[i])->identity;
        if (other && (is_same_file(other, target) || file_lies_in(other, target) ||
                      file_lies_in(target, other)))
            return refuse_pair(other, target, error);
    }
    return WEFT_OK;
}

weft_status output_check_path(weft_output *output, const char *path, weft_error *error)
{
    g_autoptr(file_identity) target = file_identity_create(path);
    return check_target(output, target, error);
}

bool output_has(const weft_output *output, const char *path)
{
    g_autoptr(file_identity) file = file_identity_create(path);
    return find_staged(output, file);
}

const char *output_draft(weft_output *output, const char *path)
{
    g_autoptr(file_identity) file = file_identity_create(path);
    const struct staged_file *staged = find_staged(output, file);
    if (!staged)
        return NULL;
    fflush(staged->stream); /* the commit reports a failure */
    return cleanup_path(staged->temporary);
}

void output_withdraw(weft_output *output, const char *path)
{
    g_autoptr(file_identity) file = file_identity_create(path);
    g_ptr_array_remove(output->files, find_staged(output, file));
}

void output_watch(weft_output *output, const char *path)
{
    output->watched = g_slist_append(output->watched, file_identity_create(path));
}

void output_add_rule(weft_output *output, const char *folder, output_rule *apply, void *data)
{
    struct folder_rule *rule = g_new(struct folder_rule, 1);
    *rule = (struct folder_rule){g_strdup(folder), apply, data};
    g_ptr_array_add(output->rules, rule);
}

weft_status output_try_rule(weft_output *output, const char *folder, output_rule *apply, void *data,
                            weft_error *error)
{
    g_autoptr(GArray) locks = NULL;
    TRY(folder_locks_take(&folder, 1, &locks, error));
    return apply(output, folder, data, error);
}

static weft_status cannot_write(const struct staged_file *file, weft_error *error)
{
    weft_status status = errno == EISDIR || errno == ENOTDIR ? WEFT_INVALID : WEFT_SYSTEM;
    return weft_fail(error, status, "cannot write %s: %s", file->target, g_strerror(errno));
}

static bool make_folders(weft_output *output, const char *path)
{
    GStatBuf status;
    if (g_stat(path, &status) == 0)
        return true;
    g_autofree char *parent = errno == ENOENT ? g_path_get_dirname(path) : NULL;
    if (!parent || g_str_equal(parent, path) || !make_folders(output, parent))
        return false;
    cleanup *folder = cleanup_make_folder(path);
    if (folder)
        output->folders = g_slist_prepend(output->folders, folder);
    return folder || errno == EEXIST;
}

static FILE *open_temporary(weft_output *output, struct staged_file *file, mode_t mode)
{
    g_autofree char *folder = g_path_get_dirname(file->target);
    if (!make_folders(output, folder))
        return NULL;
    g_autofree char *pattern = g_build_filename(folder, ".weft-XXXXXX", NULL);
    int descriptor;
    file->temporary = cleanup_make_file(pattern, mode, &descriptor);
    if (!file->temporary)
        return NULL;
    FILE *stream = fdopen(descriptor, "w");
    if (!stream)
        close(descriptor);
    return stream;
}

/* A symbolic link may lead to a file that is yet to be made. */
static FILE *open_new(weft_output *output, struct staged_file *file)
{
    for (char *next; (next = g_file_read_link(file->target, NULL)); g_free(next)) {
        g_autofree char *link = file->target, *folder = g_path_get_dirname(link);
        file->target = g_build_filename(g_path_is_absolute(next) ? "" : folder, next, NULL);
    }
    return open_temporary(output, file, 0666);
}

static FILE *open_target(weft_output *output, struct staged_file *file)
{
    GStatBuf status;
    if (g_stat(file->target, &status) != 0)
        return errno == ENOENT ? open_new(output, file) : NULL;
    if (!S_ISREG(status.st_mode))
        return fopen(file->target, "we");
    /* Renaming would replace even a file that its owner has protected. */
    if (faccessat(AT_FDCWD, file->target, W_OK, AT_EACCESS) != 0)
        return NULL;
    /* Replace the file that a symbolic link leads to, not the link. */
    char *resolved = realpath(file->target, NULL);
    if (!resolved)
        return NULL;
    g_free(file->target);
    file->target = resolved;
    FILE *stream = open_temporary(output, file, status.st_mode & 0777);
    if (stream) /* Undoes the umask, on file systems that have permissions. */
        fchmod(fileno(stream), status.st_mode & 0777);
    return stream;
}

weft_status weft_output_open(weft_output *output, const char *path, FILE **stream,
                             weft_error *error)
{
    bool standard = is_standard_output(path);
    if (!standard && (!*path || g_str_has_suffix(path, "/")))
        return weft_fail(error, WEFT_INVALID, "cannot write '%s': give a file's name", path);
    if (!standard)
        TRY(output_check_path(output, path, error));
    struct staged_file *file = g_new0(struct staged_file, 1);
    file->target = g_strdup(standard ? "standard output" : path);
    file->standard = standard;
    *stream = file->stream = standard ? output->standard : open_target(output, file);
    if (!file->stream) {
        weft_status status = cannot_write(file, error);
        discard(file);
        return status;
    }
    if (file->temporary)
        file->identity = file_identity_create(path);
    g_ptr_array_add(output->files, file);
    return WEFT_OK;
}

/* A stream remembers that a write failed, but not why. One more write finds that out. */
static weft_status check_stream(const struct staged_file *file, weft_error *error)
{
    if (!ferror(file->stream))
        return WEFT_OK;
    if (write(fileno(file->stream), "\n", 1) >= 0)
        errno = EIO;
    return cannot_write(file, error);
}

weft_status output_check(const weft_output *output, weft_error *error)
{
    for (guint i = 0; i < output->files->len; i++)
        TRY(check_stream(output->files->pdata[i], error));
    return WEFT_OK;
}

static weft_status finish(struct staged_file *file, weft_error *error)
{
    if (fflush(file->stream) != 0)
        return cannot_write(file, error);
    TRY(check_stream(file, error));
    if (file->temporary && fsync(fileno(file->stream)) != 0)
        return cannot_write(file, error);
    return WEFT_OK;
}

void output_retire(weft_output *output, const char *path)
{
    g_autoptr(file_identity) file = file_identity_create(path);
    if (S_ISREG(file->status.st_mode) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK) &&
        !find_staged(output, file) && !find_input(output, file))
        output->retired = g_slist_append(output->retired, g_steal_pointer(&file));
}

static weft_status remove_retired(const weft_output *output, weft_error *error)
{
    for (const GSList *link = output->retired; link; link = link->next) {
        const char *path = ((file_identity *)link->data)->path;
        if (g_unlink(path) != 0 && errno != ENOENT)
            return weft_fail(error, WEFT_SYSTEM, "cannot remove %s: %s", path, g_strerror(errno));
    }
    return WEFT_OK;
}

/* A file on its own is replaced in one step, and needs no lock. */
static weft_status lock_folders(const weft_output *output, GArray **locks, weft_error *error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < output->files->len; i++) {
        const struct staged_file *file = output->files->pdata[i];
        if (file->temporary)
            g_ptr_array_add(paths, g_path_get_dirname(file->target));
    }
    for (guint i = 0; i < output->rules->len; i++)
        g_ptr_array_add(paths, g_strdup(((struct folder_rule *)output->rules->pdata[i])->folder));
    return paths->len > 1
               ? folder_locks_take((const char *const *)paths->pdata, paths->len, locks, error)
               : WEFT_OK;
}

static weft_status check_folders(weft_output *output, weft_error *error)
{
    for (const GSList *link = output->watched; link; link = link->next) {
        const file_identity *file = link->data;
        if (file_has_changed(file))
            return weft_fail(error, WEFT_INVALID,
                             "%s changed during this run, so nothing was written beside it" REMEDY
                             "run the command again, or choose another folder",
                             file->path);
    }
    for (guint i = 0; i < output->rules->len; i++) {
        const struct folder_rule *rule = output->rules->pdata[i];
        TRY(rule->apply(output, rule->folder, rule->data, error));
    }
    return WEFT_OK;
}

/* No signal comes between one file and the next. */
static weft_status move_into_place(const weft_output *output, weft_error *error)
{
    const struct staged_file *stuck = NULL;
    sigset_t held = cleanup_hold();
    for (guint i = 0; !stuck && i < output->files->len; i++) {
        const struct staged_file *file = output->files->pdata[i];
        if (file->temporary && rename(cleanup_path(file->temporary), file->target) != 0)
            stuck = file;
    }
    cleanup_release(&held);
    return stuck ? cannot_write(stuck, error) : WEFT_OK;
}

weft_status weft_output_commit(weft_output *output, weft_error *error)
{
    for (guint i = 0; i < output->files->len; i++)
        TRY(finish(output->files->pdata[i], error));
    g_autoptr(GArray) locks = NULL;
    TRY(lock_folders(output, &locks, error));
    TRY(check_folders(output, error));
    TRY(move_into_place(output, error));
    for (guint i = 0; i < output->files->len; i++) {
        struct staged_file *file = output->files->pdata[i];
        g_clear_pointer(&file->temporary, cleanup_keep);
    }
    g_slist_free_full(g_steal_pointer(&output->folders), (GDestroyNotify)cleanup_keep);
    weft_status status = remove_retired(output, error);
    output_discard(output);
    return status;
}
