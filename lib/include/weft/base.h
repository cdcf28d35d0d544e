/* Errors and the settings that every stage shares.
 *
 * Conventions of the whole API:
 * - A function that can fail returns a status and, if `error` is not NULL, explains it there.
 * - A pointer returned through an argument is the caller's to destroy. Accessors lend theirs.
 *   Every destroy function accepts NULL.
 * - An options struct starts from its _INIT macro; NULL stands for the defaults.
 * - Only the library allocates results.
 */
#ifndef WEFT_BASE_H
#define WEFT_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define WEFT_API extern "C" __attribute__((visibility("default")))
#else
#define WEFT_API __attribute__((visibility("default")))
#endif

/** No vertex, channel, endpoint or address. */
#define WEFT_NONE UINT32_MAX

typedef enum weft_status {
    WEFT_OK,
    WEFT_INFEASIBLE,  /**< The answer is no: too few virtual channels, say. */
    WEFT_INVALID,     /**< Bad input. */
    WEFT_UNSUPPORTED, /**< Good input that this operation does not apply to. */
    WEFT_LIMIT,       /**< Input beyond a stated limit. */
    WEFT_SYSTEM,      /**< Memory, the disk, a solver or a helper program failed. */
    WEFT_INTERRUPTED, /**< The progress callback asked to stop. */
} weft_status;

/** Every text is UTF-8, and is empty where it does not apply. */
typedef struct weft_error {
    weft_status status;
    /** All the fields below, for people: "FILE:LINE:COLUMN: cause; remedy", then the detail. */
    char message[4096];
    /** The input that is at fault. Lines and columns count from 1, and are 0 for a whole file. */
    char file[1024];
    size_t line, column;
    char cause[2048];
    /** What the user can do about it. Options go by their names on the command line. */
    char remedy[512];
    /** Further lines, such as the text at the place, or what a helper program printed. */
    char detail[4096];
} weft_error;

/** How work is carried out. Every options struct points to one; NULL stands for the defaults. */
typedef struct weft_context {
    uint64_t seed;
    /** 0 uses every core. Results do not depend on it. */
    unsigned threads;
    /** Multiplies the limits on input size. */
    unsigned limit_scale;
    /** Seconds that a search may take. With 0, effort is counted in work and is repeatable. */
    double time_limit;
    /** Called often, only on the caller's thread. Returns false to stop the work. */
    bool (*progress)(void *data, const char *stage, double fraction);
    /** Receives what the user should know but does not stop the work. */
    void (*warn)(void *data, const char *message);
    void *data;
    /** Receives a failure of one part of the work, such as a row of a sweep, that does not stop the
     * rest. With the status WEFT_OK, it is a warning about that part. If NULL, `warn` gets these.
     */
    void (*notice)(void *data, const weft_error *notice);
    /** Is shown each input file's bytes as they were read, so that a caller that keeps results can
     * tell what they depend on. */
    void (*read)(void *data, const char *path, const void *bytes, size_t size);
    /** If not NULL, this output refuses to replace any file that is read with this context. */
    struct weft_output *output;
} weft_context;

#define WEFT_CONTEXT_INIT                                                                          \
    {                                                                                              \
        .seed = 1, .limit_scale = 1                                                                \
    }

/** One entry of a list of engines, formats or the like. `name` is NULL past the end. */
typedef struct weft_info {
    const char *name;
    const char *summary;
} weft_info;

/** The library's version, as MAJOR.MINOR.PATCH. */
WEFT_API const char *weft_version(void);

#endif
