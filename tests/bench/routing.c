/* The balance, speed and memory of routing, beside OpenSM under ibsim. Arguments choose the cases
 * whose names start with them. It fails if a target is missed. */
#include "tests/bench/measure.h"
#include "tests/infiniband/harness.h"

#include <stdio.h>
#include <string.h>

enum {
    SEEDS = 10,
    SHARE_SEEDS = 5,
    REPEATS = 3,
    MOST_MIB = 2048,
    SECONDS_PER_DAY = 86400,
};

struct trial {
    const char *name;
    void (*run)(const void *trial);
    const char *call;     /* a %d in it stands for the seed */
    const char *failures; /* as --fail-links takes them */
    const char *vcs;
    const char *engine; /* OpenSM's in a race, otherwise ours */
    double target;
    unsigned most_flows; /* under any shift; 0 if shifts are not judged */
};

/* 4,096 GPUs in servers of eight, each rail on leaves of its own, in a three-level tree. */
static const char rails[] =
    "cable inside { bandwidth = 900 Gb/s }\n"
    "network rails(inner: bool = false) {\n"
    "    host gpu[512, 8]\n"
    "    if inner {\n"
    "        switch server[512]\n"
    "        for s in 0..<512, r in 0..<8 { gpu[s, r] -- server[s] : inside }\n"
    "    }\n"
    "    switch leaf[16, 8]\n switch spine[4, 32]\n switch core[32, 2]\n"
    "    for s in 0..<512, r in 0..<8 { gpu[s, r] -- leaf[s / 32, r] }\n"
    "    for u in 0..<16, r in 0..<8, k in 0..<32 { leaf[u, r] -- spine[u / 4, k] }\n"
    "    for p in 0..<4, k in 0..<32, j in 0..<32 { spine[p, k] -- core[k, j % 2] }\n"
    "}\n";

static bool missed;

static void G_GNUC_PRINTF(2, 3) report(bool met, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    printf("# %s%s\n", line, met ? "" : ": MISSED");
    fflush(stdout);
    missed |= !met;
}

/* As a dump, a network has no route of its own and no coordinates. */
static const char *write_dump(const struct trial *trial, int seed)
{
    g_autofree char *call = g_strdup_printf(trial->call, seed);
    g_autofree char *seed_text = g_strdup_printf("%d", seed);
    struct outcome outcome =
        WEFT("export", call, "--format", "ibnetdiscover", "-o", "fabric.topo", "--seed", seed_text,
             trial->failures ? "--fail-links" : NULL, trial->failures);
    g_assert_cmpint(outcome.status, ==, 0);
    return scratch_path("fabric.topo");
}

/* Exit status 0 says that the tables are proven. */
static json_t *route(const char *network, const char *vcs, struct run *run)
{
    return MEASURE_WEFT(run, "route", network, "--vcs", vcs);
}

static void measure_balance(const void *data)
{
    const struct trial *trial = data;
    double ratios[SEEDS];
    for (int i = 0; i < SEEDS; i++) {
        struct run run;
        g_autoptr(json_t) result = route(write_dump(trial, i + 1), trial->vcs, &run);
        ratios[i] = number_at(result, "max_load") / number_at(result, "load_bound");
    }
    double middle = median(ratios, SEEDS);
    report(middle <= trial->target,
           "%s: max_load is %.3f times the bound (median of %d, %.3f to %.3f; target at most %g)",
           trial->name, middle, SEEDS, ratios[0], ratios[SEEDS - 1], trial->target);
}

/* A call that starts with '/' names a public sample. NULL if that is absent. */
static const char *network_of(const struct trial *trial, int seed)
{
    if (trial->call[0] == '/')
        return sample_path(trial->call + 1);
    g_autofree char *call = g_strdup_printf(trial->call, seed);
    scratch_file("rails.weft", rails);
    return g_intern_string(call);
}

