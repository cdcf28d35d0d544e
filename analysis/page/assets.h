/* The style sheet and the scripts, which the build puts into the program with embed.sh. */
#ifndef WEFT_ANALYSIS_PAGE_ASSETS_H
#define WEFT_ANALYSIS_PAGE_ASSETS_H

#include "base/embedded.h"

/* Each ends with a file that has no name. */
extern const struct embedded_file page_styles[], page_scripts[];

#endif
