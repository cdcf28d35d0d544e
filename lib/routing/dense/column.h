/* What every vertex does with packets for one address, gathered input by input and then boiled
 * down to a default and its exceptions. */
#ifndef WEFT_ROUTING_DENSE_COLUMN_H
#define WEFT_ROUTING_DENSE_COLUMN_H

#include "routing/dense/dense.h"

struct column_answer {
    uint32_t first_choice, choice_count;
    uint32_t next; /* at the same vertex, plus one; 0 ends the list */
    uint16_t in_port, in_vc;
};

struct column_entry {
    uint32_t vertex;
    uint32_t first_case, case_count;
};

/** A vertex's one choice for all its inputs. */
struct sole_choice {
    uint32_t vertex;
    weft_choice choice;
};

typedef struct column {
    VECTOR(struct sole_choice) sole_choices;
    /* By vertex, its latest rule of one case. The next address tends to have the same. */
    struct recent_rule {
        weft_choice choice;
        uint32_t entry; /* 0 if there is none yet */
    } * recent;
    uint32_t *first_answer; /* by vertex, plus one */
    VECTOR(struct column_entry) entries;
    VECTOR(struct column_answer) answers;
    VECTOR(weft_choice) choices;
    VECTOR(struct rule_case) cases;
    bool exhausted;
} column;

weft_status column_prepare(column *draft, const weft_network *network, weft_error *error);

/** Records the choices for one input, whose port or VC may be WEFT_ANY if it is so for all the
 * vertex's inputs. Inputs that are never recorded may end up with any answer. */
void column_add(column *draft, uint32_t vertex, unsigned in_port, unsigned in_vc,
                const weft_choice *choices, size_t count);

/** Writes the entries, always to the same table, and empties the column. Threads may do so at once.
 */
weft_status column_store(column *draft, dense_table *table, uint32_t address, weft_error *error);

void column_clear(column *draft);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(column, column_clear)

#endif
