/* A collective in software, as a closed-loop workload. Each member has one processor, which takes
 * its algorithm's steps in order and pays for every message that it sends or receives. Its clock
 * runs ahead of the network's until it needs a message that has not come. */
#include "base/error.h"
#include "simulator/collectives/collective.h"
#include "simulator/engine/run.h"

#include <string.h>

const struct software_algorithm software_algorithms[] = {
    {{"dissemination", "Barrier: in round k, signal the member 2^k ahead"},
     1 << BARRIER,
     &dissemination_pattern},
    {{"binomial", "Up and down a binomial tree"},
     1 << BARRIER | 1 << BROADCAST | 1 << ALLREDUCE,
     &binomial_pattern},
    {{"recursive-doubling", "Barrier, allreduce: in round k, exchange across bit k"},
     1 << BARRIER | 1 << ALLREDUCE,
     &doubling_pattern},
    {{"ring", "From each member to the next, an allreduce in pieces"},
     1 << BARRIER | 1 << BROADCAST | 1 << ALLREDUCE,
     &ring_pattern},
};

weft_info weft_collective_algorithm_info(size_t index)
{
    return index < SOFTWARE_ALGORITHMS ? software_algorithms[index].info : (weft_info){0};
}

/* Words `first` and on, to another rank. There is no message if `words` is 0. */
struct word_transfer {
    uint32_t peer, first, words;
};

/* A member sends, and then waits for what its peer sent in the same step. */
struct software_step {
    struct word_transfer send, receive;
    bool adds; /* what it receives to what it has; else that is replaced */
};

/* Some pieces are empty if the payload is short. */
static struct word_transfer words_of(const struct episodes *episodes, const struct pattern *pattern,
                                     struct move move)
{
    uint64_t pieces = pattern_pieces(pattern, episodes_size(episodes));
    uint32_t first = move.first * episodes->flits / pieces;
    uint32_t end = (move.first + move.count) * episodes->flits / pieces;
    return (struct word_transfer){move.to, first, move.to == WEFT_NONE ? 0 : end - first};
}

static struct software_step step_of(const struct episodes *episodes, const struct pattern *pattern,
                                    uint32_t rank, uint32_t index)
{
    struct pattern_size size = episodes_size(episodes);
    struct move move = pattern->move(size, rank, index);
    struct software_step step = {words_of(episodes, pattern, move), .adds = move.adds};
    if (move.from != WEFT_NONE)
        step.receive = words_of(episodes, pattern, pattern->move(size, move.from, index));
    return step;
}

/* A message of the algorithm. It travels in packets, whose tag is its number. */
struct software_message {
    uint64_t cycle; /* when it is ready to leave, and later when it came */
    uint64_t *words;
    uint32_t to, episode, step;
    uint32_t unsent, unreceived; /* flits */
    uint32_t next;               /* in a queue, or among the spare ones */
};

/* Messages in order of coming. Message 0 is never used, and ends a list. */
struct message_queue {
    uint32_t first, last;
};

struct process {
    uint64_t clock;
    uint32_t episode, step;
    bool has_sent; /* in this step */
    struct message_queue in, out;
};

typedef struct software_collective {
    struct workload workload;
    struct episodes *episodes;
    const struct software_algorithm *algorithm;
    uint32_t steps;
    struct process *processes; /* by rank */
    uint64_t *data;            /* by rank and word */
    VECTOR(struct software_message) messages;
    uint32_t spare;
    uint64_t sent;
    pool memory;
} software_collective;

