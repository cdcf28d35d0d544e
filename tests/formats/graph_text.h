/* Comparing what a file is read as with a line of text. */
#ifndef WEFT_TESTS_FORMATS_GRAPH_TEXT_H
#define WEFT_TESTS_FORMATS_GRAPH_TEXT_H

#include "files.h"

#include <string.h>

static inline void append_channel(GString *text, const weft_network *network,
                                  const struct channel *c, bool with_ports)
{
    g_string_append_printf(text, " %s", weft_vertex_name(network, c->from));
    if (with_ports)
        g_string_append_printf(text, ":%u", c->from_port);
    g_string_append_printf(text, "%c%s", c->one_way ? '>' : '-', weft_vertex_name(network, c->to));
    if (with_ports)
        g_string_append_printf(text, ":%u", c->to_port);
    if (network->cables[c->cable].gbps != DEFAULT_GBPS)
        g_string_append_printf(text, "@%g", network->cables[c->cable].gbps);
}

/* `expected` is the vertices, a bar and the cables, with their ports if it has a colon. `warning`
 * is NULL if there must be none. */
static inline void assert_read_as(const char *format, const char *name, const char *text,
                                  const char *expected, const char *warning)
{
    g_autoptr(GString) warnings = g_string_new(NULL);
    weft_context context = listening(warnings);
    weft_open_options options = WEFT_OPEN_OPTIONS_INIT;
    options.context = &context;
    options.format = format;
    g_autoptr(weft_network) network = NULL;
    assert_ok(weft_network_open(scratch_file(name, text), &options, &network, &error));
    g_autoptr(GString) found = g_string_new(NULL);
    const char *marks[] = {[WEFT_SWITCH] = "*", [WEFT_HOST] = "+", [WEFT_NODE] = ""};
    for (uint32_t v = 0; v < network->vertex_count; v++)
        g_string_append_printf(found, "%s%s ", marks[network->vertices[v].kind],
                               weft_vertex_name(network, v));
    g_string_append_c(found, '|');
    for (uint32_t c = 0; c < network->channel_count; c++) {
        if (network->channels[c].one_way || c < network->channels[c].reverse)
            append_channel(found, network, &network->channels[c], strchr(expected, ':'));
    }
    g_assert_cmpstr(found->str, ==, expected);
    if (warning)
        assert_contains(warnings->str, warning);
    else
        g_assert_cmpstr(warnings->str, ==, "");
}

#define assert_read(...) assert_read_as(NULL, __VA_ARGS__)

#endif
