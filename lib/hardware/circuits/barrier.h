/* The barrier's hardware: a unit in each router, registers at each endpoint, and two wires beside
 * each channel. Together they are the module `weft_barrier_network`. */
#ifndef WEFT_HARDWARE_CIRCUITS_BARRIER_H
#define WEFT_HARDWARE_CIRCUITS_BARRIER_H

#include "hardware/verilog/verilog.h"
#include "multicast/collectives/collective.h"

/** In the order of rtl/weft_barrier_unit.v. */
enum barrier_mask {
    INWARD_CHILDREN,
    INWARD_PARENT,
    OUTWARD_PARENT,
    OUTWARD_CHILDREN,
    BARRIER_MASKS,
};

extern const char *const barrier_mask_names[BARRIER_MASKS];

enum {
    GENERATION_BITS = 8
};

/** A register's number or a bit's, as rtl/weft_barrier_registers.v has it. */
struct barrier_name {
    const char *name;
    unsigned number;
    const char *meaning;
};

/* Each ends with one that has no name. */
extern const struct barrier_name barrier_registers[], barrier_bits[];

/** A plan as the units hold it. A word of a mask has the address {vertex, mask, word}. */
struct barrier_masks {
    const weft_collective *plan;
    unsigned word_bits;
    uint32_t *words; /* by address */
    bool *is_member; /* by endpoint */
};

/** WEFT_UNSUPPORTED if a router has several units in one tree. O(vertices * radix). */
weft_status barrier_masks_init(struct barrier_masks *masks, const weft_collective *plan,
                               pool *owner, weft_error *error);

static inline size_t barrier_mask_address(const struct barrier_masks *masks, uint32_t vertex,
                                          enum barrier_mask mask)
{
    return ((size_t)vertex * BARRIER_MASKS + mask) << masks->word_bits;
}

/** The width of a word's number in the widest router's mask. O(vertices). */
unsigned barrier_word_bits(const weft_network *network);

static inline unsigned barrier_address_bits(const weft_network *network)
{
    return index_bits(network->vertex_count) + 2 + barrier_word_bits(network);
}

/** Writes every file of the barrier that the job's options ask for, its test bench too. */
weft_status barrier_write(const struct verilog *job, weft_error *error);

/** The declarations of the barrier's ports, each after a comma. */
void barrier_write_ports(const weft_network *network, FILE *stream);

/** An instance of `weft_barrier_network`, for a module that has those ports. */
void barrier_write_instance(FILE *stream);

/** Connects those ports of an instance to nets of the same names, after a comma. */
void barrier_write_connections(FILE *stream);

/** How weft_barrier.h starts, by which a later design knows it. */
#define BARRIER_DRIVER_MARK "/* The barrier unit's registers, from Weft."

weft_status barrier_write_driver(const struct verilog *job, const struct barrier_masks *masks,
                                 weft_error *error);
weft_status barrier_write_bench(const struct verilog *job, const struct barrier_masks *masks,
                                weft_error *error);

#endif
