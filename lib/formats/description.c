/* Descriptions, as one of the formats. language/ does the work. */
#include "formats/description.h"

#include "base/error.h"
#include "formats/formats.h"

static bool recognise(const text_file *file)
{
    return file_matches(file, "^[ \\t]*network[ \\t]+\\w+\\s*[({]");
}

weft_status read_used_file(const text_file *file, const weft_context *context,
                           weft_network **network, weft_error *error)
{
    const struct network_format *format;
    TRY(find_reader(NULL, file, &format, error));
    if (format == &description_format)
        return file_fail(file, NULL, error,
                         "this is a description" REMEDY
                         "import it, and use a call of one of its networks");
    weft_status status = format->read(file, &(weft_open_options){context}, network, error);
    if (status == WEFT_INVALID)
        error_add_detail(
            error, "  if it needs --from or --partial, export it to JSON with them, and use that");
    return status;
}

static weft_status read_description(const text_file *file, const weft_open_options *options,
                                    weft_network **network, weft_error *error)
{
    return language_compile_file(file->path, file->text, options->parameters, read_used_file,
                                 options->context, network, error);
}

const struct network_format description_format = {
    .name = "weft",
    .summary = "A description in Weft's language",
    .extensions = {".weft"},
    .has_parameters = true,
    .recognise = recognise,
    .read = read_description,
};
