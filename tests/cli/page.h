/* What the tests of the report page share. They are one program, so that one browser serves all. */
#ifndef WEFT_TESTS_CLI_PAGE_H
#define WEFT_TESTS_CLI_PAGE_H

#include "tests/cli/browser.h"

/** Runs `weft build -o out` with these words, expects a status, and opens the page. */
#define OPEN_BUILT(status, ...)                                                                    \
    (WEFT_JSON(status, "build", __VA_ARGS__, "-o", "out"),                                         \
     browser_open(scratch_path("out/report.html")))

/** Gives a line of the page to a shell, as a reader would, with --json added. */
struct outcome run_shown_command(const char *line);

/** Clicks an endpoint's shape with the mouse, and then its name if the page offers several. */
void click_endpoint(int diagram, uint32_t endpoint);

/** Asserts that the hops listed are those that the `weft path` command under them prints, and that
 * the command names these endpoints. Returns how many they are. */
size_t assert_shows_path(int diagram, const char *from, const char *to);

/** Clicks the field of this name, and types. */
void type_into(const char *name, const char *text);

int count_of(const char *selector);
void choose_view(const char *name);

/** The text of the first element that a selector matches. */
const char *text_of(const char *selector);

/** A field of the first picture's viewBox. */
double view(const char *field);

void add_route_tests(void);
void add_finding_tests(void);

#endif
