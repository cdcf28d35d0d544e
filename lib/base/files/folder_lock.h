/* Taking turns at a folder. The lock is flock() on the folder itself, so it leaves no file behind
 * and ends with its process. */
#ifndef WEFT_BASE_FILES_FOLDER_LOCK_H
#define WEFT_BASE_FILES_FOLDER_LOCK_H

#include <glib.h>
#include <weft/base.h>

typedef struct folder_locks {
    GArray *folders;
} folder_locks;

/** Locks the folders at these paths, which may repeat. One that is missing or cannot be locked at
 * all is passed over. WEFT_SYSTEM if another process keeps one for a minute. */
weft_status folder_locks_take(folder_locks *locks, const GPtrArray *paths, weft_error *error);

void folder_locks_release(folder_locks *locks);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(folder_locks, folder_locks_release)

#endif
