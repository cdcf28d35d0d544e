/* The formats of network files. Adding one is a file with its descriptor, a line here and a line in
 * formats.c. */
#ifndef WEFT_FORMATS_FORMATS_H
#define WEFT_FORMATS_FORMATS_H

#include "base/files/text.h"

#include <weft/formats.h>

struct network_format {
    const char *name;
    const char *summary;
    const char *extensions[4]; /* with the dot, in lower case */
    bool has_parameters;
    bool lists_routes; /* one for each pair of endpoints */
    /* Each of these may be NULL. `options` never is. */
    bool (*recognise)(const text_file *file);
    weft_status (*read)(const text_file *file, const weft_open_options *options,
                        weft_network **network, weft_error *error);
    weft_status (*write)(const weft_network *network, const weft_write_options *options,
                         FILE *stream, weft_error *error);
};

extern const struct network_format adjacency_format;
extern const struct network_format booksim_format;
extern const struct network_format cables_format;
extern const struct network_format description_format;
extern const struct network_format dot_format;
extern const struct network_format edges_format;
extern const struct network_format gml_format;
extern const struct network_format graphml_format;
extern const struct network_format iblinkinfo_format;
extern const struct network_format ibnetdiscover_format;
extern const struct network_format json_format;
extern const struct network_format matrix_format;
extern const struct network_format matrix_market_format;
extern const struct network_format metis_format;
extern const struct network_format node_link_format;
extern const struct network_format ns3_format;
extern const struct network_format simgrid_format;
extern const struct network_format slurm_format;
extern const struct network_format subnet_list_format;

/** The reader with this name or, if that is NULL, the one for the file's extension or text. */
weft_status find_reader(const char *name, const text_file *file,
                        const struct network_format **format, weft_error *error);

/** In any letter case, and before any .gz. `extension` has its dot. */
bool file_has_extension(const text_file *file, const char *extension);

/** Whether the file has one of the format's extensions. */
bool file_is_named_for(const text_file *file, const struct network_format *format);

/** Whether a regular expression matches in the file. In it ^ is the start of any line. */
bool file_matches(const text_file *file, const char *pattern);

/** Gives `error` the place of a byte of the file, or for NULL the file as a whole. */
void file_locate(const text_file *file, const char *at, weft_error *error);

/** Bad input at a byte of the file. */
#define file_fail(file, at, error, ...)                                                            \
    (error_set(error, WEFT_INVALID, __VA_ARGS__), file_locate(file, at, error), WEFT_INVALID)

/** Passes on a status from a layer that knows nothing of the file, adding the place. */
static inline weft_status file_blame(const text_file *file, const char *at, weft_status status,
                                     weft_error *error)
{
    if (status != WEFT_OK)
        file_locate(file, at, error);
    return status;
}

/** A warning about a byte of the file. Linear in its offset, so not one to give for every line. */
void file_warn(const text_file *file, const char *at, const weft_context *context,
               const char *format, ...) G_GNUC_PRINTF(4, 5);

/** As weft_network_open(), for a network that is in memory. Copies it only to change it. */
weft_status network_reopen(const weft_network *given, const weft_open_options *options,
                           weft_network **network, weft_error *error);

#endif
