"""The parts of libweft's headers that the package uses, and its errors."""
import contextlib
import ctypes
import os
import weakref
from collections.abc import Iterator
from ctypes import (CFUNCTYPE, POINTER, Structure, byref, c_bool, c_char, c_char_p, c_double, c_int,
                    c_int32, c_size_t, c_uint, c_uint32, c_uint64, c_void_p)
from typing import TYPE_CHECKING, Any, NoReturn

if TYPE_CHECKING:
    from ._result import Result

# The enumerations, in order.
STATUSES = ("ok", "infeasible", "invalid", "unsupported", "limit", "system", "interrupted")
OPTION_TYPES = ("flag", "text", "list", "integer", "real")
KINDS = ("switch", "host", "node")
ROLES = ("both", "requester", "responder")
OK, INFEASIBLE = 0, 1
PLACE_NOWHERE = 0

NONE = 2 ** 32 - 1
NOT_GIVEN = float("-inf")
OPEN_NETWORK = "Network"


class weft_error(Structure):
    _fields_ = [("status", c_int), ("message", c_char * 4096), ("file", c_char * 1024),
                ("line", c_size_t), ("column", c_size_t), ("cause", c_char * 2048),
                ("remedy", c_char * 512), ("detail", c_char * 4096)]


WarnCallback = CFUNCTYPE(None, c_void_p, c_char_p)
NoticeCallback = CFUNCTYPE(None, c_void_p, POINTER(weft_error))


class weft_context(Structure):
    _fields_ = [("seed", c_uint64), ("threads", c_uint), ("limit_scale", c_uint),
                ("time_limit", c_double), ("progress", c_void_p), ("warn", WarnCallback),
                ("data", c_void_p), ("notice", NoticeCallback), ("read", c_void_p),
                ("output", c_void_p)]


class weft_info(Structure):
    _fields_ = [("name", c_char_p), ("summary", c_char_p)]


class weft_option(Structure):
    _fields_ = [("name", c_char_p), ("type", c_int), ("placeholder", c_char_p), ("help", c_char_p),
                ("choices", c_void_p), ("letter", c_char)]


class weft_outcome(Structure):
    _fields_ = [("report", c_void_p), ("answer", c_int), ("format", c_char_p),
                ("placement", c_int), ("network", c_void_p)]


class weft_counts(Structure):
    _fields_ = [(name, c_uint32) for name in (
        "vertices", "switches", "hosts", "nodes", "service_hosts", "routers", "endpoints",
        "channels", "router_channels", "radix", "failed_vertices", "failed_channels",
        "failed_endpoints")]


class weft_channel(Structure):
    _fields_ = [("from_", c_uint32), ("to", c_uint32), ("from_port", c_uint32),
                ("to_port", c_uint32), ("gbps", c_double)]


class weft_builder_options(Structure):
    _fields_ = [("context", POINTER(weft_context)), ("name", c_char_p), ("technology", c_char_p)]


class weft_vertex(Structure):
    _fields_ = [("name", c_char_p), ("kind", c_int), ("service", c_bool), ("failed", c_bool),
                ("array", c_char_p), ("rank", c_uint32), ("indices", POINTER(c_int32)),
                ("has_position", c_bool), ("x", c_double), ("y", c_double), ("role", c_int)]


CABLE_FIGURES = ("gbps", "length_m", "latency_ns", "price", "watts", "conversion_ns", "pj_per_bit")


class weft_cable(Structure):
    _fields_ = [("name", c_char_p), ("medium", c_char_p),
                *((figure, c_double) for figure in CABLE_FIGURES), ("lanes", c_uint32)]


class weft_link(Structure):
    _fields_ = [("from_", c_uint32), ("to", c_uint32), ("from_port", c_uint32),
                ("to_port", c_uint32), ("one_way", c_bool), ("cable", POINTER(weft_cable))]


