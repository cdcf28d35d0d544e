/* What the program needs of table files beyond <weft/tables.h>. */
#ifndef WEFT_FORMATS_TABLES_TABLE_FOLDER_H
#define WEFT_FORMATS_TABLES_TABLE_FOLDER_H

#include <glib.h>
#include <weft/tables.h>

/** Adds to `paths`, which owns them, every file of a folder that holds unicast tables, or else
 * multicast tables. Those with the usual names come first, and the rest are known by their text.
 * Files that hold the table of one switch each count as one, with the folder as its path. */
weft_status weft_tables_find(const char *folder, bool multicast, GPtrArray *paths,
                             weft_error *error);

/** Opens unicast tables to check them and for nothing else, since a LID that dump_fts left out then
 * does not count against them. `folder` is NULL, or the one in which `path` was found, which then
 * gives the LIDs and service levels. */
weft_status weft_table_open_for_audit(const weft_network *network, const char *path,
                                      const char *folder, const weft_context *context,
                                      weft_table **table, weft_error *error);

/** Refuses a folder in which a run has left another network's tables that writing `format` would
 * not replace. The commit of `output` fails if such tables arrive in the meantime. */
weft_status weft_table_claim_folder(const weft_table *table, const char *format, const char *folder,
                                    const weft_context *context, weft_output *output,
                                    weft_error *error);

#endif
