/* What OpenSM's file engine loads: the switches' tables, the ports' LIDs and, for several virtual
 * lanes, a QoS policy that gives each path its service level. */
#include "base/context.h"
#include "base/error.h"
#include "base/files/output.h"
#include "formats/infiniband/fabric_routes.h"
#include "formats/infiniband/forwarding.h"

#include <string.h>

#define OPTIONS_FILE "qos-options.conf"
#define FIRST_LEVEL "qos-levels\n  qos-level\n    name: DEFAULT\n    sl: 0\n  end-qos-level\n"

enum {
    /* OpenSM folds the lanes that a port lacks onto those it has, without a word. */
    MOST_VLS = 8,
    SL_COUNT = 16,
    GUIDS_PER_LINE = 4,
    ARBITRATION_WEIGHT = 64,
    PORT_COLUMN = sizeof "0x0000 " - 1,
};

static weft_status check_offset(const weft_table *table, uint32_t base, uint32_t address,
                                weft_error *error)
{
    const weft_network *fabric = table->network;
    for (uint32_t p = 0; p < fabric->fabric_port_count; p++) {
        const struct fabric_port *source = &fabric->fabric_ports[p];
        if (port_is_up(fabric, source) &&
            service_level(table, source, base) != service_level(table, source, address))
            return weft_fail(error, WEFT_INFEASIBLE,
                             "OpenSM's QoS policy gives all the LIDs of a port one service level, "
                             "but %s reaches those of %s on different VCs" REMEDY "use --vcs 1",
                             weft_vertex_name(fabric, source->vertex),
                             weft_vertex_name(fabric, fabric->addresses[address].vertex));
    }
    return WEFT_OK;
}

static weft_status check_table(const weft_table *table, weft_error *error)
{
    TRY(fabric_routes_check(table, error));
    if (table_lanes(table) > MOST_VLS)
        return weft_fail(error, WEFT_INFEASIBLE,
                         "these routes use %u virtual lanes, and OpenSM would merge them silently "
                         "on ports that have the usual %d" REMEDY "use --vcs %d",
                         table_lanes(table), MOST_VLS, MOST_VLS);
    g_autofree uint32_t *by_lid = addresses_by_lid(table->network);
    for (unsigned lid = 1; table_lanes(table) > 1 && lid < LID_COUNT; lid++) {
        unsigned offset =
            by_lid[lid] == WEFT_NONE ? 0 : table->network->addresses[by_lid[lid]].offset;
        if (offset)
            TRY(check_offset(table, by_lid[lid - offset], by_lid[lid], error));
    }
    return WEFT_OK;
}

/* A LID's line is the same in every switch but for its port, so it is formatted once. */
struct entry_line {
    uint32_t address;
    int length;
    char text[64 + LABEL_SIZE];
};

typedef VECTOR(struct entry_line) entry_lines;

static bool format_lines(const weft_network *fabric, entry_lines *lines, unsigned *top_lid)
{
    g_autofree uint32_t *by_lid = addresses_by_lid(fabric);
    for (unsigned lid = 1; lid < LID_COUNT; lid++) {
        if (by_lid[lid] == WEFT_NONE)
            continue;
        const struct address *address = &fabric->addresses[by_lid[lid]];
        struct entry_line line = {by_lid[lid]};
        char label[LABEL_SIZE];
        line.length = g_snprintf(line.text, sizeof line.text,
                                 "0x%04x 000 # %s portguid " GUID_FORMAT ": '%s'\n", lid,
                                 address->port ? "Channel Adapter" : "Switch",
                                 fabric->fabric_ports[address->fabric_port].guid,
                                 vertex_label(fabric, address->vertex, label));
        if (!vector_push(lines, line))
            return false;
        *top_lid = lid;
    }
    return true;
}

