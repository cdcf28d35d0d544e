#!/usr/bin/env python3
"""Baseline against fully buffered routers on a fat-tree, and throughput against link bandwidth."""
import math
import statistics
from dataclasses import dataclass
from functools import partial
from itertools import product

from study import Row, Study, main, margin, simulate

ROUTERS = ["input-queued", "fully-buffered"]
VCS, BUFFER = 3, 128

# Input-queued routers: the switch allocator, the speed-up and the VCs.
Baseline = tuple[str, float, int]
BASELINES = [("islip", 1.0, VCS), ("wavefront", 1.0, VCS), ("wavefront", 1.0, VCS + 1),
             ("separable", 1.1, VCS), ("separable", 1.2, VCS)]

# The photonic sweep keeps one router, or else the default clock would follow the links.
CLOCK_GHZ, FLIT_BITS = 2, 256
PORT_GBPS = CLOCK_GHZ * FLIT_BITS
CONVERSION_NS, NS_PER_METRE = 10, 5
PHOTONIC_WINDOW_FLITS = 500

# The router, the length of every cable in metres, and the depth of a VC's buffer.
Cabling = tuple[str, int, int]
CABLINGS = [("input-queued", 2, BUFFER), ("fully-buffered", 2, BUFFER),
            ("fully-buffered", 30, BUFFER), ("fully-buffered", 30, 512)]


@dataclass
class Size:
    network: str
    loads: list[float]
    warmup: int
    cycles: int
    seeds: int
    link_gbps: list[int]


FULL = Size("fat_tree(16)", [0.1, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9], warmup=2000, cycles=1500, seeds=3,
            link_gbps=[16, 64, 256, 512, 1024])
SMALL = Size("fat_tree(4)", [0.1, 0.9], warmup=1000, cycles=1000, seeds=2,
             link_gbps=[64, 512, 1024])


def at_load(size: Size, router: str, load: float, seed: int = 1) -> Row:
    return simulate(size.network, router=router, vcs=VCS, buffer=BUFFER, load=load,
                    warmup=size.warmup, cycles=size.cycles, seed=seed)


def load_point(size: Size, case: tuple[str, float]) -> Row:
    router, load = case
    point = at_load(size, router, load)["points"][0]
    return {"router": router, "offered": load, "accepted": point["accepted"],
            "status": point["status"],
            "latency": point["latency"] if point["status"] == "stable" else None,
            "margin": point["latency_margin"]}


def full_load(study: Study, size: Size, router: str) -> Row:
    runs = study.each(partial(at_load, size, router, 1), range(1, size.seeds + 1))
    accepted = [run["points"][0]["accepted"] for run in runs]
    return {"router": router, "accepted": statistics.mean(accepted), "margin": margin(accepted),
            **runs[0]["setup"]["storage"]}


def baseline_point(size: Size, baseline: Baseline) -> Row:
    allocator, speedup, vcs = baseline
    accepted = [simulate(size.network, allocator=allocator, speedup=speedup, vcs=vcs, buffer=BUFFER,
                         load=1, warmup=size.warmup, cycles=size.cycles,
                         seed=seed)["points"][0]["accepted"] for seed in range(1, size.seeds + 1)]
    return {"allocator": allocator, "speedup": speedup, "vcs": vcs,
            "accepted": statistics.mean(accepted), "margin": margin(accepted)}


def bandwidth_point(size: Size, case: tuple[Cabling, int]) -> Row:
    (router, metres, buffer), gbps = case
    # The load is what a link can carry, and a run on slower links lasts as many more cycles.
    period = max(1, PORT_GBPS // gbps)
    flight = (metres * NS_PER_METRE + CONVERSION_NS) * CLOCK_GHZ
    # Short of credits, all hosts send in bursts together, so the window is whole round trips.
    round_trip = 2 * (flight + 2) + period - 1
    window = math.ceil(PHOTONIC_WINDOW_FLITS * period / round_trip) * round_trip
    point = simulate(size.network, router=router, vcs=VCS, buffer=buffer,
                     clock=CLOCK_GHZ, flit_bits=FLIT_BITS, link_gbps=gbps, link_length=metres,
                     link_conversion=CONVERSION_NS, load=1 / period,
                     warmup=size.warmup * period + 12 * flight, cycles=window)["points"][0]
    return {"design": f"{router}, {metres} m, {buffer} flits", "router": router, "metres": metres,
            "buffer": buffer, "link_gbps": gbps, "accepted_gbps": point["accepted_gbps"],
            "share_of_link": point["accepted_gbps"] / gbps}


def conduct(study: Study) -> None:
    size = SMALL if study.small else FULL
    study.table("routers", [full_load(study, size, router) for router in ROUTERS])
    study.table("baselines", study.each(partial(baseline_point, size), BASELINES))
    study.table("loads", study.each(partial(load_point, size), product(ROUTERS, size.loads)))
    study.plot("latency", "loads", x="offered", y="latency", margin="margin", series="router",
               title=f"Two routers on {size.network}, under uniform traffic",
               x_label="Offered load, flits a cycle from each host", y_label="Mean latency, cycles")
    study.table("bandwidth", study.each(partial(bandwidth_point, size),
                                        product(CABLINGS, size.link_gbps)))
    study.plot("bandwidth", "bandwidth", x="link_gbps", y="accepted_gbps",
               series="design", log_x=True, x_label="Link bandwidth, Gb/s",
               y_label="Accepted, Gb/s from each host",
               title=f"Throughput of {size.network}, with ports of {PORT_GBPS} Gb/s")


if __name__ == "__main__":
    main(__doc__, conduct)
