/* The simulator beside BookSim 2, whose program $WEFT_BOOKSIM names: the same figures, in less time
 * and memory. Fails if a target is missed. docs/reference/booksim.md explains the settings. */
#include "tests/bench/measure.h"

#include <glib/gstdio.h>
#include <math.h>

/** One network and its routers. Numbers left at 0 are Weft's defaults. */
struct setting {
    const char *network, *route;
    const char *topology, *function; /* BookSim's names for them */
    const char *traffic;
    int k, n;
    int vcs, buffer, packet;
    bool lookahead, speculative;
    /* Where latency is compared. Without any, at shares of BookSim's accepted load. */
    double loads[4];
    const char *detour;    /* its network has 4 hosts on each router */
    const char *allocator; /* in the switch, if not the separable one; both name it alike */
    int iterations;
    double speedup;
};

struct trial {
    double load;
    int warmup; /* cycles; a whole number of as many are measured */
    int periods;
    bool saturated;
};

struct result {
    double latency, accepted;
    struct run run;
};

#define MESH(side)                                                                                 \
    .network = "mesh(" #side ", " #side ")", .topology = "mesh", .function = "dor", .k = (side),   \
    .n = 2

#define SWITCH_OF_16                                                                               \
    .network = "crossbar(16)", .topology = "fly", .function = "dest_tag", .k = 16, .n = 1

static const struct setting settings[] = {
    {MESH(8), .loads = {0.1, 0.2, 0.3}},
    {MESH(8), .traffic = "transpose", .loads = {0.05, 0.1}},
    {"torus(8, 8)", "either_way", "torus", "dim_order", .k = 8, .n = 2, .loads = {0.2, 0.4}},
    {"kary_tree(4, 3)", "any_up", "fattree", "nca", .k = 4, .n = 3, .loads = {0.3, 0.5}},
    {"crossbar(64)", NULL, "fly", "dest_tag", .k = 64, .n = 1, .vcs = 1, .buffer = 16, .packet = 1,
     .lookahead = true, .speculative = true, .loads = {0.3, 0.44}},
    {MESH(4)},
    {"mesh(4, 4, 4)", NULL, "mesh", "dor", .k = 4, .n = 3},
    {MESH(6), .vcs = 1},
    {MESH(6), .vcs = 2},
    {MESH(6), .vcs = 8},
    {MESH(6), .buffer = 2},
    {MESH(6), .buffer = 4},
    {MESH(6), .buffer = 16},
    {MESH(6), .packet = 1},
    {MESH(6), .packet = 2},
    {MESH(6), .lookahead = true},
    {MESH(6), .speculative = true},
    {MESH(6), .lookahead = true, .speculative = true},
    {MESH(6), .packet = 8},
    {MESH(6), .packet = 16},
    {MESH(5), .vcs = 2, .buffer = 4, .packet = 8},
    {MESH(5), .vcs = 2, .buffer = 2, .packet = 1, .lookahead = true, .speculative = true},
    {MESH(12)},
};

static const struct setting allocator_settings[] = {
    {MESH(6), .allocator = "islip"},
    {MESH(6), .allocator = "wavefront"},
    {MESH(6), .speedup = 1.5},
    {MESH(6), .speedup = 2},
    {SWITCH_OF_16, .vcs = 3, .buffer = 128},
    {SWITCH_OF_16, .vcs = 3, .buffer = 128, .allocator = "islip"},
    {SWITCH_OF_16, .vcs = 3, .buffer = 128, .allocator = "wavefront"},
    {SWITCH_OF_16, .vcs = 3, .buffer = 128, .speedup = 1.2},
    {SWITCH_OF_16, .vcs = 8, .allocator = "islip", .iterations = 3},
    {SWITCH_OF_16, .vcs = 8, .allocator = "wavefront", .lookahead = true, .speculative = true},
    {SWITCH_OF_16, .vcs = 1, .allocator = "islip", .speedup = 2},
};

