"""Same stream, same summary."""

import numpy as np
import pytest

from harness.streams import mixture
from talk import feed

POINTS = np.concatenate([mixture(20_000, 6, 30), mixture(20_000, 6, 30, by_cluster=True, seed=1)])
POINTS[::997, 2] = np.nan
WEIGHTS = np.random.default_rng(0).uniform(0, 3, len(POINTS))
TIMES = 1.7e9 + np.arange(len(POINTS)) + np.random.default_rng(1).normal(0, 500, len(POINTS))
TIMES[500::1009] -= 1e6  # too old, where there is a half-life

SMALL = {"k": 8, "capacity": 256}
OPTIONS = {
    "kmeans": SMALL,
    "median, given scale": {**SMALL, "objective": "median", "scale": [1, 2, 3, 4, 5, 6]},
    "center": {**SMALL, "objective": "center"},
    "learned scale, decay": {**SMALL, "scale": "standard", "half_life": 2000},
    "phased, decay": {**SMALL, "method": "phased", "half_life": 2000},
    "coreset, learned scale": {**SMALL, "method": "coreset", "scale": "standard"},
    "facility": {"method": "facility", "facility_cost": 3000},
    "sites": {"method": "facility", "sites": POINTS[1:61], "site_costs": 1000 + 999 * WEIGHTS[:60]},
}


@pytest.fixture(params=OPTIONS)
def options(request):
    return OPTIONS[request.param]


@pytest.fixture
def expected(client, options):
    """The summary of the stream in one batch."""
    client.create("whole", **options)
    add(client, slice(None), "whole")
    client.create("s", **options)
    return client.summary("whole")


def add(client, rows, name="s"):
    client.add(name, POINTS[rows], weights=WEIGHTS[rows], time=TIMES[rows])


def pieces(rng, n):
    """Cuts the stream at random, with pieces of every order of size."""
    cuts = np.cumsum(np.exp(rng.uniform(0, 9, n)))
    ends = [0, *np.ceil(cuts / cuts[-1] * len(POINTS)).astype(int)]
    return [slice(ends[i], ends[i + 1]) for i in range(n) if ends[i] < ends[i + 1]]


def test_batch_sizes_and_point_forms_do_not_matter(client, rng, expected):
    for i, rows in enumerate(pieces(rng, 60)):
        points = [POINTS[rows], POINTS[rows].astype("<f8"), POINTS[rows].tolist()][i % 3]
        client.add("s", points, weights=WEIGHTS[rows].tolist(), time=TIMES[rows].tolist())

    assert client.summary("s") == expected


def test_reads_in_between_do_not_matter(client, rng, expected):
    for rows in pieces(rng, 20):
        add(client, rows)
        client.summary("s")
        client.centers("s")
        client.assign("s", POINTS[:10])

    assert client.summary("s") == expected


def test_restarts_do_not_matter(client, restart, rng, expected):
    for i, rows in enumerate(pieces(rng, 24)):
        add(client, rows)
        if i % 3 == 2:
            client = restart()

    assert client.summary("s") == expected


@pytest.mark.threaded
@pytest.mark.parametrize("threads", ["1", "5"])
def test_threads_do_not_matter(start_daemon, options, expected, threads):
    client = start_daemon("--threads", threads).connect()
    client.create("s", **options)

    add(client, slice(None))

    assert client.summary("s") == expected


def test_the_seed_does_matter(client):
    for seed in (1, 2):
        client.create(str(seed), seed=seed, capacity=64)
        feed(client, str(seed), mixture(20_000, 6, 30))

    assert client.summary("1") != client.summary("2")
