"""Networks from and to edges and NetworkX, against NetworkX's own algorithms and Weft's files."""
import math
import random
from pathlib import Path
from typing import Any

import networkx as nx  # type: ignore[import]
from support import PYTHON, SOURCE, execute, main, refused, same, warned
from weft import Network


def layout(net: Network) -> tuple[list[Any], list[Any]]:
    """The vertices and channels of network.json, each channel with the figures of its cable."""
    whole = net.export()
    cables = whole.get("cables", [])
    return ([[vertex.get(key) for key in ("name", "kind", "endpoint", "service", "index")]
             for vertex in whole["vertices"]],
            [channel | {"cable": cables[channel["cable"]] if "cable" in channel else None}
             for channel in whole["channels"]])


def test_distances_are_those_of_networkx() -> None:
    for graph in (nx.petersen_graph(), nx.grid_2d_graph(3, 5), nx.hypercube_graph(3),
                  nx.random_regular_graph(3, 30, seed=1), nx.cycle_graph(7, nx.DiGraph),
                  nx.MultiGraph([(0, 1), (0, 1), (1, 2)]),
                  nx.MultiDiGraph([(0, 1), (0, 1), (1, 2), (2, 0), (1, 0)])):
        net = Network.from_networkx(graph)
        result = net.analyze(only="distance")
        same(result["diameter"], nx.diameter(graph))
        assert math.isclose(result["mean_distance"], nx.average_shortest_path_length(graph))
        back = net.to_networkx()
        same((type(back), [*back]), (type(graph), [*graph]))
        same([[back.number_of_edges(a, b) for a in graph] for b in graph],
             [[graph.number_of_edges(a, b) for a in graph] for b in graph])


def test_edges_are_read_as_an_edge_list() -> None:
    stream = random.Random(1)
    names = [*range(12), "n2", "n10", "a"]
    edges = [(*stream.sample(names, 2),) for _ in range(30)]
    Path("some.edges").write_text("".join(f"{a} {b}\n" for a, b in edges))
    with warned("parallel"):
        expected = layout(Network("some.edges"))
    same(layout(Network.from_edges(iter(edges))), expected)
    with warned("both directions"):
        same(Network.from_edges([(0, 1), (1, 0)]).counts["channels"], 4)
    same(Network.from_edges([(0, 1), (1, 0)], directed=True).counts["channels"], 2)


def test_attributes_are_read_as_in_a_file() -> None:
    graph = nx.Graph()
    graph.add_nodes_from([("s", {"kind": "switch"}), ("b", {"kind": "host", "endpoint": 1}),
                          ("a", {"kind": "host", "endpoint": 0}),
                          ("m", {"kind": "service", "endpoint": 2})])
    graph.add_edge("s", "a", gbps=400, length_m=2.5, medium="copper", price=0, from_port=7)
    graph.add_edge("s", "b", lanes=4, lane_gbps=50, latency_ns=3, cable="fibre", watts=1.5)
    graph.add_edge("s", "m", colour="red")
    nx.write_graphml(graph, "graph.graphml")
    net, read = Network.from_networkx(graph), Network("graph.graphml")
    same(net.technology, "cluster")
    assert nx.utils.nodes_equal(net.to_networkx().nodes.data(), read.to_networkx().nodes.data())
    same(nx.to_dict_of_dicts(net.to_networkx()), nx.to_dict_of_dicts(read.to_networkx()))
    same(net.to_networkx()["s"]["b"]["gbps"], 200)
    same(Network.from_edges(graph.edges.data(), nodes=graph.nodes).counts, net.counts)


def test_round_trip() -> None:
    Path("mixed.csv").write_text("from,to,direction\na,b,one-way\nb,c,two-way\nb,c,one-way\n"
                                 "c,a,one-way\na,c,one-way\n")
    for net in (Network("torus(4, 2)"), Network("fat_tree(4)"), Network("kautz(2, 2)"),
                Network(SOURCE / "examples/photonic.weft"), Network("mixed.csv"),
                Network("mesh(3, 3)", technology="chip")):
        graph = net.to_networkx()
        back = Network.from_networkx(graph)
        same((back.name, back.technology, back.counts), (net.name, net.technology, net.counts))
        same(layout(back), layout(net))
        nx.write_graphml(graph, "copy.graphml")
    torus = Network("torus(4, 4)")
    same(Network.from_networkx(torus.to_networkx()).draw(output="copy.svg")["layout"],
         torus.draw(output="torus.svg")["layout"])


