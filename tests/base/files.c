/* Reading text, and replacing files. */
#include "base/error.h"
#include "base/files/output.h"
#include "base/files/text.h"
#include "tests/support/support.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static void assert_reads_as(const char *bytes, const char *expected)
{
    g_auto(text_file) file = {0};
    assert_ok(text_file_read(scratch_file("text", bytes), NULL, &file, &error));
    g_assert_cmpstr(file.text, ==, expected);
    g_assert_cmpuint(file.length, ==, strlen(expected));
}

static void test_line_ends_and_marks(void)
{
    assert_reads_as("", "");
    assert_reads_as("\xef\xbb\xbfone\r\n\r\ntwo", "one\n\ntwo");
    assert_reads_as("one\r\rtwo\r", "one\n\ntwo\n");
    assert_reads_as("one\r\r\ntwo\r\r\n", "one\ntwo\n");
}

static void test_bad_files_are_named(void)
{
    g_auto(text_file) file = {0};
    assert_fails(text_file_read(scratch_path("none"), NULL, &file, &error), WEFT_INVALID, "none: ");
    assert_fails(text_file_read(scratch_path("."), NULL, &file, &error), WEFT_INVALID, "directory");
    const char *huge = scratch_file("huge", "");
    g_assert_cmpint(truncate(huge, 3L << 30), ==, 0);
    assert_fails(text_file_read(huge, NULL, &file, &error), WEFT_LIMIT, "--limit-scale");
    assert_fails(text_file_read(scratch_file("latin", "a\n\xc3\xa9t\xe9"), NULL, &file, &error),
                 WEFT_INVALID, "latin:2:3: byte 0xe9");
}

static unsigned files_in(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    unsigned count = 0;
    while (g_dir_read_name(listing))
        count++;
    return count;
}

static void write_to(weft_output *output, const char *path, const char *text)
{
    FILE *stream;
    assert_ok(weft_output_open(output, path, &stream, &error));
    fputs(text, stream);
}

static void test_one_failure_keeps_every_earlier_file(void)
{
    const char *path = scratch_file("out/a", "earlier");
    weft_output *output = weft_output_create();
    write_to(output, path, "later");
    write_to(output, "/dev/full", "more");
    assert_fails(weft_output_commit(output, &error), WEFT_SYSTEM, "No space left");
    weft_output_destroy(output);
    g_assert_cmpstr(file_text(path), ==, "earlier");
    g_assert_cmpuint(files_in(scratch_path("out")), ==, 1);
}

static void test_commit_makes_folders_and_keeps_links(void)
{
    const char *target = scratch_file("target", "earlier"), *link = scratch_path("link");
    g_assert_cmpint(symlink(target, link), ==, 0);
    weft_output *output = weft_output_create();
    write_to(output, link, "later");
    write_to(output, scratch_path("new/folder/file"), "text");
    assert_ok(weft_output_commit(output, &error));
    weft_output_destroy(output);
    g_assert_cmpstr(file_text(target), ==, "later");
    g_assert_true(g_file_test(link, G_FILE_TEST_IS_SYMLINK));
    g_assert_cmpstr(file_text(scratch_path("new/folder/file")), ==, "text");
}

static void test_commit_keeps_permissions_and_new_links(void)
{
    const char *shared = scratch_file("shared", "earlier"), *link = scratch_path("link");
    g_assert_cmpint(chmod(shared, 0664), ==, 0);
    g_assert_cmpint(symlink("absent", link), ==, 0);
    mode_t mask = umask(077);
    weft_output *output = weft_output_create();
    write_to(output, shared, "later");
    write_to(output, link, "text");
    assert_ok(weft_output_commit(output, &error));
    weft_output_destroy(output);
    umask(mask);
    g_assert_cmpstr(RUN("stat", "-c", "%a", shared).out, ==, "664\n");
    g_assert_cmpstr(file_text(scratch_path("absent")), ==, "text");
}

static void test_context_protects_what_it_reads(void)
{
    const char *path = scratch_file("input", "mine");
    g_autoptr(weft_output) output = weft_output_create();
    weft_context context = WEFT_CONTEXT_INIT;
    context.output = output;
    g_auto(text_file) file = {0};
    assert_ok(text_file_read(path, &context, &file, &error));
    FILE *stream;
    assert_fails(weft_output_open(output, scratch_path("new/../input"), &stream, &error),
                 WEFT_INVALID, "an input of this run");
    write_to(output, scratch_file("result", "earlier"), "later");
    text_file_clear(&file);
    assert_fails(text_file_read(scratch_path("result"), &context, &file, &error), WEFT_INVALID,
                 "an input of this run");

    g_autoptr(weft_output) other = weft_output_create();
    write_to(other, path, "edited");
    assert_ok(weft_output_commit(other, &error));
}

static weft_status try_lock(weft_output *output G_GNUC_UNUSED, const char *folder,
                            void *data G_GNUC_UNUSED, weft_error *error)
{
    int descriptor = open(folder, O_RDONLY);
    bool locked = flock(descriptor, LOCK_EX | LOCK_NB) != 0;
    close(descriptor);
    return locked ? weft_fail(error, WEFT_INVALID, "it is locked") : WEFT_OK;
}

static void test_commit_locks_and_checks_the_folder(void)
{
    const char *path = scratch_file("out/a", "earlier");
    g_autoptr(weft_output) output = weft_output_create();
    write_to(output, path, "later");
    output_add_rule(output, scratch_path("out"), try_lock, NULL);
    assert_fails(weft_output_commit(output, &error), WEFT_INVALID, "it is locked");
    assert_ok(try_lock(NULL, scratch_path("out"), NULL, &error));
    output_discard(output);

    write_to(output, path, "later");
    output_watch(output, scratch_path("out/b"));
    scratch_file("out/b", "another run's");
    assert_fails(weft_output_commit(output, &error), WEFT_INVALID, "changed during this run");
    g_assert_cmpstr(file_text(path), ==, "earlier");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/text/line-ends-and-marks", test_line_ends_and_marks);
    g_test_add_func("/text/bad-files", test_bad_files_are_named);
    g_test_add_func("/output/failure", test_one_failure_keeps_every_earlier_file);
    g_test_add_func("/output/commit", test_commit_makes_folders_and_keeps_links);
    g_test_add_func("/output/permissions", test_commit_keeps_permissions_and_new_links);
    g_test_add_func("/output/inputs", test_context_protects_what_it_reads);
    g_test_add_func("/output/lock", test_commit_locks_and_checks_the_folder);
    return g_test_run();
}
