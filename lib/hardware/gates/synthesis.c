/* Yosys and ABC split their commands at spaces and semicolons, so no path of the user's is ever
 * written into one: the files get plain names in a temporary folder. */
#include "hardware/gates/synthesis.h"

#include "base/context.h"
#include "base/error.h"
#include "base/files/cleanup.h"
#include "base/files/helper.h"
#include "base/files/text.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <math.h>
#include <unistd.h>

#define MAP_TO_CELLS                                                                               \
    "dfflibmap -liberty cells.lib\n"                                                               \
    "abc -liberty cells.lib -constr abc.constr "                                                   \
    "-script +strash;dch;map,-a;topo;buffer,-N,10;upsize;dnsize;stime,-p\n"                        \
    "opt_clean -purge\n"                                                                           \
    "stat -liberty cells.lib\n"

struct synthesiser {
    const weft_context *context;
    cleanup *scratch;
    const char *folder;
    unsigned paths;
    double nand_area, flip_flop_area;
    const char *stage;
    double fraction;
};

void synthesiser_destroy(synthesiser *tool)
{
    if (!tool)
        return;
    cleanup_remove(tool->scratch);
    g_free(tool);
}

char *synthesiser_new_path(synthesiser *tool)
{
    return g_strdup_printf("%s/design%u", tool->folder, tool->paths++);
}

double synthesiser_flip_flop_gates(const synthesiser *tool)
{
    return tool->flip_flop_area / tool->nand_area;
}

/* Yosys hands ABC the folder's whole path, so a TMPDIR that is not one plain word will not do. */
static weft_status make_folder(synthesiser *tool, weft_error *error)
{
    bool plain = g_regex_match_simple("^/[-A-Za-z0-9_./]*\\z", g_get_tmp_dir(), G_REGEX_RAW, 0);
    g_autofree char *path = g_build_filename(plain ? g_get_tmp_dir() : "/tmp", "weft-XXXXXX", NULL);
    tool->scratch = cleanup_make_scratch_folder(path);
    if (!tool->scratch)
        return weft_fail(error, WEFT_SYSTEM, "cannot make the temporary folder %s: %s", path,
                         g_strerror(errno));
    tool->folder = cleanup_path(tool->scratch);
    return WEFT_OK;
}

static weft_status put_file(const synthesiser *tool, const char *name, const char *text,
                            weft_error *error)
{
    g_autofree char *path = g_build_filename(tool->folder, name, NULL);
    g_autoptr(GError) failure = NULL;
    if (!g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, &failure))
        return weft_fail(error, WEFT_SYSTEM, "%s", failure->message);
    return WEFT_OK;
}

static bool report_progress(void *data, const char *stage G_GNUC_UNUSED,
                            double fraction G_GNUC_UNUSED)
{
    const synthesiser *tool = data;
    return context_progress(tool->context, tool->stage, tool->fraction);
}

static weft_status run_yosys(synthesiser *tool, const char *script, char **log, weft_error *error)
{
    TRY(put_file(tool, "script.ys", script, error));
    g_autoptr(FILE) nothing = NULL;
    TRY(helper_scratch_file(&nothing, error));
    weft_context context = WEFT_CONTEXT_INIT;
    context.progress = report_progress;
    context.data = tool;
    static const char *const words[] = {"yosys", "-q", "-l", "/dev/stdout", "script.ys", NULL};
    g_autoptr(GBytes) printed = NULL;
    TRY(helper_run_in(tool->folder, "yosys", words, nothing, &context, &printed, error));
    size_t length;
    const char *text = g_bytes_get_data(printed, &length);
    *log = g_utf8_make_valid(length ? text : "", (gssize)length);
    return WEFT_OK;
}