static void software_collective_clear(software_collective *all)
{
    for (size_t i = 0; i < all->messages.count; i++)
        g_free(all->messages.items[i].words);
    g_free(all->messages.items);
    pool_clear(&all->memory);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(software_collective, software_collective_clear)

static void enqueue(software_collective *all, struct message_queue *queue, uint32_t message)
{
    all->messages.items[message].next = 0;
    *(queue->first ? &all->messages.items[queue->last].next : &queue->first) = message;
    queue->last = message;
}

static uint64_t *data_of(const software_collective *all, uint32_t rank)
{
    return all->data + (size_t)rank * all->episodes->flits;
}

static uint32_t endpoint_of(const software_collective *all, uint32_t rank)
{
    return all->episodes->simulator->network->vertices[all->episodes->vertices[rank]].endpoint;
}

static void enter(software_collective *all, uint32_t rank)
{
    struct process *process = &all->processes[rank];
    process->step = 0;
    process->clock = episodes_enter(all->episodes, rank, process->episode, process->clock);
    for (uint32_t word = 0; word < all->episodes->flits; word++)
        data_of(all, rank)[word] = contribution(rank, process->episode, word);
}

static void send_message(software_collective *all, uint32_t rank, struct word_transfer transfer)
{
    struct process *process = &all->processes[rank];
    uint64_t *words = g_try_new(uint64_t, transfer.words);
    if (!words || !vector_reserve(&all->messages, 1)) {
        g_free(words);
        all->episodes->run->out_of_memory = true;
        return;
    }
    uint32_t number = all->spare;
    if (number)
        all->spare = all->messages.items[number].next;
    else
        number = all->messages.count++;
    memcpy(words, data_of(all, rank) + transfer.first, transfer.words * sizeof *words);
    process->clock += all->episodes->send;
    all->messages.items[number] =
        (struct software_message){process->clock, words,          transfer.peer, process->episode,
                                  process->step,  transfer.words, transfer.words};
    enqueue(all, &process->out, number);
    run_wake(all->episodes->run, endpoint_of(all, rank), process->clock);
    all->sent++;
}

/* False if the step's message has not come. */
static bool receive_message(software_collective *all, uint32_t rank,
                            const struct software_step *step)
{
    struct process *process = &all->processes[rank];
    struct software_message *messages = all->messages.items;
    uint32_t number = process->in.first, before = 0;
    while (number &&
           (messages[number].episode != process->episode || messages[number].step != process->step))
        number = messages[before = number].next;
    if (!number)
        return false;
    struct software_message *message = &messages[number];
    *(before ? &messages[before].next : &process->in.first) = message->next;
    if (process->in.last == number)
        process->in.last = before;
    process->clock = MAX(process->clock, message->cycle) + all->episodes->receive;
    uint64_t *data = data_of(all, rank) + step->receive.first;
    for (uint32_t word = 0; word < step->receive.words; word++)
        data[word] = message->words[word] + (step->adds ? data[word] : 0);
    g_clear_pointer(&message->words, g_free);
    message->next = all->spare;
    all->spare = number;
    return true;
}

static void advance(software_collective *all, uint32_t rank)
{
    struct process *process = &all->processes[rank];
    while (process->episode < all->episodes->repeat) {
        for (; process->step < all->steps; process->step++, process->has_sent = false) {
            struct software_step step =
                step_of(all->episodes, all->algorithm->pattern, rank, process->step);
            if (step.send.words && !process->has_sent)
                send_message(all, rank, step.send);
            process->has_sent = true;
            if (step.receive.words && !receive_message(all, rank, &step))
                return;
        }
        episodes_leave(all->episodes, rank, process->episode, process->clock, data_of(all, rank));
        if (++process->episode < all->episodes->repeat)
            enter(all, rank);
    }
}

static bool take(struct workload *workload, uint32_t endpoint, uint64_t now, struct message *part)
{
    software_collective *all = (software_collective *)workload;
    const weft_simulator *simulator = all->episodes->simulator;
    uint32_t rank = all->episodes->ranks[simulator->network->addresses[endpoint].vertex];
    uint32_t number = rank == WEFT_NONE ? 0 : all->processes[rank].out.first;
    struct software_message *message = &all->messages.items[number];
    *part = (struct message){.created = number ? message->cycle : NEVER, .tag = number};
    if (part->created > now)
        return false;
    part->destination = endpoint_of(all, message->to);
    part->flits = MIN(message->unsent, simulator->setup.packet_flits);
    message->unsent -= part->flits;
    if (!message->unsent)
        all->processes[rank].out.first = message->next;
    return true;
}

static void deliver(struct workload *workload, const struct packet *packet, uint64_t now)
{
    software_collective *all = (software_collective *)workload;
    struct software_message *message = &all->messages.items[packet->message.tag];
    message->unreceived -= packet->message.flits;
    if (message->unreceived)
        return;
    message->cycle = now;
    enqueue(all, &all->processes[message->to].in, packet->message.tag);
    advance(all, message->to);
}

weft_status collective_run_software(struct episodes *episodes,
                                    const struct software_algorithm *algorithm, uint64_t *messages,
                                    weft_error *error)
{
    g_auto(software_collective) all = {
        {take, deliver}, episodes, algorithm, algorithm->pattern->steps(episodes_size(episodes))};
    all.processes = pool_new(&all.memory, struct process, episodes->members);
    all.data = pool_new(&all.memory, uint64_t, (size_t)episodes->members * episodes->flits);
    if (all.memory.failed || !vector_push(&all.messages, (struct software_message){0}))
        return weft_out_of_memory(error);
    g_auto(episode_run) running = {0};
    TRY(episodes_start(episodes, &all.workload, &running, error));
    for (uint32_t rank = 0; rank < episodes->members; rank++) {
        all.processes[rank].clock = episodes->start;
        enter(&all, rank);
        advance(&all, rank);
    }
    TRY(episodes_finish(episodes, &running, error));
    *messages = all.sent;
    return WEFT_OK;
}
