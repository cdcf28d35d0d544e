#include "ending.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <jansson.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <weft/output.h>

enum {
    GRACE_SECONDS = 2,
    /* timeout(1) signals its child and then its whole group, which is not a second Ctrl-C. */
    ECHO_MICROSECONDS = 50000,
    WATCHER_STACK_BYTES = 1 << 20,
};

static _Atomic gint64 interrupted_at;
static atomic_bool heeded, finished;

static void say(const char *text)
{
    G_GNUC_UNUSED ssize_t written = write(STDERR_FILENO, text, strlen(text));
}

static void abandon(const char *message)
{
    weft_abandon();
    if (isatty(STDERR_FILENO))
        say("\r\033[K");
    say(message);
}

static void die_of(int number)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    _exit(128 + number); /* The first process of a container outlives its own signals. */
}

static void on_termination(int number)
{
    abandon(number == SIGINT ? "weft: interrupted\n" : "weft: terminated\n");
    die_of(number);
}

static void on_interrupt(int number)
{
    gint64 now = g_get_monotonic_time(), first = 0;
    if (atomic_compare_exchange_strong(&interrupted_at, &first, now))
        alarm(GRACE_SECONDS);
    else if (now - first > ECHO_MICROSECONDS)
        on_termination(number);
}

static void on_alarm(int number)
{
    if (!interrupted_at)
        on_termination(number);
    else if (!heeded)
        on_termination(SIGINT);
}

static void run_out_of_memory(void)
{
    abandon("weft: out of memory\n");
    _exit(EXIT_SYSTEM);
}

/* Several libraries abort, or go on with a null pointer, when malloc() fails. */
static void on_crash(int number)
{
    if (errno == ENOMEM)
        run_out_of_memory();
    abandon("weft: internal error; please report the command and its input\n");
    die_of(number);
}

static void on_glib_error(const char *domain, GLogLevelFlags level, const char *message, void *data)
{
    if (strstr(message, "failed to allocate"))
        run_out_of_memory();
    g_log_default_handler(domain, level, message, data);
}

/* Jansson would leave out of a result whatever it found no memory for. */
static void *allocate_json(size_t size)
{
    void *block = malloc(size);
    if (!block)
        run_out_of_memory();
    return block;
}

/* OpenMP exits with status 1, which would read as the answer "no", if it cannot start a thread. */
static void on_exit_call(void)
{
    if (finished)
        return;
    abandon("weft: a library gave up; if it lacked memory or threads, try fewer --threads\n");
    _exit(EXIT_SYSTEM);
}

/* A signal that is ignored, as under nohup, or that a debugging tool handles, is left so. */
static bool handle(int number, void (*handler)(int), int flags)
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags}, earlier;
    sigfillset(&action.sa_mask);
    return sigaction(number, NULL, &earlier) == 0 && earlier.sa_handler == SIG_DFL &&
           sigaction(number, &action, NULL) == 0;
}

static void *await_termination(void *signals)
{
    int number;
    if (sigwait(signals, &number) == 0)
        on_termination(number);
    return NULL;
}

/* While METIS runs, it takes SIGTERM for its own errors, with a handler that crashes any other
 * thread. A signal that is blocked everywhere and waited for reaches no handler. */
static void watch_for_termination(void)
{
    static sigset_t signals;
    sigset_t all, usual;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &usual);
    pthread_t watcher;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WATCHER_STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    if (pthread_create(&watcher, &attributes, await_termination, &signals) == 0)
        sigaddset(&usual, SIGTERM);
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
}

/* A file would take the number of a closed standard stream, and get what was meant for that. The
 * stand-ins are opened the wrong way round, so that using one still fails. */
static void occupy_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    }
}

void ending_prepare(void)
{
    occupy_closed_streams();
    /* A closed pipe, and a file at its size limit, are then reported like a full disk. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* Were it ignored, a helper's exit status would be lost. */
    signal(SIGCHLD, SIG_DFL);

    /* Without SA_RESTART, Ctrl-C also ends a wait for input. */
    handle(SIGINT, on_interrupt, 0);
    handle(SIGALRM, on_alarm, SA_RESTART);
    static const int terminations[] = {SIGHUP, SIGQUIT, SIGXCPU, SIGUSR1, SIGUSR2};
    for (size_t i = 0; i < G_N_ELEMENTS(terminations); i++)
        handle(terminations[i], on_termination, 0);
    if (handle(SIGTERM, on_termination, 0))
        watch_for_termination();
    static const int crashes[] = {SIGABRT, SIGTRAP, SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    for (size_t i = 0; i < G_N_ELEMENTS(crashes); i++)
        handle(crashes[i], on_crash, 0);

    json_set_alloc_funcs(allocate_json, free);
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_glib_error, NULL);
    atexit(on_exit_call);
}

bool ending_requested(void)
{
    if (!interrupted_at)
        return false;
    heeded = true;
    return true;
}

void ending_finish(void)
{
    finished = true;
    if (ending_requested())
        die_of(SIGINT);
}
