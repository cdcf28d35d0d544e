#include "tests/hardware/icarus.h"

#include <stdio.h>
#include <string.h>

enum {
    LONGEST_PACKET = 6
};

static void run_weft(const char *command, const char *line)
{
    g_autofree char *whole = g_strdup_printf("weft %s %s", command, line);
    g_auto(GStrv) words = NULL;
    g_assert_true(g_shell_parse_argv(whole, NULL, &words, NULL));
    g_free(words[0]);
    words[0] = g_strdup(g_getenv("WEFT_PROGRAM"));
    struct outcome outcome = run_program((const char *const *)words);
    if (outcome.status)
        g_error("%s: %s%s", whole, outcome.out, outcome.err);
}

void run_silently(const char *script)
{
    struct outcome outcome = RUN("sh", "-c", script);
    if (outcome.status || *outcome.out || *outcome.err)
        g_error("%s:\n%s%s", script, outcome.out, outcome.err);
}

void write_rtl(const char *line)
{
    run_silently("rm -rf rtl");
    run_weft("rtl -o rtl", line);
}

void assert_rtl_refused(struct outcome outcome, int status, const char *cause)
{
    assert_exits(outcome, status, cause);
    g_assert_false(g_file_test(scratch_path("rtl"), G_FILE_TEST_EXISTS));
}

const char *rerun_bench(const char *plusarg)
{
    struct outcome outcome = RUN("vvp", "sim", plusarg);
    g_assert_cmpint(outcome.status, ==, 0);
    return outcome.out;
}

const char *run_verilog(const char *files, const char *plusarg)
{
    g_autofree char *script = g_strconcat("iverilog -g2005 -o sim ", files, NULL);
    run_silently(script);
    return rerun_bench(plusarg);
}

const char *run_bench(const char *plusarg)
{
    return run_verilog("rtl/*.v rtl/test/weft_network_tb.v", plusarg);
}

void assert_bench_passes(const char *printed)
{
    assert_contains(printed, "\nPASS\n");
    g_assert_null(strstr(printed, "FAIL"));
}

void assert_bench_fails(const char *printed, const char *reason)
{
    assert_contains(printed, "FAIL: ");
    assert_contains(printed, reason);
    g_assert_null(strstr(printed, "PASS"));
}

/* Warnings go to standard error. A later Verilator also prints a summary of every run. */
void assert_lint_clean(const char *top)
{
    g_autofree char *script =
        g_strdup_printf("verilator --lint-only -Wall %s %s rtl/*.v >/dev/null",
                        top ? "--top-module" : "", top ? top : "");
    run_silently(script);
}

void edit_rtl_after(const char *name, const char *anchor, const char *old, const char *replacement)
{
    g_autofree char *path = g_build_filename("rtl", name, NULL);
    const char *whole = file_text(scratch_path(path));
    assert_contains(whole, anchor);
    const char *rest = strstr(whole, anchor);
    g_autoptr(GString) text = g_string_new(rest);
    g_assert_cmpuint(g_string_replace(text, old, replacement, 1), ==, 1);
    scratch_file(path, g_string_prepend_len(text, whole, rest - whole)->str);
}

void edit_rtl(const char *name, const char *old, const char *replacement)
{
    edit_rtl_after(name, "", old, replacement);
}

/* The rows are in no order of time. */
static void write_trace(unsigned endpoints, unsigned packets, double load)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(packets);
    g_autoptr(GString) text = g_string_new("cycle,source,destination,flits\n");
    int cycles = (int)(packets * (LONGEST_PACKET + 1) / 2.0 / endpoints / load);
    for (unsigned i = 0; i < packets; i++) {
        int cycle = g_rand_int_range(random, 0, cycles + 1);
        int source = g_rand_int_range(random, 0, (int)endpoints);
        int destination = (source + g_rand_int_range(random, 1, (int)endpoints)) % (int)endpoints;
        g_string_append_printf(text, "%d,%d,%d,%d\n", cycle, source, destination,
                               g_rand_int_range(random, 1, LONGEST_PACKET + 1));
    }
    scratch_file("trace.csv", text->str);
}

struct delivery {
    gint64 source, destination, flits, created, delivered;
};

static gint64 column(char **names, char **fields, const char *name)
{
    /* From the right, since a network's name may hold commas. */
    for (guint i = 0, count = g_strv_length(names); i < count; i++) {
        if (g_str_equal(names[i], name))
            return g_ascii_strtoll(fields[g_strv_length(fields) - count + i], NULL, 10);
    }
    g_error("there is no column %s", name);
}

static struct delivery *read_deliveries(const char *text, unsigned packets)
{
    struct delivery *deliveries = g_new0(struct delivery, packets);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_auto(GStrv) names = g_strsplit(lines[0], ",", -1);
    g_assert_cmpuint(g_strv_length(lines), >, packets);
    for (unsigned i = 1; i <= packets; i++) {
        g_auto(GStrv) fields = g_strsplit(lines[i], ",", -1);
        gint64 message = column(names, fields, "message");
        g_assert_true(message >= 0 && message < packets && !deliveries[message].flits);
        deliveries[message] =
            (struct delivery){column(names, fields, "source"), column(names, fields, "destination"),
                              column(names, fields, "flits"), column(names, fields, "created"),
                              column(names, fields, "delivered")};
    }
    return deliveries;
}

static bool is_delayed(const struct delivery *all, unsigned count, struct delivery one)
{
    for (unsigned i = 0; i < count; i++) {
        if (all[i].source == one.source && all[i].destination == one.destination &&
            all[i].flits >= one.flits &&
            all[i].delivered - all[i].created < one.delivered - one.created)
            return true;
    }
    return false;
}

struct agreement compare_with_simulator(const char *line, unsigned endpoints, unsigned packets,
                                        double load)
{
    write_trace(endpoints, packets, load);
    run_weft("simulate --traffic trace.csv --packets packets.csv", line);
    write_rtl(line);
    const char *printed = run_bench("+trace=trace.csv");
    assert_bench_passes(printed);
    g_autofree struct delivery *built = read_deliveries(printed, packets);
    g_autofree struct delivery *simulated =
        read_deliveries(file_text(scratch_path("packets.csv")), packets);
    struct agreement agreement = {packets};
    for (unsigned i = 0; i < packets; i++) {
        agreement.differing += memcmp(&built[i], &simulated[i], sizeof *built) != 0;
        agreement.delayed += is_delayed(simulated, packets, simulated[i]);
    }
    return agreement;
}
