/* The three streams are files, not pipes, so that neither side can block or break the other. They
 * are in memory, because few programs report that a full disk has cut their output short. */
#include "base/files/helper.h"

#include "base/context.h"
#include "base/error.h"
#include "base/files/cleanup.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    POLL_MICROSECONDS = 2000,
    QUOTED_BYTES = 1000,
};

weft_status helper_scratch_file(FILE **file, weft_error *error)
{
    int descriptor = memfd_create("weft", MFD_CLOEXEC);
    *file = descriptor < 0 ? NULL : fdopen(descriptor, "w+");
    if (*file)
        return WEFT_OK;
    error_set(error, WEFT_SYSTEM, "cannot make a temporary file: %s", g_strerror(errno));
    if (descriptor >= 0)
        close(descriptor);
    return WEFT_SYSTEM;
}

/* Runs in the child. In a group of its own it can be killed with all that it starts, but it no
 * longer gets the terminal's signals, so it is made to die with its parent. */
static void set_apart(G_GNUC_UNUSED void *data)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGXFSZ, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

static weft_status start(const char *folder, const char *package, const char *const *words,
                         FILE *input, FILE *output, FILE *complaints, GPid *child,
                         weft_error *error)
{
    if (fflush(input) != 0 || ferror(input) || fseek(input, 0, SEEK_SET) != 0)
        return weft_fail(error, WEFT_SYSTEM, "cannot write the input of %s: %s", words[0],
                         g_strerror(errno));
    /* Asks the program to keep the time of day and the time zone out of what it writes. */
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "SOURCE_DATE_EPOCH", "0", true);
    environment = g_environ_setenv(environment, "TZ", "UTC0", true);
    if (folder)
        environment = g_environ_setenv(environment, "TMPDIR", folder, true);
    g_autoptr(GError) failure = NULL;
    if (g_spawn_async_with_pipes_and_fds(folder, words, (const char *const *)environment,
                                         G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, set_apart,
                                         NULL, fileno(input), fileno(output), fileno(complaints),
                                         NULL, NULL, 0, child, NULL, NULL, NULL, &failure))
        return WEFT_OK;
    if (failure->code == G_SPAWN_ERROR_NOENT)
        return weft_fail(error, WEFT_SYSTEM,
                         "cannot find the program %s" REMEDY "install the package %s", words[0],
                         package);
    return weft_fail(error, WEFT_SYSTEM, "cannot run %s, of the package %s: %s", words[0], package,
                     failure->message);
}

/* Leaves the child unreaped, so that its number, which is its group's, is not used again. */
static weft_status await(GPid child, const char *name, const weft_context *context,
                         siginfo_t *ending, weft_error *error)
{
    for (;;) {
        ending->si_pid = 0;
        if (waitid(P_PID, (id_t)child, ending, WEXITED | WNOHANG | WNOWAIT) != 0)
            return weft_fail(error, WEFT_SYSTEM, "cannot wait for %s: %s", name, g_strerror(errno));
        if (!context_progress(context, name, ending->si_pid ? 1 : 0))
            return weft_interrupted(error);
        if (ending->si_pid)
            return WEFT_OK;
        g_usleep(POLL_MICROSECONDS);
    }
}

static weft_status explain_failure(const char *package, const char *name, const siginfo_t *ending,
                                   FILE *complaints, weft_error *error)
{
    char said[QUOTED_BYTES];
    rewind(complaints);
    size_t length = fread(said, 1, sizeof said, complaints);
    g_autofree char *text = g_strstrip(g_utf8_make_valid(said, (gssize)length));
    int code = ending->si_status;
    g_autofree char *cause = ending->si_code == CLD_EXITED
                                 ? g_strdup_printf("status %d", code)
                                 : g_strdup_printf("signal %d (%s)", code, g_strsignal(code));
    return weft_fail(error, WEFT_SYSTEM, "%s, of the package %s, ended with %s%s\n%s", name,
                     package, cause, *text ? ", and said:" : "", text);
}

static bool is_full(const char *folder)
{
    struct statvfs disk;
    return statvfs(folder, &disk) == 0 && disk.f_blocks && !disk.f_bavail;
}

weft_status helper_run(const char *package, const char *const *words, FILE *input,
                       const weft_context *context, GBytes **output, weft_error *error)
{
    return helper_run_in(NULL, package, words, input, context, output, error);
}

weft_status helper_run_in(const char *folder, const char *package, const char *const *words,
                          FILE *input, const weft_context *context, GBytes **output,
                          weft_error *error)
{
    g_autoptr(FILE) printed = NULL;
    g_autoptr(FILE) complaints = NULL;
    TRY(helper_scratch_file(&printed, error));
    TRY(helper_scratch_file(&complaints, error));
    GPid child = -1;
    siginfo_t ending;
    cleanup *processes = cleanup_expect_processes();
    weft_status status = start(folder, package, words, input, printed, complaints, &child, error);
    cleanup_adopt_processes(processes, child);
    if (status == WEFT_OK)
        status = await(child, words[0], context, &ending, error);
    cleanup_remove(processes);
    if (child > 0)
        TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
    TRY(status);
    bool failed = ending.si_code != CLD_EXITED || ending.si_status != 0;
    if (failed && folder && is_full(folder))
        return weft_fail(error, WEFT_SYSTEM,
                         "%s has no space left in %s" REMEDY "set TMPDIR to a folder with more",
                         words[0], folder);
    if (failed)
        return explain_failure(package, words[0], &ending, complaints, error);
    g_autoptr(GError) failure = NULL;
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(fileno(printed), false, &failure);
    if (!mapped)
        return weft_fail(error, WEFT_SYSTEM, "cannot read the output of %s: %s", words[0],
                         failure->message);
    *output = g_mapped_file_get_bytes(mapped);
    return WEFT_OK;
}
