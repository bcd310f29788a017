"""Values to MessagePack and back. Arrays travel packed, as chunks of their own."""

import struct
from collections.abc import Mapping, Sequence
from typing import Any

import msgpack
import numpy as np
from numpy.typing import NDArray

from shoal.errors import ShoalError
from shoal.points import PER_ROW_OPTIONS

REQUEST, REPLY, NOTIFICATION = 0, 1, 2
BIN, LIST, MAP = 0xC6, 0xDD, 0xDF  # the markers that a 32-bit size follows
PACKED_TYPES = ("<f2", "<f4", "<f8", "<i4", "<i8")
FRAME_BYTES = 64 << 20

Chunk = bytes | memoryview


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"cannot send a {type(value).__name__}")


def pack(value: Any) -> bytes:
    packed: bytes = msgpack.packb(value, default=_plain, datetime=True)
    return packed


def _head(marker: int, size: int) -> bytes:
    return struct.pack(">BI", marker, size)


def _check_size(size: int) -> None:
    # The server would close the connection. The margin is for the envelope and the stamp.
    if size > FRAME_BYTES - 1024:
        raise ShoalError("too_large", f"a request of {size} bytes is over the limit; use add_all")


def _pack_array(array: NDArray[Any]) -> list[Chunk]:
    kind = array.dtype.str if array.dtype.str in PACKED_TYPES else "<f8"
    _check_size(array.size * np.dtype(kind).itemsize)
    rows = np.ascontiguousarray(array, kind)
    entries = b"".join(map(pack, ["type", kind, "shape", array.shape, "data"]))
    return [_head(MAP, 3) + entries + _head(BIN, rows.nbytes), rows.reshape(-1).view("u1").data]


def _pack_value(value: Any) -> list[Chunk]:
    if isinstance(value, np.ndarray) and value.dtype.kind in "iuf":
        return _pack_array(value)
    return [pack(value)]


def pack_body(
    params: Sequence[Any], options: Mapping[str, Any], *, reserve: int = 0
) -> list[Chunk]:
    """A request's params, ending in a map of options that `reserve` more entries will complete.

    The chunks may share memory with the arrays.
    """
    has_options = bool(options or reserve)
    chunks: list[Chunk] = [_head(LIST, len(params) + has_options)]
    for param in params:
        chunks += _pack_value(param)
    if has_options:
        chunks.append(_head(MAP, len(options) + reserve))
    for key, value in options.items():
        chunks.append(pack(key))
        chunks += _pack_value(value) if key in PER_ROW_OPTIONS else [pack(value)]
    _check_size(sum(map(len, chunks)))
    return chunks


def pack_envelope(call_id: int, method: str) -> bytes:
    """A request up to its params."""
    return pack([REQUEST, call_id, method, None])[:-1]


def _unpack_array(value: dict[Any, Any]) -> Any:
    if value.keys() != {"type", "shape", "data"} or not isinstance(value["data"], bytes):
        return value
    return np.frombuffer(value["data"], value["type"]).reshape(value["shape"])


def new_unpacker() -> Any:
    return msgpack.Unpacker(
        object_hook=_unpack_array, strict_map_key=False, max_buffer_size=(1 << 31) - 1
    )
