"""Loads a platform in SimGrid, and prints as JSON what SimGrid makes of it.

`loads` counts the routes between hosts on each link. `seconds` is the simulated time for every host
to send a gigabit to every other at once.
"""
import json
import sys
from collections import Counter
from importlib import import_module
from itertools import permutations

simgrid = import_module("simgrid")  # it has no type hints

# The plain model: a link's bandwidth is shared among its flows, with nothing added for TCP.
engine = simgrid.Engine([sys.argv[0], "--cfg=network/model:CM02", "--cfg=network/crosstraffic:0",
                         "--log=root.thres:warning"])
engine.load_platform(sys.argv[1])
hosts = engine.all_hosts
pairs = list(permutations(hosts, 2))
loads = Counter(link.name for source, target in pairs for link in source.route_to(target)[0])


def exchange() -> None:
    for message in [simgrid.Comm.sendto_async(*pair, 125_000_000) for pair in pairs]:
        message.wait()


if "--exchange" in sys.argv:
    simgrid.Actor.create("exchange", hosts[0], exchange)
    engine.run()
print(json.dumps({"loads": loads, "seconds": engine.clock}))
