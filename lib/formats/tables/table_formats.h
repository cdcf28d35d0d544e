/* The formats of routing tables. Adding one is a file with its descriptor, a line here and a line
 * in table_formats.c. */
#ifndef WEFT_FORMATS_TABLE_FORMATS_H
#define WEFT_FORMATS_TABLE_FORMATS_H

#include "base/files/text.h"
#include "routing/table.h"

#include <weft/tables.h>

struct table_format {
    const char *name;
    const char *summary;
    bool needs_fabric;
    /* Says why the format cannot express a table. NULL if it can express any. */
    weft_status (*check)(const weft_table *table, weft_error *error);
    /* It is given the path, not a stream, since a format may be a folder of files. */
    weft_status (*write)(const weft_table *table, const weft_table_write_options *options,
                         weft_output *output, const char *path, weft_error *error);
    /* Adds the groups of a plan, or none for NULL. NULL if the format has no place for them. */
    weft_status (*write_groups)(const struct weft_multicast *plan, weft_output *output,
                                const char *path, weft_error *error);
    /* How to use the files: what a command does with them, its line, and what else the user must
     * know. All three may be NULL. */
    const char *verb;
    void (*command)(const weft_table *table, unsigned lanes, const char *path, FILE *stream);
    void (*caveats)(const weft_table *table, unsigned lanes, FILE *stream);
    const char *ending; /* of a file's name, unless the format is a folder */
};

/** NULL is the default. */
weft_status table_format_find(const char *name, const struct table_format **format,
                              weft_error *error);

/** Has the commit remove the stages that led to the table that `path` held before. */
void retire_stages(const struct table_format *format, weft_output *output, const char *path);

extern const struct table_format c_table_format;
extern const struct table_format csv_table_format;
extern const struct table_format ibdmchk_table_format;
extern const struct table_format memh_table_format;
extern const struct table_format opensm_table_format;

/** The files that hold one fabric's tables: a single one, or one for each switch. */
typedef struct table_files {
    const char *path; /* of the single file, or of the folder */
    text_file *items;
    size_t count;
    GPtrArray *names; /* owns the items' paths */
} table_files;

/** Reads a file, or else those of a folder's files that hold the table of one switch each. */
weft_status table_files_read(const char *path, bool multicast, const weft_context *context,
                             table_files *files, weft_error *error);

void table_files_clear(table_files *files);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(table_files, table_files_clear)

/** Adds to `paths`, which owns them, every file of a folder that holds unicast tables, or else
 * multicast tables. Those with the usual names come first, and the rest are known by their text.
 * Files that hold the table of one switch each count as one, with the folder as its path. */
weft_status tables_find(const char *folder, bool multicast, GPtrArray *paths, weft_error *error);

/** Opens unicast tables to check them and for nothing else, since a LID that dump_fts left out then
 * does not count against them. `folder` is NULL, or the one in which `path` was found, which then
 * gives the LIDs and service levels. */
weft_status table_open_for_audit(const weft_network *network, const char *path, const char *folder,
                                 const weft_context *context, weft_table **table,
                                 weft_error *error);

/** Refuses a folder in which a run has left another network's tables that writing `format` would
 * not replace. The commit of `output` fails if such tables arrive in the meantime. */
weft_status table_claim_folder(const weft_table *table, const char *format, const char *folder,
                               const weft_context *context, weft_output *output, weft_error *error);

/** Whether the text has the header of routes.csv, or that of multicast.csv. */
bool is_table_csv(const text_file *file);
bool is_multicast_csv(const text_file *file);

/** As weft_table_open(), but the network may have gained vertices, to which no route then leads. */
weft_status table_open_for_repair(const weft_network *network, const char *path,
                                  const weft_context *context, weft_table **table,
                                  weft_error *error);

/** Fills a table from routes.csv, without checking it. For `may_grow` see network_match_table(). */
weft_status table_read_csv(const text_file *file, const weft_network *network, bool may_grow,
                           const weft_context *context, weft_table **table, weft_error *error);

/** A sentence for the head of a generated file, on what the check found. */
const char *table_standing(const weft_table *table);

#endif
