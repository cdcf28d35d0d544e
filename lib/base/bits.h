/* Counting bits. */
#ifndef WEFT_BASE_BITS_H
#define WEFT_BASE_BITS_H

#include <glib.h>
#include <stdint.h>

/** The bits that it takes to tell `count` things apart. */
static inline unsigned bits_for(uint32_t count)
{
    return count > 1 ? g_bit_storage(count - 1) : 0;
}

#endif
