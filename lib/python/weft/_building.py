"""Nodes and edges with attributes, handed to the library's builder."""
import functools
import math
import numbers
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from ctypes import c_int32, pointer
from typing import Any, TypeAlias

from ._library import (CABLE_FIGURES, KINDS, NONE, NOT_GIVEN, OK, ROLES, Error, Handle, created,
                       encode, error_from, invalid, lib, weft_builder_options, weft_cable,
                       weft_error, weft_link, weft_vertex)
from ._work import Work, warn

Attributes: TypeAlias = Mapping[str, Any]
Edge: TypeAlias = tuple[Hashable, Hashable, Attributes]

# Attributes that look as if they would count, but that the builder has no place for.
UNREAD_OF_NODES = frozenset(("radix", "price", "watts", "role"))
UNREAD_OF_EDGES = frozenset(("bandwidth", "speed", "capacity", "length", "latency"))


def name_nodes(nodes: Iterable[Hashable]) -> dict[Hashable, str]:
    """A name is str(node). Where two print alike, as 1 and "1" do, the text gets a prime."""
    names, taken = {}, set()
    for node in sorted(nodes, key=lambda node: isinstance(node, str)):
        name = str(node)
        encode(name)
        if not name or any(character < " " or character == "\x7f" for character in name):
            name = repr(name)
        while name in taken:
            name += "'"
        taken.add(name)
        names[node] = name
    return names


def in_order_of_names(names: Mapping[Hashable, str]) -> list[Hashable]:
    """As the vertices of an edge list are numbered. The first sort leaves few calls into C."""
    key = functools.cmp_to_key(lib.weft_compare_names)
    nearly = sorted(names, key=lambda node: (len(names[node]), names[node]))
    return sorted(nearly, key=lambda node: key(encode(names[node])))


def in_order_of_endpoints(nodes: Mapping[Hashable, Attributes]) -> list[Hashable]:
    """The nodes that state an endpoint number change places, so that those numbers rise."""
    stated = {node: whole(given, "endpoint") for node, given in nodes.items()
              if given.get("endpoint") is not None}
    rising = iter(sorted(stated, key=stated.__getitem__))
    return [next(rising) if node in stated else node for node in nodes]


def figure(given: Attributes, key: str) -> float:
    value = given.get(key)
    if value is None:
        return NOT_GIVEN
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or not abs(value) < 1e300:
        raise invalid(f"{key} must be a finite number, not {value!r}")
    return float(value)


def whole(given: Attributes, key: str) -> int:
    """0 if it is not given. ctypes would wrap a number that does not fit."""
    value = figure(given, key)
    if value != NOT_GIVEN and not (0 <= value < NONE and value.is_integer()):
        raise invalid(f"{key} must be a whole number that is not negative, not {given[key]!r}")
    return int(max(value, 0))


def flag(given: Attributes, key: str, otherwise: bool) -> bool:
    word = str(given.get(key, otherwise)).lower()
    if word not in ("true", "false", "1", "0"):
        raise invalid(f"{key} must be true or false, not {given[key]!r}")
    return word in ("true", "1")


def text(given: Attributes, key: str) -> bytes | None:
    return None if given.get(key) in (None, "") else encode(str(given[key]))


def read_indices(given: Any) -> list[int]:
    try:
        indices = [int(str(item)) for item in (given.split() if isinstance(given, str) else given)]
        if all(abs(index) < 2 ** 31 for index in indices):
            return indices
    except (TypeError, ValueError):
        pass
    raise invalid(f"indices must be whole numbers, as in (2, 3) or '2 3', not {given!r}")


def make_vertex(name: str, given: Attributes) -> weft_vertex:
    kind = str(given.get("kind") or "node").lower()
    if kind not in (*KINDS, "service"):
        raise invalid(f"kind must be switch, host, node or service, not {given['kind']!r}")
    vertex = weft_vertex(encode(name), KINDS.index("host" if kind == "service" else kind),
                         kind == "service", flag(given, "failed", False), text(given, "array"))
    if vertex.array:
        indices = read_indices(given.get("indices", ()))
        vertex.rank, vertex.indices = len(indices), (c_int32 * len(indices))(*indices)
    if all(isinstance(given.get(axis), numbers.Real) for axis in "xy"):
        vertex.has_position, vertex.x, vertex.y = True, figure(given, "x"), figure(given, "y")
    if given.get("role") in ROLES:
        vertex.role = ROLES.index(given["role"])
    return vertex


