/* Headless Chromium, driven through the DevTools protocol on a pair of pipes. An exception, a
 * message on the console, a breach of the page's policy or a request for anything but a file fails
 * the test. */
#ifndef WEFT_TESTS_CLI_BROWSER_H
#define WEFT_TESTS_CLI_BROWSER_H

#include "tests/support/support.h"

/** Starts the browser, unless it runs already, and waits until the page's diagrams are ready. */
void browser_open(const char *path);
void browser_reload(void);
void browser_quit(void);

/** Sends a command, with parameters as for json_pack(). The result lasts until the test ends. */
json_t *browser_send(const char *method, const char *format, ...);

/** The value of a JavaScript expression. It lasts until the test ends. */
json_t *browser_value(const char *format, ...) G_GNUC_PRINTF(1, 2);
#define browser_text(...) json_string_value(browser_value(__VA_ARGS__))
#define browser_number(...) json_number_value(browser_value(__VA_ARGS__))

struct point {
    double x, y;
};

/** Scrolls to the element that an expression gives, and returns its centre in the window. */
struct point browser_find(const char *format, ...) G_GNUC_PRINTF(1, 2);

/** `type` is "mousePressed", "mouseMoved" or "mouseReleased", of the left button. */
void browser_mouse(const char *type, struct point at);
void browser_click(struct point at);

/** Presses a key that types nothing, such as "Enter". */
void browser_key(const char *key);

#endif
