/* Every command's processor time and peak memory on one thread, at a usual size and at ten times
 * it, beside the growth of the job itself. `list`, `catalogue` and `calibrate` have no size.
 *
 * Arguments choose the rows whose names, such as torus/route-csv, match one of them as a pattern,
 * or have it as either half. --seconds=N stops any run at that much processor time. */
#include "tests/bench/measure.h"

#include <glib/gstdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum size {
    USUAL,
    TENFOLD,
    SIZES
};

enum shape {
    TREE = 1 << 0,
    TORUS = 1 << 1,
    IRREGULAR = 1 << 2,
    ONE_WAY = 1 << 3,
    LOPSIDED = 1 << 4, /* large in one odd way */
    RUNS = 1 << 5,
    LINES = 1 << 6,
    COMMON = TREE | TORUS,
    TWO_WAY = COMMON | IRREGULAR | LOPSIDED,
};

/* What stands for {} in a job's lines. */
static const struct subject {
    const char *name;
    enum shape shape;
    const char *words[SIZES];
} subjects[] = {
    {"tree", TREE, {"fat_tree(16)", "fat_tree(34)"}},
    {"torus", TORUS, {"torus(10,10,10)", "torus(22,22,21)"}},
    {"irregular", IRREGULAR, {"jellyfish(128,12,8)", "jellyfish(1280,12,8)"}},
    {"one-way", ONE_WAY, {"mdce(4)", "mdce(5)"}},
    {"ring", LOPSIDED, {"ring(300)", "ring(3000)"}},
    {"one-switch", LOPSIDED, {"crossbar(1000)", "crossbar(10000)"}},
    {"two-spines", LOPSIDED, {"leaf_spine(200,2,1)", "leaf_spine(2000,2,1)"}},
    {"parallel-links", LOPSIDED, {"leaf_spine(4,2,4,200)", "leaf_spine(4,2,4,2000)"}},
    {"runs", RUNS, {"1000", "10000"}},
    {"lines", LINES, {"2000", "20000"}},
};

/* What a job cannot avoid growing with. */
enum need {
    ITEMS,    /* channels, or else runs or lines */
    ENTRIES,  /* a table: routers times addresses, and the channels */
    SEARCHES, /* one for each address: channels times addresses */
    NEEDS
};

static const char *const need_names[] = {"items", "entries", "searches"};

/* A text with as many copies of `part` as the subject says. In each, {i} is its number from 0, {j}
 * the next number, and {k} its number modulo 63, plus one. */
struct repeated {
    const char *head, *part, *tail;
};

#define WRITTEN_AND_READ(format, shapes)                                                           \
    {"export-" format, shapes, ITEMS, "export {} --format " format " -o out"},                     \
    {                                                                                              \
        "read-" format, shapes, ITEMS, "analyze in --only counts --from " format,                  \
            .before[0] = "export {} --format " format " -o in"                                     \
    }
#define SHORT_RUN " --load 0.05 --warmup 100 --cycles 200"
#define PLAN "plan 'ring(4)' --for n=1:{} --seed {n} --load 0.1 --warmup 20 --cycles 100"
#define READ_DESCRIPTION "analyze in --from weft --only counts"

