#include "terminal.h"

#include "ending.h"

#include <glib.h>
#include <stdio.h>
#include <unistd.h>

enum {
    QUIET_MICROSECONDS = 2000000,
    REDRAW_MICROSECONDS = 100000,
};

static gint64 next_redraw;
static bool line_shown;

void terminal_clear(void)
{
    if (line_shown)
        fputs("\r\033[K", stderr);
    line_shown = false;
}

static bool show_progress(G_GNUC_UNUSED void *data, const char *stage, double fraction)
{
    if (g_get_monotonic_time() >= next_redraw) {
        next_redraw = g_get_monotonic_time() + REDRAW_MICROSECONDS;
        fprintf(stderr, "\r\033[K%s: %.0f%%", stage, 100 * fraction);
        line_shown = true;
    }
    return !ending_requested();
}

static void show_warning(G_GNUC_UNUSED void *data, const char *message)
{
    terminal_clear();
    fprintf(stderr, "warning: %s\n", message);
}

/* Editors jump to a message that starts FILE:LINE:COLUMN:, so nothing may go before that. */
void terminal_print_error(const weft_error *error)
{
    fprintf(stderr, "%s%s\n", error->line ? "" : "weft: ", error->message);
}

static void show_notice(G_GNUC_UNUSED void *data, const weft_error *notice)
{
    terminal_clear();
    terminal_print_error(notice);
}

void terminal_attach(weft_context *context)
{
    context->progress = show_progress;
    context->warn = show_warning;
    context->notice = show_notice;
    next_redraw = isatty(STDERR_FILENO) ? g_get_monotonic_time() + QUIET_MICROSECONDS : G_MAXINT64;
}
