/* Telling a call from a file, and opening either. */
#include "base/error.h"
#include "formats/formats.h"
#include "language/language.h"
#include "network/cable.h"
#include "network/faults.h"
#include "network/technology.h"

#include <string.h>

static weft_status open_file(const char *path, const weft_open_options *options,
                             weft_network **network, weft_error *error)
{
    g_auto(text_file) file = {0};
    TRY(text_file_read(path, options->context, &file, error));
    if (!file.text[strspn(file.text, " \t\n")])
        return file_fail(&file, file.text, error, "the file is empty");
    const struct network_format *format;
    TRY(find_reader(options->format, &file, &format, error));
    if (options->parameters && options->parameters[0] && !format->has_parameters)
        return weft_fail(error, WEFT_INVALID,
                         "%s is read as %s, which has no parameters" REMEDY "leave out -D %s", path,
                         format->name, options->parameters[0]);
    return format->read(&file, options, network, error);
}

static weft_status open_call_in_file(const char *name, const char *call,
                                     const weft_open_options *options, weft_network **network,
                                     weft_error *error)
{
    g_autofree char *path = g_strndup(name, call - 1 - name);
    g_auto(text_file) file = {0};
    TRY(text_file_read(path, options->context, &file, error));
    return language_compile_file_call(path, file.text, call, options->parameters, options->context,
                                      network, error);
}

static weft_status refuse_folder(const char *path, weft_error *error)
{
    g_autofree char *inside = g_build_filename(path, "network.json", NULL);
    error_set(error, WEFT_INVALID, "%s is a folder" REMEDY "name a file in it", path);
    if (g_file_test(inside, G_FILE_TEST_EXISTS))
        error_set_remedy(error, "did you mean %s?", inside);
    return WEFT_INVALID;
}

static bool name_matches(const char *name, const char *pattern)
{
    return g_regex_match_simple(pattern, name, G_REGEX_RAW, 0);
}

/* A word and a bracket start a call, unless an extension follows, as in "fabric (1).txt". */
static bool looks_like_call(const char *name)
{
    if (name_matches(name, "^\\s*[A-Za-z_]\\w*\\s*\\("))
        return !name_matches(name, "\\.[A-Za-z]\\w*$");
    g_autofree char *first_word = g_strndup(name, strcspn(name, " [{"));
    return language_family_text(first_word);
}

/* The compiler knows which family a misspelt word is nearest to. */
static weft_status refuse_unknown(const char *name, const weft_open_options *options,
                                  weft_network **network, weft_error *error)
{
    if (!name_matches(name, "^[A-Za-z_]\\w*$"))
        return weft_fail(error, WEFT_INVALID,
                         "%s: no such file; a network is a file, or a call such as 'mesh(8, 8)'",
                         name);
    weft_status status = language_compile_call(name, NULL, options->context, network, error);
    if (status != WEFT_OK)
        error_prefix(error, "%s: no such file, and no such family\n", name);
    return status;
}

static weft_status open_named(const char *name, const weft_open_options *options,
                              weft_network **network, weft_error *error)
{
    if (g_str_equal(name, "-"))
        return open_file("/dev/stdin", options, network, error);
    bool folder = g_file_test(name, G_FILE_TEST_IS_DIR);
    if (!folder && g_file_test(name, G_FILE_TEST_EXISTS))
        return open_file(name, options, network, error);
    const char *call = language_call_in_file(name);
    if (call)
        return open_call_in_file(name, call, options, network, error);
    if (looks_like_call(name))
        return language_compile_call(name, options->parameters, options->context, network, error);
    if (folder)
        return refuse_folder(name, error);
    /* Trying a path gives the system's reason, which may be a folder that cannot be entered. */
    return strchr(name, '/') ? open_file(name, options, network, error)
                             : refuse_unknown(name, options, network, error);
}

/* Opens `name`, or else copies `given`. */
static weft_status open_as_stated(const char *name, const weft_network *given,
                                  const weft_open_options *options, weft_network **network,
                                  weft_error *error)
{
    *network = NULL;
    weft_technology technology = WEFT_IDEAL;
    if (options->technology)
        TRY(technology_find(options->technology, &technology, error));
    if (options->link_gbps != 0)
        TRY(cable_check_gbps(options->link_gbps, error));
    weft_fault_options no_faults = {.context = options->context};
    TRY(given ? network_fail_keeping_endpoints(given, &no_faults, network, error)
              : open_named(name, options, network, error));
    if (options->technology)
        (*network)->technology = technology;
    for (uint32_t i = 0; options->link_gbps != 0 && i < (*network)->cable_count; i++) {
        (*network)->cables[i].gbps = options->link_gbps;
        (*network)->cables[i].gbps_stated = true;
    }
    return WEFT_OK;
}

weft_status weft_network_open(const char *name, const weft_open_options *options,
                              weft_network **network, weft_error *error)
{
    static const weft_open_options defaults = WEFT_OPEN_OPTIONS_INIT;
    return open_as_stated(name, NULL, options ? options : &defaults, network, error);
}

weft_status network_reopen(const weft_network *given, const weft_open_options *options,
                           weft_network **network, weft_error *error)
{
    if (options->parameters || options->format || options->partial)
        return weft_fail(error, WEFT_INVALID,
                         "%s has been read already" REMEDY
                         "give --define, --from and --partial when it is opened",
                         given->name);
    if (options->technology || options->link_gbps != 0)
        return open_as_stated(given->name, given, options, network, error);
    *network = network_hold(given);
    return WEFT_OK;
}
