/* ibnetdiscover's records, which are also ibsim's input:
 *
 *     switchguid=0xa0(a0)
 *     Switch 36 "S-00000000000000a0"      # "leaf" base port 0 lid 1 lmc 0
 *     [1] "H-00000000000000b0"[1](b1)     # "alpha HCA-1" lid 2 4xHDR
 *
 *     caguid=0xb0
 *     Ca 1 "H-00000000000000b0"           # "alpha HCA-1"
 *     [1](b1) "S-00000000000000a0"[1]     # lid 2 lmc 0 "leaf" lid 1 4xHDR
 *
 * Any other line is a prompt, a heading or a warning, and is passed over. That cannot hide a
 * damaged line, since its link would then be listed at one end only. */
#include "base/context.h"
#include "base/error.h"
#include "formats/infiniband/dump.h"

#include <string.h>

struct ibnetdiscover_parser {
    fabric_dump *dump;
    struct dump_node next; /* what the key=value lines so far say; `place` is the first of them */
    uint32_t current;      /* the node whose ports are being listed */
    uint64_t free_guid[2]; /* by kind */
    size_t with_speed;     /* port lines that end in a speed */
};

/* An id such as S-0002c903007b78b0 gives the kind and the GUID. It counts before switchguid=, where
 * ibdiagnet has the GUID of the whole system. */
static void decode_id(struct dump_node *node)
{
    const char *at = node->id.text + 2;
    uint64_t guid;
    if (node->id.length != 18 || !strchr("SHR", node->id.text[0]) || node->id.text[1] != '-' ||
        !scan_hex(&at, &guid) || at != node->id.text + node->id.length)
        return;
    node->guid = guid ? guid : node->guid;
    if (!node->listed)
        node->kind = node->id.text[0] == 'S' ? WEFT_SWITCH : WEFT_HOST;
}

/* Where a file gives no GUIDs, ibsim counts up, leaving room for an adapter's ports. */
static void settle_guid(struct ibnetdiscover_parser *parser, struct dump_node *node)
{
    uint64_t *free_guid = &parser->free_guid[node->kind];
    node->guid = node->guid ? node->guid : *free_guid;
    *free_guid = node->guid + 1 + (node->kind == WEFT_HOST ? MAX(node->ports, 1) : 0);
}

static weft_status find_node(fabric_dump *dump, const struct dump_node *sight, uint32_t *number,
                             weft_error *error)
{
    g_autofree char *key = g_strndup(sight->id.text, sight->id.length);
    return dump_add_node(dump, key, sight, number, error);
}

static bool scan_port_guid(const char **at, uint64_t *guid)
{
    return !scan_literal(at, "(") || (scan_hex(at, guid) && scan_literal(at, ")"));
}

/* [7], then perhaps [ext 3] for its number on a chassis, then perhaps (its GUID). */
static bool scan_port(const char **at, struct dump_port *port)
{
    uint32_t outside;
    if (!scan_literal(at, "[") || !scan_decimal(at, &port->port) || !scan_literal(at, "]"))
        return false;
    if (scan_literal(at, "[ext") && !(scan_decimal(at, &outside) && scan_literal(at, "]")))
        return false;
    return scan_port_guid(at, &port->guid);
}

static void scan_lids(const char **at, struct dump_port *port)
{
    if (scan_literal(at, "lid"))
        scan_decimal(at, &port->lid);
    if (scan_literal(at, "lmc"))
        scan_decimal(at, &port->lmc);
}

static bool scan_to_comment(const char **at)
{
    *at += strcspn(*at, "#\n");
    return scan_literal(at, "#");
}

static bool scan_setting(const char **at, const char *key)
{
    const char *after = *at;
    if (!scan_literal(&after, key) || !scan_literal(&after, "="))
        return false;
    *at = after;
    return true;
}

