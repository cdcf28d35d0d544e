/* The flow model beside SimGrid, and on large jobs. It fails if a target is missed. */
#include "routing/table.h"
#include "tests/bench/measure.h"
#include "tests/workload/flow_support.h"

/* Each side's time is that of the simulation alone, after the network is loaded and routed. */
static void beside_simgrid(void)
{
    const weft_table *table = routed("fat_tree(8)");
    const struct job *job = random_flows(table->network, 4000, 1);
    const workload_result *result = NULL;
    double seconds[5], worst = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(seconds); i++) {
        double start = processor_seconds();
        result = run_jobs(table, job, 1, (struct workload_options){0});
        seconds[i] = processor_seconds() - start;
    }
    double own = median(seconds, G_N_ELEMENTS(seconds));
    printf("4,000 flows on fat_tree(8): %.3f s\n", own);
    json_t *peer = simgrid_flows("fat_tree(8)", table->network, job);
    if (!peer)
        return;
    for (uint32_t f = 0; f < job->task_count; f++) {
        double end = json_number_value(json_array_get(json_at(peer, "ends"), f));
        worst = fmax(worst, fabs(result->jobs->ends[f] / end - 1));
    }
    double other = number_at(peer, "processor_seconds");
    printf("SimGrid: %.2f s, %.0f times as long. End times differ by at most %.1g of their value\n",
           other, other / own, worst);
    if (other < 30 * own || worst > 1e-6)
        g_test_fail();
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/simgrid", beside_simgrid);
    return g_test_run();
}
