/* Filling in and passing up errors. */
#ifndef WEFT_BASE_ERROR_H
#define WEFT_BASE_ERROR_H

#include "base/owned.h"
#include <weft/base.h>

/** Returns from the caller if `call` fails. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        weft_status try_status = (call);                                                           \
        if (try_status != WEFT_OK)                                                                 \
            return try_status;                                                                     \
    } while (0)

/** Stands in a message between its cause and its remedy: "there are too few VCs" REMEDY "add one".
 */
#define REMEDY "\x1f"

/** Lines after the one that ends the cause, or the remedy, are the error's detail. Like the
 * functions below, it accepts NULL. */
void error_set(weft_error *error, weft_status status, const char *format, ...) G_GNUC_PRINTF(3, 4);

/** Puts text before the cause. Any place becomes a part of the cause. */
void error_prefix(weft_error *error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/** Gives the place that the failing layer could not know. A line of 0 means the whole file. */
void error_locate(weft_error *error, const char *file, size_t line, size_t column);

/** Replaces the remedy, where the caller knows a better one. */
void error_set_remedy(weft_error *error, const char *format, ...) G_GNUC_PRINTF(2, 3);

void error_add_detail(weft_error *error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/** Passes on a failure that was caught in an error of its own. */
static inline weft_status error_pass_on(weft_error *error, const weft_error *failure)
{
    if (error)
        *error = *failure;
    return failure->status;
}

/** Fills in `error` and yields `status`. A macro, so that static analysis sees the value. */
#define weft_fail(error, status, ...) (error_set(error, status, __VA_ARGS__), (status))

/** Bad input at a place in a file. Lines and columns count from 1. */
#define weft_fail_at(error, file, line, column, ...)                                               \
    (error_set(error, WEFT_INVALID, __VA_ARGS__), error_locate(error, file, line, column),         \
     WEFT_INVALID)

#define weft_out_of_memory(error) weft_fail(error, WEFT_SYSTEM, "out of memory")
#define weft_interrupted(error) weft_fail(error, WEFT_INTERRUPTED, "interrupted")

#endif
