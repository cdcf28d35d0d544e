/* Fits the gate model's constants to what Yosys makes of a list of routers. */
#include "base/context.h"
#include "base/error.h"
#include "hardware/gates/gates.h"
#include "language/language.h"
#include "routing/table.h"

#include <math.h>

enum {
    MOST_TERMS = MAX((int)AREA_TERMS, (int)DELAY_TERMS),
    SWEEPS = 20000,
};

/* Of the pull towards the starting values, which settles what few samples leave open. */
#define PRIOR_WEIGHT 1e-4

/* Ports, VCs, buffer depth and flit width. Synthesis time grows faster than area, so each extreme
 * is reached while the other dimensions stay small. */
static const unsigned full_list[][FITTED_RANGES] = {
    {3, 1, 2, 16}, {3, 1, 16, 32}, {3, 1, 2, 128}, {3, 2, 8, 32},  {3, 4, 4, 16},
    {4, 3, 3, 24}, {5, 1, 6, 32},  {5, 2, 2, 64},  {5, 4, 2, 16},  {7, 1, 4, 48},
    {8, 2, 2, 16}, {9, 3, 2, 16},  {11, 1, 3, 16}, {16, 1, 2, 24},
};

static const unsigned quick_list[][FITTED_RANGES] = {{3, 1, 2, 8}, {2, 1, 4, 8}, {2, 2, 2, 4}};

/* measured is about known + the sum of terms[i] * constant i. */
struct equation {
    double measured, known;
    double terms[MOST_TERMS];
};

static double predict(const struct equation *equation, const double *constants, size_t terms)
{
    double sum = equation->known;
    for (size_t t = 0; t < terms; t++)
        sum += equation->terms[t] * constants[t];
    return sum;
}

/* Least squares of the relative errors with no constant negative, by coordinate descent. The
 * results keep the digits that a model's file has. */
static void solve(const struct equation *equations, size_t count, const double *prior,
                  double *constants, size_t terms)
{
    memcpy(constants, prior, terms * sizeof *prior);
    for (size_t step = 0; step < SWEEPS * terms; step++) {
        size_t t = step % terms;
        double slope = PRIOR_WEIGHT * (constants[t] - prior[t]), curvature = PRIOR_WEIGHT;
        for (const struct equation *e = equations; e < equations + count; e++) {
            double share = e->terms[t] / e->measured;
            slope += share * (predict(e, constants, terms) / e->measured - 1);
            curvature += share * share;
        }
        constants[t] = fmax(constants[t] - slope / curvature, 0);
    }
    for (size_t t = 0; t < terms; t++)
        constants[t] = round(constants[t] * 1000) / 1000;
}

/* Synthesises the switch of a crossbar, and states what that says of the constants. */
static weft_status sample(synthesiser *tool, const weft_context *context, const unsigned *sizes,
                          double fraction, struct equation *area, struct equation *delay,
                          weft_error *error)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): it misreads a row of a constant table. */
    g_autofree char *call = g_strdup_printf("crossbar(%u)", sizes[PORT_RANGE]);
    g_autoptr(weft_network) network = NULL;
    TRY(language_compile_call(call, NULL, context, &network, error));
    g_autoptr(weft_table) table = NULL;
    TRY(weft_route(network, NULL, &table, error));
    weft_hardware_options options = WEFT_HARDWARE_OPTIONS_INIT;
    options.context = context;
    options.vcs = sizes[VC_RANGE];
    options.buffer_flits = sizes[BUFFER_RANGE];
    options.flit_bits = sizes[FLIT_RANGE];
    g_autoptr(weft_gates) gates = NULL;
    TRY(weft_estimate_gates(table, &options, &gates, error));

    const weft_router_kind *kind = gates->kinds[0];
    struct synthesis_job job = {
        .buffer_bits = kind->buffer_bits, .stage = "calibration", .fraction = fraction};
    struct synthesis measured;
    TRY(measure_hardware(tool, table, &options, kind->vertex, job, &measured, error));
    if (!(measured.delay_ns > 0))
        return weft_fail(error, WEFT_INVALID,
                         "the library gives no delays; it needs timing tables");

    weft_gate_model unit = {.flip_flop_gates = synthesiser_flip_flop_gates(tool)};
    area->measured = measured.gates;
    area->known = router_gates(kind_sizes(kind), &unit);
    for (size_t t = 0; t < AREA_TERMS; t++) {
        unit.area[t] = 1;
        area->terms[t] = router_gates(kind_sizes(kind), &unit) - area->known;
        unit.area[t] = 0;
    }
    delay->measured = measured.delay_ns;
    router_delay_terms(kind_sizes(kind), delay->terms);
    return WEFT_OK;
}

static void record(weft_gate_model *model, const unsigned *sizes, const struct equation *area,
                   const struct equation *delay)
{
    for (size_t d = 0; d < FITTED_RANGES; d++) {
        model->least[d] = model->sample_count ? fmin(model->least[d], sizes[d]) : sizes[d];
        model->most[d] = fmax(model->most[d], sizes[d]);
    }
    model->samples[model->sample_count++] = (weft_gate_sample){
        .ports = sizes[PORT_RANGE],
        .vcs = sizes[VC_RANGE],
        .buffer_flits = sizes[BUFFER_RANGE],
        .flit_bits = sizes[FLIT_RANGE],
        .estimated_gates = llround(predict(area, model->area, AREA_TERMS)),
        .measured_gates = llround(area->measured),
        .estimated_ns = round(predict(delay, model->delay_ns, DELAY_TERMS) * 100) / 100,
        .measured_ns = round(delay->measured * 100) / 100,
    };
}

weft_status weft_gate_model_fit(const weft_calibration_options *options, weft_gate_model **model,
                                weft_error *error)
{
    weft_calibration_options settings =
        options ? *options : (weft_calibration_options)WEFT_CALIBRATION_OPTIONS_INIT;
    g_autoptr(synthesiser) tool = NULL;
    TRY(synthesiser_create(settings.liberty, settings.context, &tool, error));
    const unsigned(*list)[FITTED_RANGES] = settings.quick ? quick_list : full_list;
    size_t count = settings.quick ? G_N_ELEMENTS(quick_list) : G_N_ELEMENTS(full_list);
    struct equation areas[G_N_ELEMENTS(full_list)] = {0}, delays[G_N_ELEMENTS(full_list)] = {0};
    for (size_t i = 0; i < count; i++)
        TRY(sample(tool, settings.context, list[i], (double)i / count, &areas[i], &delays[i],
                   error));

    weft_gate_model *made = *model = g_new0(weft_gate_model, 1);
    made->liberty = settings.liberty ? g_canonicalize_filename(settings.liberty, NULL) : NULL;
    made->flip_flop_gates = round(synthesiser_flip_flop_gates(tool) * 1000) / 1000;
    solve(areas, count, (double[AREA_TERMS]){1, 1, 1}, made->area, AREA_TERMS);
    solve(delays, count, (double[DELAY_TERMS]){0}, made->delay_ns, DELAY_TERMS);
    made->samples = g_new(weft_gate_sample, count);
    for (size_t i = 0; i < count; i++)
        record(made, list[i], &areas[i], &delays[i]);
    return WEFT_OK;
}
