"""The types of the commands' results, which are plain dicts. docs/commands.md explains the keys."""

from typing import Any, NotRequired, TypedDict

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.signedinteger[Any]]


class _Screened(TypedDict):
    rejected: int
    errors: list[list[Any]]  # the first 100 [row, reason]


class _Explained(TypedDict, total=False):
    names: dict[int, str]
    top_labels: Integers
    top_distances: Floats
    fields: list[str] | None
    shares: Floats


class Assigned(_Screened, _Explained):
    revision: int
    labels: Integers
    distances: Floats
    scores: Floats


class Totals(_Screened):
    accepted: int
    count: int


class Added(Totals, _Explained):
    first_row: int
    duplicate: bool
    dims: NotRequired[int]
    full: NotRequired[bool]
    revision: NotRequired[int]
    labels: NotRequired[Integers]
    distances: NotRequired[Floats]
    scores: NotRequired[Floats]


class Centers(TypedDict):
    revision: int
    count: int
    k: int
    fields: list[str] | None
    ids: Integers
    centers: Floats
    weights: Floats
    radii: Floats
    cost: float
    pinned: NotRequired[bool]
    scale: NotRequired[Floats]
    names: NotRequired[list[str | None]]
    opening_cost: NotRequired[float]
    examples: NotRequired[list[Any]]
    example_rows: NotRequired[list[Any]]


class Curve(TypedDict):
    costs: Floats
    k: int


class Labels(TypedDict):
    revision: int
    labels: Integers
    start: int
    next: int | None


class Summary(TypedDict):
    points: Floats
    weights: Floats


class Description(TypedDict):
    name: str
    dims: int | None
    fields: list[str] | None
    options: dict[str, Any]
    count: int
    weight: float
    rows: int
    rejected: int
    rejected_by_reason: dict[str, int]
    rejected_by_field: dict[str, int]
    ignored_fields: list[str]
    facilities: int
    capacity: int
    full: bool
    bytes: int
    scale: list[float] | None
    warming_up: NotRequired[bool]
    warm_up_left: NotRequired[int]
    pinned: bool
    last_arrival: float | None
    worst_score: float | None
    duplicate: NotRequired[bool]


class Info(TypedDict):
    version: str
    kernel: str
    threads: int
    sessions: int | None
    limits: dict[str, int]
    memory: NotRequired[dict[str, int]]
    store: NotRequired[dict[str, float]]


# Its keys depend on its `type`: see docs/monitoring.md.
Event = dict[str, Any]
