"""What the tests of the Python package share: running the program, and reporting in TAP."""
import contextlib
import json
import os
import subprocess
import sys
import tempfile
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import weft

SOURCE, BUILD = Path(os.environ["WEFT_SOURCE"]), Path(os.environ["WEFT_BUILD"])
PROGRAM, PYTHON = os.environ["WEFT_PROGRAM"], os.environ["WEFT_PYTHON"]


class Skip(Exception):
    """The test needs something that this machine lacks."""


def execute(*words: str | Path) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(words, capture_output=True, encoding="utf-8")


def program_json(*words: str) -> Any:
    return json.loads(execute(PROGRAM, *words, "--json").stdout)


def same(found: object, expected: object) -> None:
    assert found == expected, f"{found!r:.2000}\nis not\n{expected!r:.2000}"


def refused(part: str, function: Callable[..., object], /, *given: Any, **named: Any) -> weft.Error:
    try:
        function(*given, **named)
    except weft.Error as error:
        assert part in str(error), error
        return error
    raise AssertionError(f"not refused for '{part}': {given} {named}")


@contextlib.contextmanager
def warned(part: str) -> Iterator[list[warnings.WarningMessage]]:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        yield caught
    assert any(part in str(warning.message) for warning in caught), [*map(str, caught)]


def main(scope: Mapping[str, Any]) -> None:
    """Runs each test_ function, or those named, in an empty folder. A stray warning fails it."""
    names = sys.argv[1:] or [name for name in scope if name.startswith("test_")]
    warnings.simplefilter("error", weft.WeftWarning)
    print(f"1..{len(names)}", flush=True)
    failed = False
    for number, name in enumerate(names, 1):
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            try:
                scope[name]()
                print(f"ok {number} {name}", flush=True)
            except Skip as reason:
                print(f"ok {number} {name} # SKIP {reason}", flush=True)
            except Exception:
                traceback.print_exc()
                print(f"not ok {number} {name}", flush=True)
                failed = True
            os.chdir("/")
    sys.exit(failed)
