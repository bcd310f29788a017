"""Memory for the copies of requests in flight."""

from collections.abc import Sequence

from shoal.wire import Chunk


class Buffers:
    """Reuses buffers, because faulting fresh pages in costs more than the copy that fills them.

    Every copy takes a spare one out, so there are never more of them than were once in flight.
    """

    def __init__(self) -> None:
        self._spares: list[memoryview] = []

    def copy(self, chunks: Sequence[Chunk]) -> memoryview:
        """A buffer that starts with the chunks."""
        size = sum(map(len, chunks))
        buffer = self._spares.pop() if self._spares else memoryview(b"")
        if not size <= len(buffer) <= 2 * size:
            buffer = memoryview(bytearray(size))
        end = 0
        for chunk in chunks:
            start, end = end, end + len(chunk)
            buffer[start:end] = chunk
        return buffer

    def give_back(self, buffer: memoryview) -> None:
        self._spares.append(buffer)

    def clear(self) -> None:
        self._spares.clear()
