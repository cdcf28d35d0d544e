/* Repairs after one failure: every link and switch of fat_tree(8), and with $WEFT_SAMPLES six of
 * Selene's spines. It fails if a pair is interrupted, or the throughput falls below 0.9 of a fresh
 * routing's. */
#include "tests/bench/measure.h"

#include <glib/gstdio.h>
#include <math.h>

static const char *const spines[] = {"CSPINE1-01", "CSPINE2-22", "CSPINE3-43",
                                     "CSPINE4-17", "CSPINE4-64", "CSPINE2-80"};

static bool measure(const char *network, const char *label, const GPtrArray *faults,
                    const char *old)
{
    struct run run;
    double share = INFINITY, load = 0, interrupted = 0, stages = 0, seconds = 0;
    json_decref(MEASURE_WEFT(&run, "route", network, "-o", old));
    for (guint i = 0; i < faults->len; i++) {
        const char *fault = faults->pdata[i];
        g_autoptr(json_t) fresh = MEASURE_WEFT(&run, "route", network, "--fail", fault);
        g_autoptr(json_t) repair =
            MEASURE_WEFT(&run, "route", network, "--fail", fault, "--previous", old);
        share =
            fmin(share, number_at(repair, "throughput_gbps") / number_at(fresh, "throughput_gbps"));
        load = fmax(load, number_at(repair, "max_load") / number_at(fresh, "max_load"));
        interrupted = fmax(interrupted, number_at(repair, "transition.interrupted_pairs"));
        stages = fmax(stages, number_at(repair, "transition.stage_count"));
        seconds = fmax(seconds, run.seconds);
    }
    printf("%8u %11.0f %10.3f %10.3f %6.0f %7.2f %s\n", faults->len, interrupted, share, load,
           stages, seconds, label);
    fflush(stdout);
    return interrupted == 0 && share >= 0.9;
}

int main(void)
{
    g_autofree char *folder = g_dir_make_tmp("weft-XXXXXX", NULL);
    g_autofree char *old = g_build_filename(folder, "old.csv", NULL);
    g_autoptr(weft_network) tree = open_network("fat_tree(8)");
    g_autoptr(GPtrArray) faults = g_ptr_array_new_with_free_func(g_free);
    for (uint32_t v = 0; v < tree->vertex_count; v++) {
        if (is_router(tree, v))
            g_ptr_array_add(faults, g_strdup(weft_vertex_name(tree, v)));
        FOR_EACH_OUTPUT (c, tree, v) {
            if (stands_for_cable(&tree->channels[c]))
                g_ptr_array_add(faults, g_strdup_printf("%s:%u", weft_vertex_name(tree, v),
                                                        tree->channels[c].from_port));
        }
    }
    puts("The worst of each figure. Throughput and worst link are over a fresh routing's.\n"
         "Failures Interrupted Throughput Worst link Stages Seconds Network");
    bool met = measure("fat_tree(8)", "fat_tree(8)", faults, old);
    const char *samples = g_getenv("WEFT_SAMPLES");
    g_autofree char *selene =
        samples ? g_build_filename(samples, "infiniband", "selene-compute.txt", NULL) : NULL;
    g_ptr_array_set_size(faults, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(spines); i++)
        g_ptr_array_add(faults, g_strdup_printf("MF0;%s:MQM8700/U1", spines[i]));
    if (selene && g_file_test(selene, G_FILE_TEST_EXISTS))
        met &= measure(selene, "Selene", faults, old);
    else
        puts("Selene was skipped: $WEFT_SAMPLES does not have its dump.");
    g_unlink(old);
    g_rmdir(folder);
    return !met;
}
