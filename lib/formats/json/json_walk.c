#include "formats/json/json_walk.h"

#include "base/context.h"

#include <limits.h>
#include <math.h>
#include <string.h>

static const char *skip_space(const char *at)
{
    return at + strspn(at, " \t\n");
}

static weft_status parse(const text_file *file, const char **at, json_item *item, weft_error *error)
{
    size_t left = MIN(file->text + file->length - *at, INT_MAX);
    size_t flags = JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES;
    json_error_t failure;
    *item = (json_item){file, *at, json_loadb(*at, left, flags, &failure)};
    *at += failure.position;
    if (!item->value)
        return file_fail(file, MAX(*at - 1, item->at), error, "this is not valid JSON: %s",
                         failure.text);
    *at = skip_space(*at);
    return WEFT_OK;
}

weft_status json_parse_item(const text_file *file, const char *at, json_item *item,
                            weft_error *error)
{
    return parse(file, &at, item, error);
}

weft_status json_parse_member(const text_file *file, const char *key, const char *at,
                              json_item *item, weft_error *error)
{
    if (!at)
        return WEFT_OK;
    TRY(parse(file, &at, item, error));
    item->value = json_pack("{so}", key, item->value);
    return item->value ? WEFT_OK : weft_out_of_memory(error);
}

static weft_status expected(const text_file *file, const char *at, const char *what,
                            weft_error *error)
{
    if (!*at)
        return file_fail(file, at, error, "the file is cut short; expected %s", what);
    return file_fail(file, at, error, "expected %s", what);
}

/* The byte after the bracket that closes the one at `at`; NULL if there is none. */
static const char *skip_brackets(const char *at)
{
    size_t depth = 0;
    for (bool in_string = false; *at; at++) {
        if (*at == '\\' && at[1])
            at++;
        else if (*at == '"')
            in_string = !in_string;
        else if (!in_string && (*at == '[' || *at == '{'))
            depth++;
        else if (!in_string && (*at == ']' || *at == '}') && --depth == 0)
            return at + 1;
    }
    return NULL;
}

static weft_status walk_array(const text_file *file, const char **at, const weft_context *context,
                              json_visitor *visit, void *data, weft_error *error)
{
    if (**at != '[')
        return expected(file, *at, "an array", error);
    *at = skip_space(*at + 1);
    for (size_t count = 0; **at != ']'; count++) {
        if (count && **at != ',')
            return expected(file, *at, "',' or ']'", error);
        if (count % 4096 == 0 &&
            !context_progress(context, "reading", (double)(*at - file->text) / file->length))
            return weft_interrupted(error);
        *at = skip_space(*at + (count > 0));
        g_auto(json_item) item = {0};
        TRY(parse(file, at, &item, error));
        if (visit && !json_is_object(item.value))
            return expected(file, item.at, "an object", error);
        if (visit)
            TRY(visit(data, &item, error));
    }
    *at = skip_space(*at + 1);
    return WEFT_OK;
}

weft_status json_for_each(const text_file *file, const char *at, const weft_context *context,
                          json_visitor *visit, void *data, weft_error *error)
{
    return at ? walk_array(file, &at, context, visit, data, error) : WEFT_OK;
}

/* A lost quote or bracket throws skip_brackets() out. It then does not end where a member may, or
 * the file does not, and only parsing can tell where the fault is. */
static weft_status skip_value(const text_file *file, const char **at, bool carefully,
                              weft_error *error)
{
    const char *end = !carefully && (**at == '[' || **at == '{') ? skip_brackets(*at) : NULL;
    if (end) {
        *at = skip_space(end);
        return WEFT_OK;
    }
    if (**at == '[')
        return walk_array(file, at, NULL, NULL, NULL, error);
    g_auto(json_item) item = {0};
    return parse(file, at, &item, error);
}

static weft_status note_member(const text_file *file, const char **at, const char *const *keys,
                               const char **values, weft_error *error)
{
    if (**at != '"')
        return expected(file, *at, "a key in double quotes", error);
    g_auto(json_item) key = {0};
    TRY(parse(file, at, &key, error));
    if (**at != ':')
        return expected(file, *at, "':'", error);
    *at = skip_space(*at + 1);
    for (size_t i = 0; keys[i]; i++) {
        if (!g_str_equal(keys[i], json_string_value(key.value)))
            continue;
        if (values[i])
            return item_fail(&key, error, "\"%s\" is given twice" REMEDY "keep one", keys[i]);
        values[i] = **at == 'n' ? NULL : *at;
    }
    return WEFT_OK;
}

