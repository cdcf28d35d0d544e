/* Changing the tables of a network that is in use. */
#ifndef WEFT_TRANSITION_H
#define WEFT_TRANSITION_H

#include <weft/tables.h>

/** Tables to load in turn. While routers take a stage, in any order, there is no forwarding loop
 * and no dependency cycle. A stage may start once every router holds the one before, and the
 * packets that were sent before then have left the network. */
typedef struct weft_transition {
    /** From 1 to 33 tables. The last is the new table itself, and is borrowed. The others may lack
     * entries, and a router must drop a packet for which it has none. */
    const weft_table *const *stages;
    size_t stage_count;
    /** Pairs of endpoints that arrive on the previous table, and may lose packets during some
     * stage. No bound says that fewer are impossible. */
    uint64_t interrupted_pairs;
    /** The same for a fabric's other routes. */
    uint64_t interrupted_others;
    /** False if the previous table could itself loop or deadlock. Then the first stage adds no such
     * hazard and removes them all, so the proof holds once that is loaded. */
    bool starts_safe;
    /** The most VC classes of any stage or of the previous table. Each must keep buffers of its own
     * throughout. */
    unsigned vcs;
    /** 0 if every sender of a fabric keeps its service level. Otherwise the number, from 1, of the
     * stage that changes the levels and no port. Every sender must then fetch its path records
     * again, before any further stage is loaded. The proof lets each have either level meanwhile.
     */
    size_t refresh_after;
} weft_transition;

/** Plans and proves a way between two tables for the same network, which always exists unless
 * `table` is not proven free of deadlock. That is WEFT_INFEASIBLE. A few walks of all routes for
 * each stage, and a search for each entry that changes. */
WEFT_API weft_status weft_plan_transition(const weft_table *previous, const weft_table *table,
                                          const weft_context *context, weft_transition **transition,
                                          weft_error *error);

WEFT_API void weft_transition_destroy(weft_transition *transition);

/** As weft_table_write(), for every stage. The last goes to `path`. The others are numbered from 1
 * in the folder PATH.stages, or PATH/stages for InfiniBand's formats. Stages that an earlier run
 * left there are replaced or removed. One that has been edited is WEFT_INVALID, and so is any other
 * file in their way, or a `path` that is no place for a file, such as standard output, if there are
 * several stages. */
WEFT_API weft_status weft_transition_write(const weft_transition *transition,
                                           const weft_table_write_options *options,
                                           weft_output *output, const char *path,
                                           weft_error *error);

/** Where that puts the stage with this index; NULL if there is no such place. free() it. */
WEFT_API char *weft_transition_path(const weft_transition *transition, size_t index,
                                    const char *format, const char *path);

#endif