def make_cable(given: Attributes) -> weft_cable:
    cable = weft_cable(text(given, "cable"), text(given, "medium"),
                       *(figure(given, key) for key in CABLE_FIGURES), whole(given, "lanes"))
    lane_gbps = figure(given, "lane_gbps")
    if lane_gbps != NOT_GIVEN and cable.gbps == NOT_GIVEN:
        cable.gbps = lane_gbps * max(cable.lanes, 1)
    if lane_gbps != NOT_GIVEN and not math.isclose(cable.gbps, lane_gbps * max(cable.lanes, 1)):
        raise invalid("gbps must be lanes times lane_gbps", "give only two of them")
    # A bandwidth that was edited away from the default is stated, whatever the mark says.
    if not flag(given, "gbps_stated", True) and cable.gbps == 100:
        cable.gbps = NOT_GIVEN
    return cable


def make_link(ends: tuple[int, int], given: Attributes, directed: bool) -> weft_link:
    if not given:
        return weft_link(*ends, one_way=directed)
    direction = given.get("direction") or ("one-way" if directed else "two-way")
    if direction not in ("one-way", "two-way", "paired"):
        raise invalid(f"direction must be one-way, two-way or paired, not {direction!r}")
    return weft_link(*ends, whole(given, "from_port"), whole(given, "to_port"),
                     direction != "two-way", pointer(make_cable(given)))


def join_halves(edges: list[Edge]) -> Iterator[Edge]:
    """Two opposite edges that are "paired" and alike are one two-way link. A lone one is not."""
    def key(source: Hashable, target: Hashable, given: Attributes, ports: str) -> Hashable:
        keys = (*ports.split(), "cable", "medium", "lanes", *CABLE_FIGURES)
        return source, target, *(str(given.get(key)) for key in keys)

    waiting: dict[Hashable, list[Edge]] = {}
    for edge in edges:
        source, target, given = edge
        if given.get("direction") != "paired":
            yield edge
        elif others := waiting.get(key(target, source, given, "to_port from_port")):
            others.pop()
            yield source, target, {**given, "direction": "two-way"}
        else:
            waiting.setdefault(key(*edge, "from_port to_port"), []).append(edge)
    for halves in waiting.values():
        yield from halves


def read_edges(items: Iterable[Iterable[Any]], directed: bool) -> list[Edge]:
    edges: list[Edge] = []
    for item in items:
        is_row = isinstance(item, Iterable) and not isinstance(item, (str, bytes, Mapping))
        parts = (*item,) if is_row else ()
        if not (len(parts) == 2 or len(parts) == 3 and isinstance(parts[2], Mapping)):
            raise invalid(f"an edge is (from, to) or (from, to, attributes), not {item!r}")
        edges.append((parts[0], parts[1], parts[2] if len(parts) == 3 else {}))
    try:
        counts = Counter(edge[:2] for edge in edges)
    except TypeError as reason:
        raise invalid(f"the ends of an edge must be hashable: {reason}") from None
    if (not directed and any(a != b for a, b in counts)
            and all(counts[b, a] == count for (a, b), count in counts.items())
            and not any(given.get("direction") for _, _, given in edges)):
        warn("every edge is listed in both directions, which makes two parallel links of it; "
             "list each link once, or give directed=True")
    return edges


def warn_of_unread(what: str, unread: frozenset[str], all_given: Iterable[Attributes]) -> None:
    # A protocol's roles are read, and others, such as "spine", are not.
    found = sorted({key for given in all_given for key in unread
                    if key in given and not (key == "role" and given[key] in ROLES)})
    if found:
        warn(f"ignoring these attributes of {what}: {', '.join(found)}; "
             "help(weft.Network.from_networkx) lists those that are read")


def build(nodes: Mapping[Hashable, Attributes], names: Mapping[Hashable, str], edges: list[Edge],
          directed: bool, options: Attributes) -> tuple[Handle, dict[Hashable, str]]:
    """The network, and its nodes with their names in the order of its vertices."""
    work, error = Work(), weft_error()
    builder = created(lib.weft_builder_create, lib.weft_builder_destroy, weft_builder_options(
        pointer(work.context), text(options, "name"), text(options, "technology")))
    warn_of_unread("nodes", UNREAD_OF_NODES, nodes.values())
    warn_of_unread("edges", UNREAD_OF_EDGES, (given for _, _, given in edges))
    number = {node: place for place, node in enumerate(in_order_of_endpoints(nodes))}
    item: object = None
    try:
        for item in number:
            if lib.weft_builder_add_vertex(builder, make_vertex(names[item], nodes[item]), None,
                                           error) != OK:
                raise error_from(error)
        for source, target, given in join_halves(edges):
            # An undirected graph forgets which end of an edge came first.
            if given.get("from") == names[target]:
                source, target = target, source
            item = source, target
            link = make_link((number[source], number[target]), given, directed)
            if lib.weft_builder_add_link(builder, link, error) != OK:
                raise error_from(error)
    except Error as failure:
        failure.detail = f"in {item!r}"
        failure.args = (f"{failure}\n{failure.detail}",)
        raise
    network = work.run(lambda: created(lib.weft_builder_finish, lib.weft_network_destroy, builder))
    return network, {node: names[node] for node in number}
