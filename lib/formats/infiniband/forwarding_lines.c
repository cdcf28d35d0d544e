/* The lines of forwarding tables. Three dialects may be mixed in one file:
 *
 *     Unicast lids [0-9] of switch Lid 2 guid 0x20 ('sw'):     OpenSM; may end "9 lids dumped"
 *     0x0001 003 # Channel Adapter portguid 0x11: 'host'
 *
 *     Unicast lids [0x0-0x9] of switch Lid 2 guid 0x20 (sw):   ends "7 valid lids dumped"
 *       Lid  Out   Destination
 *     0x0001 003 : (Channel Adapter portguid 0x11: 'host')
 *
 *     dump_ucast_routes: Switch 0x20                           opensm.fdbs; has no last line
 *     0x0001 : 003  : 02   : yes
 */
#include "base/context.h"
#include "base/error.h"
#include "formats/infiniband/forwarding.h"

#include <string.h>

#define CUT_SHORT "the tables are cut short: "

enum {
    GUID_DIGITS = 16,
    PORT_DIGITS = 3,
    BLOCK_LIDS = 64, /* a switch hands out its table in blocks */
};

struct line_reader {
    const text_file *file;
    const weft_context *context;
    bool warn;
    line_visitor *visit;
    void *data;

    const char *heading; /* of the table that is open, or NULL */
    uint64_t guid;
    bool in_multicast;
    bool needs_ending;   /* the open table's dialect has a last line */
    bool opensm_endings; /* OpenSM's tables in this file have one */
    bool is_fdbs, is_diagnostic;
    bool has_failed;   /* the tool's error line follows the last entry */
    uint32_t last_lid; /* of the heading's range; 0 if it gives none */
    uint32_t entries, top_lid, earlier_top_lid;
};

/* Moves past the first `word` in the rest of the line. */
static bool scan_past(const char **at, const char *word)
{
    const char *found = memmem(*at, line_end(*at) - *at, word, strlen(word));
    if (found)
        *at = found + strlen(word);
    return found != NULL;
}

/* The same for two words, with any blanks between them. */
static bool scan_past_pair(const char **at, const char *first, const char *second)
{
    const char *end = line_end(*at);
    for (const char *c = *at; (c = memmem(c, end - c, first, strlen(first)));) {
        c += strlen(first);
        if (scan_literal(&c, second)) {
            *at = c;
            return true;
        }
    }
    return false;
}

bool is_forwarding_text(const char *text)
{
    const char *first = text + strspn(text, " \t\n");
    return !scan_past(&first, "in_port") &&
           (strstr(text, "Unicast") || strstr(text, "dump_ucast_routes:"));
}

static bool ends_field(char c)
{
    return strchr(" \t\n:)#\xc2", c) != NULL;
}

/* A tool fails between blocks, so one that has begun the last block has printed all of it. It never
 * asks for a block that has only the last LID. */
static bool has_all_entries(const struct line_reader *reader, const char *end)
{
    uint32_t last = reader->last_lid;
    if (!last || !reader->entries)
        return false;
    if (reader->is_diagnostic && reader->has_failed)
        return reader->top_lid / BLOCK_LIDS >= (last - 1) / BLOCK_LIDS;
    return reader->top_lid >= last && end[-1] == '\n';
}

static weft_status close_table(struct line_reader *reader, const char *at, weft_error *error)
{
    if (reader->heading && reader->needs_ending && !has_all_entries(reader, at))
        return file_fail(reader->file, at, error,
                         CUT_SHORT "that of switch " GUID_FORMAT " stops after %u entries, without "
                                   "its line 'lids dumped'" REMEDY "dump them again",
                         reader->guid, reader->entries);
    reader->heading = NULL;
    return WEFT_OK;
}

static struct span heading_name(const char *at)
{
    const char *end = line_end(at), *close = memrchr(at, ')', end - at);
    if (!scan_literal(&at, "(") || !close)
        return (struct span){0};
    bool quoted = close - at >= 2 && *at == '\'' && close[-1] == '\'';
    return (struct span){at + quoted, close - at - (quoted ? 2 : 0)};
}

/* "[0x0-0x40]" from the diagnostics, and "[0-64]" from OpenSM. */
static uint32_t scan_last_lid(const char *at, bool *is_hex)
{
    uint64_t hex;
    uint32_t decimal;
    if (!scan_literal(&at, "[") || !scan_hex(&at, &hex) || !scan_literal(&at, "-"))
        return 0;
    *is_hex = scan_literal(&at, "0x");
    if (*is_hex)
        return scan_hex(&at, &hex) && hex < LID_COUNT ? hex : 0;
    return scan_decimal(&at, &decimal) && decimal < LID_COUNT ? decimal : 0;
}

/* `at` is past the words that mark the dialect. */
static weft_status read_heading(struct line_reader *reader, const char *start, const char *at,
                                bool is_fdbs, weft_error *error)
{
    TRY(close_table(reader, start, error));
    struct table_line line = {reader->file, start, .is_heading = true};
    bool is_hex = false;
    reader->last_lid = is_fdbs ? 0 : scan_last_lid(at, &is_hex);
    line.omitted_lid = is_hex && reader->last_lid % BLOCK_LIDS == 0 ? reader->last_lid : 0;
    const char *lid = at;
    if (!scan_past(&at, is_fdbs ? "Switch" : "guid") || !scan_hex(&at, &line.guid) || !*at)
        return file_fail(reader->file, at, error, "%sexpected the switch's GUID",
                         *line_end(at) ? "" : CUT_SHORT);
    if (scan_past_pair(&lid, "switch", "Lid") && lid < at)
        scan_decimal(&lid, &line.lid);
    line.name = heading_name(at);
    reader->heading = start;
    reader->guid = line.guid;
    reader->is_fdbs = is_fdbs;
    reader->needs_ending = !is_fdbs && reader->opensm_endings;
    reader->in_multicast = reader->is_diagnostic = false;
    reader->earlier_top_lid = reader->top_lid;
    reader->entries = reader->top_lid = 0;
    return reader->visit(reader->data, &line, error);
}

