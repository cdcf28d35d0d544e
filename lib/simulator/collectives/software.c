/* A collective in software, as a closed-loop workload. Each member has one processor, which takes
 * its algorithm's steps in order and pays for every message that it sends or receives. Its clock
 * runs ahead of the network's until it needs a message that has not come. */
#include "base/context.h"
#include "base/error.h"
#include "simulator/collectives/collective.h"
#include "simulator/engine/run.h"

#include <string.h>

enum {
    SLICE_CYCLES = 1 << 12
};

/* A message of the algorithm. It travels in packets, whose tag is its number. */
struct letter {
    uint64_t cycle; /* when it is ready to leave, and later when it came */
    uint64_t *words;
    uint32_t to, episode, step;
    uint32_t unsent, unreceived; /* flits */
    uint32_t next;               /* in a tray, or among the spare ones */
};

/* Letters in order of coming. Letter 0 is never used, and ends a list. */
struct tray {
    uint32_t first, last;
};

struct process {
    uint64_t clock;
    uint32_t episode, step;
    bool has_sent; /* in this step */
    struct tray in, out;
};

typedef struct software {
    struct workload workload;
    struct episodes *episodes;
    const struct software_algorithm *algorithm;
    uint32_t steps;
    struct run *run;
    struct process *processes; /* by rank */
    uint64_t *data;            /* by rank and word */
    VECTOR(struct letter) letters;
    uint32_t spare;
    uint64_t messages;
    pool memory;
} software;

