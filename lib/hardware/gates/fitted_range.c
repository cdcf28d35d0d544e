#include "hardware/gates/fitted_range.h"

#include <math.h>

static void note_size(GString *text, const weft_gate_model *model, enum fitted_range range,
                      double size)
{
    static const char *const units[FITTED_RANGES] = {"ports", "VCs", "flits a buffer",
                                                     "bits a flit"};
    if (size < model->least[range] || size > model->most[range])
        g_string_append_printf(text, "%s%.0f %s (fitted: %.0f to %.0f)", text->len ? ", " : "",
                               size, units[range], model->least[range], model->most[range]);
}

/* The fit covers the parts that every router has. */
char *describe_outside(const weft_gate_model *model, const struct router_sizes *largest,
                       const struct router_sizes *smallest)
{
    GString *text = g_string_new(NULL);
    double most = fmax(largest->inputs, largest->outputs);
    double least = fmax(smallest->inputs, smallest->outputs);
    note_size(text, model, PORT_RANGE, most > model->most[PORT_RANGE] ? most : least);
    note_size(text, model, VC_RANGE, largest->vcs);
    note_size(text, model, BUFFER_RANGE, largest->buffer_flits);
    note_size(text, model, FLIT_RANGE, largest->flit_bits);
    if (largest->formulas)
        g_string_append_printf(text, "%sthis design of router (not fitted)", text->len ? ", " : "");
    const struct router_part *part;
    for (size_t i = 0; (part = router_part_at(largest, i)); i++) {
        if (part->applies)
            g_string_append_printf(text, "%s%s (not fitted)", text->len ? ", " : "", part->name);
    }
    if (largest->replication && !largest->replication->has_verilog)
        g_string_append_printf(text, ", %s (no Verilog, so an unchecked estimate)",
                               largest->replication->info.name);
    return g_string_free(text, !text->len);
}
