/* The default library of cells, which not every system has a package for. */
#ifndef WEFT_TESTS_HARDWARE_CELLS_H
#define WEFT_TESTS_HARDWARE_CELLS_H

#include "hardware/gates/synthesis.h"

#include <glib.h>
#include <string.h>

/** If the library is missing, also marks the test as skipped. */
static inline bool lacks_default_cells(void)
{
    if (g_file_test(DEFAULT_LIBERTY, G_FILE_TEST_EXISTS))
        return false;
    g_test_skip("needs the package qflow-tech-osu018");
    return true;
}

/** The same, if these commands synthesise. */
static inline bool lacks_cells_for(const char *commands)
{
    return (strstr(commands, "--synthesize") || strstr(commands, "calibrate ")) &&
           lacks_default_cells();
}

#endif
