#include "base/context.h"

#include "base/c_locale.h"

#include <omp.h>
#include <stdarg.h>

const char *weft_version(void)
{
    return WEFT_VERSION_TEXT;
}

weft_context context_aside(const weft_context *context)
{
    weft_context aside = context ? *context : (weft_context)WEFT_CONTEXT_INIT;
    aside.warn = NULL;
    aside.output = NULL;
    return aside;
}

static _Thread_local uint64_t seed_reads;

uint64_t context_seed_reads(void)
{
    return seed_reads;
}

uint64_t context_seed(const weft_context *context)
{
    seed_reads++;
    return context ? context->seed : 1;
}

int context_threads(const weft_context *context)
{
    return context && context->threads ? (int)context->threads : omp_get_max_threads();
}

/* A thread's number cannot tell, since the caller may be in a team of its own. */
static _Thread_local bool assisting;

bool context_join_team(void)
{
    bool earlier = assisting;
    assisting |= omp_get_thread_num() != 0;
    return earlier;
}

void context_leave_team(const bool *earlier)
{
    assisting = *earlier;
}

bool context_progress(const weft_context *context, const char *stage, double fraction)
{
    if (!context || !context->progress || assisting)
        return true;
    return context->progress(context->data, stage, fraction);
}

void context_warn(const weft_context *context, const char *format, ...)
{
    if (!context || !context->warn)
        return;
    va_list arguments;
    va_start(arguments, format);
    locale_t earlier = c_locale_enter();
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    c_locale_leave(&earlier);
    va_end(arguments);
    context->warn(context->data, message);
}

void context_notice(const weft_context *context, const weft_error *notice)
{
    if (context && context->notice)
        context->notice(context->data, notice);
    else
        context_warn(context, "%s", notice->message);
}
