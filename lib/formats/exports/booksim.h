/* The writer of BookSim's anynet files. graphs/booksim.c has the reader and the descriptor. */
#ifndef WEFT_FORMATS_EXPORTS_BOOKSIM_H
#define WEFT_FORMATS_EXPORTS_BOOKSIM_H

#include "formats/formats.h"

weft_status write_anynet(const weft_network *network, const weft_write_options *options,
                         FILE *stream, weft_error *error);

#endif
