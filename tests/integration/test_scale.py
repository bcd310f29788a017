"""Scales put fields in mixed units on one footing; ranges keep sentinels out."""

import numpy as np
import pytest

from harness import oracle
from talk import close_to, feed, fill, refused, rejected_rows

FIELDS = ["temp", "rpm"]


def two_regimes(rng, n=6000):
    """Which regime each row is in; and rows that show it in field 0, beside noise in field 1."""
    regimes = rng.integers(2, size=n)
    return regimes, np.column_stack([10 * regimes + rng.normal(size=n), rng.normal(size=n)])


def agreement(client, points, regimes):
    labels = client.assign("s", points)["labels"]
    same = np.mean((labels == labels[0]) == (regimes == regimes[0]))
    return max(same, 1 - same)


@pytest.mark.parametrize("scale", [[2, 100], {"rpm": 100, "temp": 2}], ids=["list", "map"])
def test_distances_radii_and_cost_are_in_scaled_units(client, restart, rng, scale):
    points = rng.normal([20, 900], [3, 70], (5000, 2))
    fill(client, "s", points, k=1, capacity=16, fields=FIELDS, scale=scale)
    client = restart()

    model, answer = client.centers("s"), client.assign("s", points)

    distances = np.linalg.norm((points - points.mean(axis=0)) / [2, 100], axis=1)
    assert model["scale"] == client.describe("s")["scale"] == [2, 100]
    assert model["centers"] == close_to([points.mean(axis=0)])
    assert model["cost"] == close_to(np.square(distances).sum())
    assert answer["distances"] == close_to(distances, rel=1e-6)


def test_describe_shows_the_warm_up(client, rng):
    empty = client.create("s", scale="standard")
    client.add("s", rng.normal(0, [1, 1000], (10, 2)))
    early = client.describe("s")
    assert empty["warming_up"] and empty["warm_up_left"] == early["warm_up_left"] + 10
    assert early["warming_up"] and client.centers("s")["count"] == 10

    client.add("s", rng.normal(0, [1, 1000], (early["warm_up_left"] - 1, 2)))
    assert client.describe("s")["warm_up_left"] == 1
    client.add("s", [0, 0])

    late = client.describe("s")
    assert not late["warming_up"] and late["scale"] == close_to([1, 1000], rel=0.25)


@pytest.mark.parametrize(
    ("units", "offsets"),
    [([1, 1e6], 0), ([1e-9, 1], 0), ([1, 1e3], [1.7e12, 0]), ([1, 0], [0, 5]), ([1e-30, 0], 0)],
    ids=["loud noise", "tiny signal", "far offset", "constant", "tiny beside constant"],
)
def test_a_learned_scale_finds_the_regimes_in_any_units(client, rng, units, offsets):
    regimes, points = two_regimes(rng)
    points = points * units + offsets

    fill(client, "s", points, k=2, scale="standard")

    assert agreement(client, points, regimes) > 0.99
    assert np.isfinite(client.assign("s", points[:9] + 1)["scores"]).all()


def test_outliers_in_the_warm_up_do_not_flatten_their_field(client, rng):
    points = rng.normal(size=(5000, 2))
    points[5::100, 0] = 65535

    fill(client, "s", points, scale="standard")

    assert client.describe("s")["scale"] == close_to([1, 1], rel=0.5)


def test_a_field_that_starts_to_move_late_does_not_swamp_the_rest(client, rng):
    regimes, points = two_regimes(rng, 40_000)
    points[:, 1] *= 1e6
    points[:5000, 1] = 0

    fill(client, "s", points, k=2, scale="standard")

    assert agreement(client, points, regimes) > 0.99


def test_a_field_that_only_trembled_in_the_warm_up_does_not_swamp_the_rest(client, rng):
    def rows(n, tremor):
        return np.c_[rng.choice([0, 10], n) + rng.normal(0, 0.5, n), rng.normal(1, tremor, n)]

    client.create("s", scale="standard")
    feed(client, "s", rows(3000, 0.001))
    feed(client, "s", rows(60_000, 0.3))

    assert client.describe("s")["scale"] == close_to([5, 0.3], rel=0.3)


def test_pinning_freezes_the_scale_too(client, rng):
    fill(client, "s", rng.normal(size=(50, 2)), k=2, scale="standard")
    client.pin("s")
    before = client.assign("s", [3, 3])

    feed(client, "s", rng.normal(0, [1000, 1], (20_000, 2)))

    assert client.assign("s", [3, 3]) == before


@pytest.mark.parametrize("k", range(1, 6))
def test_a_pinned_model_finds_a_rotor_imbalance_in_the_accelerometers(client, data, k):
    file = data / "exports" / "skab_rotor_imbalance.csv"
    table = np.loadtxt(file, delimiter=";", skiprows=1, usecols=range(1, 10))
    sensors, faulty = table[:, :8], table[:, 8] == 1
    fill(client, "s", sensors, k=k, scale="standard", pin_after=400)

    answer = client.assign("s", sensors[400:], explain=True)

    scores, faulty = answer["scores"], faulty[400:]
    assert oracle.auc(scores[faulty], scores[~faulty]) >= 0.99
    assert answer["shares"][faulty, :2].sum(axis=1).mean() >= 0.9


@pytest.mark.parametrize(
    ("ranges", "rejected"),
    [
        ([0, 1000], [0, 3]),
        ([[-40, 60], [0, None]], [0, 2]),
        ({"rpm": [None, 1000]}, [3]),
    ],
    ids=["for all", "list", "map"],
)
def test_a_row_outside_its_ranges_is_rejected_and_the_ends_are_inside(client, ranges, rejected):
    client.create("s", fields=FIELDS, ranges=ranges)

    reply = client.add("s", np.array([[-127, 900], [60, 0], [85, 1000], [20, 65535]], "<f4"))

    assert rejected_rows(reply) == rejected


def test_ranges_can_be_changed_and_removed_and_count_by_field(client, restart):
    client.add("s", {"temp": -127, "rpm": 900})
    client.configure("s", ranges={"temp": [-40, 60]})
    client = restart()

    [[_, reason]] = client.add("s", {"temp": -127, "rpm": 900})["errors"]

    assert "temp" in reason and client.describe("s")["rejected_by_field"] == {"temp": 1}
    client.configure("s", ranges=None)
    assert client.add("s", {"temp": -127, "rpm": 900})["count"] == 2


@pytest.mark.parametrize(
    "options",
    [
        {"scale": [1]},
        {"scale": [1, 0]},
        {"scale": [1, np.nan]},
        {"scale": {"volts": 1}},
        {"scale": "minmax"},
        {"ranges": [5, 1]},
        {"ranges": [[0, 1]] * 3},
        {"ranges": {"volts": [0, 1]}},
    ],
    ids=str,
)
def test_a_scale_or_range_that_does_not_fit_is_named(client, options):
    with refused("invalid", *options):
        client.create("s", fields=FIELDS, **options)
