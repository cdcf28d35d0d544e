/* The descriptions in topologies/, which the build embeds. */
#ifndef WEFT_LANGUAGE_FAMILIES_H
#define WEFT_LANGUAGE_FAMILIES_H

#include "base/embedded.h"

#include <weft/families.h>

extern const struct embedded_file embedded_families[];

/** NULL if there is no such family. */
const char *family_text(const char *name);

#endif
