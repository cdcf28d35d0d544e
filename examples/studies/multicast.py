#!/usr/bin/env python3
"""Multicast schemes and switch designs: start-ups, latency, effect on unicast, and gates."""
from dataclasses import dataclass
from functools import partial
from itertools import product

from study import Row, Study, main, simulate

SOFTWARE: dict[str, Row] = {name: {"scheme": name} for name in ("unicast", "binomial")}
PATHS: dict[str, Row] = {name: {"scheme": name}
                         for name in ("dual-path", "multi-path", "column-path", "two-phase")}
TREES: dict[str, Row] = {
    "tree, input replication": {"scheme": "tree"},
    "tree, central buffer": {"scheme": "tree", "router": "central-buffer"},
    "tree, tokens": {"scheme": "tree", "tokens": True},  # needs a network of switches
}
DESIGNS = SOFTWARE | PATHS | TREES

# Software's cycles to start a worm, and to receive one: on a chip, and 500 ns in a cluster.
CHIP, CLUSTER = 20, 782


@dataclass
class Size:
    mesh: str
    switched: str
    members: list[int]
    loaded_members: int
    rate: float  # multicasts a cycle, in the whole network
    loads: list[float]
    rates: list[float]  # the same, when they meet only each other
    cycles: int
    lone_multicasts: int


FULL = Size("mesh(8, 8)", "kary_tree(4, 3)", members=[2, 4, 8, 16, 32, 63], loaded_members=16,
            rate=0.03, loads=[0.05, 0.1, 0.15, 0.2, 0.25, 0.3],
            rates=[0.01, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6],
            cycles=30000, lone_multicasts=500)
SMALL = Size("mesh(4, 4)", "kary_tree(4, 2)", members=[15], loaded_members=8,
             rate=0.02, loads=[0.2], rates=[0.2], cycles=2000, lone_multicasts=30)


def alone(size: Size, case: tuple[int, str, int]) -> Row:
    """Multicasts so far apart that they seldom meet, in an otherwise empty mesh."""
    startup, design, members = case
    gap = 10 * members * (startup + 20)
    result = simulate(size.mesh, load=0, multicast_size=members,
                      multicast_rate=f"{1 / gap:.12f}", startup=startup, receive=startup,
                      warmup=gap, cycles=size.lone_multicasts * gap, **DESIGNS[design])
    plan, measured = result["multicast"], result["points"][0]["multicast"]
    return {"startup_cycles": startup, "design": design, "members": members,
            "steps": plan["steps"], "startups": plan["startups"],
            "channels": plan["channels"] / plan["groups"],
            "latency": measured["latency"], "margin": measured["latency_margin"]}


def concurrent(size: Size, case: tuple[str, float]) -> Row:
    """Multicasts that contend with each other, without unicast."""
    design, rate = case
    point = simulate(size.mesh, load=0, multicast_size=size.loaded_members,
                     multicast_rate=rate, startup=CHIP, receive=CHIP, warmup=size.cycles // 3,
                     cycles=size.cycles, **DESIGNS[design])["points"][0]
    return {"design": design, "rate": rate, "status": point["status"],
            "latency": point["multicast"]["latency"] if point["status"] == "stable" else None,
            "margin": point["multicast"]["latency_margin"]}


def loaded(size: Size, case: tuple[str, str, float]) -> Row:
    """Multicasts at a fixed rate over uniform unicast, which is also run without them."""
    network, design, load = case
    result = simulate(network, load=load, multicast_size=size.loaded_members,
                      multicast_rate=size.rate, startup=CHIP, receive=CHIP,
                      warmup=size.cycles // 3, cycles=size.cycles, **DESIGNS[design])
    plan, point = result["multicast"], result["points"][0]
    quiet, gates = point["without_multicast"], plan["gates"]
    figures = {"multicast_latency": point["multicast"]["latency"],
               "multicast_margin": point["multicast"]["latency_margin"],
               "unicast_latency": point["latency"], "unicast_margin": point["latency_margin"]}
    return {"network": network, "design": design, "load": load, "status": point["status"],
            **(figures if point["status"] == "stable" else dict.fromkeys(figures)),
            "undisturbed_latency": quiet["latency"] if quiet["status"] == "stable" else None,
            "undisturbed_margin": quiet["latency_margin"],
            "startups": plan["startups"], "vc_classes": plan["vcs"],
            "network_gates": gates["network_gates"], "multicast_gates": gates["multicast_gates"]}


def with_harm(rows: list[Row]) -> list[Row]:
    """Adds what unicast loses against plain routers that carry no multicast."""
    plain = {(row["network"], row["load"]): row["undisturbed_latency"]
             for row in rows if row["design"] == "unicast"}
    pairs = [(row["unicast_latency"], plain[row["network"], row["load"]]) for row in rows]
    return [row | {"added_cycles": busy - quiet if busy and quiet else None}
            for row, (busy, quiet) in zip(rows, pairs)]


def draw(study: Study, size: Size) -> None:
    for name, startup in ("chip", CHIP), ("cluster", CLUSTER):
        study.plot(name, "alone", where=f"startup_cycles={startup}", x="members", y="latency",
                   margin="margin", series="design", log_x=True, log_y=True, x_label="Destinations",
                   y_label="Mean latency to the last destination, cycles",
                   title=f"A lone multicast on {size.mesh}, with start-ups of {startup} cycles")
    study.plot("concurrent", "concurrent", x="rate", y="latency", margin="margin", series="design",
               log_y=True, x_label="Multicasts a cycle, in the whole network",
               y_label="Mean latency to the last destination, cycles",
               title=f"Concurrent multicasts to {size.loaded_members} on {size.mesh}")
    study.plot("unicast", "loaded", where=f"network={size.mesh}", x="load", y="added_cycles",
               series="design", y_label="Added to unicast's mean latency, cycles",
               x_label="Unicast load, flits a cycle from each endpoint",
               title=f"Unicast on {size.mesh}, beside multicasts to {size.loaded_members}")


def conduct(study: Study) -> None:
    size = SMALL if study.small else FULL
    schemes = [*SOFTWARE, *PATHS, "tree, input replication"]
    study.table("alone", study.each(partial(alone, size),
                                    product([CHIP, CLUSTER], schemes, size.members)))
    on_mesh = [*schemes, "tree, central buffer"]
    study.table("concurrent", study.each(partial(concurrent, size),
                                         product(on_mesh, size.rates)))
    study.table("loaded", with_harm(study.each(partial(loaded, size), [
        *product([size.mesh], on_mesh, size.loads),
        *product([size.switched], SOFTWARE | TREES, size.loads)])))
    draw(study, size)


if __name__ == "__main__":
    main(__doc__, conduct)
