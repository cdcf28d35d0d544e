/* Networks from descriptions. docs/reference/language.md defines the language. */
#ifndef WEFT_LANGUAGE_LANGUAGE_H
#define WEFT_LANGUAGE_LANGUAGE_H

#include "base/files/text.h"
#include "network/network.h"

#include <weft/families.h>

/** The text of one file or family. Its name is a file's path from the folder of the main file, or
 * "<mesh>" for a family, and is never absolute. */
struct description_source {
    const char *name;
    const char *text;
};

/** Everything that is needed to make a network again. */
struct description {
    const char *network;   /* the name of the root network, which sources[0] declares */
    const char *arguments; /* as they would stand in a call: "shape = [8, 8], hosts = 0" */
    size_t source_count;
    const struct description_source *sources;
};

/** Reads the file of a `use NAME = "FILE"`. */
typedef weft_status network_reader(const text_file *file, const weft_context *context,
                                   weft_network **network, weft_error *error);

/* In all of these, `parameters` are "name=value" and end with NULL, or are NULL. The work is linear
 * in the steps of the description and the size of the network. */

/** Compiles a call of a family, such as "mesh(8, 8)". A bare name is a call without arguments. */
weft_status language_compile_call(const char *call, const char *const *parameters,
                                  const weft_context *context, weft_network **network,
                                  weft_error *error);

/** Compiles the last network of a file. `text` is as base/files/text.h gives it; `path` is for
 * messages and to find imports. With no `read`, it can use no network file. */
weft_status language_compile_file(const char *path, const char *text, const char *const *parameters,
                                  network_reader *read, const weft_context *context,
                                  weft_network **network, weft_error *error);

/** The same for a call of any of the file's networks. Its arguments may use the file's names. */
weft_status language_compile_file_call(const char *path, const char *text, const char *call,
                                       const char *const *parameters, network_reader *read,
                                       const weft_context *context, weft_network **network,
                                       weft_error *error);

/** Where the call starts in "FILE:CALL", after the colon; NULL if `name` is not of that form. FILE
 * must exist or end in .weft, and a file with the whole name comes first. */
const char *language_call_in_file(const char *name);

/** Compiles from these sources alone, reading no file and no built-in family. `parameters` override
 * the stored arguments, and `name` becomes the network's name. */
weft_status language_compile_stored(const struct description *description, const char *name,
                                    const char *const *parameters, const weft_context *context,
                                    weft_network **network, weft_error *error);

/** What the network, or the one it is a damaged copy of, was compiled from; NULL if it came from
 * elsewhere, wholly or in part. It lasts as long as the network. */
const struct description *language_description(const weft_network *network);

/** What the network's description says of itself, be that a family or a file; NULL if it has no
 * description. The network must outlive it. Linear in the length of the text. */
weft_status language_describe(const weft_network *network, weft_family **family, weft_error *error);

/** The families' names, for info_find(). */
weft_info language_family_info(size_t index);

/** The description of a built-in family, or NULL if there is none of this name. */
const char *language_family_text(const char *name);

struct proposal_request {
    const weft_context *context;
    const char *path, *text; /* of a file, or both NULL for a family */
    const char *network;     /* a family that exists, or one of the file's; NULL for its last */
    int64_t endpoints, radix;
};

typedef struct proposals {
    GPtrArray *calls; /* such as "mesh(8, 8)", each once, in the order proposed */
    bool has_ranges;  /* if not, the one call is the network with its defaults */
} proposals;

static inline void proposals_clear(proposals *found)
{
    g_clear_pointer(&found->calls, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(proposals, proposals_clear)

/** Runs a network's explore blocks. It builds nothing, so the calls are only claims. */
weft_status language_propose(const struct proposal_request *request, proposals *found,
                             weft_error *error);

#endif
