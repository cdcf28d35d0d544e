/* Text from a function that writes to a stream. */
#ifndef WEFT_BASE_FILES_CAPTURE_H
#define WEFT_BASE_FILES_CAPTURE_H

#include "base/error.h"

/** The status of `call`, which writes to the stream `captured`. The caller frees `*text`. */
#define CAPTURE(text, error, call)                                                                 \
    ({                                                                                             \
        size_t captured_size;                                                                      \
        FILE *captured = open_memstream(text, &captured_size);                                     \
        weft_status capture_status = captured ? (call) : WEFT_SYSTEM;                              \
        captured &&fclose(captured) == 0 ? capture_status : weft_out_of_memory(error);             \
    })

#endif
