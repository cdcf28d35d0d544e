/* The gate model's multicast formulas beside Yosys, for the middle router of a mesh. */
#include "hardware/gates/synthesis.h"
#include "multicast/plan.h"
#include "tests/support/support.h"

#include <weft/rtl.h>

enum {
    GROUPS = 8,
    MEMBERS = 6,
    MIDDLE = 5,
};

static const struct point {
    const char *scheme, *replication;
    size_t vcs, buffer_flits, flit_bits;
} points[] = {
    {"tree", "input-replication", 1, 4, 16},
    {"tree", "input-replication", 2, 4, 32},
    {"column-path", "forward-and-absorb", 2, 2, 16},
};

static struct synthesis measure(synthesiser *tool, const weft_table *table,
                                const weft_hardware_options *hardware, const weft_multicast *plan)
{
    weft_rtl_options rtl = WEFT_RTL_OPTIONS_INIT;
    rtl.hardware = hardware;
    rtl.only = MIDDLE;
    rtl.multicast = plan;
    g_autofree char *folder = synthesiser_new_path(tool);
    g_autofree char *top = g_strdup_printf("weft_router_%d", MIDDLE);
    g_autoptr(weft_output) output = weft_output_create();
    assert_ok(weft_rtl_write(table, &rtl, folder, output, &error));
    assert_ok(weft_output_commit(output, &error));
    struct synthesis_job job = {folder, top, 5 * hardware->buffer_flits * hardware->flit_bits};
    struct synthesis result;
    assert_ok(synthesise(tool, &job, &result, &error));
    return result;
}

static void compare(synthesiser *tool, const weft_table *table, const weft_groups *groups,
                    const struct point *point)
{
    weft_multicast_options planning = WEFT_MULTICAST_OPTIONS_INIT;
    planning.scheme = point->scheme;
    g_autoptr(weft_multicast) plan = NULL;
    assert_ok(weft_multicast_plan(table, groups, &planning, &plan, &error));
    weft_hardware_options hardware = WEFT_HARDWARE_OPTIONS_INIT;
    hardware.vcs = point->vcs;
    hardware.buffer_flits = point->buffer_flits;
    hardware.flit_bits = point->flit_bits;
    struct synthesis unicast = measure(tool, table, &hardware, NULL);
    struct synthesis measured = measure(tool, table, &hardware, plan);

    hardware.replication = point->replication;
    hardware.multicast_groups = GROUPS;
    hardware.multicast_vcs = plan->verdict.vcs;
    g_autoptr(weft_gates) gates = NULL;
    assert_ok(weft_estimate_gates(table, &hardware, &gates, &error));
    const weft_router_kind *kind = gates->kinds[0];
    printf("| `%s` | %zu | %zu | %zu | %.0f | %.0f | %" G_GUINT64_FORMAT
           " | %+.1f%% | %.2f | %.2f | %+.1f%% |\n",
           point->scheme, point->vcs, point->buffer_flits, point->flit_bits, unicast.gates,
           measured.gates, kind->router_gates, 100 * (kind->router_gates / measured.gates - 1),
           measured.delay_ns, kind->delay_ns, 100 * (kind->delay_ns / measured.delay_ns - 1));
    fflush(stdout);
}

int main(void)
{
    g_autoptr(weft_network) network = open_network("mesh(4, 4)");
    g_autoptr(weft_table) table = NULL;
    assert_ok(weft_route(network, NULL, &table, &error));
    g_autoptr(weft_groups) groups = weft_groups_create(network);
    assert_ok(weft_groups_add_random(groups, GROUPS, MEMBERS, 1, &error));
    g_autoptr(synthesiser) tool = NULL;
    assert_ok(synthesiser_create(NULL, NULL, &tool, &error));
    puts("| Scheme | VCs | Buffer | Bits | Unicast router | Yosys | Estimate | Error | Yosys, ns "
         "| Estimate | Error |");
    for (size_t i = 0; i < G_N_ELEMENTS(points); i++)
        compare(tool, table, groups, &points[i]);
    return 0;
}