/* The tables' throughput over the lower bound on the best routing's. */
static void measure_share(const void *data)
{
    const struct trial *trial = data;
    double shares[SHARE_SEEDS], flows = 0;
    for (int i = 0; i < SHARE_SEEDS; i++) {
        const char *network = network_of(trial, i + 1);
        if (!network)
            return;
        g_autofree char *seed = g_strdup_printf("%d", i + 1);
        const char *faults = trial->failures ? "--fail-links" : NULL;
        json_t *best = outcome_json(WEFT("analyze", network, "--only", "throughput", "--json",
                                         "--seed", seed, faults, trial->failures),
                                    0);
        json_t *ours = outcome_json(WEFT("route", network, "--vcs", trial->vcs, "--shifts",
                                         trial->most_flows ? "all" : "1", "--json", "--seed", seed,
                                         faults, trial->failures),
                                    0);
        shares[i] = number_at(ours, "throughput_gbps") / number_at(best, "throughput.lower_gbps");
        flows = MAX(flows, number_at(ours, "shifts.max_flows"));
    }
    double middle = median(shares, SHARE_SEEDS);
    report(shares[0] >= trial->target,
           "%s: %.3f of the optimum (median of %d, %.3f to %.3f; target at least %g for each)",
           trial->name, middle, SHARE_SEEDS, shares[0], shares[SHARE_SEEDS - 1], trial->target);
    if (trial->most_flows)
        report(flows <= trial->most_flows,
               "%s: at worst %g flows under a shift (target at most %u)", trial->name, flows,
               trial->most_flows);
}

static void compare_with_ftree(const void *data)
{
    const struct trial *trial = data;
    simulated_fabric *fabric = fabric_start(write_dump(trial, 1));
    assert_contains(OPENSM(fabric, "-R", "ftree,no_fallback"), "ftree tables configured");
    const char *dump = scratch_file("found.topo", QUERY(fabric, "ibnetdiscover"));
    struct run run;
    g_autoptr(json_t) ours = route(dump, trial->vcs, &run);
    struct outcome audit = WEFT("verify", dump, "opensm-lfts.dump", "--json");
    /* ftree may leave switches without routes to each other, which verify answers with 1. */
    json_t *theirs = outcome_json(audit, audit.status == 1);
    g_assert_cmpfloat(number_at(theirs, "unreachable"), ==, 0);
    double bound = number_at(ours, "load_bound");
    report(number_at(ours, "max_load") <= number_at(theirs, "max_load"),
           "%s: max_load is %.3f times the bound (target: ftree's, %.3f)", trial->name,
           number_at(ours, "max_load") / bound, number_at(theirs, "max_load") / bound);
}

/* The time of day on the log's line around `place`, which starts "Dec 25 14:14:34 066183". */
static double logged_at(const char *log, const char *place)
{
    while (place > log && place[-1] != '\n')
        place--;
    char *end;
    double seconds = (double)g_ascii_strtoull(strchr(place, ':') - 2, &end, 10);
    while (*end == ':')
        seconds = 60 * seconds + (double)g_ascii_strtoull(end + 1, &end, 10);
    return seconds + (double)g_ascii_strtoull(end, NULL, 10) / G_USEC_PER_SEC;
}

/* From "building routing with" to the first block of a table that OpenSM sends. Only the two files
 * that log these lines are made verbose: the engine logs as it does by default, and writes no
 * dumps. */
static double time_engine(const char *dump, const char *engine)
{
    const char *levels = scratch_file("levels.conf", "osm_ucast_mgr.c 0x04\nosm_req.c 0x08\n");
    g_autofree char *settings = g_strdup_printf("per_module_logging_file %s\n", levels);
    g_autofree char *engines = g_strdup_printf("%s,no_fallback", engine);
    g_autofree char *success = g_strdup_printf("%s tables configured", engine);
    const char *log = OPENSM(fabric_start(dump), "-F", scratch_file("timing.conf", settings), "-D",
                             "0x03", "-R", engines);
    assert_contains(log, success);
    const char *start = strstr(log, "building routing with");
    g_assert_nonnull(start);
    const char *end = strstr(start, "Setting LinearForwardingTable");
    g_assert_nonnull(end);
    double seconds = logged_at(log, end) - logged_at(log, start);
    return seconds < 0 ? seconds + SECONDS_PER_DAY : seconds;
}

