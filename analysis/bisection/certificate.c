/* Streams the certificate that docs/reference/certificates.md describes and
 * examples/check_bisection.c reads. */
#include "analysis/bisection/bisection.h"

#include <inttypes.h>
#include <jansson.h>

enum {
    CERTIFICATE_VERSION = 1
};

static void write_string(FILE *stream, const char *before, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    json_t *string = json_string(valid);
    fputs(before, stream);
    json_dumpf(string, stream, JSON_ENCODE_ANY);
    json_decref(string);
}

static void write_real(FILE *stream, const char *before, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    fprintf(stream, "%s%s", before, g_ascii_dtostr(text, sizeof text, value));
}

/** Lists the vertices whose mark is `wanted`. */
static void write_names(FILE *stream, const char *key, const weft_network *network,
                        const bool *marks, bool wanted)
{
    fprintf(stream, ",\n  \"%s\": [", key);
    for (uint32_t v = 0, written = 0; v < network->vertex_count; v++) {
        if (marks[v] == wanted)
            write_string(stream, written++ ? "," : "", weft_vertex_name(network, v));
    }
    fputc(']', stream);
}

static void write_generators(FILE *stream, const struct bisector *search)
{
    fputs(",\n  \"automorphisms\": [", stream);
    for (uint32_t g = 0; g < search->symmetry.orbits.generator_count; g++) {
        fputs(g ? ",\n    [" : "\n    [", stream);
        for (uint32_t v = 0; v < search->model.core.vertex_count; v++)
            fprintf(stream, "%s%u", v ? "," : "", search->symmetry.orbits.generators[g][v]);
        fputc(']', stream);
    }
    fputc(']', stream);
}

static void write_flow(FILE *stream, const char *key, const uint64_t *flow, uint32_t arc_count)
{
    if (!flow)
        return;
    fprintf(stream, ", \"%s\": [", key);
    for (uint32_t a = 0, written = 0; a < arc_count; a++) {
        if (flow[a])
            fprintf(stream, "%s%u,%" PRIu64, written++ ? "," : "", a, flow[a]);
    }
    fputc(']', stream);
}

static void write_traffic(FILE *stream, const struct hub_traffic *traffic, uint32_t arc_count)
{
    if (traffic->preference) {
        fputs(",\n  \"preferences\": [", stream);
        for (uint32_t a = 0; a < arc_count; a++)
            write_real(stream, a ? "," : "", traffic->preference[a]);
        fputc(']', stream);
    }
    fputs(",\n  \"hubs\": [", stream);
    for (uint32_t h = 0, written = 0; h < traffic->hub_count; h++) {
        const struct hub *hub = &traffic->hubs[h];
        if (!hub->weight)
            continue;
        fprintf(stream, "%s\n    {\"vertex\": %u, \"weight\": %" PRIu64, written++ ? "," : "",
                hub->vertex, hub->weight);
        write_flow(stream, "outward", hub->flows[OUTWARD], arc_count);
        write_flow(stream, "inward", hub->flows[INWARD], arc_count);
        fputc('}', stream);
    }
    fputc(']', stream);
}

static const char *proof_kind(const struct bisector *search)
{
    if (search->evidence.traffic.hub_count)
        return "routing";
    if (search->evidence.eigenvalue > 0)
        return "spectral";
    return search->lower ? "solver" : "none";
}

void certificate_write(const struct bisector *search, const weft_bisection *bisection, FILE *stream)
{
    const struct cut_model *model = &search->model;
    const struct cut_evidence *evidence = &search->evidence;
    fprintf(stream, "{\n  \"format\": \"weft-bisection-certificate\",\n  \"version\": %d",
            CERTIFICATE_VERSION);
    write_string(stream, ",\n  \"network\": ", search->network->name);
    write_real(stream, ",\n  \"lower_gbps\": ", bisection->lower_gbps);
    write_real(stream, ",\n  \"upper_gbps\": ", bisection->upper_gbps);
    write_string(stream, ",\n  \"lower_method\": ", bisection->lower_method.name);
    write_string(stream, ",\n  \"proof\": ", proof_kind(search));
    write_real(stream, ",\n  \"unit_gbps\": ", model->gbps_times / model->gbps_over);
    write_names(stream, "side", search->network, bisection->side, true);
    if (evidence->traffic.hub_count || evidence->eigenvalue > 0)
        write_names(stream, "core", search->network, model->pendant, false);
    if (evidence->eigenvalue > 0)
        write_real(stream, ",\n  \"eigenvalue\": ", evidence->eigenvalue);
    if (evidence->traffic.hub_count) {
        write_generators(stream, search);
        write_traffic(stream, &evidence->traffic, model->core.arc_count);
    }
    fputs("\n}\n", stream);
}
