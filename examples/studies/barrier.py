#!/usr/bin/env python3
"""Hardware against software barriers as the machine grows, under several assumed costs."""
from functools import partial
from itertools import product
from operator import itemgetter

from study import Row, Study, main, weft

MESSAGE_NS = [0, 10, 100, 1000, 10000]  # software's time to start a message and to receive it
DEFAULT_MESSAGE_NS = 1000

# Hardware's time to write to the unit and to see the result.
ACCESS_NS = {"free": (0, 0), "mapped": (200, 300), "kernel": (1000, 1000)}

# Cables of 3 m, and buffers that cover their round trip.
LINKS: Row = {"link_length": 3, "buffer": 64}

# The ring is left out: it takes 2(N - 1) steps.
ALGORITHMS = ["dissemination", "recursive-doubling", "binomial"]


def network(family: str, levels: int) -> str:
    """A network of 4^levels endpoints."""
    side = 2 ** levels
    return f"kary_tree(4, {levels})" if family == "fat-tree" else f"mesh({side}, {side})"


def compare(case: tuple[str, int, str, int]) -> Row:
    family, levels, access, message_ns = case
    net, (write, poll) = weft.Network(network(family, levels)), ACCESS_NS[access]
    runs = [net.collective("barrier", software=algorithm, write_cost=f"{write}ns",
                           poll_cost=f"{poll}ns", startup=f"{message_ns // 2}ns",
                           receive=f"{message_ns // 2}ns", **LINKS) for algorithm in ALGORITHMS]
    hardware = runs[0]["hardware"]
    software = min((run["software"] for run in runs), key=itemgetter("ns"))
    return {"network": family, "endpoints": runs[0]["members"], "depth": hardware["depth"],
            "access": access, "message_ns": message_ns, "hardware": hardware["ns"],
            "software": software["ns"], "algorithm": software["algorithm"],
            "speedup": software["ns"] / hardware["ns"]}


def payload(call: str, case: tuple[str, int]) -> Row:
    """Another collective at the default costs, against all of software's algorithms."""
    operation, flits = case
    result = weft.collective(operation, call, flits=flits, **LINKS)
    hardware, software = result["hardware"], result["software"]
    return {"operation": operation, "endpoints": result["members"], "flits": flits,
            "hardware": hardware["ns"], "software": software["ns"],
            "algorithm": software["algorithm"], "speedup": software["ns"] / hardware["ns"]}


def conduct(study: Study) -> None:
    levels = range(2, 4 if study.small else 7)
    study.table("growth", study.each(compare, product(["fat-tree", "mesh"], levels, ["mapped"],
                                                      [DEFAULT_MESSAGE_NS])))
    study.plot("growth", "growth", x="endpoints", y=["hardware", "software"], series="network",
               log_x=True, log_y=True, title="One barrier, at the default costs",
               x_label="Endpoints", y_label="Last entry to last exit, ns")

    fixed, costs = (2, MESSAGE_NS[::3]) if study.small else (5, MESSAGE_NS)
    study.table("costs", study.each(compare, product(["fat-tree"], [fixed], ACCESS_NS, costs)))
    study.plot("costs", "costs", x="message_ns", y="speedup", series="access", style="bars",
               log_y=True, title=f"Hardware's advantage on {network('fat-tree', fixed)}",
               x_label="Software's cost for a message, ns", y_label="Software's time / hardware's",
               note="A series for each way to reach the unit. Below 1, software is faster.")

    call, lengths = network("fat-tree", 2 if study.small else 3), [1, 64, 4096]
    study.table("payloads", study.each(partial(payload, call),
                                       product(["broadcast", "allreduce"], lengths)))


if __name__ == "__main__":
    main(__doc__, conduct)
