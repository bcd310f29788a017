"""With a half-life, each row counts by its own time."""

import time

import numpy as np
import pytest
from msgpack import Timestamp

from harness import oracle
from harness.streams import mixture, regime_change
from talk import close_to, clusters, column, rejected_rows

START = 1.7e9
YEAR = 365 * 86400


@pytest.mark.parametrize(
    "order", [np.sort, lambda t: -np.sort(-t), np.copy], ids=["on", "back", "any"]
)
def test_weight_mean_and_spread_decay_exactly_in_any_order(client, restart, rng, order):
    points, weights = rng.normal(size=(5000, 2)), rng.uniform(0, 2, 5000)
    times = order(START + rng.uniform(0, 3000, 5000))
    client.create("s", k=1, capacity=32, half_life=100)

    client.add("s", points, weights=weights, time=times)

    client = restart()
    weights *= 0.5 ** ((times.max() - times) / 100)
    mean, model = np.average(points, axis=0, weights=weights), client.centers("s")
    assert clusters(model) == close_to([[*mean, weights.sum()]], rel=1e-6, abs=1e-6)
    assert model["cost"] == close_to(weights @ np.square(points - mean).sum(axis=1), rel=1e-6)
    assert client.describe("s")["weight"] == close_to(weights.sum(), rel=1e-6)


def test_a_time_is_a_number_or_a_timestamp_for_the_batch_or_the_row(client):
    client.create("s", half_life=0.5)

    client.add("s", column(1, 2), time=Timestamp(100))
    client.add("s", column(3, 4), time=[Timestamp(100, 500_000_000), 101])

    summary = client.summary("s")
    assert clusters({"centers": summary["points"], **summary}) == close_to(
        [[1, 0.25], [2, 0.25], [3, 0.5], [4, 1]]
    )


def test_nothing_fades_during_a_silence(client, restart):
    client.create("s", k=1, half_life=0.001)
    client.add("s", column(1, 3))

    assert clusters(restart().centers("s")) == close_to([[2, 2]])


@pytest.mark.parametrize("method", ["kmeans", "phased", "coreset"])
def test_years_of_running_and_long_silences_do_no_harm(client, rng, method):
    client.create("s", k=2, capacity=64, half_life=1, method=method)
    for year in range(20):
        points = rng.normal(year, 0.01, (500, 1)) + 100 * (np.arange(500) % 2)[:, None]

        client.add("s", points, time=1e9 + year * YEAR)

        expected = [[year, 250], [year + 100, 250]]
        assert clusters(client.centers("s")) == close_to(expected, abs=0.01)


def test_a_wrong_clock_costs_only_its_rows(client):
    now = time.time()
    client.create("s", k=1, half_life=60)

    reply = client.add("s", column(*range(6)), time=[now, now + YEAR, 0, np.nan, "noon", now])

    assert rejected_rows(reply) == [1, 2, 3, 4]
    assert client.describe("s")["rejected_by_reason"] == {"future": 1, "too_old": 1, "bad_time": 2}
    assert clusters(client.centers("s")) == close_to([[2.5, 2]])


def test_a_clock_a_little_ahead_counts_as_the_arrival(client):
    client.create("s", k=1, half_life=2)
    client.add("s", [1], time=time.time() + 290)

    assert client.add("s", [1], time=time.time())["accepted"] == 1


def test_a_half_life_can_be_set_changed_and_removed(client, restart):
    client.add("s", [1], time=0)
    weights = []
    for seconds, half_life in [(10, 10), (30, 20), (1000, None)]:
        client.configure("s", half_life=half_life)
        client = restart()
        client.add("s", [1], time=seconds)
        weights.append(client.describe("s")["weight"])

    assert weights == close_to([1.5, 1.75, 2.75])


@pytest.mark.parametrize("method", ["kmeans", "phased", "coreset"])
def test_ten_half_lives_after_a_change_centers_fit_the_new_regime(client, method):
    new = mixture(20_000, 4, 10, seed=1)
    points, times = regime_change(mixture(10_000, 4, 10), new, 10)
    client.create("s", k=10, half_life=1, method=method)

    client.add("s", points, time=times)

    offline = min(oracle.cost(new, oracle.kmeans(new, 10, seed=seed)) for seed in range(3))
    assert oracle.cost(new, client.centers("s")["centers"]) <= 1.05 * offline


@pytest.mark.parametrize("k", [3, "auto"])
def test_a_faded_regime_gives_up_its_centers_and_the_summary_its_coarseness(client, rng, k):
    client.create("s", k=k, capacity=128, half_life=1)
    client.add("s", rng.normal(rng.choice([1e4, 2e4, 3e4], (3000, 1)), 100), time=START)
    old = client.centers("s")

    for times in np.split(START + np.linspace(0, 80, 20_000), 20):
        client.add("s", rng.normal(rng.choice(3, (len(times), 1)), 0.01), time=times)
        new = client.centers("s")

    assert sorted(new["centers"]) == close_to(column(0, 1, 2), abs=0.01)
    assert len(old["ids"]) == 3 and not set(old["ids"]) & set(new["ids"])
