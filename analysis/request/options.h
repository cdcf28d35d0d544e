/* An option is declared once, in a table that checking, help, the reference and Python all read. */
#ifndef WEFT_ANALYSIS_REQUEST_OPTIONS_H
#define WEFT_ANALYSIS_REQUEST_OPTIONS_H

#include "base/error.h"
#include "base/values/quantity.h"

#include <weft/commands.h>

enum field_type {
    NO_FIELD,
    FIELD_BOOL,
    FIELD_TEXT,
    FIELD_LIST,
    FIELD_32_BITS,
    FIELD_64_BITS,
    FIELD_REAL,
};

/** A group of options ends with an entry that has no name. */
struct option {
    const char *name;
    weft_option_type type;
    const char *placeholder;
    const char *help;
    double least, most;           /* of a number */
    weft_info (*choices)(size_t); /* listed by help */
    char letter;
    /** Of a text that holds numbers, with or without a unit. If it also has a range, it is checked
     * and stored as a real is, and `example` is for the message. */
    enum dimension dimension;
    const char *example;
    bool several; /* such numbers, separated by commas. A field gets the first */
    enum field_type field_type;
    size_t offset;
};

/** In an option's entry: the field that options_fill() sets. All of a group's are in one struct. */
#define FIELD(type, member)                                                                        \
    .offset = offsetof(type, member),                                                              \
    .field_type = _Generic(((type *)0)->member, bool : FIELD_BOOL, const char * : FIELD_TEXT,      \
                           const char *const * : FIELD_LIST, int : FIELD_32_BITS, unsigned : FIELD_32_BITS,             \
                           unsigned long : sizeof(long) == 8 ? FIELD_64_BITS : FIELD_32_BITS,      \
                           unsigned long long : FIELD_64_BITS, double : FIELD_REAL)

extern const struct option common_options[];

/** Sets the fields of those options of a group that were given. One that has the same name in
 * another group does not count. */
void options_fill(const weft_request *call, const struct option *group, void *target);

/** The name of the first option of the group that was given, or NULL. */
const char *options_given(const weft_request *call, const struct option *group);

/** An option that was not given, or that the command does not take, is false, NULL or `otherwise`.
 */
bool option_flag(const weft_request *call, const char *name);
const char *option_text(const weft_request *call, const char *name);
const char *const *option_list(const weft_request *call, const char *name);
uint64_t option_integer(const weft_request *call, const char *name, uint64_t otherwise);
double option_real(const weft_request *call, const char *name, double otherwise);

/** The items of a list, split at commas and without blanks around them; NULL if it was not given.
 * The caller frees them. */
GStrv option_items(const weft_request *call, const char *name);

/** All the numbers of an option that takes several. NULL, with a count of 0, if it was not given.
 */
const double *option_reals(const weft_request *call, const char *name, size_t *count);

/** Whether weft_request_set() would take `word` as this option's value. */
weft_status option_check(const struct option *option, const char *word, weft_error *error);

const struct option *option_in(const struct option *group, const char *name);

struct command;

/** The command's own options, in the order of its help; NULL past the last. */
const struct option *command_option(const struct command *command, size_t index);

/** Whether this group of options is among the command's. */
bool command_takes(const struct command *command, const struct option *group);

GPtrArray *option_values_create(void);

#endif
