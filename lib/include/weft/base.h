/* Errors and the settings that every stage shares.
 *
 * Conventions of the whole API:
 * - A function that can fail returns a status and, if `error` is not NULL, explains it there.
 * - A pointer returned through an argument is the caller's to destroy. Accessors lend theirs.
 *   Every destroy function accepts NULL.
 * - An options struct starts from its _INIT macro; NULL stands for the defaults.
 * - Options and results may gain fields at their end, so only the library allocates results.
 *   A struct that is passed by value, or lies in an array or in another struct, never grows.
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

typedef struct weft_error {
    weft_status status;
    /** UTF-8, perhaps several lines. A place in a file comes first, as FILE:LINE:COLUMN:. */
    char message[4096];
} weft_error;

/** How work is carried out. Every options struct points to one; NULL stands for the defaults. */
typedef struct weft_context {
    size_t size;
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
    /** Is shown each input file's bytes as they were read, so that a caller that keeps results can
     * tell what they depend on. */
    void (*read)(void *data, const char *path, const void *bytes, size_t size);
    /** If not NULL, this output refuses to replace any file that is read with this context. */
    struct weft_output *output;
} weft_context;

#define WEFT_CONTEXT_INIT                                                                          \
    {                                                                                              \
        .size = sizeof(weft_context), .seed = 1, .limit_scale = 1                                  \
    }

/** One entry of a list of engines, formats or the like. `name` is NULL past the end. */
typedef struct weft_info {
    const char *name;
    const char *summary;
} weft_info;

/** The library's version, as MAJOR.MINOR.PATCH. */
WEFT_API const char *weft_version(void);

#endif
