/* OpenSM's subnet.lst and ibdiagnet's .lst. A line has both ends of a link, all in hexadecimal:
 *
 *     { SW Ports:24 SystemGUID:a0 NodeGUID:a0 PortGUID:a0 VenID:0002C9 DevID:C738 Rev:A1 {leaf}
 *       LID:0001 PN:0A } { CA-SM ... PN:01 } PHY=4x LOG=ACT SPD=25
 *
 * OpenSM lists each link again from its other end, and ibdiagnet need not. Some lists that come
 * with ibutils call every node CA, switches included. */
#include "base/error.h"
#include "formats/infiniband/link_speed.h"
#include "formats/infiniband/port_list.h"

#include <string.h>

#define EXAMPLE "{ SW Ports:24 ... {leaf} LID:0001 PN:01 } { CA ... } PHY=4x LOG=ACT SPD=25"

static bool scan_field(const char **at, const char *name, uint64_t *value)
{
    return scan_literal(at, name) && scan_hex(at, value);
}

static bool scan_small_field(const char **at, const char *name, uint32_t *value)
{
    uint64_t wide;
    if (!scan_field(at, name, &wide) || wide > UINT32_MAX)
        return false;
    *value = wide;
    return true;
}

/* "-SM" marks the node that runs the subnet manager. */
static bool scan_kind(const char **at, weft_kind *kind)
{
    *kind = scan_literal(at, "SW") ? WEFT_SWITCH : WEFT_HOST;
    bool known = *kind == WEFT_SWITCH || scan_literal(at, "CA") || scan_literal(at, "RTR") ||
                 scan_literal(at, "RT");
    scan_literal(at, "-SM");
    return known;
}

/* It may hold braces itself. */
static bool scan_description(const char **at, struct span *description)
{
    if (!scan_literal(at, "{"))
        return false;
    for (const char *close = *at; *(close += strcspn(close, "}\n")) == '}'; close++) {
        if (scan_literal(&(const char *){close + 1}, "LID:")) {
            *description = (struct span){*at, close - *at};
            *at = close + 1;
            return true;
        }
    }
    return false;
}

static bool scan_link_end(const char **at, struct link_end *end, size_t *vendor_digits)
{
    struct dump_node *node = &end->node;
    if (!scan_literal(at, "{") || !scan_kind(at, &node->kind) ||
        !scan_small_field(at, "Ports:", &node->ports) ||
        !scan_field(at, "SystemGUID:", &node->system_guid) || !scan_literal(at, "NodeGUID:"))
        return false;
    const char *start = *at;
    if (!scan_hex(at, &node->guid))
        return false;
    node->id = (struct span){start, *at - start};
    if (!scan_field(at, "PortGUID:", &end->port.guid) || !scan_literal(at, "VenID:"))
        return false;
    *vendor_digits = strspn(*at, "0123456789abcdefABCDEF");
    if (!scan_small_field(at, "", &node->vendor_id) ||
        !scan_small_field(at, "DevID:", &node->device_id))
        return false;
    /* Some versions put the device's 16 bits in the upper half of 32. */
    if (node->device_id > UINT16_MAX)
        node->device_id >>= 16;
    return scan_field(at, "Rev:", &(uint64_t){0}) && scan_description(at, &node->description) &&
           scan_small_field(at, "LID:", &end->port.lid) &&
           scan_small_field(at, "PN:", &end->port.port) && scan_literal(at, "}");
}

/* Early versions give no speed. */
static bool scan_state(const char **at, struct port_line *line)
{
    uint32_t lanes = 0;
    struct span state;
    if (!scan_literal(at, "PHY="))
        return false;
    scan_decimal(at, &lanes);
    if (!scan_word(at, &state) || !scan_literal(at, "LOG=") || !scan_word(at, &state) ||
        state.length < 3)
        return false;
    line->cabled = !scan_literal(&(const char *){state.text}, "D");
    if (!scan_literal(at, "SPD="))
        return scan_end(at) && **at;
    line->speed = link_speed_scan_rate(at, lanes);
    return **at || line->speed;
}

/* Comments, prompts and messages are passed over, but no line that may be a damaged link's. */
static bool is_link_line(const char *at)
{
    return !scan_literal(&at, "#") &&
           (*at == '{' || g_strstr_len(at, line_end(at) - at, "NodeGUID:"));
}

/* Only OpenSM gives the vendor in six digits at the first end and in eight at the second. */
static weft_status read_lines(fabric_dump *dump, port_list *list, bool *by_opensm,
                              weft_error *error)
{
    for (const char *at = dump->file->text; *at; at = line_after(at)) {
        struct port_line line = {at};
        size_t first, second;
        if (!is_link_line(at))
            continue;
        if (!scan_link_end(&at, &line.near, &first) || !scan_link_end(&at, &line.far, &second) ||
            !scan_state(&at, &line)) {
            TRY(dump_bad_line(dump, at, EXAMPLE, error));
            continue;
        }
        *by_opensm |= first == 6 && second == 8;
        if (line.cabled)
            TRY(port_list_add(list, dump, &line, error));
    }
    return WEFT_OK;
}

static weft_status read_list(const text_file *file, const weft_open_options *options,
                             weft_network **network, weft_error *error)
{
    g_auto(fabric_dump) dump = {.file = file, .context = options->context};
    AUTO_VECTOR port_list list = {0};
    bool by_opensm = false;
    TRY(read_lines(&dump, &list, &by_opensm, error));
    TRY(port_list_find_switches(&list, error));
    TRY(port_list_fill_dump(&list, &dump, error));
    if (!by_opensm)
        TRY(dump_add_other_views(&dump, error));
    return dump_make_network(&dump, options->partial, network, error);
}

static bool recognise(const text_file *file)
{
    return file_matches(file, "^[ \\t]*\\{[ \\t]*[A-Za-z-]+[ \\t]+Ports:[[:xdigit:]]");
}

const struct network_format subnet_list_format = {
    .name = "subnet-lst",
    .summary = "An InfiniBand fabric, as in OpenSM's subnet.lst or ibdiagnet's .lst",
    .extensions = {".subnet-lst"},
    .recognise = recognise,
    .read = read_list,
};
