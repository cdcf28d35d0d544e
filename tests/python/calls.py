"""Keywords, results, errors and warnings, against the program and the headers."""
import copy
import ctypes
import inspect
import json
import locale
import os
import pickle
import re
import shlex
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import weft
from support import (PROGRAM, PYTHON, SOURCE, Skip, execute, main, program_json, refused, same,
                     warned)
from weft import _library


def test_declarations_match_the_headers() -> None:
    facts = [f"WEFT_NONE == {_library.NONE}u", f"WEFT_PLACE_NOWHERE == {_library.PLACE_NOWHERE}"]
    for prefix, names in (("", _library.STATUSES), ("OPTION_", _library.OPTION_TYPES),
                          ("", _library.KINDS)):
        facts += [f"WEFT_{prefix}{name.upper()} == {value}" for value, name in enumerate(names)]
    for name, struct in vars(_library).items():
        if name.startswith("weft_"):
            facts.append(f"sizeof({name}) == {ctypes.sizeof(struct)}")
            for field, _ in struct._fields_:
                member, place = field.removesuffix("_"), getattr(struct, field)
                facts += [f"offsetof({name}, {member}) == {place.offset}",
                          f"sizeof(({name} *)0)->{member} == {place.size}"]
    # The compiler counts each function's parameters.
    uses = [f"{name}({', '.join('0' for _ in types[1:])});"
            for name, types in _library.FUNCTIONS.items()]
    Path("facts.c").write_text("\n".join([
        "#include <weft/weft.h>", *(f'_Static_assert({fact}, "{fact}");' for fact in facts),
        "void use(void) {", *uses, "}"]))
    same(execute(*shlex.split(os.environ["WEFT_CC"]), "-fsyntax-only", "-Wall",
                 f"-I{SOURCE}/lib/include", "facts.c").stderr, "")


def test_opening() -> None:
    Path("tiers.weft").write_text((SOURCE / "examples/cluster.weft").read_text())
    net = weft.Network(Path("tiers.weft"), define={"leaves": 4}, fail_links=1, seed=3,
                       technology="chip")
    same(net.analyze(only="distance", seed=3),
         program_json("analyze", "tiers.weft", "-D", "leaves=4", "--fail-links", "1", "--seed", "3",
                      "--technology", "chip", "--only", "distance"))
    same(net.technology, "chip")
    refused("has been read already", net.analyze, define={"leaves": 8})
    same(weft.Network("mesh", define={"shape": [3, 4]}).counts["routers"], 12)

    Path("edges.json").write_text("0 1\n1 2\n")
    same(weft.Network("edges.json", from_="edges").counts["channels"], 4)
    whole = weft.Network("torus(4, 4)")
    damaged = weft.Network(whole, fail=["n[0,0]", "n[2,2]"])
    same((whole.counts["endpoints"], damaged.counts["endpoints"]), (16, 14))
    same(repr(whole), "<weft.Network torus(4, 4): 16 routers, 16 endpoints, 64 channels>")


def test_keywords() -> None:
    net = weft.Network("mesh(3, 3)")
    same(weft.run("simulate", net, load=(0.1, 0.2), cycles=3e2, warmup=200, lookahead=True,
                  speculative=False, buffer=None),
         program_json("simulate", "mesh(3, 3)", "--load", "0.1,0.2", "--cycles", "300", "--warmup",
                      "200", "--lookahead"))
    same(net.multicast(source=0, to=range(4, 7)),
         program_json("multicast", "mesh(3, 3)", "--source", "0", "--to", "4", "5", "6"))
    same(weft.plan("mesh({k}, {k})", for_={"k": [2, 3]}, vcs=[2, 4]).data.decode(),
         execute(PROGRAM, "plan", "mesh({k}, {k})", "--for", "k=2,3", "--vcs", "2,4").stdout)


def test_signatures() -> None:
    parameters = inspect.signature(weft.Network.path).parameters
    same([*parameters][:4], ["self", "a", "b", "vcs"])
    same(parameters["vcs"].annotation, "int | None")
    assert "from_" in inspect.signature(weft.Network).parameters
    for option in re.findall(r"--([a-z-]+)", execute(PROGRAM, "simulate", "--help").stdout):
        assert option == "help" or option.replace("-", "_") in str(weft.simulate.__doc__), option
    assert "route" in weft.__all__ and "list" not in weft.__all__
    same(f"weft {weft.__version__}\n", execute(PROGRAM, "--version").stdout)


def test_forms() -> None:
    result = weft.route("torus(4, 4)")
    same(json.loads(json.dumps(result)), result)
    same(f"{result}\n", execute(PROGRAM, "route", "torus(4, 4)").stdout)
    markdown = execute(PROGRAM, "route", "torus(4, 4)", "--report", "markdown").stdout
    same(f"{weft.route('torus(4, 4)', report='markdown')}\n", markdown)
    for other in result, copy.deepcopy(result), pickle.loads(pickle.dumps(result)):
        same((other, other.answer, other.render("markdown")), (result, True, markdown))
        refused("markdown", other.render, "prose")
    assert "torus(4, 4)" in str(result._repr_html_()) and result._repr_svg_() is None
    drawing = execute(PROGRAM, "draw", "ring(5)", "-o", "-").stdout
    same(weft.Network("ring(5)")._repr_svg_(), drawing)
    same(weft.draw("ring(5)", output="-")._repr_svg_(), drawing)