static void software_clear(software *all)
{
    run_destroy(all->run);
    for (size_t i = 0; i < all->letters.count; i++)
        g_free(all->letters.items[i].words);
    g_free(all->letters.items);
    pool_clear(&all->memory);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(software, software_clear)

static void tray_add(software *all, struct tray *tray, uint32_t letter)
{
    all->letters.items[letter].next = 0;
    *(tray->first ? &all->letters.items[tray->last].next : &tray->first) = letter;
    tray->last = letter;
}

static uint64_t *data_of(const software *all, uint32_t rank)
{
    return all->data + (size_t)rank * all->episodes->flits;
}

static uint32_t endpoint_of(const software *all, uint32_t rank)
{
    return all->run->simulator->network->vertices[all->episodes->vertices[rank]].endpoint;
}

static void enter(software *all, uint32_t rank)
{
    struct process *process = &all->processes[rank];
    process->step = 0;
    process->clock = episodes_enter(all->episodes, rank, process->episode, process->clock);
    for (uint32_t word = 0; word < all->episodes->flits; word++)
        data_of(all, rank)[word] = contribution(rank, process->episode, word);
}

static void send_letter(software *all, uint32_t rank, struct transfer transfer)
{
    struct process *process = &all->processes[rank];
    uint64_t *words = g_try_new(uint64_t, transfer.words);
    if (!words || !vector_reserve(&all->letters, 1)) {
        g_free(words);
        all->run->out_of_memory = true;
        return;
    }
    uint32_t number = all->spare;
    if (number)
        all->spare = all->letters.items[number].next;
    else
        number = all->letters.count++;
    memcpy(words, data_of(all, rank) + transfer.first, transfer.words * sizeof *words);
    process->clock += all->episodes->send;
    all->letters.items[number] =
        (struct letter){process->clock, words,          transfer.peer, process->episode,
                        process->step,  transfer.words, transfer.words};
    tray_add(all, &process->out, number);
    run_wake(all->run, endpoint_of(all, rank), process->clock);
    all->messages++;
}

/* False if the step's letter has not come. */
static bool receive_letter(software *all, uint32_t rank, const struct software_step *step)
{
    struct process *process = &all->processes[rank];
    struct letter *letters = all->letters.items;
    uint32_t number = process->in.first, before = 0;
    while (number &&
           (letters[number].episode != process->episode || letters[number].step != process->step))
        number = letters[before = number].next;
    if (!number)
        return false;
    struct letter *letter = &letters[number];
    *(before ? &letters[before].next : &process->in.first) = letter->next;
    if (process->in.last == number)
        process->in.last = before;
    process->clock = MAX(process->clock, letter->cycle) + all->episodes->receive;
    uint64_t *data = data_of(all, rank) + step->receive.first;
    for (uint32_t word = 0; word < step->receive.words; word++)
        data[word] = letter->words[word] + (step->adds ? data[word] : 0);
    g_clear_pointer(&letter->words, g_free);
    letter->next = all->spare;
    all->spare = number;
    return true;
}

static void advance(software *all, uint32_t rank)
{
    struct process *process = &all->processes[rank];
    while (process->episode < all->episodes->repeat) {
        for (; process->step < all->steps; process->step++, process->has_sent = false) {
            struct software_step step = all->algorithm->step(all->episodes, rank, process->step);
            if (step.send.words && !process->has_sent)
                send_letter(all, rank, step.send);
            process->has_sent = true;
            if (step.receive.words && !receive_letter(all, rank, &step))
                return;
        }
        episodes_leave(all->episodes, rank, process->episode, process->clock, data_of(all, rank));
        if (++process->episode < all->episodes->repeat)
            enter(all, rank);
    }
}

static bool take(struct workload *workload, uint32_t endpoint, uint64_t now,
                 struct message *message)
{
    software *all = (software *)workload;
    const weft_simulator *simulator = all->episodes->simulator;
    uint32_t rank = all->episodes->ranks[simulator->network->addresses[endpoint].vertex];
    uint32_t number = rank == WEFT_NONE ? 0 : all->processes[rank].out.first;
    struct letter *letter = &all->letters.items[number];
    *message = (struct message){.created = number ? letter->cycle : NEVER, .tag = number};
    if (message->created > now)
        return false;
    message->destination = endpoint_of(all, letter->to);
    message->flits = MIN(letter->unsent, simulator->setup.packet_flits);
    letter->unsent -= message->flits;
    if (!letter->unsent)
        all->processes[rank].out.first = letter->next;
    return true;
}

static void deliver(struct workload *workload, const struct packet *packet, uint64_t now)
{
    software *all = (software *)workload;
    struct letter *letter = &all->letters.items[packet->message.tag];
    letter->unreceived -= packet->message.flits;
    if (letter->unreceived)
        return;
    letter->cycle = now;
    tray_add(all, &all->processes[letter->to].in, packet->message.tag);
    advance(all, letter->to);
}

weft_status collective_run_software(struct episodes *episodes,
                                    const struct software_algorithm *algorithm, uint64_t *messages,
                                    weft_error *error)
{
    const weft_simulator *simulator = episodes->simulator;
    g_auto(software) all = {{take, deliver}, episodes, algorithm, algorithm->steps(episodes)};
    all.processes = pool_new(&all.memory, struct process, episodes->members);
    all.data = pool_new(&all.memory, uint64_t, (size_t)episodes->members * episodes->flits);
    if (all.memory.failed || !vector_push(&all.letters, (struct letter){0}))
        return weft_out_of_memory(error);
    TRY(run_create(simulator, &all.workload, simulator->setup.packet_flits,
                   context_seed(episodes->context), &all.run, error));
    for (uint32_t rank = 0; rank < episodes->members; rank++) {
        enter(&all, rank);
        advance(&all, rank);
    }
    /* Slices double while nothing is delivered, so that a long silence costs next to nothing. */
    enum run_end end = RUN_PAUSED;
    for (uint64_t slice = SLICE_CYCLES; end == RUN_PAUSED;) {
        uint64_t delivered = all.run->flits_delivered;
        end = run_advance(all.run, all.run->now + slice);
        slice = delivered == all.run->flits_delivered ? 2 * slice : SLICE_CYCLES;
        if (!episodes_progress(episodes))
            return weft_interrupted(error);
    }
    if (end == RUN_OUT_OF_MEMORY)
        return weft_out_of_memory(error);
    if (end == RUN_DEADLOCK)
        return weft_fail(error, WEFT_INFEASIBLE,
                         "the messages of %s deadlocked under this routing" REMEDY
                         "--software names another algorithm",
                         algorithm->info.name);
    *messages = all.messages;
    return run_audit(all.run, error);
}
