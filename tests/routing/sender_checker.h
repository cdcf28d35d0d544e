/* Judges a sequence of OpenSM folders from the files alone, for senders that keep every service
 * level that they were ever given. Of the library it uses only the fabric's wiring and numbers. */
#ifndef WEFT_TESTS_ROUTING_SENDER_CHECKER_H
#define WEFT_TESTS_ROUTING_SENDER_CHECKER_H

#include "tests/support/support.h"

struct sender_findings {
    unsigned unsafe_steps; /* in which the switches can form a loop or a dependency cycle */
    unsigned relevelled;   /* paths that were given more than one level */
};

/** A sender may fetch a record from any stage, or not. Only after folder number `refresh_after`,
 * unless that is 0, do the senders whose routes arrive give up their other levels. */
struct sender_findings check_senders(const weft_network *fabric, const char *const *folders,
                                     size_t count, size_t refresh_after);

#endif