# Each function's result, then its parameters.
FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "weft_abandon": (None,),
    "weft_builder_add_link": (c_int, c_void_p, POINTER(weft_link), POINTER(weft_error)),
    "weft_builder_add_vertex": (c_int, c_void_p, POINTER(weft_vertex), c_void_p,
                                POINTER(weft_error)),
    "weft_builder_create": (c_int, POINTER(weft_builder_options), c_void_p, POINTER(weft_error)),
    "weft_builder_destroy": (None, c_void_p),
    "weft_builder_finish": (c_int, c_void_p, c_void_p, POINTER(weft_error)),
    "weft_channel_cable": (weft_cable, c_void_p, c_uint32),
    "weft_channel_is_one_way": (c_bool, c_void_p, c_uint32),
    "weft_channel_reverse": (c_uint32, c_void_p, c_uint32),
    "weft_compare_names": (c_int, c_char_p, c_char_p),
    "weft_network_channel": (weft_channel, c_void_p, c_uint32),
    "weft_network_counts": (POINTER(weft_counts), c_void_p),
    "weft_network_destroy": (None, c_void_p),
    "weft_network_name": (c_char_p, c_void_p),
    "weft_network_technology": (c_int, c_void_p),
    "weft_network_vertex": (weft_vertex, c_void_p, c_uint32),
    "weft_option_info": (weft_option, c_char_p, c_size_t),
    "weft_report_destroy": (None, c_void_p),
    "weft_report_format_info": (weft_info, c_size_t),
    "weft_report_write": (c_int, c_void_p, c_char_p, c_void_p, POINTER(weft_error)),
    "weft_request_add_argument": (None, c_void_p, c_char_p),
    "weft_request_add_network": (None, c_void_p, c_void_p, c_char_p),
    "weft_request_create": (c_int, c_char_p, c_void_p, POINTER(weft_error)),
    "weft_request_destroy": (None, c_void_p),
    "weft_request_redirect": (None, c_void_p, c_void_p),
    "weft_request_run": (c_int, c_void_p, POINTER(weft_context), POINTER(weft_outcome),
                         POINTER(weft_error)),
    "weft_request_set": (c_int, c_void_p, c_char_p, c_char_p, POINTER(weft_error)),
    "weft_technology_info": (weft_info, c_size_t),
    "weft_version": (c_char_p,),
    "weft_vertex_endpoint": (c_uint32, c_void_p, c_uint32),
}

# A wheel has the library itself here. A build folder and an installation have a link to theirs.
lib = ctypes.CDLL(os.path.join(os.path.dirname(os.path.abspath(__file__)), "libweft.so.1"))
for _name, (_result, *_parameters) in FUNCTIONS.items():
    getattr(lib, _name).restype, getattr(lib, _name).argtypes = _result, _parameters

libc = ctypes.CDLL(None)
libc.open_memstream.restype = c_void_p


class Error(Exception):
    """Bad input, or a failure of the system. The answer "no" is a Result, and not an Error.

    `status` is "invalid", "unsupported", "limit" or "system". str() has all the other fields, each
    of which is empty or 0 where it does not apply.
    """
    status = "invalid"
    file = cause = remedy = detail = ""
    line = column = 0
    result: "Result | None" = None  # the rest, if only a part failed, such as a row of a sweep


Error.__module__ = "weft"


def invalid(cause: str, remedy: str = "") -> Error:
    error = Error(f"{cause}; {remedy}" if remedy else cause)
    error.cause, error.remedy = cause, remedy
    return error


def error_from(given: weft_error) -> Error:
    error = Error(decode(given.message))
    error.status, error.line, error.column = STATUSES[given.status], given.line, given.column
    for field in "file", "cause", "remedy", "detail":
        setattr(error, field, decode(getattr(given, field)))
    return error


def checked(function: Any, *arguments: object) -> None:
    """Calls a function that gives a status, and whose last parameter is a weft_error."""
    error = weft_error()
    if function(*arguments, error) != OK:
        raise error_from(error)


def encode(text: str | bytes | os.PathLike[Any]) -> bytes:
    """C would end the text at a NUL, and so read something other than what was given."""
    try:
        data = text.encode(errors="surrogateescape") if isinstance(text, str) else os.fsencode(text)
    except UnicodeEncodeError:
        raise invalid(f"{text!r} is not valid Unicode") from None
    if 0 in data:
        raise invalid(f"{text!r} has a NUL character")
    return data


def decode(data: bytes | bytearray) -> str:
    return data.decode(errors="replace")


class Handle:
    """Owns an object of the library's, and stands for its address in calls.

    Nothing is destroyed at exit, since another thread may still be using it.
    """

    def __init__(self, address: int | None, destroy: Any) -> None:
        self._as_parameter_ = c_void_p(address)
        self.close = weakref.finalize(self, destroy, address)
        self.close.atexit = False

    def __deepcopy__(self, memo: object) -> "Handle":
        return self

    def __reduce__(self) -> NoReturn:
        raise TypeError("a weft.Network cannot be pickled; send what it was opened from")


def created(create: Any, destroy: Any, argument: object) -> Handle:
    """What a function returns through its second parameter."""
    address = c_void_p()
    checked(create, argument, byref(address))
    return Handle(address.value, destroy)


@contextlib.contextmanager
def stream_into(data: bytearray) -> Iterator[c_void_p]:
    """A FILE *, whose contents are added to `data` at the end."""
    buffer, size = c_void_p(), c_size_t()
    stream = c_void_p(libc.open_memstream(byref(buffer), byref(size)))
    if not stream:
        raise MemoryError
    try:
        yield stream
    finally:
        try:
            if libc.fclose(stream) != 0 or not buffer.value:
                raise MemoryError
            data += (c_char * size.value).from_address(buffer.value)
        finally:
            libc.free(buffer)
