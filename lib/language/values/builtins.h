/* The built-in functions that have files of their own. builtins.c has the table of them all. */
#ifndef WEFT_LANGUAGE_VALUES_BUILTINS_H
#define WEFT_LANGUAGE_VALUES_BUILTINS_H

#include "language/compiler.h"

#define BUILTIN_FUNCTION(name)                                                                     \
    struct value builtin_##name(compiler *c, const struct node *node,                              \
                                const struct value *arguments, G_GNUC_UNUSED size_t count)

/* fields.c */

BUILTIN_FUNCTION(is_prime_power);
BUILTIN_FUNCTION(field_add);
BUILTIN_FUNCTION(field_subtract);
BUILTIN_FUNCTION(field_multiply);
BUILTIN_FUNCTION(field_divide);
BUILTIN_FUNCTION(field_exp);
BUILTIN_FUNCTION(field_log);

/* random_graphs.c */

BUILTIN_FUNCTION(random_regular);
BUILTIN_FUNCTION(random_lift);

/* sizing.c */

BUILTIN_FUNCTION(ceil_div);
BUILTIN_FUNCTION(ceil_root);
BUILTIN_FUNCTION(even_shape);

#endif
