#!/usr/bin/env python3
"""The shuffle switch, of 8 inputs and 16 lanes, on uniform and skewed graphs."""
import random
import statistics
import tempfile
from collections import Counter
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path

from study import Row, Study, main, margin, simulate

INPUTS, LANES = 8, 16
EDGES_PER_VERTEX = 16
Edges = list[tuple[int, int]]

# R-MAT's chances that the next bits of an edge's two ends are 00, 01, 10 and 11.
GRAPHS = {"uniform": (0.25, 0.25, 0.25, 0.25), "mild": (0.35, 0.24, 0.24, 0.17),
          "medium": (0.45, 0.22, 0.22, 0.11), "strong": (0.57, 0.19, 0.19, 0.05)}

SWITCHES: dict[str, Row] = {
    "queues of 128": {"router": "shuffle", "queue": 128},
    "queues of 2": {"router": "shuffle", "queue": 2},
    "no queues": {"router": "shuffle", "queue": 0},
    "input-queued": {"router": "input-queued", "packet": 1},
}


@dataclass
class Size:
    graphs: list[str]
    scale: int  # a graph has 2^scale vertices
    seeds: int
    warmup: int
    cycles: int


FULL = Size(list(GRAPHS), scale=14, seeds=5, warmup=10000, cycles=32768)
SMALL = Size(["uniform", "strong"], scale=9, seeds=2, warmup=1000, cycles=1024)


def rmat(chances: tuple[float, ...], scale: int, stream: random.Random) -> Edges:
    edges = [(0, 0)] * (EDGES_PER_VERTEX << scale)
    for _ in range(scale):
        quadrants = stream.choices(range(4), chances, k=len(edges))
        edges = [(2 * source + quadrant // 2, 2 * destination + quadrant % 2)
                 for (source, destination), quadrant in zip(edges, quadrants)]
    return edges


def renumbered(edges: Edges, scale: int, stream: random.Random) -> Edges:
    numbers = stream.sample(range(1 << scale), 1 << scale)
    return [(numbers[source], numbers[destination]) for source, destination in edges]


def ceiling(edges: Edges) -> float:
    """A lane hands on one tuple a cycle, so the hottest lane's share limits the whole."""
    lanes = Counter(destination % LANES for _, destination in edges)
    return min(float(INPUTS), len(edges) / max(lanes.values()))


def rates(size: Size, edges: Edges) -> dict[str, float]:
    """Tuples a cycle through each switch, and their ceiling."""
    found = {"ceiling": ceiling(edges)}
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "edges.txt")
        path.write_text("".join(f"{source} {destination}\n" for source, destination in edges))
        for name, options in SWITCHES.items():
            result = simulate(f"crossbar({LANES})", senders=INPUTS, load=1,
                              traffic=f"graph:{path}", self_traffic=True, warmup=size.warmup,
                              cycles=size.cycles, **options)
            found[name] = result["points"][0]["total_accepted"]
    return found


def trial(size: Size, case: tuple[str, int]) -> dict[str, dict[str, float]]:
    graph, seed = case
    stream = random.Random(seed)
    edges = rmat(GRAPHS[graph], size.scale, stream)
    return {"generated": rates(size, edges),
            "random": rates(size, renumbered(edges, size.scale, stream))}


def conduct(study: Study) -> None:
    size = SMALL if study.small else FULL
    rows: list[Row] = []
    for graph in size.graphs:
        trials = study.each(partial(trial, size), product([graph], range(1, size.seeds + 1)))
        for numbering, switch in product(trials[0], ["ceiling", *SWITCHES]):
            samples = [one[numbering][switch] for one in trials]
            rows.append({"graph": graph, "numbering": numbering, "switch": switch,
                         "tuples": statistics.mean(samples), "margin": round(margin(samples), 3)})
    study.table("rates", rows)
    for numbering, words in ("generated", "as generated"), ("random", "at random"):
        study.plot(numbering, "rates", where=f"numbering={numbering}", x="graph", y="tuples",
                   margin="margin", series="switch", x_label="The graph's skew",
                   y_label="Tuples a cycle", title=f"Vertices numbered {words}")


if __name__ == "__main__":
    main(__doc__, conduct)