/* The first group of the first match, or NULL. */
static char *find_text(const char *text, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static double find_number(const char *text, const char *pattern)
{
    g_autofree char *digits = find_text(text, pattern);
    return digits ? g_ascii_strtod(digits, NULL) : NAN;
}

/* Asks Yosys which cells it takes for a NAND2, an inverter and a flip-flop. Each module is named,
 * since a later Yosys's `stat` reports only one otherwise; and the inverter is dumped, since the
 * layout of `stat`'s table of cells varies. */
static weft_status run_probe(synthesiser *tool, char **log, weft_error *error)
{
    TRY(run_yosys(tool,
                  "read_verilog probe.v\nproc\nsimplemap\ndfflibmap -liberty cells.lib\n"
                  "abc -liberty cells.lib -script +strash;map,-a both flip\n"
                  "opt_clean -purge\nstat -liberty cells.lib both\nstat -liberty cells.lib hold\n"
                  "log weft inverter\ndump flip/t:*\n",
                  log, error));
    tool->nand_area = find_number(*log, "Chip area for module '.both': ([0-9.]+)");
    tool->flip_flop_area = find_number(*log, "Chip area for module '.hold': ([0-9.]+)");
    return WEFT_OK;
}

/* Tells a library that Yosys cannot use from a Yosys or an ABC that can use none. */
static weft_status check_yosys(synthesiser *tool, weft_error *error)
{
    TRY(put_file(tool, "cells.lib",
                 "library(least) {\n"
                 "cell(B) { area: 1; pin(A) { direction: input; }\n"
                 "  pin(Y) { direction: output; function: \"A\"; } }\n"
                 "cell(I) { area: 1; pin(A) { direction: input; }\n"
                 "  pin(Y) { direction: output; function: \"!A\"; } }\n"
                 "cell(N) { area: 1; pin(A) { direction: input; } pin(B) { direction: input; }\n"
                 "  pin(Y) { direction: output; function: \"!(A*B)\"; } }\n"
                 "cell(F) { area: 1; ff(S, T) { clocked_on: \"C\"; next_state: \"D\"; }\n"
                 "  pin(C) { direction: input; } pin(D) { direction: input; }\n"
                 "  pin(Q) { direction: output; function: \"S\"; } }\n}\n",
                 error));
    g_autofree char *log = NULL;
    TRY(run_probe(tool, &log, error));
    if (!(tool->nand_area > 0 && tool->flip_flop_area > 0))
        return weft_fail(error, WEFT_SYSTEM, "cannot make sense of the log of yosys");
    return WEFT_OK;
}

/* Inputs are driven by INVX1, or by the probe's inverter in a library that has none. */
static weft_status probe_library(synthesiser *tool, const text_file *liberty, bool users,
                                 weft_error *error)
{
    TRY(put_file(tool, "cells.lib", liberty->text, error));
    TRY(put_file(tool, "probe.v",
                 "module both(input a, b, output y); assign y = ~(a & b); endmodule\n"
                 "module flip(input a, output y); assign y = ~a; endmodule\n"
                 "module hold(input c, a, output reg y); always @(posedge c) y <= a; endmodule\n",
                 error));
    g_autofree char *log = NULL;
    weft_error failure;
    weft_status status = run_probe(tool, &log, &failure);
    if (status == WEFT_SYSTEM && users) {
        TRY(check_yosys(tool, error));
        return weft_fail(error, WEFT_INVALID, "%s: not a Liberty library that Yosys can map to: %s",
                         liberty->path, failure.message);
    }
    if (status != WEFT_OK)
        return error_pass_on(error, &failure);
    g_autofree char *inverter = find_text(liberty->text, "\\bcell\\s*\\(\\s*\"?(INVX1)\"?\\s*\\)");
    if (!inverter)
        inverter = find_text(log, "(?s)\nweft inverter\n.*?\n *cell \\\\(\\S+)");
    if (!(tool->nand_area > 0 && tool->flip_flop_area > 0 && inverter)) {
        TRY(check_yosys(tool, error));
        return weft_fail(error, WEFT_INVALID,
                         "%s: the library needs an inverter, a NAND2 and a flip-flop, with areas",
                         liberty->path);
    }
    g_autofree char *rules = g_strdup_printf("set_driving_cell %s\nset_load 0.02\n", inverter);
    return put_file(tool, "abc.constr", rules, error);
}

weft_status synthesiser_create(const char *liberty, const weft_context *context, synthesiser **made,
                               weft_error *error)
{
    if (!liberty && !g_file_test(DEFAULT_LIBERTY, G_FILE_TEST_EXISTS))
        return weft_fail(error, WEFT_SYSTEM,
                         "cannot find %s" REMEDY
                         "install the package qflow-tech-osu018 if your system has it, or name a "
                         "library of cells with --liberty",
                         DEFAULT_LIBERTY);
    g_auto(text_file) cells = {0};
    TRY(text_file_read(liberty ? liberty : DEFAULT_LIBERTY, context, &cells, error));
    g_autoptr(synthesiser) tool = g_new(synthesiser, 1);
    *tool = (synthesiser){.context = context, .stage = "synthesis"};
    TRY(make_folder(tool, error));
    TRY(probe_library(tool, &cells, liberty != NULL, error));
    *made = g_steal_pointer(&tool);
    return WEFT_OK;
}

/* Yosys expands the pattern itself, in order of name. */
static weft_status link_sources(const synthesiser *tool, const char *folder, weft_error *error)
{
    g_autofree char *target = g_canonicalize_filename(folder, NULL);
    g_autofree char *path = g_build_filename(tool->folder, "sources", NULL);
    g_unlink(path);
    if (symlink(target, path) != 0)
        return weft_fail(error, WEFT_SYSTEM, "cannot make %s: %s", path, g_strerror(errno));
    return WEFT_OK;
}

static weft_status read_log(const synthesiser *tool, const struct synthesis_job *job,
                            const char *log, struct synthesis *result, weft_error *error)
{
    double area = find_number(log, "Chip area for (?:top )?module '.*': ([0-9.]+)");
    double picoseconds = find_number(log, "Delay = *([0-9.]+) ps");
    double flip_flops = find_number(log, "\nweft flip-flops\n([0-9]+) objects");
    double luts = job->fpga ? find_number(log, "\nweft luts\n([0-9]+) objects") : 0;
    if (isnan(flip_flops + luts) || (isnan(area) && flip_flops > 0))
        return weft_fail(error, WEFT_SYSTEM, "cannot find the area of %s in the log of yosys",
                         job->top);
    if (flip_flops < job->buffer_bits)
        return weft_fail(error, WEFT_SYSTEM,
                         "yosys left %.0f flip-flops in %s, whose buffers hold %" G_GUINT64_FORMAT
                         " bits, so part of it was removed as unused",
                         flip_flops, job->top, job->buffer_bits);
    /* Mere wires have no area and no path in the log. */
    *result = (struct synthesis){isnan(area) ? 0 : area / tool->nand_area,
                                 isnan(picoseconds) ? 0 : picoseconds / 1000, (uint64_t)flip_flops,
                                 (uint64_t)luts};
    return WEFT_OK;
}

weft_status synthesise(synthesiser *tool, const struct synthesis_job *job, struct synthesis *result,
                       weft_error *error)
{
    tool->stage = job->stage ? job->stage : "synthesis";
    tool->fraction = job->fraction;
    TRY(link_sources(tool, job->folder, error));
    g_autofree char *script = g_strdup_printf(
        "read_verilog sources/*.v\nsynth -flatten -top %s\n"
        "log weft flip-flops\nselect -count t:$_*DFF*\n%s" MAP_TO_CELLS "%s",
        job->top, job->fpga ? "design -save generic\n" : "",
        job->fpga ? "design -load generic\nabc -lut 6 -script +strash;dch;if\nopt_clean\n"
                    "log weft luts\nselect -count t:$lut\n"
                  : "");
    g_autofree char *log = NULL;
    TRY(run_yosys(tool, script, &log, error));
    return read_log(tool, job, log, result, error);
}
