
#include "base/context.h"
#include "base/error.h"
#include "hardware/gates/gates.h"

#include <weft/rtl.h>

weft_status measure_hardware(synthesiser *tool, const weft_table *table,
                             const weft_hardware_options *options, uint32_t router,
                             struct synthesis_job job, struct synthesis *result, weft_error *error)
{
    weft_rtl_options rtl = WEFT_RTL_OPTIONS_INIT;
    rtl.context = options->context;
    rtl.hardware = options;
    rtl.only = router;
    rtl.unsafe = true; /* nothing is kept but its size */
    g_autofree char *folder = synthesiser_new_path(tool);
    g_autoptr(weft_output) output = weft_output_create();
    TRY(weft_rtl_write(table, &rtl, folder, output, error));
    TRY(weft_output_commit(output, error));
    g_autofree char *wrapper = g_strdup_printf("weft_router_%u", router);
    job.folder = folder;
    job.top = router == WEFT_NONE ? "weft_network" : wrapper;
    return synthesise(tool, &job, result, error);
}

weft_status weft_synthesize_gates(const weft_table *table, const weft_hardware_options *options,
                                  const char *liberty, weft_gates **gates, weft_error *error)
{
    struct circuit circuit;
    g_autoptr(weft_gates) made = NULL;
    TRY(circuit_start(&circuit, table, "the gate model cannot", error));
    TRY(circuit_fill(&circuit, options, error));
    TRY(gates_estimate(&circuit, WITHOUT_SRAM, &made, error));
    if (made->replication)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "a multicast router's logic depends on its groups" REMEDY
                         "write it with 'weft rtl --groups FILE' and synthesise that");
    g_autoptr(synthesiser) tool = NULL;
    TRY(synthesiser_create(liberty ? liberty : model_or_default(circuit.options.model)->liberty,
                           circuit.options.context, &tool, error));
    for (size_t k = 0; k < made->kind_count; k++) {
        struct priced_kind *priced = (struct priced_kind *)made->kinds[k];
        g_autofree char *stage = g_strdup_printf("synthesis of a router of %u ports, %zu of %zu",
                                                 priced->kind.ports, k + 1, made->kind_count);
        struct synthesis_job job = {.buffer_bits = priced->kind.buffer_bits,
                                    .fpga = true,
                                    .stage = stage,
                                    .fraction = (double)k / made->kind_count};
        struct synthesis result;
        /* A shuffle unit is the whole network. */
        uint32_t router = circuit.design == &shuffle_hardware ? WEFT_NONE : priced->kind.vertex;
        TRY(measure_hardware(tool, table, &circuit.options, router, job, &result, error));
        priced->measured =
            (weft_synthesis){llround(result.gates), round(result.delay_ns * 100) / 100,
                             result.flip_flops, result.luts};
        priced->kind.measured = &priced->measured;
    }
    *gates = g_steal_pointer(&made);
    return WEFT_OK;
}
