#include "analysis/sweep/sharing.h"

#include "analysis/options/scenario.h"
#include "analysis/request/farm.h"
#include "network/faults.h"

/* Runs meet in a slot if they agree on its options and on those of the slots before. Only the work
 * itself shows which slot a table belongs in: some engines use the seed, and routing round faults
 * keeps within the physical VCs. */
enum sharing_level {
    SAME_NETWORK,
    SAME_ROUTING,
    SAME_SEED,
    SAME_VCS,
    LEVEL_COUNT,
};

static enum sharing_level level_of(const char *word, bool random_faults)
{
    g_autofree char *name = g_strndup(word + strlen("--"), strcspn(word, "=") - strlen("--"));
    if (option_in(network_options, name) || option_in(table_options, name))
        return SAME_NETWORK;
    if (g_str_equal(name, "seed"))
        return random_faults ? SAME_NETWORK : SAME_SEED;
    return option_in(engine_options, name) || option_in(detour_options, name) ||
                   option_in(protocol_options, name)
               ? SAME_ROUTING
           : g_str_equal(name, "vcs") ? SAME_VCS
                                      : LEVEL_COUNT;
}

struct keyed_run {
    struct planned_run *run;
    size_t keys[LEVEL_COUNT]; /* numbered in the order in which the plan first has them */
};

static void number_keys(struct keyed_run *keyed, GHashTable *numbers)
{
    g_autoptr(json_t) words = json_loads(keyed->run->words, 0, NULL);
    size_t options = json_array_size(words) - 2; /* before "--" and the network */
    bool random_faults = false;
    for (size_t i = 0; i < options; i++)
        random_faults |=
            g_str_has_prefix(json_string_value(json_array_get(words, i)), "--fail-links=");
    g_autoptr(json_t) agreed = json_pack("[O]", json_array_get(words, options + 1));
    for (enum sharing_level level = 0; level < LEVEL_COUNT; level++) {
        for (size_t i = 0; i < options; i++) {
            if (level_of(json_string_value(json_array_get(words, i)), random_faults) == level)
                json_array_append(agreed, json_array_get(words, i));
        }
        g_autofree char *key = json_dumps(agreed, JSON_COMPACT);
        if (!g_hash_table_contains(numbers, key))
            g_hash_table_insert(numbers, g_strdup(key),
                                GSIZE_TO_POINTER(g_hash_table_size(numbers)));
        keyed->keys[level] = GPOINTER_TO_SIZE(g_hash_table_lookup(numbers, key));
    }
}

static int compare_keys(const void *first, const void *second)
{
    const struct keyed_run *a = first, *b = second;
    for (size_t level = 0; level < LEVEL_COUNT; level++) {
        if (a->keys[level] != b->keys[level])
            return a->keys[level] < b->keys[level] ? -1 : 1;
    }
    return 0;
}

json_t *sharing_order(GPtrArray *runs)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) sorted = g_array_new(false, false, sizeof(struct keyed_run));
    for (guint i = 0; i < runs->len; i++) {
        struct keyed_run keyed = {runs->pdata[i]};
        number_keys(&keyed, numbers);
        g_array_append_val(sorted, keyed);
    }
    g_array_sort(sorted, compare_keys);
    json_t *tasks = json_array();
    for (guint i = 0; i < runs->len; i++) {
        const struct keyed_run *keyed = &g_array_index(sorted, struct keyed_run, i);
        json_t *slots = json_array();
        for (size_t level = 0; level < LEVEL_COUNT; level++)
            json_array_append_new(slots, json_integer((json_int_t)keyed->keys[level]));
        runs->pdata[i] = keyed->run;
        json_array_append_new(tasks,
                              json_pack("{ss so}", "words", keyed->run->words, "slots", slots));
    }
    return tasks;
}

/* A network, or a table and a hold on its network. It does not change once it is made. */
struct shared_work {
    weft_network *network;
    weft_table *table;
    weft_error failure;
    struct run_log log;
    uint64_t seed;
    bool used_seed;
};

static void destroy_work(void *data)
{
    struct shared_work *work = data;
    weft_table_destroy(work->table);
    weft_network_destroy(work->network);
    json_decref(work->log.files);
    json_decref(work->log.warnings);
    g_free(work);
}

/* Routes `network`, or without one opens the run's. */
static struct shared_work *do_work(const weft_request *run, struct run_log *log,
                                   const weft_network *network)
{
    struct shared_work *work = g_new(struct shared_work, 1);
    *work = (struct shared_work){.log = {log->task, json_object(), json_array()},
                                 .seed = run->context.seed};
    struct run_log own = *log;
    *log = work->log;
    uint64_t reads = context_seed_reads();
    work->network = network ? network_hold(network) : NULL;
    weft_status status = network ? open_table(run, network, &work->table, &work->failure)
                                 : open_simulated_network(run, 0, &work->network, &work->failure);
    /* A search that is stopped gives its best so far, which no run may take for the table. */
    work->failure.status = request_interrupted(run) ? weft_interrupted(&work->failure) : status;
    work->used_seed = context_seed_reads() != reads;
    *log = own;
    return work;
}

static const struct shared_work *find_work(const weft_request *run, struct run_log *log,
                                           const weft_network *network, enum sharing_level level)
{
    struct farm_slot *slot = log->task->slots->pdata[level];
    g_mutex_lock(&slot->lock);
    if (!slot->value) {
        slot->value = do_work(run, log, network);
        slot->destroy = destroy_work;
    }
    g_mutex_unlock(&slot->lock);
    return slot->value;
}

/* The copies keep threads from counting references to the same values. */
static weft_status adopt(const struct shared_work *work, struct run_log *log, weft_error *error)
{
    json_object_update_new(log->files, json_deep_copy(work->log.files));
    g_autoptr(json_t) warnings = json_deep_copy(work->log.warnings);
    json_array_extend(log->warnings, warnings);
    return work->failure.status == WEFT_OK ? WEFT_OK : error_pass_on(error, &work->failure);
}

weft_status share_network(const weft_request *run, struct run_log *log,
                          const weft_network **network, weft_error *error)
{
    const struct shared_work *work = find_work(run, log, NULL, SAME_NETWORK);
    *network = work->network;
    return adopt(work, log, error);
}

weft_status share_table(const weft_request *run, struct run_log *log, const weft_network *network,
                        const weft_table **table, weft_error *error)
{
    bool uses_vcs = (has_faults(network) && !options_given(run, table_options)) ||
                    options_given(run, protocol_options);
    const struct shared_work *work =
        find_work(run, log, network, uses_vcs ? SAME_VCS : SAME_ROUTING);
    if (work->used_seed && work->seed != run->context.seed)
        work = find_work(run, log, network, SAME_SEED);
    *table = work->table;
    return adopt(work, log, error);
}
