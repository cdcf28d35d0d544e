"""Every command gives the same JSON, answer and files from the program, from C and from Python."""
import functools
import json
import os
import shutil
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import weft
from support import BUILD, PROGRAM, Skip, execute, main, same

CALLER = BUILD / "tests/python/caller"
CELLS = Path("/usr/share/qflow/tech/osu018/osu018_stdcells.lib")
MESH, TORUS = "mesh(3, 3)", "torus(5, 3)"
SHORT = {"warmup": 200, "cycles": 300}

# A command's calls: the answer, the arguments and the options.
Call = tuple[bool, list[str], dict[str, Any]]
CALLS: dict[str, list[Call]] = {
    "build": [(True, [MESH], {"output": "out", "trials": 1})],
    "list": [(True, [], {}), (True, ["torus"], {})],
    "analyze": [(True, [TORUS], {"trials": 1, "certificate": "cut.json", "fail_links": 2})],
    "compare": [(True, [MESH, TORUS], {"only": "distance,cost"})],
    "explore": [(True, [], {"endpoints": 8, "radix": 5, "families": "mesh,ring"})],
    "catalogue": [(True, [], {})],
    "route": [(True, [TORUS], {"output": "tables.csv", "vcs": 2}),
              (False, ["ring(6)"], {"engine": "described", "vcs": 1})],
    "path": [(True, [MESH, "0", "n[2,1]"], {})],
    "verify": [(True, [MESH, "../routes.csv"], {}),
               (False, [MESH, "../routes.csv"], {"fail": "n[1,1]"})],
    "diff": [(True, [MESH, "../mesh.json"], {}), (False, ["torus(3, 3)", "../mesh.json"], {})],
    "multicast": [(True, [MESH], {"source": 0, "to": "4-8"})],
    "collective": [(True, ["barrier", MESH], {})],
    "workload": [(True, [MESH, "allreduce(1 MB)"], {"flows": "times.csv", "overhead": "2us"})],
    "simulate": [(True, [MESH], {"load": "0.1,0.2", "channels": "use.csv", "seed": 7, **SHORT})],
    "plan": [(True, [MESH], {"load": "0.1,0.2", "vcs": "2,4", "output": "plan.csv"})],
    "sweep": [(True, ["../plan.csv"], {"output": "results.csv"})],
    "gates": [(True, [MESH], {"flit_bits": 32, "barrier": True})],
    "calibrate": [(True, [], {"quick": True, "output": "model.json"})],
    "rtl": [(True, [MESH], {"output": "rtl", "vcs": 2})],
    "draw": [(True, [TORUS], {"output": "torus.svg", "show": "load"})],
    "plot": [(True, ["../table.csv"], {"x": "a", "y": "b", "output": "plot.gp"})],
    "export": [(True, [TORUS], {}), (True, [TORUS], {"output": "torus.graphml"})],
}


def option_words(options: dict[str, Any]) -> list[str]:
    return ["--" + name.replace("_", "-") + ("" if value is True else f"={value}")
            for name, value in options.items()]


def by_process(*words: str | Path) -> tuple[Any, bool]:
    done = execute(*words)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout), done.returncode == 0


def by_function(command: str, arguments: list[str], options: dict[str, Any]) -> tuple[Any, bool]:
    result = getattr(weft, command)(*arguments, **options)
    return result, result.answer


def by_method(command: str, arguments: list[str], options: dict[str, Any]) -> tuple[Any, bool]:
    given = [weft.Network(word) if word.endswith(")") and "MB" not in word else word
             for word in arguments]
    own = next(item for item in given if isinstance(item, weft.Network))
    result = getattr(own, command)(*(item for item in given if item is not own), **options)
    return result, result.answer


def in_new_folder(way: Callable[[], tuple[Any, bool]]) -> tuple[Any, bool, dict[Path, bytes]]:
    """Every way has the same folder in turn, in case a file records where it is."""
    os.mkdir("work")
    os.chdir("work")
    result, answer = way()
    files = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    os.chdir("..")
    shutil.rmtree("work")
    return result, answer, files


def check(command: str) -> None:
    if command == "calibrate" and not (CELLS.exists() and shutil.which("yosys")):
        raise Skip("needs yosys and qflow-tech-osu018")
    warnings.simplefilter("ignore", weft.WeftWarning)
    weft.route(MESH, output="routes.csv")
    weft.export(MESH, output="mesh.json")
    Path("plan.csv").write_text(f'network,load,warmup,cycles\n"{MESH}",0.1,200,300\n')
    Path("table.csv").write_text("a,b\n1,2\n3,5\n")
    for answer, arguments, options in CALLS[command]:
        words = [command, *arguments, *option_words(options)]
        expected = in_new_folder(lambda: by_process(PROGRAM, *words, "--json"))
        same(expected[1], answer)
        assert expected[0] and (expected[2] or "output" not in options)
        same(in_new_folder(lambda: by_process(CALLER, *words)), expected)
        same(in_new_folder(lambda: by_function(command, arguments, options)), expected)
        if any("(" in word for word in arguments):
            same(in_new_folder(lambda: by_method(command, arguments, options)), expected)


def test_no_command_is_left_out() -> None:
    same(sorted(execute(CALLER).stdout.split()), sorted(name for name in CALLS if CALLS[name]))


if __name__ == "__main__":
    main(globals() | {f"test_{command}": functools.partial(check, command) for command in CALLS})