static const char fixed_configuration[] =
    "router = iq; wait_for_tail_credit = 0; credit_delay = 1; use_noc_latency = 0;\n"
    "vc_allocator = separable_input_first; sw_allocator = separable_input_first;\n"
    "vc_alloc_delay = 1; sw_alloc_delay = 1; st_final_delay = 1; alloc_iters = 1;\n"
    "injection_rate_uses_flits = 1; warmup_periods = 1; seed = 1;\n"
    "stopping_thres = 0.0; acc_stopping_thres = 0.0; latency_thres = -1.0;\n";

static const char *booksim;
static unsigned misses;

static struct setting with_defaults(struct setting setting)
{
    setting.traffic = setting.traffic ? setting.traffic : "uniform";
    setting.vcs = setting.vcs ? setting.vcs : 4;
    setting.buffer = setting.buffer ? setting.buffer : 8;
    setting.packet = setting.packet ? setting.packet : 4;
    setting.iterations = setting.iterations ? setting.iterations : 1;
    setting.speedup = setting.speedup > 0 ? setting.speedup : 1;
    return setting;
}

static const char *judge(bool met)
{
    misses += !met;
    return met ? "" : "  MISSED";
}

/* Returns the path of a temporary file. */
static char *write_configuration(const struct setting *setting, struct trial trial)
{
    char *path = NULL;
    FILE *file = fdopen(g_file_open_tmp("weft-booksim-XXXXXX", &path, NULL), "w");
    g_assert_nonnull(file);
    fputs(fixed_configuration, file);
    fprintf(file, "topology = %s; k = %d; n = %d; routing_function = %s; traffic = %s;\n",
            setting->topology, setting->k, setting->n, setting->function, setting->traffic);
    fprintf(file, "num_vcs = %d; vc_buf_size = %d; packet_size = %d;\n", setting->vcs,
            setting->buffer, setting->packet);
    fprintf(file, "routing_delay = %d; speculative = %d;\n", !setting->lookahead,
            setting->speculative);
    if (setting->detour)
        fputs("c = 4; x = 4; y = 4; xr = 2; yr = 2;\n", file);
    fprintf(file, "internal_speedup = %.2f;\n", setting->speedup);
    /* Its router does not pass `alloc_iters` on to the allocator. */
    if (setting->iterations > 1)
        fprintf(file, "sw_allocator = %s(%d);\n", setting->allocator, setting->iterations);
    else if (setting->allocator)
        fprintf(file, "sw_allocator = %s;\n", setting->allocator);
    fprintf(file, "sim_type = %s; injection_rate = %.3f; sample_period = %d; max_samples = %d;\n",
            trial.saturated ? "throughput" : "latency", trial.load, trial.warmup,
            1 + trial.periods);
    g_assert_cmpint(fclose(file), ==, 0);
    return path;
}

static void read_figure(const char *line, const char *label, double *figure)
{
    if (g_str_has_prefix(line, label))
        *figure = g_ascii_strtod(line + strlen(label), NULL);
}

/* BookSim's exit status does not tell success, but only a run that ends well has overall figures.
 */
static struct result run_booksim(const struct setting *setting, struct trial trial)
{
    g_autofree char *path = write_configuration(setting, trial);
    struct result result = {.latency = NAN, .accepted = NAN};
    FILE *out = tmpfile();
    g_assert_nonnull(out);
    measure_program(&result.run, (char *[]){(char *)booksim, path, NULL}, out);
    bool overall = false;
    for (char line[256]; fgets(line, sizeof line, out);) {
        overall = overall || strstr(line, "Overall Traffic Statistics");
        read_figure(line, "Packet latency average = ", &result.latency);
        read_figure(line, "Accepted flit rate average = ", &result.accepted);
    }
    fclose(out);
    if (!overall || isnan(result.latency) || isnan(result.accepted))
        g_error("`%s %s` gave no overall figures; is it BookSim 2?", booksim, path);
    g_unlink(path);
    return result;
}