static weft_status bad_entry(const struct line_reader *reader, const char *at, const char *expected,
                             weft_error *error)
{
    if (!*line_end(at))
        return file_fail(reader->file, at, error, CUT_SHORT "the last line stops within %s",
                         expected);
    return file_fail(reader->file, at, error,
                     "expected %s" REMEDY
                     "if a message got into the line, dump the tables again without standard error",
                     expected);
}

static weft_status read_entry(struct line_reader *reader, const char *start, weft_error *error)
{
    struct table_line line = {reader->file, start, .port = NO_PATH};
    const char *at = start;
    uint64_t lid = 0;
    bool has_lid = scan_hex(&at, &lid);
    if (reader->in_multicast || lid > UINT16_MAX)
        return WEFT_OK;
    if (!reader->heading)
        return file_fail(reader->file, start, error,
                         CUT_SHORT "this entry has no line above it that names its switch");
    scan_literal(&at, ":");
    scan_end(&at);
    const char *digits = at;
    if (!has_lid || (!scan_literal(&at, "UNREACHABLE") && !scan_decimal(&at, &line.port)) ||
        line.port > NO_PATH || !ends_field(*at) || (!*at && at - digits < PORT_DIGITS))
        return bad_entry(reader, digits, "a decimal port from 0 to 255", error);
    if (scan_past(&at, "portguid")) {
        scan_literal(&at, "0x");
        digits = at;
        if (!scan_hex(&at, &line.guid) || !ends_field(*at) || (!*at && at - digits < GUID_DIGITS))
            return bad_entry(reader, digits, "a port's GUID", error);
    }
    reader->entries++;
    reader->has_failed = false;
    reader->top_lid = MAX(reader->top_lid, lid);
    line.lid = lid;
    return lid && lid < LID_COUNT ? reader->visit(reader->data, &line, error) : WEFT_OK;
}

/* OpenSM's last line gives the highest LID; the diagnostics' gives the number of entries. */
static void read_ending(struct line_reader *reader, const char *at)
{
    uint32_t count;
    if (!reader->heading || !scan_decimal(&at, &count))
        return;
    bool counts_entries = scan_literal(&at, "valid");
    if (counts_entries && count != reader->entries && reader->warn)
        context_warn(reader->context,
                     "the table of switch " GUID_FORMAT " has %u entries but says %u: it was "
                     "edited or cut short",
                     reader->guid, reader->entries, count);
    reader->opensm_endings |= !counts_entries && !reader->is_diagnostic;
    reader->heading = NULL;
}

static weft_status read_line(struct line_reader *reader, const char *start, weft_error *error)
{
    const char *at = start;
    if (scan_literal(&at, "0x"))
        return read_entry(reader, at - 2, error);
    if (*at == '#')
        return WEFT_OK;
    if (scan_past_pair(&at, "Unicast", "lids") && memchr(at, '[', line_end(at) - at))
        return read_heading(reader, start, at, false, error);
    if (scan_past(&at, "dump_ucast_routes:") && scan_literal(&(const char *){at}, "Switch"))
        return read_heading(reader, start, at, true, error);
    if (scan_past_pair(&at, "Multicast", "mlids")) {
        reader->in_multicast = true;
        return close_table(reader, start, error);
    }
    if (scan_past_pair(&at, "lids", "dumped"))
        read_ending(reader, start);
    else if (!reader->is_fdbs && scan_literal(&at, "Lid") && scan_literal(&at, "Out"))
        reader->needs_ending = reader->is_diagnostic = true;
    else if (scan_past(&at, "iberror"))
        reader->has_failed = true;
    return WEFT_OK;
}

static weft_status read_file(struct line_reader *reader, weft_error *error)
{
    const text_file *file = reader->file;
    for (const char *at = file->text; *at; at = line_after(at)) {
        TRY(read_line(reader, at, error));
        if (reader->heading == at && !context_progress(reader->context, "reading tables",
                                                       (double)(at - file->text) / file->length))
            return weft_interrupted(error);
    }
    bool stops_early = reader->heading && reader->top_lid < reader->earlier_top_lid;
    TRY(close_table(reader, file->text + file->length, error));
    if (reader->warn && stops_early)
        context_warn(reader->context,
                     "%s may be cut short: its last table stops at LID %u, and the one before "
                     "goes on to %u",
                     file->path, reader->top_lid, reader->earlier_top_lid);
    return WEFT_OK;
}

weft_status visit_table_lines(const table_files *files, const weft_context *context, bool warn,
                              line_visitor *visit, void *data, weft_error *error)
{
    struct line_reader reader = {NULL, context, warn, visit, data};
    for (size_t i = 0; i < files->count; i++) {
        reader.file = &files->items[i];
        reader.in_multicast = false;
        TRY(read_file(&reader, error));
    }
    return WEFT_OK;
}

static weft_status note_switch(void *data, const struct table_line *line, weft_error *error)
{
    uint64_t *guid = data;
    if (!line->is_heading)
        return WEFT_OK;
    *guid = !*guid || *guid == line->guid ? line->guid : 0;
    return *guid ? WEFT_OK : weft_interrupted(error);
}

/* What is wrong with the file is reported when it is read as a table. */
uint64_t forwarding_sole_switch(const text_file *file)
{
    uint64_t guid = 0;
    read_file(&(struct line_reader){file, NULL, false, note_switch, &guid}, NULL);
    return guid;
}
