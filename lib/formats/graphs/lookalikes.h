/* Telling edge lists from the files that resemble them. */
#ifndef WEFT_FORMATS_LOOKALIKES_H
#define WEFT_FORMATS_LOOKALIKES_H

#include "formats/graphs/listing.h"

/** For a file that no reader recognises: what it resembles and what to do about it, or NULL. */
const char *file_looks_like(const text_file *file);

/** Refuses a title, from `title` up to `end`, that gives the roles of vertices. */
weft_status edges_check_title(const text_file *file, const char *title, const char *end,
                              weft_error *error);

/** Refuses links that are more likely settings, roles or the rows of a matrix. */
weft_status edges_check_links(const listing *list, bool has_words, weft_error *error);

#endif
