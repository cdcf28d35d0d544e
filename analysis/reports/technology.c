#include "analysis/reports/technology.h"

#include "analysis/reports/sheet.h"

#include <math.h>

void design_reason_append_text(GString *text, const weft_router_spec *spec)
{
    if (spec->design_reason)
        text_fact(text, "", "in place of a %s's usual switch, since %s",
                  weft_technology_info(spec->technology).name, spec->design_reason);
}

char *describe_buffers(const weft_router_spec *spec)
{
    if (spec->least_buffer_flits == spec->buffer_flits)
        return g_strdup_printf("%u VC%s of %u flit%s", spec->vcs, plural(spec->vcs),
                               spec->buffer_flits, plural(spec->buffer_flits));
    return g_strdup_printf("%u VC%s of %u to %u flits", spec->vcs, plural(spec->vcs),
                           spec->least_buffer_flits, spec->buffer_flits);
}

void clock_check_append_text(GString *text, double reached_ghz)
{
    if (!isnan(reached_ghz))
        text_fact(text, "",
                  "that clock is above the %.3g GHz that 'weft gates' estimates these routers "
                  "reach in 0.18 µm",
                  reached_ghz);
}