static weft_status read_setting(struct ibnetdiscover_parser *parser, const char *line,
                                weft_error *error)
{
    struct dump_node *next = &parser->next;
    uint64_t vendor = next->vendor_id, device = next->device_id;
    const struct {
        const char *key;
        uint64_t *value;
    } settings[] = {
        {"vendid", &vendor},         {"devid", &device},      {"sysimgguid", &next->system_guid},
        {"switchguid", &next->guid}, {"caguid", &next->guid}, {"hcaguid", &next->guid},
        {"rtguid", &next->guid},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        const char *at = line;
        if (!scan_setting(&at, settings[i].key))
            continue;
        if (!scan_hex(&at, settings[i].value) || !scan_port_guid(&at, &next->management.guid))
            return dump_bad_line(parser->dump, at, "caguid=0xb0", error);
        next->place = next->place ? next->place : line;
        next->vendor_id = vendor;
        next->device_id = device;
        break;
    }
    return WEFT_OK;
}

/* Older versions leave the quotes off a description. */
static bool scan_header_comment(const char **at, struct dump_node *node)
{
    if (!scan_to_comment(at) || scan_end(at))
        return true;
    if (**at == '"' && !scan_last_quoted(at, '"', &node->description))
        return false;
    const char *lid = g_strstr_len(*at - 1, line_end(*at) - *at + 1, " lid ");
    if (!node->description.text) {
        const char *end = lid ? lid : line_end(*at);
        const char *const tails[] = {" base port ", " enhanced port "};
        for (size_t i = 0; i < G_N_ELEMENTS(tails) && end >= *at; i++) {
            const char *tail = g_strstr_len(*at - 1, end - *at + 1, tails[i]);
            end = tail ? tail : end;
        }
        if (end > *at)
            node->description = (struct span){*at, end - *at};
    }
    if (lid)
        scan_lids(&lid, &node->management);
    return true;
}

static weft_status read_header(struct ibnetdiscover_parser *parser, const char *line,
                               const char *at, weft_kind kind, weft_error *error)
{
    fabric_dump *dump = parser->dump;
    struct dump_node node = parser->next;
    parser->next = (struct dump_node){0};
    node.place = line;
    node.listed = true;
    node.kind = kind;
    if (!scan_decimal(&at, &node.ports) || !scan_quoted(&at, '"', &node.id) ||
        !scan_header_comment(&at, &node))
        return dump_bad_line(dump, at, "Switch 36 \"id\" # \"description\"", error);
    decode_id(&node);
    settle_guid(parser, &node);
    size_t known = dump->nodes.count;
    TRY(find_node(dump, &node, &parser->current, error));
    struct dump_node *stored = &dump->nodes.items[parser->current];
    if (parser->current < known && stored->listed)
        return file_fail(dump->file, line, error,
                         "there is already a record for \"%.*s\"" REMEDY
                         "if the file holds two dumps, keep one",
                         (int)node.id.length, node.id.text);
    if (!node.description.text)
        node.description = stored->description;
    node.mapped_name = stored->mapped_name;
    *stored = node;
    return WEFT_OK;
}

/* Returns whether the comment goes on as far as a speed. */
static bool scan_port_comment(const char **at, struct dump_link *link, struct span *description)
{
    if (!scan_to_comment(at))
        return false;
    scan_lids(at, &link->near);
    scan_last_quoted(at, '"', description);
    scan_lids(at, &link->far);
    return dump_scan_speed(at, &link->speed);
}

static bool is_last_line(const char *at)
{
    at = line_end(at);
    return !at[strspn(at, " \t\n")];
}

static weft_status read_port(struct ibnetdiscover_parser *parser, const char *line,
                             weft_error *error)
{
    fabric_dump *dump = parser->dump;
    const char *at = line, *expected = "[1] \"id\"[2]";
    struct dump_link link = {.place = line, .near.node = parser->current};
    struct dump_node far = {.place = line, .kind = WEFT_HOST};
    if (!scan_port(&at, &link.near) || !scan_quoted(&at, '"', &far.id) ||
        !scan_port(&at, &link.far))
        return dump_bad_line(dump, at, expected, error);
    if (parser->current == WEFT_NONE)
        return file_fail(dump->file, line, error,
                         "this port has no Switch or Ca line above it" REMEDY
                         "if the start of the dump is missing, take it again, or delete the lines "
                         "before the first record");
    if (scan_port_comment(&at, &link, &far.description))
        parser->with_speed++;
    else if (parser->with_speed && parser->with_speed == dump->links.count && is_last_line(at))
        return dump_bad_line(dump, at, expected, error);
    decode_id(&far);
    far.management.lid = link.far.lid;
    TRY(find_node(dump, &far, &link.far.node, error));
    if (far.guid && far.description.length)
        dump->nodes.items[link.far.node].mapped_name = far.description;
    return dump_add_link(dump, &link, error);
}

