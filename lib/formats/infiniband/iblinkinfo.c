/* The output of iblinkinfo, in blocks:
 *
 *     CA: alpha HCA-1:
 *           0xb1  2  1[  ] ==( 4X  53.125 Gbps Active/  LinkUp)==>  1  7[  ] "leaf" ( )
 *     Switch: 0xa0 leaf:
 *                 1  7[  ] ==( 4X  53.125 Gbps Active/  LinkUp)==>  2  1[  ] "alpha HCA-1" ( )
 *                 1  8[  ] ==(                   Down/ Polling)==>      [  ] "" ( )
 *
 * or with --line:
 *
 *     0xa0 "leaf"  1  7[  ] ==( 4X  53.125 Gbps Active/  LinkUp)==>  0xb1  2  1[  ] "alpha" ( )
 *
 * Blocks do not give the far end's GUID, and --line does not say which nodes are switches. */
#include "base/error.h"
#include "formats/infiniband/link_speed.h"
#include "formats/infiniband/port_list.h"

#include <inttypes.h>
#include <string.h>

#define EXAMPLE "1 7[ ] ==( 4X 53.125 Gbps Active/ LinkUp)==> 2 1[ ] \"host\" ( )"

enum {
    FIRST_COUNTED_GUID = 0x100000
};

static const char *find_in_line(const char *at, const char *text)
{
    return memmem(at, line_end(at) - at, text, strlen(text));
}

/* --line pads names on the left. */
static struct span trimmed(const char *start, const char *end)
{
    scan_end(&start);
    while (end > start && g_ascii_isspace(end[-1]))
        end--;
    return (struct span){start, end > start ? end - start : 0};
}

static bool scan_guid(const char **at, struct link_end *end)
{
    if (!scan_literal(&(const char *){*at}, "0x") || scan_end(at))
        return false;
    const char *start = *at;
    if (!scan_hex(at, &end->port.guid))
        return false;
    end->node.id = (struct span){start, *at - start};
    return true;
}

/* Older versions have no colon after "Switch". */
static bool scan_heading(const char *at, struct link_end *heading)
{
    struct link_end found = {.node.kind = WEFT_HOST};
    if (scan_literal(&at, "Switch")) {
        scan_literal(&at, ":");
        if (!scan_guid(&at, &found))
            return false;
        found.node.kind = WEFT_SWITCH;
        found.node.guid = found.port.guid;
    } else if (!scan_literal(&at, "CA:") && !scan_literal(&at, "Router:")) {
        return false;
    }
    const char *colon = memrchr(at, ':', line_end(at) - at);
    found.node.description = trimmed(at, colon ? colon : at);
    found.node.place = at;
    *heading = found;
    return true;
}

/* The LID, the port, and in brackets the port's number on a chassis. */
static bool scan_port(const char **at, struct dump_port *port)
{
    if (!scan_decimal(at, &port->lid) || !scan_decimal(at, &port->port) || !scan_literal(at, "["))
        return false;
    scan_decimal(at, &(uint32_t){0});
    return scan_literal(at, "]");
}

static bool scan_near(const char **at, const char *arrow, struct link_end *heading,
                      struct link_end *near)
{
    bool has_guid = scan_guid(at, near);
    if (has_guid && scan_literal(at, "\"")) {
        const char *close = memrchr(*at, '"', arrow - *at);
        if (!close)
            return false;
        near->node.description = trimmed(*at, close);
        *at = close + 1;
        return scan_port(at, &near->port);
    }
    if (!heading->node.place || has_guid != (heading->node.kind == WEFT_HOST))
        return false;
    if (!heading->node.guid) {
        heading->node.guid = near->port.guid;
        heading->node.id = near->node.id;
    }
    near->node = heading->node;
    near->port.guid = has_guid ? near->port.guid : heading->port.guid;
    return scan_port(at, &near->port);
}

/* A port that is down, or whose neighbour did not answer, has no far end. */
static bool scan_far(const char **at, struct port_line *line)
{
    struct span name;
    if (scan_literal(at, "\"Port not available\""))
        return true;
    scan_guid(at, &line->far);
    line->cabled = g_ascii_isdigit(scan_end(at) ? '\0' : **at);
    if (line->cabled ? !scan_port(at, &line->far.port)
                     : !scan_literal(at, "[") || !scan_literal(at, "]"))
        return false;
    if (!scan_last_quoted(at, '"', &name))
        return false;
    line->far.node.description = trimmed(name.text, name.text + name.length);
    return find_in_line(*at, ")");
}

static bool scan_line(const char **at, const char *arrow, struct link_end *heading,
                      struct port_line *line)
{
    uint32_t lanes;
    if (!scan_near(at, arrow, heading, &line->near) || !scan_literal(at, "==("))
        return false;
    if (scan_decimal(at, &lanes) && scan_literal(at, "X"))
        line->speed = link_speed_scan_rate(at, lanes);
    const char *head = find_in_line(*at, "==>");
    if (!head)
        return false;
    *at = head + strlen("==>");
    return scan_far(at, line);
}