def test_roles() -> None:
    graph = nx.grid_2d_graph(3, 3)
    nx.set_node_attributes(graph, "spine", "role")
    with warned("role"):
        same(Network.from_networkx(graph).route(protocol="request-reply")["vcs"], 2)
    nx.set_node_attributes(graph, "requester", "role")
    graph.nodes[0, 0]["role"] = "responder"
    roles = [role for _, role in Network.from_networkx(graph).to_networkx().nodes.data("role")]
    same(roles, ["responder"] + 8 * ["requester"])


def test_ports_keep_their_ends() -> None:
    graph = Network("fat_tree(4)").to_networkx()
    turned = nx.Graph()
    turned.add_nodes_from(reversed([*graph.nodes.data()]))
    turned.add_edges_from(graph.edges.data())
    assert Network("fat_tree(4)").diff(Network.from_networkx(turned)).answer


def test_faults() -> None:
    net = Network("mesh(3, 3)", fail="n[0,1]")
    graph = net.to_networkx()
    same((graph.degree("n[0,1]"), graph.nodes["n[0,1]"]["failed"]), (0, True))
    same(Network.from_networkx(graph).path(0, 2)["hops"], net.path(0, 2)["hops"])


def test_any_hashable_is_a_node() -> None:
    nodes = ["1", 1, (0, 0), "two\nlines", "", frozenset([2]), 2.5, "é"]
    net = Network.from_networkx(nx.path_graph(nodes))
    same([*net.to_networkx()], nodes)
    for place, node in enumerate(nodes[1:], 1):
        same(len(net.path("1", node)["hops"]), len(net.path("1", 1)["hops"]) + place - 1)
    same(Network(net, fail=(0, 0)).counts["failed_vertices"], 1)
    same(net.multicast(source=(0, 0), to=[1, 2.5])["channels"], 5)


def test_bad_graphs() -> None:
    cases: list[tuple[str, Any]] = [
        ("no vertices", []), ("an edge is", [(0,)]), ("an edge is", ["ab"]),
        ("an edge is", [(0, 1, 2.5)]), ("an edge is", [3]), ("hashable", [([0], 1)]),
        ("NUL", [("a\0b", "a")]), ("finite number", [(0, 1, {"gbps": "400G"})]),
        ("finite number", [(0, 1, {"gbps": -math.inf})]), ("in (0, 1)", [(0, 1, {"price": -1})]),
        ("whole number", [(0, 1, {"from_port": 2 ** 32 + 1})]),
        ("direction", [(0, 1, {"direction": "up"})]),
        ("lane_gbps", [(0, 1, {"gbps": 100, "lanes": 4, "lane_gbps": 50})]),
        ("port", [(0, 1, {"from_port": 1}), (0, 2, {"from_port": 1})])]
    for part, edges in cases:
        refused(part, Network.from_edges, edges)
    refused("kind must be", Network.from_edges, [(0, 1)], nodes={0: {"kind": "hub"}})
    refused("nodes must map", Network.from_edges, [(0, 1)], nodes=[0, 1])
    refused("technology", Network.from_edges, [(0, 1)], technology="steam")
    refused("graph of NetworkX", Network.from_networkx, [(0, 1)])
    with warned("bandwidth"):
        Network.from_edges([(0, 1, {"bandwidth": 400})])


def test_networkx_is_optional() -> None:
    code = "import sys, weft; weft.Network.from_edges([(0, 1)]); print('networkx' in sys.modules)"
    same(execute(PYTHON, "-c", code).stdout, "False\n")


if __name__ == "__main__":
    main(globals())
