"""Runs flows in SimGrid under plain max-min sharing: simgrid_flows.py PLATFORM FLOWS.

Each line of FLOWS has a source, a destination and a number of bytes. It prints as JSON when each
flow ends, and the processor time that the simulation alone took.
"""
import json
import sys
import time
from importlib import import_module
from pathlib import Path

simgrid = import_module("simgrid")  # it has no type hints

engine = simgrid.Engine([sys.argv[0], "--cfg=network/model:CM02", "--cfg=network/crosstraffic:0",
                         "--cfg=network/TCP-gamma:0", "--log=root.thres:warning"])
engine.load_platform(sys.argv[1])
hosts = {host.name: host for host in engine.all_hosts}
flows = [line.split("\t") for line in Path(sys.argv[2]).read_text().splitlines()]
ends = [0.0] * len(flows)


def send(number: int) -> None:
    source, destination, size = flows[number]
    simgrid.Comm.sendto(hosts[source], hosts[destination], int(size))
    ends[number] = engine.clock


for index, flow in enumerate(flows):
    simgrid.Actor.create("send", hosts[flow[0]], send, index)
start = time.process_time()
engine.run()
print(json.dumps({"ends": ends, "processor_seconds": time.process_time() - start}))
