/* What must not outlive the work that made it: temporary files, folders made for them, and helper
 * programs. All are listed in one place, where weft_abandon() finds them. */
#ifndef WEFT_BASE_FILES_CLEANUP_H
#define WEFT_BASE_FILES_CLEANUP_H

#include <signal.h>
#include <sys/types.h>

typedef struct cleanup cleanup;

/* Each of these three gives NULL, with errno set, if it fails. A pattern ends with XXXXXX. */
cleanup *cleanup_make_file(const char *pattern, mode_t mode, int *descriptor);
/** A folder that is removed only if it is empty. */
cleanup *cleanup_make_folder(const char *path);
/** A private folder that is removed with all that it holds. */
cleanup *cleanup_make_scratch_folder(const char *pattern);

/** A process group that is about to be started. Until cleanup_adopt_processes(), this thread takes
 * no signal, and weft_abandon() waits for it. */
cleanup *cleanup_expect_processes(void);

/** `group` is negative if none was started. Its leader must not be reaped while it is listed. */
void cleanup_adopt_processes(cleanup *item, pid_t group);

const char *cleanup_path(const cleanup *item);

/* Both free the item, and accept NULL. */
void cleanup_remove(cleanup *item);
void cleanup_keep(cleanup *item);

/** Holds off weft_abandon(), and this thread's signals. Until the release, make only system calls:
 * a signal handler may be waiting on a thread that it stopped inside malloc(). */
sigset_t cleanup_hold(void);
void cleanup_release(const sigset_t *held);

#endif
