"""The forms that points come in, and how they are cut into batches."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Record = Mapping[str, Any]
Points = ArrayLike | Record | Sequence[Record]

BATCH_BYTES = 1 << 20
PER_ROW_OPTIONS = ("weights", "time")


def _array(values: Any) -> NDArray[Any]:
    """What a mask hides is missing, and so costs its row."""
    if isinstance(values, np.ma.MaskedArray) and values.dtype.kind in "iuf":
        return np.where(values.mask, np.nan, values.data)
    return np.asarray(values)


def _per_row(values: Any) -> Any:
    if not hasattr(values, "__array__"):
        return values
    array = _array(values)
    if array.dtype.kind == "M":
        array = np.asarray((array - np.datetime64(0, "s")) / np.timedelta64(1, "s"))
    return array if array.ndim else array.item()


def _is_row(value: object) -> bool:
    return isinstance(value, list | tuple | np.ndarray | Mapping)


class Batch(NamedTuple):
    """Rows, as a list or an array, with the options that go with them."""

    rows: Any
    options: dict[str, Any]

    @classmethod
    def of(cls, points: Points, options: dict[str, Any]) -> Self:
        options = {
            key: _per_row(value) if key in PER_ROW_OPTIONS else value
            for key, value in options.items()
        }
        columns = list(getattr(points, "columns", []))
        if columns and all(isinstance(column, str) for column in columns):
            options["fields"] = options.get("fields") or columns
        if hasattr(points, "__array__"):
            array = _array(points)
            return cls(array[None] if array.ndim == 1 and array.size else array, options)
        if isinstance(points, Mapping):
            return cls([points], options)
        if not isinstance(points, Sequence) or isinstance(points, str | bytes):
            raise TypeError(f"points must be an array, a list or a dict, not {type(points)}")
        is_flat = points and not any(map(_is_row, points))
        return cls([points] if is_flat else points, options)

    def split(self) -> Iterator[tuple[int, "Batch"]]:
        """Parts of about 1 MB that share this batch's memory, each with its first row."""
        total = len(self.rows)
        per_row = {
            key: values
            for key, values in self.options.items()
            if key in PER_ROW_OPTIONS and isinstance(values, list | tuple | np.ndarray)
        }
        for key, values in per_row.items():
            if len(values) != total:
                raise ValueError(f"{key} has {len(values)} values for {total} rows")
        step = max(1, BATCH_BYTES // self._row_bytes())
        for start in range(0, max(1, total), step):
            part = slice(start, start + step)
            sliced = {key: values[part] for key, values in per_row.items()}
            yield start, Batch(self.rows[part], self.options | sliced)

    def _row_bytes(self) -> int:
        if isinstance(self.rows, np.ndarray):
            return max(1, self.rows[:1].nbytes)
        return max(len(repr(row)) for row in [0, *self.rows[:10]])
