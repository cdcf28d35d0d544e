/* The multicast forwarding tables of InfiniBand switches: a mask of ports for each multicast LID.
 */
#ifndef WEFT_FORMATS_MCFDBS_H
#define WEFT_FORMATS_MCFDBS_H

#include "base/files/text.h"
#include "formats/tables/table_formats.h"
#include "multicast/proofs/audit.h"

/** Whether the text has a switch's heading in one of the dialects, or nothing at all. */
bool is_mcfdbs_text(const char *text);

/** The GUID of the switch whose masks the file holds; 0 if it has those of several, or none. */
uint64_t mcfdbs_sole_switch(const text_file *file);

/** Reads masks for the switches of `fabric`, which are matched by GUID. */
weft_status mcfdbs_read(const table_files *files, const weft_network *fabric,
                        const weft_context *context, copy_table *copies, weft_error *error);

/** Writes the folder's mcfdbs, which is empty if `plan` is NULL. WEFT_INFEASIBLE unless the plan is
 * safe and of shared trees on VC 0. */
weft_status mcfdbs_write(const weft_multicast *plan, weft_output *output, const char *folder,
                         weft_error *error);

#endif
