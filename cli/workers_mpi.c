/* The workers of `weft-mpi`. Rank 0 runs the command and hands each other rank one task at a time.
 * MPI's own error handler ends the whole job if a call fails, so none is checked. */
#include "command_line.h"
#include "workers.h"

#include <glib.h>
#include <mpi.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum tag {
    TAG_TASK,
    TAG_REPLY,
    TAG_CANCEL, /* of the task in hand, if there still is one */
    TAG_END,
};

enum {
    LEADER = 0,
    SHORTEST_SLEEP = 20, /* microseconds */
    LONGEST_SLEEP = 10000,
    CANCEL_POLL = 50000,
};

static gint64 last_message_at;

static int world(int (*query)(MPI_Comm, int *))
{
    int answer;
    query(MPI_COMM_WORLD, &answer);
    return answer;
}

static void send_message(int rank, enum tag tag, const char *text)
{
    if (!text || strlen(text) > INT_MAX) {
        fputs("weft: a task or its result is too large to send\n", stderr);
        MPI_Abort(MPI_COMM_WORLD, 3);
        return;
    }
    MPI_Send(text, (int)strlen(text), MPI_CHAR, rank, (int)tag, MPI_COMM_WORLD);
    last_message_at = g_get_monotonic_time();
}

/* A blocking receive would keep a core busy, so with nothing there this sleeps for an eighth of the
 * time waited, and gives NULL. */
static char *poll_message(MPI_Status *envelope)
{
    int arrived, length;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &arrived, envelope);
    if (!arrived) {
        gint64 waited = g_get_monotonic_time() - last_message_at;
        g_usleep(CLAMP(waited / 8, SHORTEST_SLEEP, LONGEST_SLEEP));
        return NULL;
    }
    MPI_Get_count(envelope, MPI_CHAR, &length);
    char *text = g_malloc0((size_t)length + 1);
    MPI_Recv(text, length, MPI_CHAR, envelope->MPI_SOURCE, envelope->MPI_TAG, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    last_message_at = g_get_monotonic_time();
    return text;
}

static bool is_not_cancelled(void *data, G_GNUC_UNUSED const char *stage,
                             G_GNUC_UNUSED double fraction)
{
    gint64 *next_poll = data, now = g_get_monotonic_time();
    int cancelled = false;
    if (now >= *next_poll) {
        *next_poll = now + CANCEL_POLL;
        MPI_Iprobe(LEADER, TAG_CANCEL, MPI_COMM_WORLD, &cancelled, MPI_STATUS_IGNORE);
    }
    return !cancelled;
}

/* A command line that is wrong leaves no request, and the reply to any task then says so. */
static void serve(char **words)
{
    /* Ctrl-C is the leader's to handle: it has results to save first. */
    signal(SIGINT, SIG_IGN);
    weft_request *request = NULL;
    if (*words)
        command_line_parse(words, &request, NULL);
    gint64 next_poll = 0;
    weft_context context = WEFT_CONTEXT_INIT;
    context.progress = is_not_cancelled;
    context.data = &next_poll;
    for (MPI_Status envelope;;) {
        g_autofree char *message = poll_message(&envelope);
        if (message && envelope.MPI_TAG == TAG_END)
            break;
        if (message && envelope.MPI_TAG == TAG_TASK) {
            g_autofree char *reply = weft_request_work(request, &context, message);
            send_message(LEADER, TAG_REPLY, reply);
        }
    }
    weft_request_destroy(request);
}

bool workers_join(char **words)
{
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    if (world(MPI_Comm_rank) == LEADER)
        return true;
    serve(words);
    return false;
}

static void send_to_all(enum tag tag)
{
    for (int rank = LEADER + 1; rank < world(MPI_Comm_size); rank++)
        send_message(rank, tag, "");
}

static void send_task(G_GNUC_UNUSED void *data, size_t worker, const char *task)
{
    send_message(LEADER + 1 + (int)worker, TAG_TASK, task);
}

static char *receive_reply(G_GNUC_UNUSED void *data, size_t *worker)
{
    MPI_Status envelope;
    char *reply = poll_message(&envelope);
    *worker = reply ? (size_t)(envelope.MPI_SOURCE - LEADER - 1) : 0;
    return reply;
}

static void cancel_tasks(G_GNUC_UNUSED void *data)
{
    send_to_all(TAG_CANCEL);
}

void workers_attach(weft_request *request)
{
    static weft_workers ranks = {0, send_task, receive_reply, cancel_tasks};
    ranks.count = (size_t)world(MPI_Comm_size) - 1;
    weft_request_set_workers(request, &ranks);
}

void workers_leave(void)
{
    fflush(NULL);
    if (world(MPI_Comm_rank) == LEADER)
        send_to_all(TAG_END);
    MPI_Finalize();
}
