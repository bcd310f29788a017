"""Online facility location on shuffled input, against a bound on the optimum."""

from statistics import mean
from typing import Any

import numpy as np

from bench import drive, offline
from bench.table import Table
from harness.streams import Points, mixture
from harness.wire import Client

SHUFFLES = 30
UNIFORM_ROWS, SITED_ROWS, SITES = 300, 1000, 60


def costs(client: Client, points: Points, **options: Any) -> list[float]:
    found = []
    for seed in range(SHUFFLES):
        shuffled = np.random.default_rng(seed).permutation(points)
        session = drive.learn(client, shuffled, None, method="facility", seed=seed, **options)
        found.append(client.centers(session)["cost"])
    return found


def uniform(client: Client, dims: int, price: float) -> list[float]:
    points = mixture(UNIFORM_ROWS, dims, 10)
    bound = offline.facility_bound(points, points, np.full(len(points), price))
    return [cost / bound for cost in costs(client, points, facility_cost=price)]


def with_sites(client: Client, dims: int, price: float) -> list[float]:
    sites, points = np.split(mixture(SITES + SITED_ROWS, dims, 10), [SITES])
    site_costs = price * 4 ** np.random.default_rng(0).uniform(-1, 1, SITES)
    bound = offline.facility_bound(points, sites, site_costs)
    return [cost / bound for cost in costs(client, points, sites=sites, site_costs=site_costs)]


def run() -> None:
    table = Table(
        "Facility location",
        f"Cost over the linear-programming bound on the optimum, in {SHUFFLES} shuffles of a "
        f"simulated mixture: {UNIFORM_ROWS} points that may each open, or {SITED_ROWS:,} points "
        f"and {SITES} sites that cost from a quarter to four times the price.",
        ["opening", "d", "price", "mean", "worst"],
    )
    with drive.fresh_daemon() as daemon:
        client = daemon.connect()
        for name, measure in [("anywhere", uniform), ("at sites", with_sites)]:
            for dims, price in [(2, 3), (2, 30), (2, 300), (8, 30), (8, 300)]:
                ratios = measure(client, dims, price)
                table.row(name, dims, price, mean(ratios), max(ratios))
    table.summarise()