static void write_entries(const weft_table *table, uint32_t vertex, entry_lines *lines,
                          FILE *stream)
{
    for (size_t i = 0; i < lines->count; i++) {
        struct entry_line *line = &lines->items[i];
        unsigned port = forwarding_port(table, vertex, line->address);
        if (port == NO_PATH)
            continue;
        for (int digit = 2; digit >= 0; digit--, port /= 10)
            line->text[PORT_COLUMN + digit] = (char)('0' + port % 10);
        fwrite(line->text, 1, line->length, stream);
    }
}

static weft_status write_lfts(const weft_table *table, const weft_context *context, FILE *stream,
                              weft_error *error)
{
    const weft_network *fabric = table->network;
    AUTO_VECTOR entry_lines lines = {0};
    unsigned top_lid = 0;
    if (!format_lines(fabric, &lines, &top_lid))
        return weft_out_of_memory(error);
    if (!table->proof.verdict.safe)
        fprintf(stream, "# %s\n", table_standing(table));
    for (uint32_t v = 0; v < fabric->vertex_count; v++) {
        if (!is_router(fabric, v))
            continue;
        if (!context_progress(context, "writing tables", (double)v / fabric->vertex_count))
            return weft_interrupted(error);
        char label[LABEL_SIZE];
        fprintf(stream, "Unicast lids [0-%u] of switch Lid %u guid " GUID_FORMAT " ('%s'):\n",
                top_lid, fabric_port_of(fabric, v, 0)->lid, fabric->fabric_nodes[v].guid,
                vertex_label(fabric, v, label));
        write_entries(table, v, &lines, stream);
        fprintf(stream, "%u lids dumped\n", top_lid);
    }
    return WEFT_OK;
}

/* Ports that are down keep their LIDs for when they come back. */
static void write_guid2lid(const weft_network *fabric, FILE *stream)
{
    for (uint32_t p = 0; p < fabric->fabric_port_count; p++) {
        const struct fabric_port *port = &fabric->fabric_ports[p];
        fprintf(stream, GUID_FORMAT " 0x%04x 0x%04x\n\n", port->guid, port->lid,
                port->lid + (1U << port->lmc) - 1);
    }
}

/* Senders on one switch that agree on every level share their rules. Rows are by fabric port. */
struct policy {
    const weft_table *table;
    FILE *stream;
    uint32_t *address_of;  /* of the port's first LID; WEFT_NONE if it is down */
    uint8_t *levels, *row; /* of the senders gathered so far, and of the next */
    VECTOR(uint64_t) senders;
    VECTOR(uint32_t) groups; /* for each group of senders, a bit for each level above 0 it uses */
};

static void write_member(FILE *stream, size_t index, uint64_t guid)
{
    fprintf(stream, "%s" GUID_FORMAT, index % GUIDS_PER_LINE ? ", " : "\n    port-guid: ", guid);
}

static bool write_groups(struct policy *policy)
{
    const weft_network *fabric = policy->table->network;
    uint32_t used = 0;
    for (uint32_t p = 0; policy->senders.count && p < fabric->fabric_port_count; p++)
        used |= 1U << policy->levels[p] & ~1U;
    for (unsigned level = 0; used && level < MOST_VLS; level++) {
        if (!(used >> level & 1))
            continue;
        fprintf(policy->stream, "  port-group\n    name: to%zu_%u", policy->groups.count, level);
        for (size_t p = 0, count = 0; p < fabric->fabric_port_count; p++) {
            if (policy->levels[p] == level)
                write_member(policy->stream, count++, fabric->fabric_ports[p].guid);
        }
        fputs("\n  end-port-group\n", policy->stream);
    }
    size_t senders = policy->senders.count;
    policy->senders.count = 0;
    if (!used)
        return true;
    fprintf(policy->stream, "  port-group\n    name: from%zu", policy->groups.count);
    for (size_t i = 0; i < senders; i++)
        write_member(policy->stream, i, policy->senders.items[i]);
    fputs("\n  end-port-group\n", policy->stream);
    return vector_push(&policy->groups, used);
}

