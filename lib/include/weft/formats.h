/* Networks from calls, descriptions and files, and back to files. */
#ifndef WEFT_FORMATS_H
#define WEFT_FORMATS_H

#include <stdio.h>
#include <weft/routing.h>

typedef struct weft_open_options {
    const weft_context *context;
    /** One of weft_reader_info(). NULL goes by the file's extension or first lines. */
    const char *format;
    /** A description's parameters, each as "name=value". Ends with NULL. */
    const char *const *parameters;
    /** Accepts a fabric dump that was cut short. */
    bool partial;
    /** One of weft_technology_info(), whatever the network itself says; or NULL. */
    const char *technology;
    /** Unless 0, the bandwidth of every cable. */
    double link_gbps;
} weft_open_options;

#define WEFT_OPEN_OPTIONS_INIT                                                                     \
    {                                                                                              \
        .context = NULL                                                                            \
    }

/** Makes a network from a call such as "mesh(8, 8)" or from a file; "-" is standard input, and
 * "my.weft:cluster(leaves = 8)" calls a network of a description. A name that could be either is
 * the file if there is one. O(E log E) at most. */
WEFT_API weft_status weft_network_open(const char *name, const weft_open_options *options,
                                       weft_network **network, weft_error *error);

typedef struct weft_write_options {
    const weft_context *context;
    /** One of weft_writer_info(). NULL is "json". */
    const char *format;
    /** The network's routes, for a format that carries them. NULL is weft_route()'s default. */
    const weft_table *table;
} weft_write_options;

#define WEFT_WRITE_OPTIONS_INIT                                                                    \
    {                                                                                              \
        .context = NULL                                                                            \
    }

/** Writes a network. A format that cannot represent it gives WEFT_UNSUPPORTED before anything is
 * written, and one that leaves something out warns. O(V log V + E log E) at most,
 * but O(endpoints^2 * hops) with routes. */
WEFT_API weft_status weft_network_write(const weft_network *network,
                                        const weft_write_options *options, FILE *stream,
                                        weft_error *error);

/** Whether a table is worth making: WEFT_INVALID if the format carries no routes, and WEFT_LIMIT if
 * the network has too many for it. O(1). */
WEFT_API weft_status weft_writer_check_routes(const weft_network *network,
                                              const weft_write_options *options, weft_error *error);

/** The writer for files with the extension of `path`, or NULL if there is none. */
WEFT_API const char *weft_writer_for_path(const char *path);

WEFT_API weft_info weft_reader_info(size_t index);
WEFT_API weft_info weft_writer_info(size_t index);

#endif
