#!/usr/bin/env python3
"""Four networks for 4,096 GPUs: alone, with two jobs, under ECMP, and with links down."""
import random
import tempfile
from dataclasses import dataclass
from functools import partial
from itertools import product
from operator import itemgetter
from pathlib import Path

from study import Failure, Row, Study, main, weft

DRAGONFLY = Path(__file__).resolve().parents[1] / "gpu_dragonfly.weft"
SCENARIOS = ["alone", "two jobs", "ECMP", "1% down"]


@dataclass
class Cluster:
    servers: int
    gpus: int
    radix: int
    pipeline: int
    seeds: int  # of ECMP's hash

    def networks(self) -> dict[str, str]:
        size = f"{self.servers}, {self.gpus}, {self.radix}"
        return {"full": f"gpu_cluster({size})", "tapered": f"gpu_cluster({size}, taper = 2)",
                "Dragonfly+": f"{DRAGONFLY}:gpu_dragonfly({size})",
                "rail-only": f"gpu_cluster({size}, rail_only = true)"}

    def jobs(self) -> dict[str, str]:
        step = f"training(tensor = {self.gpus}, pipeline = {self.pipeline}, compute = 1 s)"
        return {"allreduce": "allreduce(1 GB)",
                "all-to-all": 'alltoall(1 GB, algorithm = "hierarchical")', "training": step}

    def scattered(self) -> str:
        """A placement that gives each of two jobs a random half of the servers."""
        first = set(random.Random(1).sample(range(self.servers), self.servers // 2))
        order = sorted(range(self.servers), key=lambda server: server not in first)
        return "".join(f"{s * self.gpus + i}\n" for s in order for i in range(self.gpus))

    def uplinks(self) -> list[str]:
        """A random 1% of the links between a rail-only network's switches."""
        half = self.radix // 2
        links = [f"leaf[{unit},{rail}]:parent[{k}]" for unit, rail, k
                 in product(range(self.servers // half), range(self.gpus), range(half))]
        return random.Random(1).sample(links, max(1, round(len(links) / 100)))


def describe(cluster: Cluster, name: str) -> Row:
    result = weft.analyze(cluster.networks()[name], only="cost")
    return {"network": name, "switches": result["switches"] - cluster.servers,
            "cables": result["channels"] // 2 - cluster.servers * cluster.gpus,
            "price": result["price"]}


def time_job(cluster: Cluster, placement: Path, case: tuple[str, str, str]) -> Row:
    job, scenario, network = case
    scenarios: dict[str, Row] = {
        "alone": {}, "two jobs": {"placement": placement},
        "ECMP": {"multipath": "ecmp", "seeds": cluster.seeds},
        # A rail-only network's GPUs are routers, so fail_links would take their own links too.
        "1% down": {"fail": cluster.uplinks()} if network == "rail-only" else {"fail_links": "1%"},
        "1% of all down": {"fail_links": "1%"},
    }
    options = scenarios[scenario]
    words = [cluster.jobs()[job]] * (2 if scenario == "two jobs" else 1)
    result = weft.workload(cluster.networks()[network], *words, effort=0, threads=1, **options)
    if not result.answer:
        raise Failure(f"{case}:\n{result}")
    last = max(result["jobs"], key=itemgetter("seconds"))
    spread = result["spread"] or {"median_seconds": result["seconds"]}
    row = {"job": job, "scenario": scenario, "network": network, "algorithm": last["algorithm"],
           "ms": 1e3 * spread["median_seconds"]}
    row |= {f"{end}_of_seeds_ms": 1e3 * spread[f"{end}_seconds"] if result["spread"] else None
            for end in ("least", "most")}
    return row | {"least_ms": 1e3 * last["endpoint_sum_bound_seconds"],
                  "slowdown": last["slowdown"], "deadlock_free": result["deadlock_free"],
                  "estimate": result["estimate"] is not None}


def conduct(study: Study) -> None:
    cluster = Cluster(16, 2, 8, 2, seeds=1) if study.small else Cluster(512, 8, 64, 8, seeds=4)
    names, jobs = cluster.networks(), cluster.jobs()
    study.table("networks", study.each(partial(describe, cluster), names))
    cases = [*product(jobs, SCENARIOS, names), *product(jobs, ["1% of all down"], ["rail-only"])]
    with tempfile.TemporaryDirectory() as folder:
        placement = Path(folder) / "scattered.txt"
        placement.write_text(cluster.scattered())
        rows = study.each(partial(time_job, cluster, placement), cases)
    study.table("times", rows)
    study.plot("all-to-all", "times", where="job=all-to-all", x="scenario", y="ms",
               series="network", style="bars", title="An all-to-all of 1 GB", x_label="Scenario",
               y_label="Time, ms")


if __name__ == "__main__":
    main(__doc__, conduct)
