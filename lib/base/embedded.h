/* Files that the build puts into the library or the program, with embed.sh. */
#ifndef WEFT_BASE_EMBEDDED_H
#define WEFT_BASE_EMBEDDED_H

/** A list of these ends with one that has no name. */
struct embedded_file {
    const char *name; /* without its folder and its ending */
    const unsigned char *text;
};

#endif