static const struct job {
    const char *name;
    unsigned shapes;
    enum need need;
    const char *line;
    const char *before[2]; /* lines that make its input, unmeasured */
    struct repeated file;  /* saved as `in` */
    struct repeated words; /* added to the line */
    const char *each_file; /* the text of in0, in1 and so on */
} jobs[] = {
    {"build", TWO_WAY, ENTRIES, "build {} -o built"},
    {"analyze", TWO_WAY, ENTRIES, "analyze {}"},
    {"compare", TREE, ENTRIES, "compare {} 'mesh(4,4)'"},
    WRITTEN_AND_READ("json", TREE),
    WRITTEN_AND_READ("graphml", TREE),
    WRITTEN_AND_READ("ibnetdiscover", TREE),
    WRITTEN_AND_READ("dot", TREE),
    WRITTEN_AND_READ("booksim", TREE),
    WRITTEN_AND_READ("cables", TREE),
    WRITTEN_AND_READ("edges", TORUS),
    {"read-gml", LINES, ITEMS, "analyze in --only counts --from gml",
     .file = {"graph [ node [ id 0 ]\n", "node [ id {j} ] edge [ source {i} target {j} ]\n", "]"}},
    {"export-slurm", TREE, ITEMS, "export {} --format slurm -o out"},
    {"route-described", COMMON | ONE_WAY, ENTRIES, "route {} --engine described"},
    {"route-fat-tree", TREE, ENTRIES, "route {} --engine fat-tree"},
    {"route-general", TREE | IRREGULAR | ONE_WAY | LOPSIDED, SEARCHES, "route {} --engine general"},
    {"route-shortest", TREE, SEARCHES, "route {} --engine shortest"},
    {"route-csv", COMMON, ENTRIES, "route {} --format csv -o out"},
    {"route-c", TREE, ENTRIES, "route {} --format c -o out"},
    {"route-memh", TREE, ENTRIES, "route {} --format memh -o out"},
    {"route-opensm", TREE, ENTRIES, "route {} --format opensm -o out"},
    {"route-ibdmchk", TREE, ENTRIES, "route {} --format ibdmchk -o out"},
    {"route-repair", TREE, ENTRIES, "route {} --previous in.csv --fail-links 5",
     .before[0] = "route {} -o in.csv"},
    {"path", TREE, ENTRIES, "path {} 0 777"},
    {"verify", COMMON, ENTRIES, "verify {} in.csv", .before[0] = "route {} -o in.csv"},
    {"verify-opensm", TREE, ENTRIES, "verify in tables/lfts",
     .before = {"export {} --format ibnetdiscover -o in", "route in --format opensm -o tables"}},
    {"diff", TREE, ITEMS, "diff {} in", .before[0] = "export {} --format ibnetdiscover -o in"},
    {"multicast", TREE, ENTRIES, "multicast {} --source 0 --broadcast"},
    {"multicast-binomial", TREE, ENTRIES, "multicast {} --source 0 --broadcast --scheme binomial"},
    {"collective", TREE, ENTRIES, "collective barrier {}"},
    {"simulate", COMMON, ENTRIES, "simulate {}" SHORT_RUN},
    {"simulate-buffered", TREE, ENTRIES, "simulate {} --router fully-buffered" SHORT_RUN},
    {"gates", TREE, ENTRIES, "gates {}"},
    {"rtl", COMMON | LOPSIDED, ENTRIES, "rtl {} -o rtl"},
    {"draw", COMMON | IRREGULAR, ITEMS, "draw {} -o out.svg"},
    {"plan", RUNS, ITEMS, PLAN " -o out.csv"},
    {"sweep", RUNS, ITEMS, "sweep in.csv -o out.csv", .before[0] = PLAN " -o in.csv"},
    {"plot", LINES, ITEMS, "plot in --x x --y y -o out.svg", .file = {"x,y\n", "{i},{k}\n"}},
    {"explore", RUNS, ITEMS, "explore --endpoints {} --radix 36"},
    {"statements", LINES, ITEMS, READ_DESCRIPTION,
     .file = {"network chain() {\nnode v0\n", "node v{j}\nv{i} -- v{j}\n", "}"}},
    {"definitions", LINES, ITEMS, READ_DESCRIPTION,
     .file = {"", "cable c{i} { length = {j} m }\nnetwork n{i}() { node v }\n"}},
    {"imports", LINES, ITEMS, READ_DESCRIPTION,
     .file = {"", "import \"in{i}\"\n", "network one() { node v }"}, .each_file = "fn f{i}(x) = x"},
    {"long-name", LINES, ITEMS, "build in --from edges -o built",
     .file = {"a b\nb ", "tenletters", "\n"}},
    {"faults", LINES, ITEMS, "analyze 'ring({}0)' --only counts", .words.part = " --fail {j}"},
    {"members", LINES, ITEMS, "multicast 'crossbar({})' --source 1 --to 0", .words.part = " {i}"},
    {"groups", LINES, ITEMS, "multicast 'mesh(8,8)' --groups in --format csv -o out",
     .file = {"group,source,member\n", "g{i},0,{k}\n"}},
    {"table-rows", LINES, ITEMS, "verify 'crossbar({})' in",
     .file = {"router,in_port,in_vc,first,last,stride,out_port,out_vc\n",
              "s,*,*,{i},{i},1,{j},*\n"}},
    {"matrix", LINES, ITEMS, "simulate 'crossbar({})' --traffic in" SHORT_RUN,
     .file = {"source,destination,rate\n", "{k},{i},1\n"}},
    {"trace", LINES, ITEMS, "simulate 'mesh(8,8)' --traffic in",
     .file = {"cycle,source,destination,flits\n", "{i},{k},0,1\n"}},
};

