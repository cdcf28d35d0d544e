#include "formats/formats.h"

#include "base/c_locale.h"
#include "base/context.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/lookup.h"
#include "formats/graphs/edges.h"
#include "network/network.h"
#include "routing/table.h"

#include <string.h>

/* A file whose extension says nothing goes to the first of these that recognises it. So
 * does one whose extension several have, among those, and else it goes to the first of them. */
static const struct network_format *const formats[] = {
    /* clang-format off */
    &subnet_list_format,
    &json_format,
    &node_link_format,
    &description_format,
    &graphml_format,
    &ibnetdiscover_format,
    &iblinkinfo_format,
    &dot_format,
    &gml_format,
    &booksim_format,
    &matrix_market_format,
    &ns3_format,
    &cables_format,
    &metis_format,
    &matrix_format,
    &adjacency_format,
    &edges_format,
    &slurm_format,
    &simgrid_format,
    /* clang-format on */
};

enum role {
    READER,
    WRITER,
};

static const struct network_format *format_at(enum role role, size_t index)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        bool able = role == READER ? formats[i]->read != NULL : formats[i]->write != NULL;
        if (able && index-- == 0)
            return formats[i];
    }
    return NULL;
}

static weft_info describe(const struct network_format *format)
{
    return format ? (weft_info){format->name, format->summary} : (weft_info){0};
}

weft_info weft_reader_info(size_t index)
{
    return describe(format_at(READER, index));
}

weft_info weft_writer_info(size_t index)
{
    return describe(format_at(WRITER, index));
}

static bool ends_with(const char *path, const char *ending)
{
    size_t length = strlen(path), tail = strlen(ending);
    return length >= tail && g_ascii_strcasecmp(path + length - tail, ending) == 0;
}

bool file_has_extension(const text_file *file, const char *extension)
{
    g_autofree char *compressed = g_strconcat(extension, ".gz", NULL);
    return ends_with(file->path, extension) || ends_with(file->path, compressed);
}

bool file_is_named_for(const text_file *file, const struct network_format *format)
{
    for (size_t e = 0; e < G_N_ELEMENTS(format->extensions) && format->extensions[e]; e++) {
        if (file_has_extension(file, format->extensions[e]))
            return true;
    }
    return false;
}

const char *weft_writer_for_path(const char *path)
{
    const struct network_format *format;
    for (size_t i = 0; (format = format_at(WRITER, i)); i++) {
        if (file_is_named_for(&(text_file){path}, format) && !ends_with(path, ".gz"))
            return format->name;
    }
    return NULL;
}

static const struct network_format *reader_for(const text_file *file)
{
    const struct network_format *format, *named = NULL;
    size_t count = 0;
    for (size_t i = 0; (format = format_at(READER, i)); i++) {
        if (file_is_named_for(file, format) && !count++)
            named = format;
    }
    for (size_t i = 0; count != 1 && (format = format_at(READER, i)); i++) {
        if ((!named || file_is_named_for(file, format)) && format->recognise &&
            format->recognise(file))
            return format;
    }
    return named;
}

static weft_status unrecognised(const text_file *file, weft_error *error)
{
    const char *likeness = file_looks_like(file);
    if (likeness)
        return file_fail(file, file->text, error, "this looks like %s", likeness);
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; format_at(READER, i); i++)
        g_string_append_printf(known, "%s%s", i ? ", " : "", format_at(READER, i)->name);
    return file_fail(file, file->text, error,
                     "this does not look like a network in any format that Weft reads (%s)" REMEDY
                     "if it is one, name it with --from",
                     known->str);
}

weft_status find_reader(const char *name, const text_file *file,
                        const struct network_format **format, weft_error *error)
{
    if (name) {
        size_t index;
        TRY(info_find(weft_reader_info, "format", name, &index, error));
        *format = format_at(READER, index);
        return WEFT_OK;
    }
    *format = reader_for(file);
    return *format ? WEFT_OK : unrecognised(file, error);
}

static weft_status find_writer(const weft_write_options *options, weft_write_options *given,
                               const struct network_format **format, weft_error *error)
{
    *given = options ? *options : (weft_write_options)WEFT_WRITE_OPTIONS_INIT;
    size_t index;
    TRY(info_find(weft_writer_info, "format", given->format ? given->format : json_format.name,
                  &index, error));
    *format = format_at(WRITER, index);
    given->format = (*format)->name;
    return WEFT_OK;
}

weft_status weft_writer_check_routes(const weft_network *network, const weft_write_options *options,
                                     weft_error *error)
{
    weft_write_options given;
    const struct network_format *format;
    TRY(find_writer(options, &given, &format, error));
    if (!format->lists_routes)
        return weft_fail(error, WEFT_INVALID,
                         "the format %s carries no routes" REMEDY
                         "'weft route' writes routing tables",
                         format->name);
    uint64_t endpoints = network->counts.endpoints;
    weft_status status =
        limit_check(given.context, LIMIT_LISTED_ROUTES, endpoints * (endpoints - 1), error);
    if (status != WEFT_OK)
        error_prefix(error,
                     "the format %s lists a route for each pair of the %u endpoints, which is ",
                     format->name, network->counts.endpoints);
    return status;
}

weft_status weft_network_write(const weft_network *network, const weft_write_options *options,
                               FILE *stream, weft_error *error)
{
    weft_write_options given;
    const struct network_format *format;
    TRY(find_writer(options, &given, &format, error));
    if (given.table)
        TRY(table_require_plain(given.table, "a list of routes cannot", error));
    if (format->lists_routes || given.table)
        TRY(weft_writer_check_routes(network, &given, error));
    TRY(format->write(network, &given, stream, error));
    if (ferror(stream))
        return weft_fail(error, WEFT_SYSTEM, "cannot write the network; is the disk full?");
    return WEFT_OK;
}

bool file_matches(const text_file *file, const char *pattern)
{
    return g_regex_match_simple(pattern, file->text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

void file_locate(const text_file *file, const char *at, weft_error *error)
{
    size_t line = 0, column = 0;
    if (at)
        text_locate(file->text, at, &line, &column);
    error_locate(error, file->path, line, column);
}

void file_warn(const text_file *file, const char *at, const weft_context *context,
               const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    locale_t earlier = c_locale_enter();
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    c_locale_leave(&earlier);
    va_end(arguments);
    weft_error located;
    error_set(&located, WEFT_OK, "%s", message);
    file_locate(file, at, &located);
    context_warn(context, "%s", located.message);
}
