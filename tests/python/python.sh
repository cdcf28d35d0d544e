#!/bin/sh
# Python, with the package of this build or else that in $WEFT_PYTHONPATH. It frees little at exit,
# so leaks cannot be looked for.
export PYTHONPATH="${WEFT_PYTHONPATH:-@PACKAGE@}:@TESTS@" PYTHONDONTWRITEBYTECODE=1
LD_PRELOAD="@RUNTIME@" ASAN_OPTIONS=detect_leaks=0 exec "@PYTHON@" "$@"