static bool starts_port(const char *at)
{
    uint32_t port;
    return scan_literal(&at, "[") && scan_decimal(&at, &port) && scan_literal(&at, "]") &&
           (scan_end(&at) || strchr("\"([", *at));
}

/* A word and a count with no id after them are a heading, such as "Switch 2 of 3". */
static bool starts_header(const char **at, weft_kind *kind)
{
    const char *const words[] = {"Switch", "Ca", "Hca", "Rt"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        const char *count = *at;
        uint32_t ports;
        if (!scan_literal(&count, words[i]))
            continue;
        const char *id = count;
        if (!scan_decimal(&id, &ports) || !scan_literal(&id, "\""))
            continue;
        *at = count;
        *kind = i == 0 ? WEFT_SWITCH : WEFT_HOST;
        return true;
    }
    return false;
}

/* ibsim's directives can add to the fabric or cut its links. */
static bool is_directive(const char *at)
{
    struct span command;
    return (scan_literal(&at, "include") ||
            (scan_literal(&at, "do ") && scan_word(&at, &command))) &&
           scan_literal(&at, "\"");
}

static weft_status read_line(struct ibnetdiscover_parser *parser, const char *line,
                             weft_error *error)
{
    const char *at = line;
    weft_kind kind;
    if (starts_port(line))
        return read_port(parser, line, error);
    if (starts_header(&at, &kind))
        return read_header(parser, line, at, kind, error);
    if (is_directive(line))
        return file_fail(parser->dump->file, line, error,
                         "ibsim's include and do lines are not followed" REMEDY
                         "run ibnetdiscover under ibsim and use its output");
    if (!scan_literal(&at, "#"))
        return read_setting(parser, line, error);
    if (scan_literal(&at, "Initiated from node"))
        scan_hex(&at, &parser->dump->origin_guid);
    return WEFT_OK;
}

static weft_status dump_read_records(fabric_dump *dump, weft_error *error)
{
    struct ibnetdiscover_parser parser = {
        .dump = dump,
        .current = WEFT_NONE,
        .free_guid = {[WEFT_SWITCH] = 0x200000, [WEFT_HOST] = 0x100000},
    };
    const text_file *file = dump->file;
    size_t lines = 0;
    for (const char *line = file->text; *line; line = line_after(line)) {
        if (++lines % 4096 == 0 &&
            !context_progress(dump->context, "reading", (double)(line - file->text) / file->length))
            return weft_interrupted(error);
        TRY(read_line(&parser, line, error));
    }
    if (!dump->cut)
        dump->cut = parser.next.place;
    for (size_t n = 0; n < dump->nodes.count; n++) {
        if (!dump->nodes.items[n].guid)
            settle_guid(&parser, &dump->nodes.items[n]);
    }
    return WEFT_OK;
}

static bool has_records(const text_file *file)
{
    weft_kind kind;
    for (const char *line = file->text; *line; line = line_after(line)) {
        if (starts_header(&line, &kind))
            return true;
    }
    return false;
}

static bool recognise(const text_file *file)
{
    return has_records(file) || file_matches(file, "^[ \\t]*(# Topology file:|vendid=|DR path slid|"
                                                   "(SW|CA|RT)[ \\t]+\\d+[ \\t]+\\d+[ \\t]+0x)");
}

static weft_status read_dump(const text_file *file, const weft_open_options *options,
                             weft_network **network, weft_error *error)
{
    g_auto(fabric_dump) dump = {.file = file, .context = options->context};
    TRY(has_records(file) ? dump_read_records(&dump, error) : dump_read_port_list(&dump, error));
    return dump_make_network(&dump, options->partial, network, error);
}

const struct network_format ibnetdiscover_format = {
    .name = "ibnetdiscover",
    .summary = "An InfiniBand fabric, as ibnetdiscover prints it and ibsim loads it",
    .extensions = {".ibnetdiscover"},
    .recognise = recognise,
    .read = read_dump,
    .write = dump_write,
};
