#include "solvers/igraph_call.h"

#include "base/c_locale.h"
#include "base/error.h"

#include <errno.h>
#include <setjmp.h>

/* igraph's handlers and clean-up stack are global, and by default it aborts. A program that uses
 * igraph itself gets its handlers back. igraph_setup() of 1.0 is left to that program: it seeds the
 * random generator, which Weft does not use. */
static GMutex lock;

/* Guarded by the lock. */
static char first_reason[512];
static jmp_buf on_fatal_error;

static void keep_reason(const char *reason, const char *file, int line, igraph_error_t code)
{
    (void)file, (void)line, (void)code;
    if (!*first_reason)
        g_strlcpy(first_reason, reason, sizeof first_reason);
    IGRAPH_FINALLY_FREE();
}

/* A failed assertion, or a parser out of memory. This handler may not return. */
static void escape(const char *reason, const char *file, int line)
{
    keep_reason(reason, file, line, IGRAPH_EINTERNAL);
    longjmp(on_fatal_error, 1);
}

static igraph_error_t run_guarded(igraph_error_t (*work)(void *data), void *data)
{
    if (setjmp(on_fatal_error))
        return IGRAPH_EINTERNAL;
    return work(data);
}

weft_status call_igraph(igraph_error_t (*work)(void *data), void *data, bool reads_input,
                        weft_error *error)
{
    USE_C_LOCALE;
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&lock);
    (void)held;
    igraph_error_handler_t *errors = igraph_set_error_handler(keep_reason);
    igraph_fatal_handler_t *fatal_errors = igraph_set_fatal_handler(escape);
    igraph_warning_handler_t *warnings = igraph_set_warning_handler(igraph_warning_handler_ignore);
    igraph_attribute_table_t *attributes =
        igraph_set_attribute_table(reads_input ? &igraph_cattribute_table : NULL);
    *first_reason = '\0';
    errno = 0;
    igraph_error_t code = run_guarded(work, data);
    /* The parsers report a lack of memory as a fault in the text. */
    bool starved = code == IGRAPH_ENOMEM || errno == ENOMEM;
    igraph_set_attribute_table(attributes);
    igraph_set_warning_handler(warnings);
    igraph_set_fatal_handler(fatal_errors);
    igraph_set_error_handler(errors);

    if (code == IGRAPH_SUCCESS)
        return WEFT_OK;
    if (starved)
        return weft_out_of_memory(error);
    const char *reason = *g_strstrip(first_reason) ? first_reason : igraph_strerror(code);
    if (reads_input && code != IGRAPH_EINTERNAL && code != IGRAPH_UNIMPLEMENTED)
        return weft_fail(error, WEFT_INVALID, "%s", reason);
    return weft_fail(error, WEFT_SYSTEM, "igraph failed: %s", reason);
}
