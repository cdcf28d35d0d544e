/* Names as people and spreadsheets spell them, for files in which every mention makes a name. */
#ifndef WEFT_BASE_VALUES_SPELLINGS_H
#define WEFT_BASE_VALUES_SPELLINGS_H

#include "base/names.h"

/** What a name that is not in the table certainly stands for: its other Unicode form if the table
 * has that, or plain digits for 3E+00 and for full-width ones. Else NULL. The caller frees it. */
char *names_respell(const name_table *names, const char *name);

/** names_add() of the name, or of what it stands for. */
uint32_t names_add_typed(name_table *names, const char *name);

#define TWINS_DIFFER "differ only in letter case, blanks, Unicode form or their ending"

/** Two names that were probably meant as one, such as spine and Spine, spine and "spine." or 3 and
 * 3.0, the earlier first. Both are WEFT_NONE if there are none. O(bytes). */
weft_status names_find_twins(const name_table *names, uint32_t twins[2], weft_error *error);

#endif
