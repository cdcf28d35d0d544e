/* Run by the build: write-guide manual|completion|reference TEMPLATE prints the template, with the
 * tables of commands, options and families in place of its line that holds @TABLES@. */
#include "guides.h"

#include <stdlib.h>
#include <string.h>

static int fail(const char *message)
{
    fprintf(stderr, "write-guide: %s\n", message);
    return EXIT_FAILURE;
}

int main(int count, char **words)
{
    g_autofree char *template = NULL;
    if (count != 3 || !g_file_get_contents(words[2], &template, NULL, NULL))
        return fail("give 'manual', 'completion' or 'reference', and a template");
    g_autoptr(GPtrArray) families =
        g_ptr_array_new_with_free_func((GDestroyNotify)weft_family_destroy);
    for (size_t i = 0; weft_family_name(i); i++) {
        weft_family *family;
        weft_error error;
        if (weft_family_describe(weft_family_name(i), &family, &error) != WEFT_OK)
            return fail(error.message);
        g_ptr_array_add(families, family);
    }

    g_auto(GStrv) lines = g_strsplit(g_strchomp(template), "\n", -1);
    for (char **line = lines; *line; line++) {
        if (!strstr(*line, "@TABLES@"))
            puts(*line);
        else if (g_str_equal(words[1], "manual"))
            print_manual_tables(families);
        else if (g_str_equal(words[1], "reference"))
            print_reference_tables();
        else
            print_completion_tables(families);
    }
    return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : fail("cannot write");
}
