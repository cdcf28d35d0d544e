/* What `weft build` may do to the files that its folder already holds. */
#ifndef WEFT_ANALYSIS_COMMANDS_BUILD_FOLDER_H
#define WEFT_ANALYSIS_COMMANDS_BUILD_FOLDER_H

#include "analysis/request/request.h"

#define GROUPS_DIGEST_KEY "groups_sha256"

/** A file that is kept already says what this run would write, and is left as it is. */
typedef struct build_folder {
    const char *path;
    char *groups_text;
    char *groups_digest; /* of groups.csv after this run; NULL if that is the user's own file */
    bool keeps_network, keeps_routes, keeps_groups;
} build_folder;

/** Refuses, before any work, a folder in which an input would be lost, or a groups.csv that no
 * build wrote. The commit checks the latter again. */
weft_status build_folder_open(const weft_request *call, const char *path,
                              const weft_network *network, const weft_groups *groups,
                              build_folder *folder, weft_error *error);

/** Keeps or refuses the files that have been read since, as --tables has. */
weft_status build_folder_keep_inputs(const weft_request *call, build_folder *folder,
                                     const weft_network *network, weft_error *error);

void build_folder_clear(build_folder *folder);

#endif
