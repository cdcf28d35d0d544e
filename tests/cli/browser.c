#include "tests/cli/browser.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <sys/wait.h>
#include <unistd.h>

static struct {
    GPid process;
    FILE *commands, *replies;
    char *profile, *session;
    int last_id, loads;
} browser;

static void release_json(void *value)
{
    json_decref(value);
}

static void take_event(json_t *event)
{
    static const char *const faults[] = {
        "Runtime.exceptionThrown", "Runtime.consoleAPICalled",     "Log.entryAdded",
        "Inspector.targetCrashed", "Page.javascriptDialogOpening", NULL};
    const char *method = string_at(event, "method");
    if (g_strv_contains(faults, method))
        g_error("the browser reports: %s", json_dumps(event, 0));
    if (g_str_equal(method, "Network.requestWillBeSent")) {
        const char *url = string_at(event, "params.request.url");
        g_assert_true(g_str_has_prefix(url, "file:") || g_str_has_prefix(url, "data:"));
    }
    browser.loads += g_str_equal(method, "Page.loadEventFired");
}

/* Each message ends with a zero byte. */
static json_t *receive(void)
{
    g_autofree char *text = NULL;
    size_t capacity = 0;
    if (getdelim(&text, &capacity, '\0', browser.replies) < 0)
        g_error("Chromium has gone");
    json_t *message = json_loads(text, 0, NULL);
    g_assert_nonnull(message);
    if (json_object_get(message, "method"))
        take_event(message);
    return message;
}

json_t *browser_send(const char *method, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_t *parameters = json_vpack_ex(NULL, 0, format, arguments);
    va_end(arguments);
    g_autoptr(json_t) command =
        json_pack("{si ss so ss*}", "id", ++browser.last_id, "method", method, "params", parameters,
                  "sessionId", browser.session);
    g_assert_cmpint(json_dumpf(command, browser.commands, 0), ==, 0);
    fputc('\0', browser.commands);
    fflush(browser.commands);
    for (;;) {
        g_autoptr(json_t) message = receive();
        if (json_integer_value(json_object_get(message, "id")) != browser.last_id)
            continue;
        json_t *result = json_object_get(message, "result");
        if (!result || json_object_get(result, "exceptionDetails"))
            g_error("%s gave %s", json_dumps(command, 0), json_dumps(message, 0));
        g_test_queue_destroy(release_json, json_incref(result));
        return result;
    }
}

/* Chromium reads commands from descriptor 3 and answers on 4. Its sandbox starts neither for root
 * nor in most containers, and it opens only the page that the test has written. */
static void spawn(void)
{
    browser.profile = g_dir_make_tmp("weft-browser-XXXXXX", NULL);
    g_autofree char *profile = g_strconcat("--user-data-dir=", browser.profile, NULL);
    const char *words[] = {"chromium",
                           "--headless",
                           "--disable-gpu",
                           "--disable-quic",
                           "--no-first-run",
                           "--disable-background-networking",
                           "--disable-component-update",
                           "--disable-sync",
                           "--log-level=3",
                           "--host-resolver-rules=MAP * ~NOTFOUND",
                           "--remote-debugging-pipe",
                           "--window-size=1280,1000",
                           profile,
                           "about:blank",
                           "--no-sandbox",
                           NULL};
    int commands[2], replies[2];
    g_assert_true(g_unix_open_pipe(commands, FD_CLOEXEC, NULL));
    g_assert_true(g_unix_open_pipe(replies, FD_CLOEXEC, NULL));
    g_autoptr(GError) failure = NULL;
    g_spawn_async_with_pipes_and_fds(
        NULL, words, NULL,
        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL,
        -1, -1, -1, (int[]){commands[0], replies[1]}, (int[]){3, 4}, 2, &browser.process, NULL,
        NULL, NULL, &failure);
    g_assert_no_error(failure);
    close(commands[0]);
    close(replies[1]);
    browser.commands = fdopen(commands[1], "w");
    browser.replies = fdopen(replies[0], "r");
}

static void start(void)
{
    spawn();
    json_t *tab = browser_send("Target.createTarget", "{ss}", "url", "about:blank");
    json_t *attached = browser_send("Target.attachToTarget", "{ss sb}", "targetId",
                                    string_at(tab, "targetId"), "flatten", true);
    browser.session = g_strdup(string_at(attached, "sessionId"));
    browser_send("Runtime.enable", "{}");
    browser_send("Log.enable", "{}");
    browser_send("Network.enable", "{}");
    browser_send("Page.enable", "{}");
}

/* `loads` is how many there had been before this one. */
static void await_page(int loads)
{
    while (browser.loads == loads)
        json_decref(receive());
    while (json_is_true(browser_value(
        "document.querySelector('.diagram:not(.loaded) .zoom:not([hidden])') !== null")))
        g_usleep(10000);
}

void browser_open(const char *path)
{
    if (!browser.process)
        start();
    g_autofree char *url = g_filename_to_uri(path, NULL, NULL);
    int loads = browser.loads;
    g_assert_null(json_object_get(browser_send("Page.navigate", "{ss}", "url", url), "errorText"));
    await_page(loads);
}

void browser_reload(void)
{
    int loads = browser.loads;
    browser_send("Page.reload", "{}");
    await_page(loads);
}

/* It quits when its pipe closes. */
void browser_quit(void)
{
    if (!browser.process)
        return;
    fclose(browser.commands);
    waitpid(browser.process, NULL, 0);
    fclose(browser.replies);
    g_spawn_sync(NULL, (char *[]){"rm", "-rf", browser.profile, NULL}, NULL, G_SPAWN_SEARCH_PATH,
                 NULL, NULL, NULL, NULL, NULL, NULL);
    g_free(browser.profile);
    g_free(browser.session);
}

json_t *browser_value(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *expression = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_t *reply = browser_send("Runtime.evaluate", "{ss sb sb}", "expression", expression,
                                 "returnByValue", true, "awaitPromise", true);
    return json_at(reply, "result.value");
}

struct point browser_find(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *expression = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_t *centre = browser_value("(found => { found.scrollIntoView({block: 'center'});"
                                   "const box = found.getBoundingClientRect();"
                                   "return [box.x + box.width / 2, box.y + box.height / 2]; })(%s)",
                                   expression);
    return (struct point){number_at(centre, "0"), number_at(centre, "1")};
}

void browser_mouse(const char *type, struct point at)
{
    browser_send("Input.dispatchMouseEvent", "{ss sf sf ss si}", "type", type, "x", at.x, "y", at.y,
                 "button", "left", "clickCount", 1);
}

void browser_click(struct point at)
{
    browser_mouse("mousePressed", at);
    browser_mouse("mouseReleased", at);
}

void browser_key(const char *key)
{
    browser_send("Input.dispatchKeyEvent", "{ss ss}", "type", "keyDown", "key", key);
    browser_send("Input.dispatchKeyEvent", "{ss ss}", "type", "keyUp", "key", key);
}
