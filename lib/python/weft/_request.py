"""From a call's arguments and keywords to a request, which the library checks and runs."""
import contextlib
import functools
import itertools
import os
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias, TypeVar, cast

from ._library import (INFEASIBLE, OK, OPEN_NETWORK, OPTION_TYPES, PLACE_NOWHERE, Handle, checked,
                       created, decode, encode, error_from, invalid, lib, stream_into, weft_error,
                       weft_outcome)
from ._result import Result, make_result
from ._work import Work

Function = TypeVar("Function", bound=Callable[..., Any])
Names: TypeAlias = Mapping[Hashable, str]


class HeldNetwork:
    """What a request needs of a Network."""
    _handle: Handle
    _net: bytes | None = None  # the NET that opens it with no options
    _names: Names = {}  # of the nodes that it was built from, in the order of its vertices


# The types of the generated signatures.
File: TypeAlias = str | os.PathLike[str]
Word: TypeAlias = Hashable  # text, a path, a number or a node of a graph
Net: TypeAlias = HeldNetwork | File
Text: TypeAlias = File | float | Iterable[object]
Texts: TypeAlias = Text | Mapping[str, object]


def is_list(value: object, names: Names) -> bool:
    with contextlib.suppress(TypeError):
        if value in names:  # a node of a graph may be a tuple
            return False
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes, Mapping))


def spell(value: Any, names: Names) -> bytes:
    """One word of a command line."""
    if is_list(value, names):
        words = [b"[%b]" % spell(item, names) if is_list(item, names) else spell(item, names)
                 for item in value]
        if not words:
            raise invalid("a list of values is empty", "give None for the default")
        return b",".join(words)
    if isinstance(value, bool):
        return b"true" if value else b"false"
    if isinstance(value, Hashable) and value in names:
        return encode(names[value])
    if value is None or isinstance(value, (Mapping, HeldNetwork)):
        raise invalid(f"{value!r} cannot stand here", "give text, a path or a number")
    return encode(value if isinstance(value, (bytes, os.PathLike)) else str(value))


def option_words(kind: str | None, value: Any, names: Names) -> Iterator[bytes | None]:
    """What to set an option to, each time that it is set. A flag has None."""
    if value is None:
        # The library is still to refuse a name that it does not know.
        yield from [] if kind else [None]
    elif kind == "flag" and not is_list(value, {}) and value in (True, False):
        yield from [None] if value else []
    elif isinstance(value, bool):
        yield None
    elif kind == "list" and isinstance(value, Mapping):
        yield from (spell(key, names) + b"=" + spell(item, names) for key, item in value.items())
    elif kind == "list" and is_list(value, names):
        yield from (spell(item, names) for item in value)
    elif kind == "integer" and isinstance(value, float) and value.is_integer():
        yield b"%d" % value
    else:
        yield spell(value, {} if kind in ("integer", "real") else names)


@functools.cache
def option_kinds(command: str) -> dict[str, str]:
    kinds = {}
    for table in None, encode(command):
        options = (lib.weft_option_info(table, index) for index in itertools.count())
        for option in itertools.takewhile(lambda option: option.name, options):
            kinds[decode(option.name)] = OPTION_TYPES[option.type]
    return kinds


def make_request(command: str, arguments: Sequence[object], options: Mapping[str, Any]) -> Handle:
    request = created(lib.weft_request_create, lib.weft_request_destroy, encode(command))
    networks = [given for given in arguments if isinstance(given, HeldNetwork)]
    names = networks[0]._names if networks else {}
    while arguments and arguments[-1] is None:
        arguments = arguments[:-1]
    for argument in arguments:
        if isinstance(argument, HeldNetwork):
            lib.weft_request_add_network(request, argument._handle, argument._net)
        elif is_list(argument, names):
            raise invalid(f"{command} takes no {type(argument).__name__} as an argument",
                          "give its items one by one, or make a Network of a graph")
        else:
            lib.weft_request_add_argument(request, spell(argument, names))
    for keyword, value in options.items():
        name = keyword.removesuffix("_").replace("_", "-")
        for word in option_words(option_kinds(command).get(name), value, names):
            checked(lib.weft_request_set, request, encode(name), word)
    return request


def perform(request: Handle, work: Work) -> Result:
    outcome, error, data = weft_outcome(), weft_error(), bytearray()
    with stream_into(data) as stream:
        lib.weft_request_redirect(request, stream)
        status = lib.weft_request_run(request, work.context, outcome, error)
        report = Handle(outcome.report, lib.weft_report_destroy)
        request.close()  # which removes any unfinished files
    if status not in (OK, INFEASIBLE):
        raise error_from(error)
    only_data = data and outcome.placement == PLACE_NOWHERE
    result = make_result(report, None if only_data else decode(outcome.format),
                         outcome.answer == OK, bytes(data), decode(error.message) if status else "")
    if outcome.answer not in (OK, INFEASIBLE):
        failure = next((part for part in work.failures if part.status != "infeasible"),
                       invalid("a part of the work failed", "see the warnings"))
        failure.result = result
        raise failure
    return result


def run(command: str, /, *arguments: object, **options: object) -> Result:
    """Runs the command with this name, as in run("route", "mesh(8, 8)", vcs=2)."""
    request, work = make_request(command, arguments, options), Work()
    return work.run(lambda: perform(request, work))


def open_network(net: object, options: Mapping[str, Any]) -> Handle:
    request, work = make_request(OPEN_NETWORK, [net], options), Work()

    def job() -> Handle:
        outcome = weft_outcome()
        try:
            checked(lib.weft_request_run, request, work.context, outcome)
        finally:
            lib.weft_report_destroy(outcome.report)
        return Handle(outcome.network, lib.weft_network_destroy)

    return work.run(job)


def command(name: str, place: int = 0) -> Callable[[Function], Function]:
    """Gives a generated signature its body. A method's network is the argument at `place`.

    The signature is for people and type checkers. The library checks what is given.
    """
    def give_body(signature: Function) -> Function:
        @functools.wraps(signature)
        def body(*given: object, **options: object) -> Result:
            return run(name, *given[1:place + 1], *given[:1], *given[place + 1:], **options)
        return cast(Function, body)
    return give_body


def opening(signature: Function) -> Function:
    """The same for the constructor of a Network."""
    @functools.wraps(signature)
    def body(self: HeldNetwork, net: object, /, **options: object) -> None:
        self._handle = open_network(net, options)
        if isinstance(net, HeldNetwork):
            self._names = net._names
        if all(value is None for value in options.values()):
            self._net = net._net if isinstance(net, HeldNetwork) else spell(net, {})
    return cast(Function, body)
