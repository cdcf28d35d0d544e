/* A workload that sends a list of messages, and records what became of each. */
#ifndef WEFT_TESTS_SIMULATOR_SCRIPT_H
#define WEFT_TESTS_SIMULATOR_SCRIPT_H

#include "simulator/engine/run.h"
#include "tests/support/support.h"

struct entry {
    uint32_t source;
    struct message message; /* its tag is its place in the script */
    uint64_t arrived;       /* or NEVER */
    uint32_t hops;
};

struct script {
    struct workload workload;
    GArray *entries;
    uint32_t *unsent; /* by endpoint: where to look for its next entry */
    uint32_t longest;
};

typedef struct script test_script;

struct script *script_create(const weft_network *network);
void script_destroy(struct script *script);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(test_script, script_destroy)

/** An endpoint sends its messages in the order in which they were added. */
void script_add(struct script *script, uint64_t created, uint32_t source, uint32_t destination,
                uint32_t flits);

static inline struct entry *script_entry(const struct script *script, uint32_t index)
{
    return &g_array_index(script->entries, struct entry, index);
}

/** A run at cycle 0. It fails the test if a message arrives twice, or changed. */
struct run *script_start(struct script *script, const weft_simulator *simulator, uint64_t seed);

/** A safe table by this route, or by the default engine for NULL. */
weft_table *proven_table(const weft_network *network, const char *route);

enum {
    LONGEST_PATH = 64
};

struct path {
    weft_hop hops[LONGEST_PATH];
    size_t length;
    uint32_t router_hops;
};

/** The table's path between two endpoints, by the first of any alternatives. */
struct path table_path(const weft_table *table, uint32_t source, uint32_t destination);

#endif