static struct result run_weft(const struct setting *setting, struct trial trial)
{
    g_autofree char *options = g_strdup_printf(
        "--self-traffic --traffic=%s --vcs=%d --buffer=%d --packet=%d --load=%.3f --warmup=%d "
        "--cycles=%d --allocator=%s --iterations=%d --speedup=%g%s%s%s%s",
        setting->traffic, setting->vcs, setting->buffer, setting->packet, trial.load, trial.warmup,
        trial.warmup * trial.periods, setting->allocator ? setting->allocator : "separable",
        setting->iterations, setting->speedup, setting->lookahead ? " --lookahead" : "",
        setting->speculative ? " --speculative" : "", setting->route ? " --route=" : "",
        setting->route ? setting->route : "");
    g_auto(GStrv) words = g_strsplit(options, " ", -1);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "simulate", setting->network, NULL);
    g_strv_builder_addv(builder, (const char **)words);
    if (setting->detour)
        g_strv_builder_add_many(builder, "--detour", setting->detour, NULL);
    g_auto(GStrv) line = g_strv_builder_end(builder);

    struct result result;
    g_autoptr(json_t) json = measure_weft(&result.run, (const char *const *)line);
    result.accepted = number_at(json, "points.0.accepted");
    result.latency = trial.saturated ? NAN : number_at(json, "points.0.latency");
    return result;
}

static void compare(const char *what, double load, double ours, double theirs, double tolerance)
{
    printf("  %-8s at %.3f: %8.3f", what, load, ours);
    if (booksim)
        printf(", BookSim %8.3f, %+5.1f%%%s", theirs, 100 * (ours / theirs - 1),
               judge(fabs(ours / theirs - 1) <= tolerance));
    putchar('\n');
}

/* Measures about as many packets whatever the setting, so that the noise is alike. */
static struct trial trial_of(const struct setting *setting, double load, double packets)
{
    double cycles = packets * setting->packet / (load * pow(setting->k, setting->n));
    return (struct trial){load, (int)MAX(2000, cycles / 5), 5, false};
}

/* Weft's runs are longer, which takes most of its noise out of the comparison. */
static void compare_latency(const struct setting *setting, double load, double packets)
{
    struct trial trial = trial_of(setting, load, packets);
    double theirs = booksim ? run_booksim(setting, trial).latency : NAN;
    trial.periods *= 4;
    compare("latency", load, run_weft(setting, trial).latency, theirs, 0.03);
}

static double compare_accepted(const struct setting *setting)
{
    struct trial trial = {1, 2000, setting->packet > 4 ? 6 : 3, true};
    double theirs = booksim ? run_booksim(setting, trial).accepted : NAN;
    trial.periods *= 4;
    double ours = run_weft(setting, trial).accepted;
    compare("accepted", 1, ours, theirs, 0.05);
    return booksim ? theirs : ours;
}

/* Weft's UGAL has a rule of its own, so it need only accept no less. */
static void compare_detours(void)
{
    const struct trial light = {0.1, 5000, 5, false}, full = {1, 2000, 6, true};
    for (int ugal = 0; ugal < 2; ugal++) {
        const char *policy = ugal ? "ugal" : "valiant";
        struct setting setting = with_defaults((struct setting){
            "hyperx(4, 4, hosts = 4)", NULL, "flatfly", policy, .k = 4, .n = 2, .detour = policy});
        printf("%s, uniform, %s\n", setting.network, policy);
        double ours = run_weft(&setting, full).accepted;
        double theirs = booksim ? run_booksim(&setting, full).accepted : NAN;
        compare("accepted", 1, ours, theirs, ugal && ours >= theirs ? INFINITY : ugal ? 0 : 0.05);
        compare("latency", light.load, run_weft(&setting, light).latency,
                booksim ? run_booksim(&setting, light).latency : NAN, 0.05);
    }
}

static void compare_settings(const struct setting *list, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct setting setting = with_defaults(list[i]);
        printf("%s, %s, %d VCs of %d, packets of %d%s%s", setting.network, setting.traffic,
               setting.vcs, setting.buffer, setting.packet, setting.lookahead ? ", lookahead" : "",
               setting.speculative ? ", speculative" : "");
        if (setting.allocator)
            printf(", %s, iterations %d", setting.allocator, setting.iterations);
        printf(", speed-up %g\n", setting.speedup);
        double saturation = compare_accepted(&setting);
        for (const double *load = setting.loads; *load > 0; load++)
            compare_latency(&setting, *load, 40000);
        if (setting.loads[0] == 0) {
            compare_latency(&setting, 0.4 * saturation, 15000);
            compare_latency(&setting, 0.75 * saturation, 40000);
        }
    }
}

