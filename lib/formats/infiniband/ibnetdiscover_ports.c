/* The output of ibnetdiscover -p, a line for each port:
 *
 *     CA  2  1 0x00000000000000b1 4x HDR - SW  1  1 0x00000000000000a0 ( 'alpha HCA-1' - 'leaf' )
 *     SW  1  2 0x00000000000000a0 4x ???                                 'leaf'
 *
 * It gives neither LMCs nor the GUIDs of nodes, so an adapter goes by the GUID of its first port.
 */
#include "base/context.h"
#include "base/error.h"
#include "formats/infiniband/dump.h"

#include <inttypes.h>
#include <string.h>

struct listed_port {
    struct dump_port port;
    struct dump_node node;
};

struct port_line {
    struct listed_port near, far;
    unsigned speed;
    bool cabled;
};

static bool scan_kind(const char **at, weft_kind *kind)
{
    *kind = scan_literal(at, "SW") ? WEFT_SWITCH : WEFT_HOST;
    return *kind == WEFT_SWITCH || scan_literal(at, "CA") || scan_literal(at, "RT");
}

static bool starts_port_line(const char *at)
{
    weft_kind kind;
    uint32_t number;
    return scan_kind(&at, &kind) && scan_decimal(&at, &number) && scan_decimal(&at, &number);
}

static bool scan_port(const char **at, const char *line, struct listed_port *listed)
{
    struct dump_port *port = &listed->port;
    if (!scan_kind(at, &listed->node.kind) || !scan_decimal(at, &port->lid) ||
        !scan_decimal(at, &port->port) || scan_end(at))
        return false;
    const char *guid = *at;
    if (!scan_hex(at, &port->guid))
        return false;
    listed->node.place = line;
    listed->node.id = (struct span){guid, *at - guid};
    listed->node.guid = port->guid;
    listed->node.management = (struct dump_port){.guid = port->guid, .lid = port->lid};
    return true;
}

static bool scan_descriptions(const char **at, struct span *near, struct span *far)
{
    struct span both;
    if (!scan_literal(at, "(") || !scan_last_quoted(at, '\'', &both) || !scan_literal(at, ")"))
        return false;
    const char *parting = "' - '", *middle = g_strstr_len(both.text, both.length, parting);
    if (!middle)
        return false;
    *near = (struct span){both.text, middle - both.text};
    *far = (struct span){middle + strlen(parting), both.length - near->length - strlen(parting)};
    return true;
}

static bool scan_line(const char **at, struct port_line *line)
{
    const char *start = *at;
    *line = (struct port_line){0};
    if (!scan_port(at, start, &line->near) || !dump_scan_speed(at, &line->speed))
        return false;
    line->cabled = scan_literal(at, "-");
    if (!line->cabled)
        return scan_last_quoted(at, '\'', &line->near.node.description);
    return scan_port(at, start, &line->far) &&
           scan_descriptions(at, &line->near.node.description, &line->far.node.description);
}

static char *adapter_key(const struct listed_port *listed, unsigned step)
{
    uint64_t first_port = listed->port.guid - (uint64_t)step * (listed->port.port - 1);
    return g_strdup_printf("%" PRIx64 " %.*s", first_port, (int)listed->node.description.length,
                           listed->node.description.text);
}

/* Ports belong to one adapter if they have one description and their GUIDs go up with their
 * numbers in steps of 1 or 8. */
static char *node_key(const fabric_dump *dump, const struct listed_port *listed)
{
    if (listed->node.kind == WEFT_SWITCH)
        return g_strdup_printf("%" PRIx64, listed->port.guid);
    g_autofree char *spaced = adapter_key(listed, 8);
    return names_find(&dump->keys, spaced) != WEFT_NONE ? g_steal_pointer(&spaced)
                                                        : adapter_key(listed, 1);
}

static weft_status find_node(fabric_dump *dump, struct listed_port *listed, weft_error *error)
{
    g_autofree char *key = node_key(dump, listed);
    return dump_add_node(dump, key, &listed->node, &listed->port.node, error);
}

/* First ports are entered before all others, so that those find their adapter. */
static weft_status add_first_ports(fabric_dump *dump, struct port_line *line, weft_error *error)
{
    if (line->near.port.port == 1)
        TRY(find_node(dump, &line->near, error));
    return line->far.port.port == 1 ? find_node(dump, &line->far, error) : WEFT_OK;
}

static weft_status add_line(fabric_dump *dump, struct port_line *line, weft_error *error)
{
    TRY(find_node(dump, &line->near, error));
    dump->nodes.items[line->near.port.node].listed = true;
    if (!line->cabled)
        return WEFT_OK;
    TRY(find_node(dump, &line->far, error));
    struct dump_link link = {line->near.node.place, line->near.port, line->far.port, line->speed};
    return dump_add_link(dump, &link, error);
}

static void count_port(fabric_dump *dump, const struct dump_port *port)
{
    struct dump_node *node = &dump->nodes.items[port->node];
    node->ports = MAX(node->ports, port->port);
}

static weft_status add_ports(fabric_dump *dump, struct port_line *line, weft_error *error)
{
    TRY(add_line(dump, line, error));
    count_port(dump, &line->near.port);
    if (line->cabled)
        count_port(dump, &line->far.port);
    return WEFT_OK;
}

static weft_status for_each_line(fabric_dump *dump,
                                 weft_status (*visit)(fabric_dump *, struct port_line *,
                                                      weft_error *),
                                 weft_error *error)
{
    const text_file *file = dump->file;
    size_t lines = 0;
    for (const char *at = file->text; *at; at = line_after(at)) {
        if (++lines % 4096 == 0 &&
            !context_progress(dump->context, "reading", (double)(at - file->text) / file->length))
            return weft_interrupted(error);
        struct port_line line;
        if (!starts_port_line(at))
            continue;
        if (scan_line(&at, &line))
            TRY(visit(dump, &line, error));
        else
            TRY(dump_bad_line(dump, at, "CA 2 1 0xb1 4x HDR - SW 1 1 0xa0 ( 'host' - 'leaf' )",
                              error));
    }
    return WEFT_OK;
}

weft_status dump_read_port_list(fabric_dump *dump, weft_error *error)
{
    TRY(for_each_line(dump, add_first_ports, error));
    return for_each_line(dump, add_ports, error);
}
