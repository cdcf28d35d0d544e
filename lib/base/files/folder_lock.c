#include "base/files/folder_lock.h"

#include "base/error.h"
#include "base/search.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    RETRY_MICROSECONDS = 5000,
    MOST_RETRIES = 60 * G_USEC_PER_SEC / RETRY_MICROSECONDS,
};

struct open_folder {
    const char *path;
    int descriptor;
    dev_t device;
    ino_t inode;
};

static int compare_folders(const void *left, const void *right)
{
    const struct open_folder *a = left, *b = right;
    ORDER_BY(a->device, b->device);
    return THREE_WAY(a->inode, b->inode);
}

static void close_folder(void *folder)
{
    close(((struct open_folder *)folder)->descriptor);
}

static void add_folder(GArray *folders, const char *path)
{
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return;
    struct stat status = {0};
    bool wanted = fstat(descriptor, &status) == 0;
    struct open_folder folder = {path, descriptor, status.st_dev, status.st_ino};
    for (guint i = 0; wanted && i < folders->len; i++)
        wanted = compare_folders(&folder, &g_array_index(folders, struct open_folder, i)) != 0;
    if (wanted)
        g_array_append_val(folders, folder);
    else
        close(descriptor);
}

/* Not for ever: the holder may be a script that is waiting for this process. */
static weft_status wait_for(const struct open_folder *folder, weft_error *error)
{
    for (int i = 0; i < MOST_RETRIES; i++) {
        if (flock(folder->descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
            return WEFT_OK;
        g_usleep(RETRY_MICROSECONDS);
    }
    return weft_fail(error, WEFT_SYSTEM,
                     "cannot write to %s: another program has kept it locked for a minute",
                     folder->path);
}

/* Every process locks in the same order, so no two wait for each other. */
weft_status folder_locks_take(const char *const *paths, size_t count, GArray **locks,
                              weft_error *error)
{
    GArray *folders = *locks = g_array_new(false, false, sizeof(struct open_folder));
    g_array_set_clear_func(folders, close_folder);
    for (size_t i = 0; i < count; i++)
        add_folder(folders, paths[i]);
    g_array_sort(folders, compare_folders);
    for (guint i = 0; i < folders->len; i++)
        TRY(wait_for(&g_array_index(folders, struct open_folder, i), error));
    return WEFT_OK;
}