static weft_status walk_object(const text_file *file, const char *at, const char *const *keys,
                               const char **values, bool carefully, weft_error *error)
{
    for (size_t i = 0; keys[i]; i++)
        values[i] = NULL;
    if (!at)
        return WEFT_OK;
    bool whole_file = at == file->text;
    at = skip_space(at);
    if (*at != '{')
        return expected(file, at, "a JSON object", error);
    at = skip_space(at + 1);
    for (bool first = true; *at != '}'; first = false) {
        if (!first && *at != ',')
            return expected(file, at, "',' or '}'", error);
        at = skip_space(at + !first);
        TRY(note_member(file, &at, keys, values, error));
        TRY(skip_value(file, &at, carefully, error));
    }
    at = skip_space(at + 1);
    return whole_file && *at ? expected(file, at, "the end of the file", error) : WEFT_OK;
}

weft_status json_find_members(const text_file *file, const char *at, const char *const *keys,
                              const char **values, weft_error *error)
{
    if (walk_object(file, at, keys, values, false, NULL) == WEFT_OK)
        return WEFT_OK;
    return walk_object(file, at, keys, values, true, error);
}

json_t *item_member(const json_item *item, const char *key)
{
    json_t *member = json_object_get(item->value, key);
    return json_is_null(member) ? NULL : member;
}

weft_status item_require(const json_item *item, const char *const *keys, weft_error *error)
{
    for (; *keys; keys++) {
        if (!item_member(item, *keys))
            return item_fail(item, error, "this needs the key \"%s\"", *keys);
    }
    return WEFT_OK;
}

weft_status item_string(const json_item *item, const char *key, const char **value,
                        weft_error *error)
{
    json_t *member = item_member(item, key);
    if (member && !json_is_string(member))
        return item_fail(item, error, "\"%s\" must be a string", key);
    if (member)
        *value = json_string_value(member);
    return WEFT_OK;
}

weft_status item_flag(const json_item *item, const char *key, bool *value, weft_error *error)
{
    json_t *member = item_member(item, key);
    if (member && !json_is_boolean(member))
        return item_fail(item, error, "\"%s\" must be true or false", key);
    if (member)
        *value = json_is_true(member);
    return WEFT_OK;
}

bool json_is_whole(const json_t *value, double least, double most)
{
    double number = json_number_value(value);
    return json_is_number(value) && number == floor(number) && number >= least && number <= most;
}

weft_status item_count(const json_item *item, const char *key, uint32_t least, uint32_t most,
                       uint32_t *value, weft_error *error)
{
    json_t *member = item_member(item, key);
    if (member && !json_is_whole(member, least, most))
        return item_fail(item, error, "\"%s\" must be a whole number from %u to %u", key, least,
                         most);
    if (member)
        *value = (uint32_t)json_number_value(member);
    return WEFT_OK;
}

weft_status item_figure(const json_item *item, const char *key, double *value, weft_error *error)
{
    json_t *member = item_member(item, key);
    if (member && (!json_is_number(member) || json_number_value(member) < 0))
        return item_fail(item, error, "\"%s\" must be a number, and not negative", key);
    if (member)
        *value = json_number_value(member);
    return WEFT_OK;
}

weft_status item_guid(const json_item *item, const char *key, uint64_t *value, weft_error *error)
{
    json_t *member = item_member(item, key);
    const char *text = json_string_value(member);
    if (member && (!text || g_ascii_strncasecmp(text, "0x", 2) != 0 ||
                   !g_ascii_string_to_unsigned(text + 2, 16, 0, G_MAXUINT64, value, NULL)))
        return item_fail(item, error, "\"%s\" must be a string such as \"0x00000000000000a0\"",
                         key);
    return WEFT_OK;
}

weft_status item_array(const json_item *item, const char *key, json_t **value, weft_error *error)
{
    json_t *member = item_member(item, key);
    if (member && !json_is_array(member))
        return item_fail(item, error, "\"%s\" must be an array", key);
    if (member)
        *value = member;
    return WEFT_OK;
}
