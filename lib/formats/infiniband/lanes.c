/* Routing within the virtual lanes that an InfiniBand fabric has. */
#include "base/error.h"

#include <weft/tables.h>

weft_status weft_route_for_format(const weft_network *network, const weft_route_options *options,
                                  const char *format, weft_table **table, weft_lane_fit *fit,
                                  weft_error *error)
{
    /* The lanes that the standard allows, those that hardware has, and the one that always fits. */
    static const size_t budgets[] = {WEFT_DATA_LANES, 8, 1};
    weft_route_options given = options ? *options : (weft_route_options)WEFT_ROUTE_OPTIONS_INIT;
    weft_lane_fit found = {0};
    g_autoptr(weft_table) made = NULL;
    *table = NULL;
    TRY(weft_route(network, &given, &made, error));
    bool free_to_choose = weft_table_format_needs_fabric(format) && !given.engine && !given.route;
    for (size_t i = 0; free_to_choose && i < G_N_ELEMENTS(budgets); i++) {
        weft_error misfit;
        if (weft_table_verdict(made)->vcs <= budgets[i])
            continue;
        if (weft_table_fits_format(made, format, &misfit) != WEFT_INFEASIBLE)
            break;
        given.vcs = found.lowered_vcs = budgets[i];
        g_strlcpy(found.reason, misfit.cause, sizeof found.reason);
        g_clear_pointer(&made, weft_table_destroy);
        TRY(weft_route(network, &given, &made, error));
    }
    if (fit)
        *fit = found;
    *table = g_steal_pointer(&made);
    return WEFT_OK;
}
