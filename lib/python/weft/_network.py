"""A network, and its ways in from graphs and out to them. Its commands are generated."""
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from ._building import Attributes, Edge, build, in_order_of_names, name_nodes, read_edges
from ._library import (CABLE_FIGURES, KINDS, NONE, NOT_GIVEN, ROLES, Handle, decode, invalid,
                       lib, weft_counts)
from ._methods import Commands


def vertex_attributes(network: Handle, index: int) -> dict[str, Any]:
    vertex = lib.weft_network_vertex(network, index)
    attributes: dict[str, Any] = {"kind": "service" if vertex.service else KINDS[vertex.kind]}
    if (endpoint := lib.weft_vertex_endpoint(network, index)) != NONE:
        attributes["endpoint"] = endpoint
    if vertex.failed:
        attributes["failed"] = True
    if vertex.role:
        attributes["role"] = ROLES[vertex.role]
    if vertex.array:
        # As text, since NetworkX cannot write a tuple to GraphML.
        indices = " ".join(str(vertex.indices[axis]) for axis in range(vertex.rank))
        attributes.update(array=decode(vertex.array), indices=indices)
    if vertex.has_position:
        attributes.update(x=vertex.x, y=vertex.y)
    return attributes


def cable_attributes(network: Handle, index: int) -> dict[str, Any]:
    cable = lib.weft_channel_cable(network, index)
    attributes = {key: getattr(cable, key) for key in CABLE_FIGURES
                  if getattr(cable, key) != NOT_GIVEN}
    if cable.gbps == NOT_GIVEN:
        attributes.update(gbps=lib.weft_network_channel(network, index).gbps, gbps_stated=False)
    others = {"cable": cable.name and decode(cable.name),
              "medium": cable.medium and decode(cable.medium), "lanes": cable.lanes}
    return attributes | {key: value for key, value in others.items() if value}


class Network(Commands):
    """A network, from whatever the program takes as NET: a call such as "mesh(8, 8)", or a file.

    It may also be another Network, to fail a part of that. A network never changes, and any number
    of threads may use it. Each command that takes a network is one of its methods.
    """

    @staticmethod
    def from_edges(edges: Iterable[Iterable[Any]], *, directed: bool = False,
                   nodes: Mapping[Any, Attributes] | None = None, name: str | None = None,
                   technology: str | None = None) -> "Network":
        """Makes a link of each (from, to) or (from, to, attributes), one-way if `directed`.

        The ends may be anything hashable, and are numbered in the order of their names, as in an
        edge list. `nodes` gives some of them attributes. from_networkx() lists the attributes.
        """
        links, stated = read_edges(edges, directed), nodes or {}
        if not isinstance(stated, Mapping) or not all(isinstance(given, Mapping)
                                                      for given in stated.values()):
            raise invalid("nodes must map nodes to attributes, as in {'a': {'kind': 'host'}}")
        names = name_nodes(dict.fromkeys([*stated, *(end for link in links for end in link[:2])]))
        ordered = {node: stated.get(node, {}) for node in in_order_of_names(names)}
        return built(ordered, names, links, directed, {"name": name, "technology": technology})

    @staticmethod
    def from_networkx(graph: Any, *, name: str | None = None,
                      technology: str | None = None) -> "Network":
        """Makes a link of each edge, one-way in a directed graph. Nodes keep their order.

        These attributes are read, and figures must be numbers:
            of the graph: name, technology
            of a node: kind (switch, host, node or service), endpoint, failed, array, indices, x, y,
                role (requester or responder)
            of an edge: gbps, length_m, latency_ns, conversion_ns, price, watts, pj_per_bit, lanes,
                lane_gbps, cable, medium, from_port, to_port, from (the name of from_port's end),
                direction (one-way, two-way, or paired for each half of a two-way link)
        """
        import networkx  # type: ignore[import]
        if not isinstance(graph, networkx.Graph):
            raise invalid(f"from_networkx takes a graph of NetworkX, not a {type(graph).__name__}")
        options = {"name": name or graph.name,
                   "technology": technology or graph.graph.get("technology")}
        return built(dict(graph.nodes(data=True)), name_nodes(graph), [*graph.edges(data=True)],
                     graph.is_directed(), options)

    def to_networkx(self) -> Any:
        """A graph with the attributes that from_networkx() reads, and no failed links.

        It is directed if any link is one-way, and a multigraph if any links are parallel. Its nodes
        are those that the network was made from, or else the names of the vertices.
        """
        import networkx
        network, counts = self._handle, self.counts
        names = [decode(lib.weft_network_vertex(network, index).name)
                 for index in range(counts["vertices"])]
        nodes: list[Hashable] = [*(self._names or names)]
        one_way = [lib.weft_channel_is_one_way(network, c) for c in range(counts["channels"])]
        directed = any(one_way)
        edges = []
        for index in range(counts["channels"]):
            if directed or index < lib.weft_channel_reverse(network, index):
                channel = lib.weft_network_channel(network, index)
                attributes = cable_attributes(network, index)
                attributes.update(from_port=channel.from_port, to_port=channel.to_port)
                attributes.update({"direction": "one-way" if one_way[index] else "paired"}
                                  if directed else {"from": names[channel.from_]})
                edges.append((nodes[channel.from_], nodes[channel.to], attributes))
        pairs = {edge[:2] if directed else frozenset(edge[:2]) for edge in edges}
        classes = (networkx.Graph, networkx.DiGraph), (networkx.MultiGraph, networkx.MultiDiGraph)
        graph = classes[len(pairs) < len(edges)][directed](name=self.name)
        # Left unsaid where it can be, so that lengths that are added later still decide.
        if self.technology != "ideal" or any("length_m" in edge[2] for edge in edges):
            graph.graph["technology"] = self.technology
        graph.add_nodes_from((node, vertex_attributes(network, index))
                             for index, node in enumerate(nodes))
        graph.add_edges_from(edges)
        return graph

    @property
    def name(self) -> str:
        return decode(lib.weft_network_name(self._handle))

    @property
    def technology(self) -> str:
        """One of ideal, chip and cluster."""
        return decode(lib.weft_technology_info(lib.weft_network_technology(self._handle)).name)

    @property
    def counts(self) -> dict[str, int]:
        """How many vertices, routers, endpoints, channels and so on it has."""
        counts = lib.weft_network_counts(self._handle).contents
        return {field[0]: getattr(counts, field[0]) for field in weft_counts._fields_}

    def __repr__(self) -> str:
        counts = self.counts
        return (f"<weft.Network {self.name}: {counts['routers']:,} routers, "
                f"{counts['endpoints']:,} endpoints, {counts['channels']:,} channels>")

    def _repr_svg_(self) -> str:
        return decode(self.draw(output="-").data)


Network.__module__ = "weft"


def built(nodes: Mapping[Hashable, Attributes], names: Mapping[Hashable, str], edges: list[Edge],
          directed: bool, options: Attributes) -> Network:
    network = Network.__new__(Network)
    network._handle, network._names = build(nodes, names, edges, directed, options)
    return network
