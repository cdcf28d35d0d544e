#!/usr/bin/env python3
"""hMDCE against MDCE, mesh, torus and fat-tree, with equal links and under equal budgets."""
import math
import re
import shutil
import statistics
import subprocess
import tempfile
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path

from study import Failure, Row, Study, main, simulate, weft

FLIT_BITS = 64
CLOCK_GHZ = 1.5625  # 64 bits a cycle are 100 Gb/s
LIBERTY = Path("/usr/share/qflow/tech/osu018/osu018_stdcells.lib")

# The recipe of `weft gates --synthesize`. With the router proper as a black box, only its routing
# circuits are left to measure.
SYNTHESIS = f"""read_verilog -lib weft_router.v
read_verilog weft_routing.v weft_routers.v
synth -flatten -auto-top
abc -liberty {LIBERTY} -constr abc.constr \
-script +strash;dch;map,-a;topo;buffer,-N,10;upsize;dnsize;stime,-p
opt_clean -purge
stat -liberty {LIBERTY}
"""
NAND2_AREA = 24


@dataclass
class Size:
    networks: dict[str, str]
    board: int  # endpoints on a board, for the budget of pins
    window_flits: int  # what an endpoint sends in the window, at the bound
    halvings: int
    routers_synthesised: int


FULL = Size({"mesh": "mesh(32, 32)", "torus": "torus(32, 32)", "fat-tree": "fat_tree(16)",
             "MDCE": "mdce(4)", "hMDCE": "hmdce(2, 2)", "hMDCE x4": "hmdce(2, 2, lanes = 4)"},
            board=32, window_flits=400, halvings=3, routers_synthesised=32)
SMALL = Size({"mesh": "mesh(8, 8)", "MDCE": "mdce(4, 1, 0)", "hMDCE": "hmdce(2, 2, 1, 0)"},
             board=8, window_flits=100, halvings=1, routers_synthesised=1)


@dataclass
class Entrant:
    """A network with its links fitted to a budget."""
    budget: str
    name: str
    call: str
    options: Row
    link_gbps: float
    bound_gbps: float  # from each endpoint
    default_clock_ghz: float


def probe(call: str, **options: object) -> Row:
    """The shortest of runs, for what `simulate` reports of its routes, links and bound."""
    return simulate(call, load=0.01, warmup=500, cycles=1, **options)


def structure(size: Size, name: str) -> Row:
    call = size.networks[name]
    analysis = weft.analyze(call, only=["distance", "bisection"])
    routing = probe(call)["routing"]
    return {"network": name, "call": call, "endpoints": analysis["endpoints"],
            "router_channels": analysis["router_channels"], "diameter": analysis["diameter"],
            "mean_distance": analysis["mean_distance"], "mean_route": routing["mean_hops"],
            "vc_classes": routing["vcs"],
            "bisection_lower_gbps": analysis["bisection"]["lower_gbps"],
            "bisection_upper_gbps": analysis["bisection"]["upper_gbps"]}


def enter(size: Size, case: tuple[str, str]) -> Entrant:
    budget, name = case
    options: Row = {"equal": None if budget == "links" else budget,
                    "board": size.board if budget == "pins" else None}
    fitted = probe(size.networks[name], **options)
    clock = fitted["setup"]["clock_ghz"]
    link_gbps = (fitted["budget"]["widest_gbps"] if fitted["budget"]
                 else fitted["links"]["most_gbps"])
    return Entrant(budget, name, size.networks[name], options, link_gbps,
                   fitted["bound"]["load"] * FLIT_BITS * clock, clock)