/* The log gives only wall time, so ours is wall time too. */
static void race_opensm(const void *data)
{
    const struct trial *trial = data;
    const char *dump = write_dump(trial, 1);
    double theirs = time_engine(dump, trial->engine), times[REPEATS];
    struct run run;
    for (int i = 0; i < REPEATS; i++) {
        json_decref(route(dump, trial->vcs, &run));
        times[i] = run.wall_seconds;
    }
    double ours = median(times, REPEATS);
    report(theirs / ours >= trial->target,
           "%s: weft %.3f s (median of %d), %s %.2f s: %.1f times as fast (target %g)", trial->name,
           ours, REPEATS, trial->engine, theirs, theirs / ours, trial->target);
}

static void measure_memory(const void *data)
{
    const struct trial *trial = data;
    struct run run;
    json_decref(MEASURE_WEFT(&run, "route", trial->call, "--engine", trial->engine));
    report(run.peak_mib < MOST_MIB, "%s: %s in %.1f s; peak %ld MiB (target under %d)", trial->name,
           trial->call, run.seconds, run.peak_mib, MOST_MIB);
}

#define RANDOM "jellyfish(256, 8, 4, seed = %d)"
#define TORUS "torus(8, 8, 8, hosts = 1)"

static const struct trial trials[] = {
    {"balance-perfect-128", compare_with_ftree, "fat_tree(8)", NULL, "1"},
    {"balance-perfect-432", compare_with_ftree, "fat_tree(12)", NULL, "1"},
    {"balance-perfect-648", compare_with_ftree, "fat_tree(36, levels = 2)", NULL, "1"},
    {"balance-tree", measure_balance, "fat_tree(12)", "6", "1", .target = 1.7},
    {"balance-random-1", measure_balance, RANDOM, NULL, "1", .target = 1.8},
    {"balance-random-4", measure_balance, RANDOM, NULL, "4", .target = 1.12},
    {"balance-torus-1", measure_balance, TORUS, "1%", "1", .target = 2.1},
    {"balance-torus-2", measure_balance, TORUS, "1%", "2", .target = 1.5},
    {"share-plafrim", measure_share, "/infiniband/plafrim.txt", NULL, "1", .target = 0.95},
    /* Five hosts are behind two parallel links, so a forwarding table can reach only 5/6. */
    {"share-selene", measure_share, "/infiniband/selene-compute.txt", NULL, "1", .target = 0.833},
    {"share-dragonfly", measure_share, "dragonfly(4, 8, 4)", "1", "2", .target = 0.9},
    {"share-torus", measure_share, "torus(8, 8, 8)", "1", "2", .target = 0.9},
    {"share-random", measure_share, RANDOM, NULL, "1", .target = 0.72},
    {"share-tree", measure_share, "fat_tree(24)", "1%", "1", NULL, 0.95, 4},
    {"share-rails", measure_share, "rails.weft:rails()", "1%", "1", NULL, 0.95, 4},
    {"share-servers", measure_share, "rails.weft:rails(inner = true)", NULL, "1", NULL, 0.95, 1},
    {"speed-random", race_opensm, RANDOM, NULL, "1", "nue", 2},
    {"speed-3456", race_opensm, "fat_tree(24)", NULL, "1", "ftree", 10},
    {"speed-11664", race_opensm, "fat_tree(36)", NULL, "1", "ftree", 20},
    {"memory-described", measure_memory, "fat_tree(64)", .engine = "described"},
    {"memory-fat-tree", measure_memory, "fat_tree(64)", .engine = "fat-tree"},
};

static bool is_chosen(const struct trial *trial, char **words)
{
    for (char **word = words; *word; word++) {
        if (g_str_has_prefix(trial->name, *word))
            return true;
    }
    return !*words;
}

/* Each case runs as a test, which gives it a scratch folder and ends its simulator. */
int main(int count, char **words)
{
    test_init(&count, &words);
    bool any = false;
    for (size_t i = 0; i < G_N_ELEMENTS(trials); i++) {
        if (!is_chosen(&trials[i], words + 1))
            continue;
        g_autofree char *path = g_strconcat("/", trials[i].name, NULL);
        g_test_add_data_func(path, &trials[i], trials[i].run);
        any = true;
    }
    for (size_t i = 0; !any && i < G_N_ELEMENTS(trials); i++)
        fprintf(stderr, "%s%s\n", i ? "" : "The cases are:\n", trials[i].name);
    return !any || g_test_run() || missed;
}