static void bench_agreement(void)
{
    compare_detours();
    compare_settings(settings, G_N_ELEMENTS(settings));
}

static void bench_allocators(void)
{
    compare_settings(allocator_settings, G_N_ELEMENTS(allocator_settings));
}

/* The two take turns, so that a busy machine slows both. */
static void race(struct setting setting, struct trial trial, double speedup, double memory_share)
{
    enum {
        ROUNDS = 3
    };
    double our_seconds[ROUNDS], their_seconds[ROUNDS];
    struct run ours, theirs = {0};
    for (int i = 0; i < ROUNDS; i++) {
        ours = run_weft(&setting, trial).run;
        if (booksim)
            theirs = run_booksim(&setting, trial).run;
        our_seconds[i] = ours.seconds;
        their_seconds[i] = theirs.seconds;
    }
    ours.seconds = median(our_seconds, ROUNDS);
    theirs.seconds = median(their_seconds, ROUNDS);
    printf("%s at %.2f, %d cycles: %.3f s, %ld MiB\n", setting.network, trial.load,
           trial.warmup * (1 + trial.periods), ours.seconds, ours.peak_mib);
    if (!booksim)
        return;
    double ratio = theirs.seconds / ours.seconds, share = (double)ours.peak_mib / theirs.peak_mib;
    printf("  BookSim %.2f s, %ld MiB\n", theirs.seconds, theirs.peak_mib);
    printf("  %.1f times as fast, against a target of %.0f%s\n", ratio, speedup,
           judge(ratio >= speedup));
    printf("  %.2f of its memory%s\n", share, judge(share < memory_share));
}

static void bench_speed(void)
{
    race(with_defaults((struct setting){MESH(8)}), (struct trial){0.2, 5000, 3, false}, 40,
         INFINITY);
    race(with_defaults((struct setting){MESH(32)}), (struct trial){0.05, 500, 3, false}, 90,
         1.0 / 3);
}

/* One run of a large mesh, whole, with its routing. Returns what it printed. */
static char *run_large_mesh(int threads, double *wall_seconds)
{
    g_autofree char *option = g_strdup_printf("--threads=%d", threads);
    char *line[] = {(char *)g_getenv("WEFT_PROGRAM"),
                    "simulate",
                    "mesh(64, 64)",
                    "--load=0.03",
                    "--json",
                    option,
                    NULL};
    FILE *out = tmpfile();
    g_assert_nonnull(out);
    struct run run;
    g_assert_cmpint(measure_program(&run, line, out), ==, 0);
    *wall_seconds = run.wall_seconds;
    GString *printed = g_string_new(NULL);
    for (char text[256]; fgets(text, sizeof text, out);)
        g_string_append(printed, text);
    fclose(out);
    return g_string_free(printed, FALSE);
}

/* By the clock on the wall, so it needs two idle cores. */
static void bench_threads(void)
{
    enum {
        ROUNDS = 3
    };
    double one[ROUNDS], two[ROUNDS];
    bool same = true;
    for (int i = 0; i < ROUNDS; i++) {
        g_autofree char *alone = run_large_mesh(1, &one[i]), *together = run_large_mesh(2, &two[i]);
        same &= g_str_equal(alone, together);
    }
    double ratio = median(one, ROUNDS) / median(two, ROUNDS);
    printf("mesh(64, 64) at 0.03: %.2f s on one thread, %.2f s on two\n", median(one, ROUNDS),
           median(two, ROUNDS));
    printf("  %.2f times as fast, against a target of 1.6%s\n", ratio, judge(ratio >= 1.6));
    printf("  the results are %s%s\n", same ? "the same" : "different", judge(same));
}

/* Equal numbers of flits at loads a hundred times apart. If idle routers cost anything, the
 * lightest would take about a hundred times as long as the heaviest. */
