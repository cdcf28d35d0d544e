#include "simulator/engine/crew.h"

#include <glib.h>
#include <time.h>

enum {
    /* A few times what it takes to wake a thread, and far less than a scheduler's time slice. */
    SPIN_MICROSECONDS = 100
};

/** It lives on its owner's stack, so a helper lets go of it by counting down `unfinished`. */
struct batch {
    void (*work)(void *data, uint32_t item);
    void *data;
    uint32_t front, back; /* the items from one up to the other are untaken */
    uint32_t unfinished;
    struct batch *next;
};

void crew_init(struct crew *crew)
{
    *crew = (struct crew){.lock = PTHREAD_MUTEX_INITIALIZER, .finished = PTHREAD_COND_INITIALIZER};
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&crew->posted, &monotonic);
    pthread_condattr_destroy(&monotonic);
}

void crew_clear(struct crew *crew)
{
    pthread_cond_destroy(&crew->posted);
    pthread_cond_destroy(&crew->finished);
    pthread_mutex_destroy(&crew->lock);
}

/* Every function from here on is called with the lock held, or takes it. These let go meanwhile. */

static void spin_while_equal(struct crew *crew, const uint32_t *word)
{
    uint32_t seen = *word;
    pthread_mutex_unlock(&crew->lock);
    int64_t end = g_get_monotonic_time() + SPIN_MICROSECONDS;
    while (__atomic_load_n(word, __ATOMIC_RELAXED) == seen && g_get_monotonic_time() < end)
        continue;
    /* Whoever changed the word holds the lock for a moment longer. */
    while (pthread_mutex_trylock(&crew->lock)) {
        if (g_get_monotonic_time() >= end) {
            pthread_mutex_lock(&crew->lock);
            return;
        }
    }
}

static void do_item(struct crew *crew, struct batch *batch, uint32_t item)
{
    if (batch->front == batch->back) {
        struct batch **link = &crew->open;
        while (*link != batch)
            link = &(*link)->next;
        *link = batch->next;
    }
    pthread_mutex_unlock(&crew->lock);
    batch->work(batch->data, item);
    pthread_mutex_lock(&crew->lock);
    if (!__atomic_sub_fetch(&batch->unfinished, 1, __ATOMIC_RELAXED))
        pthread_cond_broadcast(&crew->finished);
}

static void announce(struct crew *crew)
{
    __atomic_add_fetch(&crew->news, 1, __ATOMIC_RELAXED);
    pthread_cond_broadcast(&crew->posted);
}

void crew_share(struct crew *crew, void (*work)(void *data, uint32_t item), void *data,
                uint32_t count)
{
    if (!crew || count < 2) {
        for (uint32_t item = 0; item < count; item++)
            work(data, item);
        return;
    }
    pthread_mutex_lock(&crew->lock);
    struct batch batch = {work, data, 0, count, count, crew->open};
    crew->open = &batch;
    announce(crew);
    while (batch.front < batch.back)
        do_item(crew, &batch, batch.front++);
    for (uint32_t before = 0; batch.unfinished && batch.unfinished != before;) {
        before = batch.unfinished;
        spin_while_equal(crew, &batch.unfinished);
    }
    while (batch.unfinished)
        pthread_cond_wait(&crew->finished, &crew->lock);
    pthread_mutex_unlock(&crew->lock);
}

bool crew_help(struct crew *crew, int64_t microseconds)
{
    int64_t end = g_get_monotonic_time() + microseconds;
    struct timespec deadline = {end / G_USEC_PER_SEC, end % G_USEC_PER_SEC * 1000};
    pthread_mutex_lock(&crew->lock);
    while (!crew->dismissed && g_get_monotonic_time() < end) {
        if (!crew->open) {
            pthread_cond_timedwait(&crew->posted, &crew->lock, &deadline);
            continue;
        }
        while (crew->open && g_get_monotonic_time() < end)
            do_item(crew, crew->open, --crew->open->back);
        if (!crew->open)
            spin_while_equal(crew, &crew->news);
    }
    bool goes_on = !crew->dismissed;
    pthread_mutex_unlock(&crew->lock);
    return goes_on;
}

void crew_dismiss(struct crew *crew)
{
    pthread_mutex_lock(&crew->lock);
    crew->dismissed = true;
    announce(crew);
    pthread_mutex_unlock(&crew->lock);
}
