/* Routing tables as files. */
#ifndef WEFT_TABLES_H
#define WEFT_TABLES_H

#include <weft/output.h>
#include <weft/routing.h>

/** Reads and checks a table for `network`: routes.csv, or InfiniBand forwarding tables as OpenSM,
 * dump_fts and ibroute print them. A routes.csv says which network it was made for. If that is not
 * `network` but the network.json beside the table, the two are matched by name or GUID; if its
 * addresses are those of neither, the result is WEFT_INVALID. A routes.csv that does not say is
 * taken to be for any network.json beside it. Forwarding tables are matched by GUID, and have the
 * addresses of weft_network_as_fabric() if `network` is not a fabric. A folder stands for the table
 * in it, with any service levels that weft_table_write() put there. Reading is linear in the
 * entries that the file covers. */
WEFT_API weft_status weft_table_open(const weft_network *network, const char *path,
                                     const weft_context *context, weft_table **table,
                                     weft_error *error);

typedef struct weft_table_write_options {
    const weft_context *context;
    /** One of weft_table_writer_info(). NULL is "csv". */
    const char *format;
    /** Writes a table even though its verdict is not safe. */
    bool unsafe;
    /** If not NULL, gets any lines that tell the user how to load what was written. */
    FILE *advice;
    /** If not NULL, a plan for this table whose groups are written with it. Only "ibdmchk" takes
     * one, and only of shared trees on VC 0. Group i gets the multicast LID 0xC000 + i. */
    const struct weft_multicast *multicast;
    /** OpenSM's options keep at least this many virtual lanes apart, even if the table has fewer.
     */
    unsigned lanes;
} weft_table_write_options;

#define WEFT_TABLE_WRITE_OPTIONS_INIT                                                              \
    {                                                                                              \
        .context = NULL                                                                            \
    }

/** Adds the table to `output` at `path`, which for InfiniBand's formats is a folder.
 * WEFT_INVALID if that holds another network's tables in another format, which would stay.
 * WEFT_INFEASIBLE if the table is not safe or does not fit the format. O(addresses * routers), or
 * O(addresses^2) where service levels are written. */
WEFT_API weft_status weft_table_write(const weft_table *table,
                                      const weft_table_write_options *options, weft_output *output,
                                      const char *path, weft_error *error);

WEFT_API weft_info weft_table_writer_info(size_t index);

/** Whether the format takes only tables of a network made by weft_network_as_fabric(). */
WEFT_API bool weft_table_format_needs_fabric(const char *format);

/** WEFT_INFEASIBLE, with an example, if the format cannot express the routes; WEFT_UNSUPPORTED if
 * it could but needs a fabric. O(addresses * routers). */
WEFT_API weft_status weft_table_fits_format(const weft_table *table, const char *format,
                                            weft_error *error);

/** The virtual lanes that InfiniBand allows for data. */
#define WEFT_DATA_LANES 15

typedef struct weft_lane_fit {
    /** The budget of VC classes that was used in place of the one asked for, or 0. */
    size_t lowered_vcs;
    /** Why the table for a larger budget did not fit. */
    char reason[512];
} weft_lane_fit;

/** As weft_route(). But for one of InfiniBand's formats, and with no engine or route named, it
 * lowers the budget of VC classes until the table fits the format. `fit` may be NULL. */
WEFT_API weft_status weft_route_for_format(const weft_network *network,
                                           const weft_route_options *options, const char *format,
                                           weft_table **table, weft_lane_fit *fit,
                                           weft_error *error);

/** Writes, as JSON, the order of hops that proves the table free of deadlock. WEFT_INFEASIBLE if
 * that is not proven. */
WEFT_API weft_status weft_table_write_certificate(const weft_table *table, FILE *stream,
                                                  weft_error *error);

#endif