static void append_part(GString *text, const char *part, unsigned i)
{
    const struct {
        const char *mark;
        unsigned number;
    } fields[] = {{"{i}", i}, {"{j}", i + 1}, {"{k}", i % 63 + 1}};
    g_autoptr(GString) copy = g_string_new(part);
    for (size_t f = 0; f < G_N_ELEMENTS(fields); f++) {
        g_autofree char *digits = g_strdup_printf("%u", fields[f].number);
        g_string_replace(copy, fields[f].mark, digits, 0);
    }
    g_string_append(text, copy->str);
}

static void append_repeated(GString *text, struct repeated pattern, unsigned count)
{
    g_string_append(text, pattern.head ? pattern.head : "");
    for (unsigned i = 0; pattern.part && i < count; i++)
        append_part(text, pattern.part, i);
    g_string_append(text, pattern.tail ? pattern.tail : "");
}

static void save(const char *path, const GString *text)
{
    g_assert_true(g_file_set_contents_full(path, text->str, (gssize)text->len,
                                           G_FILE_SET_CONTENTS_NONE, 0644, NULL));
}

static void write_files(const struct job *job, unsigned count)
{
    g_autoptr(GString) text = g_string_new(NULL);
    append_repeated(text, job->file, count);
    if (job->file.part)
        save("in", text);
    for (unsigned i = 0; job->each_file && i < count; i++) {
        g_autofree char *path = g_strdup_printf("in%u", i);
        append_part(g_string_truncate(text, 0), job->each_file, i);
        save(path, text);
    }
}

static GStrv command_line(const char *line, const char *word)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "weft %s --threads=1", line);
    g_string_replace(text, "{}", word, 0);
    GStrv words;
    g_assert_true(g_shell_parse_argv(text->str, NULL, &words, NULL));
    g_free(words[0]);
    words[0] = g_strdup(g_getenv("WEFT_PROGRAM"));
    return words;
}

/* The answer "no" counts as a result: `shortest` may deadlock, and a dump may differ. */
static bool run_line(struct run *run, const char *line, const char *word)
{
    g_auto(GStrv) words = command_line(line, word);
    FILE *out = tmpfile();
    g_assert_nonnull(out);
    int status = measure_program(run, words, out);
    fclose(out);
    return WIFEXITED(status) && WEXITSTATUS(status) <= 1;
}

static void remove_tree(const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        remove_tree(inner);
    }
    g_remove(path);
}

/* In a folder of its own, so that no run resumes another's work. */
static bool run_job(struct run *run, const struct job *job, const char *word)
{
    g_autofree char *folder = g_dir_make_tmp("weft-bench-XXXXXX", NULL);
    g_assert_cmpint(g_chdir(folder), ==, 0);
    unsigned count = g_ascii_strtoull(word, NULL, 10);
    write_files(job, count);
    bool finished = true;
    for (size_t i = 0; finished && i < G_N_ELEMENTS(job->before) && job->before[i]; i++)
        finished = run_line(run, job->before[i], word);
    g_autoptr(GString) line = g_string_new(job->line);
    append_repeated(line, job->words, count);
    finished = finished && run_line(run, line->str, word);
    g_assert_cmpint(g_chdir(g_get_tmp_dir()), ==, 0);
    remove_tree(folder);
    return finished;
}