def load_point(size: Size, entrant: Entrant, clock: float, share: float) -> Row:
    """One run at this share of the network's own bound."""
    bound = entrant.bound_gbps / (FLIT_BITS * clock)
    cycles = math.ceil(size.window_flits / bound)
    point = simulate(entrant.call, clock=clock, load=f"{share * bound:.8f}",
                     warmup=cycles // 2, cycles=cycles, **entrant.options)["points"][0]
    stable = point["status"] == "stable"
    return {"budget": entrant.budget, "network": entrant.name, "clock_ghz": clock,
            "offered_gbps": share * entrant.bound_gbps, "accepted_gbps": point["accepted_gbps"],
            "status": point["status"], "latency_ns": point["latency_ns"] if stable else None,
            "margin_ns": point["latency_margin_ns"]}


def load_curve(size: Size, entrants: list[Entrant], entrant: Entrant) -> list[Row]:
    """Raises the load until it saturates, then halves the last step.

    That is coarser than --saturation, and takes a third of the runs near the knee. Rivals share the
    clock that the fastest link among them needs, or else wider links would bring faster routers.
    """
    clock = max(rival.default_clock_ghz for rival in entrants if rival.budget == entrant.budget)
    points: dict[float, Row] = {}

    def is_stable(share: float) -> bool:
        points[share] = load_point(size, entrant, clock, share)
        return bool(points[share]["status"] == "stable")

    saturated = next((share for share in (0.05, 0.25, 0.5, 0.75) if not is_stable(share)), 1.0)
    stable = max((share for share in points if share < saturated), default=0.0)
    for _ in range(size.halvings):
        middle = (stable + saturated) / 2
        stable, saturated = (middle, saturated) if is_stable(middle) else (stable, middle)
    return [points[share] for share in sorted(points)]


def summary(entrant: Entrant, curve: list[Row]) -> Row:
    stable = [point["offered_gbps"] for point in curve if point["status"] == "stable"]
    saturated = [point["offered_gbps"] for point in curve if point["status"] != "stable"]
    return {"budget": entrant.budget, "network": entrant.name, "link_gbps": entrant.link_gbps,
            "clock_ghz": curve[0]["clock_ghz"], "bound_gbps": entrant.bound_gbps,
            "stable_gbps": max(stable, default=0),
            "saturated_gbps": min(saturated, default=entrant.bound_gbps),
            "light_latency_ns": curve[0]["latency_ns"], "margin_ns": curve[0]["margin_ns"]}


def own_width_latency(case: tuple[Entrant, int]) -> Row:
    """All routers have one clock and flits as wide as their own links, at 1% of the bound."""
    entrant, message_bits = case
    width = round(entrant.link_gbps / CLOCK_GHZ)
    flits = math.ceil(message_bits / width)
    load = 0.01 * entrant.bound_gbps / entrant.link_gbps
    # The links are held to the port's rate, so that a flit takes exactly one cycle.
    point = simulate(entrant.call, clock=CLOCK_GHZ, flit_bits=width, packet=flits,
                     link_gbps=width * CLOCK_GHZ, load=f"{load:.8f}", warmup=1000 + 5 * flits,
                     cycles=math.ceil(2 * flits / load))["points"][0]
    return {"budget": entrant.budget, "network": entrant.name, "message_bits": message_bits,
            "flit_bits": width, "flits": flits, "latency_ns": point["latency_ns"],
            "margin_ns": point["latency_margin_ns"]}


def synthesise(net: weft.Network, router: str, form: str) -> tuple[float, float]:
    """The gates of all of a router's routing circuits, and the delay of the slowest in ns."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        net.rtl(only=router, routing=form, output=folder)
        (folder / "abc.constr").write_text("set_driving_cell INVX1\nset_load 0.02\n")
        (folder / "script.ys").write_text(SYNTHESIS)
        done = subprocess.run(["yosys", "script.ys"], cwd=folder, capture_output=True, text=True)
    log = done.stdout if done.returncode == 0 else ""
    area = re.search(r"Chip area for (?:top )?module '.*': ([0-9.]+)", log)
    delay = re.search(r"Delay = *([0-9.]+) ps", log)
    if area and delay:
        return float(area[1]) / NAND2_AREA, float(delay[1]) / 1000
    if "there is nothing to map" in log:  # mere wires, as at the top of a fat-tree
        return 0, 0
    raise Failure(f"yosys gave no area or delay for {router} of {net.name}\n{done.stderr}")


def circuits(size: Size, case: tuple[str, str]) -> Row:
    name, form = case
    net = weft.Network(size.networks[name])
    routers = [vertex for vertex in net.export()["vertices"] if vertex["kind"] != "host"]
    # A stride that divides no side meets every place in a ring, a row or a cluster.
    stride = len(routers) // size.routers_synthesised + 1
    sample = [routers[(i + 1) * stride % len(routers)] for i in range(size.routers_synthesised)]
    made = [synthesise(net, router["name"], form) for router in sample]
    return {"network": name, "form": form,
            "mean_gates": round(statistics.mean(gates for gates, _ in made)),
            "most_gates": round(max(gates for gates, _ in made)),
            "longest_delay_ns": round(max(delay for _, delay in made), 2)}


def draw(study: Study, budgets: list[str]) -> None:
    study.plot("throughput", "budgets", x="budget", y="stable_gbps", upper="saturated_gbps",
               series="network", title="Highest stable load, under uniform traffic",
               x_label="What is equal", y_label="Gb/s from each endpoint")
    for budget in budgets:
        study.plot(f"latency-{budget}", "loads", where=f"budget={budget}", x="offered_gbps",
                   y="latency_ns", margin="margin_ns", series="network", log_x=True, log_y=True,
                   title=f"Latency with equal {budget}", y_label="Mean latency, ns",
                   x_label="Offered load, Gb/s from each endpoint")


def conduct(study: Study) -> None:
    if not (shutil.which("yosys") and LIBERTY.exists()):
        raise Failure(f"needs yosys and {LIBERTY}; install yosys and qflow-tech-osu018")
    size = SMALL if study.small else FULL
    budgets = ["links", "bisection", "pins"]
    study.table("structure", study.each(partial(structure, size), size.networks))
    study.table("circuits", study.each(partial(circuits, size),
                                       product(size.networks, ["compiled", "table"])))
    entrants = study.each(partial(enter, size), product(budgets, size.networks))
    curves = study.each(partial(load_curve, size, entrants), entrants)
    study.table("loads", [point for curve in curves for point in curve])
    study.table("budgets", list(map(summary, entrants, curves)))
    study.table("widths", study.each(own_width_latency, product(entrants, [256, 4096])))
    draw(study, budgets)


if __name__ == "__main__":
    main(__doc__, conduct)