static bool add_sender(struct policy *policy, const struct fabric_port *source)
{
    uint32_t ports = policy->table->network->fabric_port_count;
    for (uint32_t p = 0; p < ports; p++) {
        uint32_t address = policy->address_of[p];
        policy->row[p] = address == WEFT_NONE ? 0 : service_level(policy->table, source, address);
    }
    if (memcmp(policy->row, policy->levels, ports) != 0 && !write_groups(policy))
        return false;
    memcpy(policy->levels, policy->row, ports);
    return vector_push(&policy->senders, source->guid);
}

static weft_status write_port_groups(struct policy *policy, const weft_context *context,
                                     weft_error *error)
{
    const weft_network *fabric = policy->table->network;
    bool enough_memory = true;
    fputs("port-groups\n", policy->stream);
    for (uint32_t v = 0; v < fabric->vertex_count; v++) {
        if (!is_router(fabric, v))
            continue;
        if (!context_progress(context, "writing the policy", (double)v / fabric->vertex_count))
            return weft_interrupted(error);
        enough_memory &= add_sender(policy, fabric_port_of(fabric, v, 0));
        FOR_EACH_OUTPUT (c, fabric, v) {
            const struct channel *link = &fabric->channels[c];
            if (!is_router(fabric, link->to))
                enough_memory &=
                    add_sender(policy, fabric_port_of(fabric, link->to, link->to_port));
        }
    }
    enough_memory &= write_groups(policy);
    fputs("end-port-groups\n\n", policy->stream);
    return enough_memory ? WEFT_OK : weft_out_of_memory(error);
}

static void write_levels_and_rules(const struct policy *policy)
{
    FILE *stream = policy->stream;
    fputs(FIRST_LEVEL, stream);
    for (unsigned level = 1; level < table_lanes(policy->table); level++)
        fprintf(stream, "  qos-level\n    name: lane%u\n    sl: %u\n  end-qos-level\n", level,
                level);
    fputs("end-qos-levels\n\nqos-match-rules\n", stream);
    for (size_t group = 0; group < policy->groups.count; group++) {
        for (unsigned level = 1; level < MOST_VLS; level++) {
            if (policy->groups.items[group] >> level & 1)
                fprintf(stream,
                        "  qos-match-rule\n    source: from%zu\n    destination: to%zu_%u\n"
                        "    qos-level-name: lane%u\n  end-qos-match-rule\n",
                        group, group, level, level);
        }
    }
    fputs("end-qos-match-rules\n", stream);
}

static weft_status write_policy(const weft_table *table, const weft_context *context, FILE *stream,
                                weft_error *error)
{
    const weft_network *fabric = table->network;
    g_auto(pool) scratch = {0};
    struct policy policy = {table, stream, pool_new(&scratch, uint32_t, fabric->fabric_port_count),
                            pool_new(&scratch, uint8_t, fabric->fabric_port_count),
                            pool_new(&scratch, uint8_t, fabric->fabric_port_count)};
    if (scratch.failed)
        return weft_out_of_memory(error);
    g_autofree uint32_t *by_lid = addresses_by_lid(fabric);
    for (uint32_t p = 0; p < fabric->fabric_port_count; p++)
        policy.address_of[p] = by_lid[fabric->fabric_ports[p].lid];
    weft_status status =
        table_lanes(table) > 1 ? write_port_groups(&policy, context, error) : WEFT_OK;
    write_levels_and_rules(&policy);
    g_free(policy.senders.items);
    g_free(policy.groups.items);
    return status;
}

static void write_options(unsigned vls, FILE *stream)
{
    fputs("# Service level n uses virtual lane n, and the lanes take equal turns.\n"
          "qos TRUE\nqos_high_limit 0\nqos_vlarb_high 0:0\nqos_vlarb_low ",
          stream);
    for (unsigned vl = 0; vl < vls; vl++)
        fprintf(stream, "%u:%d%c", vl, ARBITRATION_WEIGHT, vl + 1 < vls ? ',' : '\n');
    fputs("qos_sl2vl ", stream);
    for (unsigned level = 0; level < SL_COUNT; level++)
        fprintf(stream, "%u%c", level < vls ? level : 0, level + 1 < SL_COUNT ? ',' : '\n');
}

