"""Markdown tables, printed a row at a time."""

import math
from collections.abc import Callable, Sequence
from statistics import geometric_mean

Cell = str | int | float


def _text(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, int) or 1000 <= cell < 1e7:
        return f"{cell:,.0f}"
    if 0.001 <= cell < 1000:  # four significant digits
        return f"{cell:.{min(4, 3 - math.floor(math.log10(cell)))}f}"
    return f"{cell:.3g}"


class Table:
    def __init__(self, title: str, caption: str, columns: Sequence[str]) -> None:
        self._rows: list[Sequence[Cell]] = []
        print(f"\n## {title}\n\n{caption}\n")
        self._print(columns)
        self._print(["---"] * len(columns))

    def row(self, *cells: Cell) -> None:
        self._rows.append(cells)
        self._print(cells)

    def summarise(self) -> None:
        """Adds the geometric mean and the range of each column of floats."""
        self._summary("**geometric mean**", geometric_mean)
        self._summary("lowest", min)
        self._summary("highest", max)

    def _summary(self, label: str, combine: Callable[[list[float]], float]) -> None:
        columns = list(zip(*self._rows, strict=True))[1:]
        cells: list[Cell] = [label]
        for column in columns:
            cells.append(combine(list(column)) if isinstance(column[0], float) else "")
        self._print(cells)

    @staticmethod
    def _print(cells: Sequence[Cell]) -> None:
        print("|", " | ".join(map(_text, cells)), "|", flush=True)
