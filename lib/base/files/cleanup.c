/* weft_abandon() runs in signal handlers, so all that it calls is async-signal-safe. That rules out
 * mutexes, and the folder listings of libc and GLib, which allocate. */
#include "base/files/cleanup.h"

#include "base/files/output.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <poll.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum cleanup_kind {
    CLEANUP_FILE,
    CLEANUP_FOLDER,
    CLEANUP_SCRATCH_FOLDER,
    CLEANUP_PROCESSES,
};

struct cleanup {
    GList link;
    enum cleanup_kind kind;
    _Atomic pid_t group; /* 0 while it is being started */
    sigset_t usual_signals;
    char path[];
};

enum {
    LIST_FREE,
    LIST_HELD,
    LIST_ABANDONED,
};

enum {
    REMOVAL_TRIES = 20,
    MOST_START_MILLISECONDS = 2000,
};

static int list_state;
static GQueue listed; /* newest first, so that a folder comes after what is in it */

static sigset_t block_signals(void)
{
    sigset_t all, earlier;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &earlier);
    return earlier;
}

static bool try_hold(void)
{
    int expected = LIST_FREE;
    return __atomic_compare_exchange_n(&list_state, &expected, LIST_HELD, false, __ATOMIC_ACQUIRE,
                                       __ATOMIC_RELAXED);
}

sigset_t cleanup_hold(void)
{
    sigset_t held = block_signals();
    while (!try_hold())
        poll(NULL, 0, 1);
    return held;
}

void cleanup_release(const sigset_t *held)
{
    __atomic_store_n(&list_state, LIST_FREE, __ATOMIC_RELEASE);
    pthread_sigmask(SIG_SETMASK, held, NULL);
}

static cleanup *cleanup_create(enum cleanup_kind kind, const char *path)
{
    size_t size = strlen(path) + 1;
    cleanup *item = g_malloc0(sizeof *item + size);
    item->link.data = item;
    item->kind = kind;
    memcpy(item->path, path, size);
    return item;
}

/* Ends the hold under which the thing was made, so that it never exists unlisted. */
static cleanup *list_if_made(cleanup *item, bool made, const sigset_t *held)
{
    int reason = errno;
    if (made)
        g_queue_push_head_link(&listed, &item->link);
    cleanup_release(held);
    if (!made)
        g_clear_pointer(&item, g_free);
    errno = reason;
    return item;
}

cleanup *cleanup_make_file(const char *pattern, mode_t mode, int *descriptor)
{
    cleanup *item = cleanup_create(CLEANUP_FILE, pattern);
    sigset_t held = cleanup_hold();
    *descriptor = g_mkstemp_full(item->path, O_WRONLY | O_CLOEXEC, (int)mode);
    return list_if_made(item, *descriptor >= 0, &held);
}

cleanup *cleanup_make_folder(const char *path)
{
    cleanup *item = cleanup_create(CLEANUP_FOLDER, path);
    sigset_t held = cleanup_hold();
    return list_if_made(item, mkdir(path, 0777) == 0, &held);
}

cleanup *cleanup_make_scratch_folder(const char *pattern)
{
    cleanup *item = cleanup_create(CLEANUP_SCRATCH_FOLDER, pattern);
    sigset_t held = cleanup_hold();
    return list_if_made(item, g_mkdtemp(item->path) != NULL, &held);
}

cleanup *cleanup_expect_processes(void)
{
    cleanup *item = cleanup_create(CLEANUP_PROCESSES, "");
    item->usual_signals = block_signals();
    sigset_t held = cleanup_hold();
    return list_if_made(item, true, &held);
}

void cleanup_adopt_processes(cleanup *item, pid_t group)
{
    item->group = group;
    pthread_sigmask(SIG_SETMASK, &item->usual_signals, NULL);
}

const char *cleanup_path(const cleanup *item)
{
    return item->path;
}

/* Follows no symbolic link. True if `name` is gone. */
static bool remove_tree(int parent, const char *name)
{
    int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0)
        return unlinkat(parent, name, 0) == 0 || errno == ENOENT;
    _Alignas(struct dirent64) char entries[2048];
    for (ssize_t size; (size = getdents64(folder, entries, sizeof entries)) > 0;) {
        for (ssize_t at = 0; at < size; at += ((struct dirent64 *)(entries + at))->d_reclen) {
            const char *inner = entries + at + offsetof(struct dirent64, d_name);
            if (strcmp(inner, ".") != 0 && strcmp(inner, "..") != 0)
                remove_tree(folder, inner);
        }
    }
    close(folder);
    return unlinkat(parent, name, AT_REMOVEDIR) == 0;
}

static void dispose_of(const cleanup *item)
{
    switch (item->kind) {
    case CLEANUP_FILE:
        unlink(item->path);
        break;
    case CLEANUP_FOLDER:
        rmdir(item->path);
        break;
    case CLEANUP_SCRATCH_FOLDER:
        /* A helper that was just killed may still add a file. */
        for (int i = 0; i < REMOVAL_TRIES && !remove_tree(AT_FDCWD, item->path); i++)
            poll(NULL, 0, 5);
        break;
    case CLEANUP_PROCESSES:
        /* Not for ever: the start may need a lock of malloc() that this signal's thread holds. */
        for (int i = 0; i < MOST_START_MILLISECONDS && !item->group; i++)
            poll(NULL, 0, 1);
        if (item->group > 0)
            kill(-item->group, SIGKILL);
        break;
    }
}

void cleanup_keep(cleanup *item)
{
    if (!item)
        return;
    sigset_t held = cleanup_hold();
    g_queue_unlink(&listed, &item->link);
    cleanup_release(&held);
    g_free(item);
}

void cleanup_remove(cleanup *item)
{
    if (item)
        dispose_of(item);
    cleanup_keep(item);
}

void weft_abandon(void)
{
    sigset_t earlier = block_signals();
    while (__atomic_load_n(&list_state, __ATOMIC_ACQUIRE) != LIST_ABANDONED) {
        if (!try_hold()) {
            poll(NULL, 0, 1);
            continue;
        }
        for (const GList *link = listed.head; link; link = link->next)
            dispose_of(link->data);
        __atomic_store_n(&list_state, LIST_ABANDONED, __ATOMIC_RELEASE);
    }
    pthread_sigmask(SIG_SETMASK, &earlier, NULL);
}
