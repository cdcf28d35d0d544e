/* Reading a large JSON file one array element at a time. A whole Jansson tree would take ten times
 * the file's size, and would not know where in the file its values are. */
#ifndef WEFT_FORMATS_JSON_WALK_H
#define WEFT_FORMATS_JSON_WALK_H

#include "base/error.h"
#include "formats/formats.h"

#include <jansson.h>

/** A parsed value, and the byte at which it starts. */
typedef struct json_item {
    const text_file *file;
    const char *at;
    json_t *value;
} json_item;

static inline void json_item_clear(json_item *item)
{
    json_decref(item->value);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(json_item, json_item_clear)

#define item_fail(item, error, ...) file_fail((item)->file, (item)->at, error, __VA_ARGS__)

/** Finds where the values of `keys` start in the object at `at`, without parsing them; NULL for one
 * that is absent or null. `keys` ends with NULL. An `at` of NULL is an empty object, and the file's
 * first byte is one that must fill the file. */
weft_status json_find_members(const text_file *file, const char *at, const char *const *keys,
                              const char **values, weft_error *error);

weft_status json_parse_item(const text_file *file, const char *at, json_item *item,
                            weft_error *error);

/** The value at `at`, which may be NULL, as the one member of an object for the functions below. */
weft_status json_parse_member(const text_file *file, const char *key, const char *at,
                              json_item *item, weft_error *error);

typedef weft_status json_visitor(void *data, const json_item *item, weft_error *error);

/** Visits each element of the array of objects at `at`. NULL is an empty array. */
weft_status json_for_each(const text_file *file, const char *at, const weft_context *context,
                          json_visitor *visit, void *data, weft_error *error);

/** The member, or NULL if it is absent or null. */
json_t *item_member(const json_item *item, const char *key);

/** Fails if the member is absent or null. `keys` ends with NULL. */
weft_status item_require(const json_item *item, const char *const *keys, weft_error *error);

/* These read a member of an object. If it is absent or null, they leave `value` as it is. */
weft_status item_string(const json_item *item, const char *key, const char **value,
                        weft_error *error);
weft_status item_flag(const json_item *item, const char *key, bool *value, weft_error *error);
weft_status item_count(const json_item *item, const char *key, uint32_t least, uint32_t most,
                       uint32_t *value, weft_error *error);
/** Not negative. */
weft_status item_figure(const json_item *item, const char *key, double *value, weft_error *error);
/** A string of hex digits, since many readers hold a JSON number in 53 bits. */
weft_status item_guid(const json_item *item, const char *key, uint64_t *value, weft_error *error);
weft_status item_array(const json_item *item, const char *key, json_t **value, weft_error *error);

/** Whether `value` is a whole number, 3 or 3.0, from `least` to `most`. */
bool json_is_whole(const json_t *value, double least, double most);

#endif