static void cost_against_load(void)
{
    struct setting setting = with_defaults((struct setting){MESH(32)});
    double heaviest = 0;
    for (int slower = 1; slower <= 100; slower *= 10) {
        struct trial trial = {0.1 / slower, 500 * slower, 7, false};
        double seconds = run_weft(&setting, trial).run.seconds;
        heaviest = slower == 1 ? seconds : heaviest;
        printf("%s at %.3f, %6d cycles: %.2f s%s\n", setting.network, trial.load,
               trial.warmup * (1 + trial.periods), seconds, judge(seconds < 2 * heaviest));
    }
}

static void bench_large(void)
{
    static const struct {
        struct setting setting;
        struct trial trial;
    } cases[] = {
        {{.network = "pgft([32, 32, 16], [1, 32, 32], [1, 1, 1])"}, {0.3, 500, 1, false}},
        {{.network = "torus(32, 32, 16)"}, {1, 250, 1, true}},
    };
    cost_against_load();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct setting setting = with_defaults(cases[i].setting);
        struct run run = run_weft(&setting, cases[i].trial).run;
        printf("%s at %.2f, %d cycles: %.1f s with routing, %ld MiB%s\n", setting.network,
               cases[i].trial.load, 2 * cases[i].trial.warmup, run.seconds, run.peak_mib,
               judge(run.peak_mib < 2048));
    }
}

/* A NULL policy ends the words early, and so stands for none. */
static json_t *run_with_detours(const char *network, const char *policy, const char *traffic,
                                const char *load)
{
    struct run run;
    return measure_weft(&run, (const char *[]){"simulate", network, "--vcs=8", traffic, "--load",
                                               load, policy ? "--detour" : NULL, policy, NULL});
}

static void bench_detours(void)
{
    static const char *const policies[] = {NULL, "valiant", "ugal"};
    static const char *const cases[][2] = {{"dragonfly(4, 8, 4)", "0.22"},
                                           {"slim_fly(7, 4)", "0.35"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        double direct = NAN;
        for (size_t p = 0; p < G_N_ELEMENTS(policies); p++) {
            g_autoptr(json_t) worst =
                run_with_detours(cases[i][0], policies[p], "--traffic=worst", cases[i][1]);
            g_autoptr(json_t) uniform =
                run_with_detours(cases[i][0], policies[p], "--traffic=uniform", "0.1");
            const char *status = string_at(worst, "points.0.status");
            double latency = number_at(uniform, "points.0.latency");
            direct = p ? direct : latency;
            printf("%s, %s, %.0f classes\n", cases[i][0], p ? policies[p] : "no detours",
                   number_at(worst, "routing.vcs"));
            printf("  worst at %s: %s, accepts %.3f, %.0f%% detoured%s\n", cases[i][1], status,
                   number_at(worst, "points.0.accepted"),
                   p ? 100 * number_at(worst, "points.0.detour_share") : 0,
                   judge(!p || g_str_equal(status, "stable")));
            printf("  uniform at 0.1: latency %.2f%s\n", latency,
                   judge(p < 2 || latency <= 1.05 * direct));
        }
    }
}

/* Runs the cases named, or else all. */
int main(int count, char **words)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {{"agreement", bench_agreement}, {"detours", bench_detours},
                 {"speed", bench_speed},         {"threads", bench_threads},
                 {"large", bench_large},         {"allocators", bench_allocators}};

    setvbuf(stdout, NULL, _IOLBF, 0);
    booksim = g_getenv("WEFT_BOOKSIM");
    if (!booksim || !*booksim) {
        booksim = NULL;
        puts("WEFT_BOOKSIM does not name a BookSim 2 program, so the comparisons are skipped.");
    }
    int ran = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        if (count == 1 || g_strv_contains((const char *const *)words + 1, cases[i].name)) {
            cases[i].run();
            ran++;
        }
    }
    if (ran < count - 1) {
        fputs("The cases are agreement, detours, speed, threads, large and allocators.\n", stderr);
        return 2;
    }
    return misses > 0;
}
