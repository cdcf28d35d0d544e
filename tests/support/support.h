/* What the tests share: scratch files, networks, and running the program. */
#ifndef WEFT_TESTS_SUPPORT_H
#define WEFT_TESTS_SUPPORT_H

#include "network/network.h"

#include <glib.h>
#include <jansson.h>
#include <weft/weft.h>

/** Call first. Each test then gets a scratch folder of its own, removed when it ends. */
void test_init(int *count, char ***words);

/** Asserts that `call`, which is given &error, succeeds. */
#define assert_ok(call)                                                                            \
    do {                                                                                           \
        weft_error error;                                                                          \
        if ((call) != WEFT_OK)                                                                     \
            g_error("%s: %s", G_STRLOC, error.message);                                            \
    } while (0)

/** Asserts that `call`, which is given &error, fails in this way with `part` in its message. */
#define assert_fails(call, expected, part)                                                         \
    do {                                                                                           \
        weft_error error = {0};                                                                    \
        g_assert_cmpint(call, ==, expected);                                                       \
        assert_contains(error.message, part);                                                      \
    } while (0)

#define assert_contains(text, part) assert_contains_at(G_STRLOC, text, part)
void assert_contains_at(const char *place, const char *text, const char *part);

/* These paths and texts last until the test ends. */
const char *scratch_path(const char *name);
const char *scratch_file(const char *name, const char *contents);
const char *source_path(const char *name);
const char *file_text(const char *path);

/** A public sample under $WEFT_SAMPLES; or NULL, with the test marked as skipped. */
const char *sample_path(const char *name);

/** Opens a call or a file, which must succeed. */
weft_network *
open_network(const char *name) __asm__("test_open_network"); /* the commands have one */

/** Compiles the text of a description, which must succeed. */
weft_network *compile_network(const char *description);

uint32_t vertex_named(const weft_network *network, const char *name);

/** Lasts until the test ends. */
struct outcome {
    int status;
    const char *out, *err;
};

/** Runs a program, found on PATH, in the scratch folder. `words` ends with NULL. */
struct outcome run_program(const char *const *words);
#define RUN(...) run_program((const char *[]){__VA_ARGS__, NULL})
#define WEFT(...) RUN(g_getenv("WEFT_PROGRAM"), __VA_ARGS__)

/** Asserts the exit status, and that `cause` is in what was printed to standard error. */
#define assert_exits(outcome, status, cause) assert_exits_at(G_STRLOC, outcome, status, cause)
void assert_exits_at(const char *place, struct outcome outcome, int status, const char *cause);

/** Asserts the exit status, and parses what was printed. Lasts until the test ends. */
json_t *outcome_json(struct outcome outcome, int status);
#define WEFT_JSON(status, ...) outcome_json(WEFT(__VA_ARGS__, "--json"), status)

/** Parses a file. Lasts until the test ends. */
json_t *file_json(const char *path);

/** Follows keys and indices, as in "bisection.side.0", which must exist. */
json_t *json_at(json_t *value, const char *path);
double number_at(json_t *value, const char *path);
const char *string_at(json_t *value, const char *path);

#endif