/* A line that has begun like a port's, and is the last. */
static bool stops_short(const char *at)
{
    return !*line_end(at) && !scan_end(&at) && g_ascii_isdigit(*at);
}

static weft_status read_lines(fabric_dump *dump, port_list *list, weft_error *error)
{
    struct link_end heading = {0};
    for (const char *at = dump->file->text; *at; at = line_after(at)) {
        struct port_line line = {at, .near.node.kind = WEFT_HOST, .far.node.kind = WEFT_HOST};
        const char *arrow = find_in_line(at, "==(");
        if (!arrow) {
            if (scan_heading(at, &heading) || stops_short(at))
                dump->cut = line_end(at);
        } else if (scan_line(&at, arrow, &heading, &line)) {
            dump->cut = NULL;
            TRY(port_list_add(list, dump, &line, error));
        } else if (!scan_literal(&(const char *){line.place}, "#")) {
            TRY(dump_bad_line(dump, at, EXAMPLE, error));
        }
    }
    return WEFT_OK;
}

static char *port_label(const struct link_end *end)
{
    g_autofree char *description = dump_plain_text(end->node.description);
    return g_strdup_printf("%u %u %s", end->port.lid, end->port.port, description);
}

static char *link_label(const struct link_end *from, const struct link_end *to)
{
    g_autofree char *first = port_label(from), *second = port_label(to);
    return g_strconcat(first, "\n", second, NULL);
}

static char *node_label(const struct link_end *end)
{
    struct link_end node = *end;
    node.port.port = 0;
    return port_label(&node);
}

/* Where the far end has no line for the link, its LID and name must do. A node that has no lines at
 * all gets a GUID that is counted out. */
static void find_unlisted(GHashTable *nodes, struct link_end *far)
{
    g_autofree char *label = node_label(far);
    const struct link_end *known = far->port.lid ? g_hash_table_lookup(nodes, label) : NULL;
    if (known) {
        far->node = known->node;
        far->port.guid = known->port.guid;
        return;
    }
    far->port.guid = FIRST_COUNTED_GUID + ((uint64_t)g_hash_table_size(nodes) << 8);
    far->node.id = far->node.description;
    g_hash_table_insert(nodes,
                        far->port.lid ? g_steal_pointer(&label)
                                      : g_strdup_printf("#%" PRIx64, far->port.guid),
                        far);
}

/* The far end of a block's line is the near end of the line that says the same in reverse. */
static weft_status find_far_ends(const fabric_dump *dump, port_list *list, bool partial,
                                 weft_error *error)
{
    g_autoptr(GHashTable) links = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) nodes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < list->count; i++) {
        struct port_line *line = &list->items[i];
        g_hash_table_insert(nodes, node_label(&line->near), &line->near);
        if (!line->cabled || line->far.port.guid)
            continue;
        if (!g_hash_table_insert(links, link_label(&line->near, &line->far), &line->near))
            return file_fail(
                dump->file, line->place, error,
                "an earlier line has the same LIDs, ports and names" REMEDY
                "if the file holds two dumps, keep one, and otherwise use iblinkinfo --line");
    }
    guint listed = g_hash_table_size(nodes);
    for (size_t i = 0; i < list->count; i++) {
        struct port_line *line = &list->items[i];
        if (!line->cabled || line->far.port.guid)
            continue;
        g_autofree char *reverse = link_label(&line->far, &line->near);
        const struct link_end *far = g_hash_table_lookup(links, reverse);
        if (far)
            line->far = *far;
        else
            find_unlisted(nodes, &line->far);
    }
    if (partial && g_hash_table_size(nodes) > listed)
        file_warn(dump->file, NULL, dump->context,
                  "making up GUIDs for the nodes that have no lines (%u in all), so tables for "
                  "OpenSM would not fit; iblinkinfo --line gives them",
                  g_hash_table_size(nodes) - listed);
    return WEFT_OK;
}

static weft_status read_links(const text_file *file, const weft_open_options *options,
                              weft_network **network, weft_error *error)
{
    g_auto(fabric_dump) dump = {.file = file, .context = options->context};
    AUTO_VECTOR port_list list = {0};
    TRY(read_lines(&dump, &list, error));
    TRY(find_far_ends(&dump, &list, options->partial, error));
    TRY(port_list_find_switches(&list, error));
    TRY(port_list_fill_dump(&list, &dump, error));
    return dump_make_network(&dump, options->partial, network, error);
}

static bool recognise(const text_file *file)
{
    return file_matches(file, "\\][ \\t\\xc2\\xa0]*==\\([^\\n]*==>");
}

const struct network_format iblinkinfo_format = {
    .name = "iblinkinfo",
    .summary = "An InfiniBand fabric, as iblinkinfo prints it",
    .extensions = {".iblinkinfo"},
    .recognise = recognise,
    .read = read_links,
};