static void measure_needs(const struct subject *subject, enum size size, double *needs)
{
    if (subject->shape & (RUNS | LINES)) {
        needs[ITEMS] = g_ascii_strtod(subject->words[size], NULL);
        return;
    }
    struct run run;
    g_autoptr(json_t) figures =
        MEASURE_WEFT(&run, "analyze", subject->words[size], "--only", "counts");
    double endpoints = number_at(figures, "endpoints");
    needs[ITEMS] = number_at(figures, "channels");
    needs[ENTRIES] = endpoints * number_at(figures, "routers") + needs[ITEMS];
    needs[SEARCHES] = endpoints * needs[ITEMS];
}

static bool is_chosen(const struct subject *subject, const struct job *job, char **patterns)
{
    g_autofree char *name = g_strconcat(subject->name, "/", job->name, NULL);
    bool chosen = !*patterns;
    for (; *patterns; patterns++)
        chosen |= g_pattern_match_simple(*patterns, name) ||
                  g_pattern_match_simple(*patterns, job->name) ||
                  g_str_equal(*patterns, subject->name);
    return chosen && job->shapes & subject->shape;
}

/* Returns whether both runs finished. */
static bool print_row(const struct subject *subject, const struct job *job, double growth)
{
    struct run runs[SIZES] = {0};
    bool finished = true;
    for (enum size size = USUAL; size < SIZES; size++)
        finished &= run_job(&runs[size], job, subject->words[size]);
    printf("| %s/%s | %.2f | %.2f | %.0f | %.0f %s | %ld | %ld |%s\n", subject->name, job->name,
           runs[USUAL].seconds, runs[TENFOLD].seconds, runs[TENFOLD].seconds / runs[USUAL].seconds,
           growth, need_names[job->need], runs[USUAL].peak_mib, runs[TENFOLD].peak_mib,
           finished ? "" : " did not finish");
    fflush(stdout);
    return finished;
}

static bool print_rows(const struct subject *subject, char **patterns)
{
    double needs[SIZES][NEEDS] = {0};
    bool finished = true;
    for (const struct job *job = jobs; job < jobs + G_N_ELEMENTS(jobs); job++) {
        if (!is_chosen(subject, job, patterns))
            continue;
        for (enum size size = USUAL; size < SIZES && !needs[TENFOLD][ITEMS]; size++)
            measure_needs(subject, size, needs[size]);
        finished &= print_row(subject, job, needs[TENFOLD][job->need] / needs[USUAL][job->need]);
    }
    return finished;
}

int main(int count, char **arguments)
{
    int seconds = 0;
    const GOptionEntry entries[] = {
        {"seconds", 0, 0, G_OPTION_ARG_INT, &seconds, "Stop a run at this processor time", "N"},
        {0},
    };
    g_autoptr(GOptionContext) parser = g_option_context_new("[NAME...]");
    g_option_context_add_main_entries(parser, entries, NULL);
    g_assert_true(g_option_context_parse(parser, &count, &arguments, NULL));
    g_assert_nonnull(g_getenv("WEFT_PROGRAM"));
    if (seconds > 0)
        g_assert_cmpint(setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds}), ==, 0);

    puts("| Case | Usual, s | Tenfold, s | Ratio | The job's ratio | Usual, MiB | Tenfold, MiB |\n"
         "|---|--:|--:|--:|--:|--:|--:|");
    bool finished = true;
    for (size_t i = 0; i < G_N_ELEMENTS(subjects); i++)
        finished &= print_rows(&subjects[i], arguments + 1);
    return !finished;
}
