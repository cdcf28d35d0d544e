/* Writes weft_barrier.h, for a driver of the barrier's registers. */
#include "base/c_string.h"
#include "base/error.h"
#include "hardware/circuits/barrier.h"

const struct barrier_name barrier_registers[] = {
    {"ENTER", 0, "Any write enters the barrier"},
    {"STATUS", 1, "See the bits below"},
    {"GENERATION", 2, "Counts this endpoint's releases, and wraps round"},
    {"CONTROL", 3, "See the bits below"},
    {0},
};

const struct barrier_name barrier_bits[] = {
    {"STATUS_WAITING", 0, "Entered, and not yet released"},
    {"STATUS_REFUSED", 1, "An entry was ignored; write this bit to clear it"},
    {"CONTROL_MEMBER", 0, "This endpoint may enter"},
    {0},
};

static const char preamble[] = BARRIER_DRIVER_MARK
    "\n"
    " *\n"
    " * `registers` is where this endpoint's four words are mapped, uncached. These functions\n"
    " * order no other memory: put your platform's fences round a barrier. */\n"
    "#ifndef WEFT_BARRIER_H\n#define WEFT_BARRIER_H\n\n"
    "#ifdef __KERNEL__\n#include <linux/types.h>\n#else\n#include <stdint.h>\n#endif\n\n";

static const char functions[] =
    "\n/* Returns 0, or -1 if this endpoint is no member or is still in a barrier. */\n"
    "static inline int weft_barrier_enter(volatile uint32_t *registers)\n{\n"
    "    registers[WEFT_BARRIER_ENTER / 4] = 1;\n"
    "    if (!(registers[WEFT_BARRIER_STATUS / 4] & WEFT_BARRIER_STATUS_REFUSED))\n"
    "        return 0;\n"
    "    registers[WEFT_BARRIER_STATUS / 4] = WEFT_BARRIER_STATUS_REFUSED;\n"
    "    return -1;\n}\n\n"
    "/* Whether this endpoint has left the barrier that it last entered. */\n"
    "static inline int weft_barrier_poll(const volatile uint32_t *registers)\n{\n"
    "    return !(registers[WEFT_BARRIER_STATUS / 4] & WEFT_BARRIER_STATUS_WAITING);\n}\n\n"
    "/* Returns 0 on leaving, or -1 after `polls` polls, still in the barrier. 0 is no limit. */\n"
    "static inline int weft_barrier_wait(const volatile uint32_t *registers, uint32_t polls)\n{\n"
    "    while (!weft_barrier_poll(registers)) {\n"
    "        if (polls && !--polls)\n"
    "            return -1;\n"
    "    }\n"
    "    return 0;\n}\n\n"
    "static inline uint32_t weft_barrier_generation(const volatile uint32_t *registers)\n{\n"
    "    return registers[WEFT_BARRIER_GENERATION / 4];\n}\n\n"
    "/* The next two change a tree. No endpoint of the old tree or the new may be in a barrier. "
    "*/\n"
    "static inline void weft_barrier_set_member(volatile uint32_t *registers, int member)\n{\n"
    "    registers[WEFT_BARRIER_CONTROL / 4] = member ? WEFT_BARRIER_CONTROL_MEMBER : 0;\n}\n\n"
    "/* `masks` is where the network's one mask port is mapped, and `router` a vertex number.\n"
    " * Port p is bit p % 32 of word p / 32, as `weft collective barrier` writes it. */\n"
    "static inline void weft_barrier_set_mask(volatile uint32_t *masks, uint32_t router,\n"
    "                                         uint32_t mask, uint32_t word, uint32_t value)\n{\n"
    "    masks[(router * WEFT_BARRIER_MASKS + mask) * WEFT_BARRIER_MASK_WORDS + word] = value;\n"
    "}\n\n#endif\n";

static void write_map(const struct barrier_masks *masks, FILE *stream)
{
    fputs("\n/* Offsets in bytes. */\n", stream);
    for (const struct barrier_name *word = barrier_registers; word->name; word++)
        fprintf(stream, "#define WEFT_BARRIER_%s 0x%xu /* %s */\n", word->name, 4 * word->number,
                word->meaning);
    fputc('\n', stream);
    for (const struct barrier_name *bit = barrier_bits; bit->name; bit++)
        fprintf(stream, "#define WEFT_BARRIER_%s 0x%xu /* %s */\n", bit->name, 1u << bit->number,
                bit->meaning);
    fprintf(stream, "#define WEFT_BARRIER_GENERATION_BITS %d\n\n/* A router's masks. */\n",
            GENERATION_BITS);
    for (enum barrier_mask mask = 0; mask < BARRIER_MASKS; mask++)
        fprintf(stream, "#define WEFT_BARRIER_%s %uu\n", barrier_mask_names[mask], mask);
    fprintf(stream, "#define WEFT_BARRIER_MASKS %du\n#define WEFT_BARRIER_MASK_WORDS %uu\n",
            BARRIER_MASKS, 1u << masks->word_bits);
}

weft_status barrier_write_driver(const struct verilog *job, const struct barrier_masks *masks,
                                 weft_error *error)
{
    const weft_network *network = job->circuit.network;
    g_autofree char *path = g_build_filename(job->folder, "weft_barrier.h", NULL);
    FILE *stream;
    TRY(weft_output_open(job->output, path, &stream, error));
    fputs(preamble, stream);
    fputs("#define WEFT_BARRIER_NETWORK ", stream);
    write_c_string(stream, network->name);
    fprintf(stream,
            "\n#define WEFT_BARRIER_ENDPOINTS %uu\n#define WEFT_BARRIER_VERTICES %uu\n\n"
            "/* The tree after a reset. */\n#define WEFT_BARRIER_MEMBERS %zuu\n"
            "#define WEFT_BARRIER_ROOT ",
            network->endpoint_limit, network->vertex_count, masks->plan->summary.members);
    write_c_string(stream, weft_vertex_name(network, masks->plan->summary.root));
    fputc('\n', stream);
    write_map(masks, stream);
    fputs(functions, stream);
    return WEFT_OK;
}