def test_data() -> None:
    tables = weft.route("ring(4)", format="csv")
    same(tables.data.decode(), execute(PROGRAM, "route", "ring(4)", "--format", "csv").stdout)
    assert tables["deadlock_free"]
    exported = weft.export("ring(4)", format="dot")
    same(f"{exported}\n", execute(PROGRAM, "export", "ring(4)", "--format", "dot").stdout)
    assert exported._repr_html_() is None
    assert weft.draw("ring(4)", format="png", output="-").data.startswith(b"\x89PNG")
    same(os.listdir(), [])


def test_refusal_is_a_result() -> None:
    result = weft.route("ring(6)", engine="described", vcs=1, output="tables.csv")
    assert not result.answer and result["error"] in str(result)
    same(os.listdir(), [])


def test_errors() -> None:
    Path("bad.weft").write_text("network bad {\n    node n[4]\n    link n[0] -- m[1]\n}\n")
    error = refused("bad.weft:3:", weft.Network, "bad.weft")
    same(f"{error}\n", execute(PROGRAM, "analyze", "bad.weft").stderr)
    for other in error, pickle.loads(pickle.dumps(error)):
        same((other.status, other.file, other.line), ("invalid", "bad.weft", 3))
        assert other.column and other.cause and "m[1]" in other.detail

    net = weft.Network("mesh(3, 3)")
    same(refused("no option 'vsc'", net.route, vsc=2).remedy, "did you mean 'vcs'?")
    cases: list[tuple[str, dict[str, Any]]] = [
        ("no option", {"vsc": None}), ("no option", {"vsc": False}), ("whole", {"vcs": 1.5}),
        ("whole", {"vcs": -1}), ("whole", {"vcs": [1, 2]}), ("needs a value", {"vcs": True}),
        ("needs a value", {"engine": False}), ("takes no value", {"unsafe": "no"}),
        ("NUL", {"output": "a\0b"}), ("NUL", {"engine\0": "dor"}),
        ("Unicode", {"engine": "\ud800"}), ("cannot stand here", {"engine": {"a": 1}})]
    for part, options in cases:
        refused(part, net.route, **options)
    refused("NUL", weft.Network, "mesh(3, 3)\0")
    refused("takes no list", weft.Network, [(0, 1)])
    refused("is empty", net.simulate, load=[])
    refused("writes no file", weft.Network, net, output="net.json")
    refused("needs NET", weft.Network, None)
    refused("needs NET A B", net.path, 0)
    refused("analyze", weft.run, "analyse", net)
    refused("export it", weft.Network(net, fail_links=1).plan)
    same(refused("cannot write", net.export, output="/dev/full").status, "system")


def test_page_does_not_name_another_network() -> None:
    weft.Network("torus(3, 3)", fail_links=1).build(output="out", trials=1)
    page = Path("out/report.html").read_text()
    assert "weft build NET " in page and "in place of NET" in page


def test_failed_part() -> None:
    Path("plan.csv").write_text('network,load,cycles\n"ring(4)",0.1,200\n"ring(-4)",0.1,200\n')
    with warned("plan.csv:3"):
        error = refused("plan.csv:3", weft.sweep, "plan.csv", output="results.csv")
    assert error.result and "ring(4)" in Path("results.csv").read_text()


def test_warnings() -> None:
    Path("twice.edges").write_text("0 1\n1 0\n")
    with warned("twice.edges") as caught:
        weft.Network("twice.edges")
    same([(warning.category, warning.filename) for warning in caught],
         [(weft.WeftWarning, __file__)])


def test_threads() -> None:
    net = weft.Network("torus(5, 4)")

    def measure(seed: int) -> list[weft.Result]:
        return [net.analyze(seed=seed, fail_links=2, only="distance,bisection"),
                net.simulate(seed=seed, load=0.2, warmup=200, cycles=300)]

    with ThreadPoolExecutor(4) as pool:
        same([*pool.map(measure, range(4))], [*map(measure, range(4))])


def test_fork() -> None:
    """A child would wait for ever for OpenMP threads that its parent had kept."""
    code = ("import multiprocessing, weft\n"
            "def measure(): return weft.analyze('ccc(5)', only='distance', fail='0', threads=2)\n"
            "expected = measure()\n"
            "with multiprocessing.get_context('fork').Pool(1) as pool:\n"
            "    print(pool.apply_async(measure).get(200) == expected)")
    same(execute(PYTHON, "-c", code).stdout, "True\n")


def test_decimal_comma() -> None:
    def measure() -> list[object]:
        net = weft.Network.from_edges([(0, 1, {"gbps": 12.5, "length_m": 0.5}), (1, 2)])
        results = net.analyze(effort=0.5, trials=1), net.export(), weft.gates(net, clock=1.5)
        return [(result, str(result)) for result in results]

    expected = measure()
    if execute("localedef", "-i", "de_DE", "-f", "ISO-8859-1", "./comma").returncode:
        raise Skip("needs the package locales")
    os.environ["LOCPATH"] = os.getcwd()
    locale.setlocale(locale.LC_NUMERIC, "comma")
    try:
        same(locale.localeconv()["decimal_point"], ",")
        same(measure(), expected)
    finally:
        locale.setlocale(locale.LC_NUMERIC, "C")
        del os.environ["LOCPATH"]


def test_manual() -> None:
    """The page's examples run in order, and print what the comments after print() say."""
    page = (SOURCE / "docs/reference/python.md").read_text()
    code = "\n".join(re.findall(r"^```python[^\n]*\n(.*?)^```", page, re.DOTALL | re.MULTILINE))
    done = execute(PYTHON, "-c", code)
    expected = re.findall(r"^ *print\(.*\) +# (.*)", code, re.MULTILINE)
    assert expected
    same((done.stderr, done.stdout.splitlines()), ("", expected))


if __name__ == "__main__":
    main(globals())
