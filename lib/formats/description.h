/* What opening a description needs besides its format. */
#ifndef WEFT_FORMATS_DESCRIPTION_H
#define WEFT_FORMATS_DESCRIPTION_H

#include "language/language.h"

/** Reads any format but a description, which has `import` for that. */
network_reader read_used_file;

#endif
