/* The output of ibnetdiscover -p, a line for each port:
 *
 *     CA  2  1 0x00000000000000b1 4x HDR - SW  1  1 0x00000000000000a0 ( 'alpha HCA-1' - 'leaf' )
 *     SW  1  2 0x00000000000000a0 4x ???                                 'leaf'
 *
 * It gives neither LMCs nor the GUIDs of nodes, so an adapter goes by the GUID of its first port.
 */
#include "base/error.h"
#include "formats/infiniband/port_list.h"

#include <string.h>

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

static bool scan_port(const char **at, struct link_end *listed)
{
    struct dump_port *port = &listed->port;
    if (!scan_kind(at, &listed->node.kind) || !scan_decimal(at, &port->lid) ||
        !scan_decimal(at, &port->port) || scan_end(at))
        return false;
    const char *guid = *at;
    if (!scan_hex(at, &port->guid))
        return false;
    listed->node.id = (struct span){guid, *at - guid};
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
    if (!scan_port(at, &line->near) || !dump_scan_speed(at, &line->speed))
        return false;
    line->cabled = scan_literal(at, "-");
    if (!line->cabled)
        return scan_last_quoted(at, '\'', &line->near.node.description);
    return scan_port(at, &line->far) &&
           scan_descriptions(at, &line->near.node.description, &line->far.node.description);
}

weft_status dump_read_port_list(fabric_dump *dump, weft_error *error)
{
    AUTO_VECTOR port_list list = {0};
    for (const char *at = dump->file->text; *at; at = line_after(at)) {
        struct port_line line = {at};
        if (!starts_port_line(at))
            continue;
        if (scan_line(&at, &line))
            TRY(port_list_add(&list, dump, &line, error));
        else
            TRY(dump_bad_line(dump, at, "CA 2 1 0xb1 4x HDR - SW 1 1 0xa0 ( 'host' - 'leaf' )",
                              error));
    }
    return port_list_fill_dump(&list, dump, error);
}
