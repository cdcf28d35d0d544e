/* What the files of the igraph adapter share. */
#ifndef WEFT_SOLVERS_IGRAPH_CALL_H
#define WEFT_SOLVERS_IGRAPH_CALL_H

#include "solvers/igraph.h"

#include <igraph.h>

/** Every use of igraph is some `work`, which runs alone, in the C locale, and with errors that
 * neither print nor abort. Work that `reads_input` keeps attributes, and its errors are the
 * input's.
 */
weft_status call_igraph(igraph_error_t (*work)(void *data), void *data, bool reads_input,
                        weft_error *error);

#endif
