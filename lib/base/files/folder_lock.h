/* Taking turns at a folder. The lock is flock() on the folder itself, so it leaves no file behind
 * and ends with its process. */
#ifndef WEFT_BASE_FILES_FOLDER_LOCK_H
#define WEFT_BASE_FILES_FOLDER_LOCK_H

#include <glib.h>
#include <weft/base.h>

/** Locks the folders at these paths, which may repeat. One that is missing or cannot be locked at
 * all is passed over. WEFT_SYSTEM if another process keeps one for a minute. Freeing `locks`, even
 * after a failure, releases them. */
weft_status folder_locks_take(const char *const *paths, size_t count, GArray **locks,
                              weft_error *error);

#endif