static bool is_own_policy(const char *path)
{
    g_auto(text_file) file = {0};
    return text_file_peek(path, &file) &&
           (g_str_has_prefix(file.text, FIRST_LEVEL) ||
            g_regex_match_simple("^port-groups\n(  port-group\n    name: to0_\\d+\n|end-)",
                                 file.text, 0, 0));
}

/* A policy left by an earlier table would give this one's packets the wrong lanes, so a table on
 * one lane replaces it. Where there is none, that table needs none. */
static weft_status settle_policy(weft_output *output, const char *folder, void *needed,
                                 weft_error *error)
{
    g_autofree char *policy = g_build_filename(folder, POLICY_FILE, NULL);
    g_autofree char *options = g_build_filename(folder, OPTIONS_FILE, NULL);
    bool present = g_file_test(policy, G_FILE_TEST_EXISTS);
    if (present && !is_own_policy(policy))
        return weft_fail(
            error, WEFT_INVALID,
            "%s is not a policy that Weft wrote, and the tables cannot be used with it" REMEDY
            "move it away, or choose another folder",
            policy);
    if (!present && !*(bool *)needed) {
        output_withdraw(output, policy);
        output_withdraw(output, options);
    }
    return WEFT_OK;
}

static weft_status write_table(const weft_table *table, const weft_table_write_options *options,
                               weft_output *output, const char *path, weft_error *error)
{
    FILE *stream;
    uint32_t subnets;
    TRY(count_subnets(table->network, &subnets, error));
    if (subnets > 1)
        context_warn(options->context,
                     "the switches form %u separate subnets, and one OpenSM manages only one; run "
                     "an OpenSM on each, with -g and the GUID of a port on it, and with a copy of "
                     "this folder",
                     subnets);
    TRY(open_in_folder(output, path, "lfts", &stream, error));
    TRY(write_lfts(table, options->context, stream, error));
    TRY(open_in_folder(output, path, "guid2lid", &stream, error));
    write_guid2lid(table->network, stream);
    bool needed = options->lanes > 1;
    output_add_rule(output, path, settle_policy, g_memdup2(&needed, sizeof needed));
    TRY(open_in_folder(output, path, OPTIONS_FILE, &stream, error));
    write_options(options->lanes, stream);
    TRY(open_in_folder(output, path, POLICY_FILE, &stream, error));
    return write_policy(table, options->context, stream, error);
}

static void write_command(const weft_table *table, unsigned vls, const char *path, FILE *stream)
{
    g_autofree char *folder = shell_path(path, NULL), *lfts = shell_path(path, "lfts");
    g_autofree char *options = shell_path(path, OPTIONS_FILE);
    g_autofree char *policy = shell_path(path, POLICY_FILE);
    unsigned lmc = highest_lmc(table->network);
    fprintf(stream, "  OSM_CACHE_DIR=%s opensm", folder);
    if (vls > 1)
        fprintf(stream, " -F %s -Q -Y %s", options, policy);
    if (lmc)
        fprintf(stream, " --lmc %u", lmc);
    fprintf(stream, " -R file,no_fallback -U %s\n", lfts);
}

static void write_caveats(const weft_table *table G_GNUC_UNUSED, unsigned vls, FILE *stream)
{
    if (vls > 1)
        fprintf(stream,
                "The proof needs %u virtual lanes on every link between switches, and each sender\n"
                "to use the service level of its own path record, which may differ from that of\n"
                "the way back. Otherwise the tables can deadlock; --vcs 1 needs neither.\n",
                vls);
    fputs("OpenSM builds its own multicast trees, which the proof does not cover.\n", stream);
}

const struct table_format opensm_table_format = {
    .name = "opensm",
    .summary = "A folder that OpenSM's file engine loads",
    .needs_fabric = true,
    .check = check_table,
    .write = write_table,
    .verb = "Load",
    .command = write_command,
    .caveats = write_caveats,
};
