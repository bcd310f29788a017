"""k-median against swap local search, and k-center against Gonzalez."""

from bench import offline
from bench.methods import cost_ratio
from bench.table import Table
from bench.workloads import Workload
from harness.streams import thinned


def run(workloads: list[Workload]) -> None:
    table = Table(
        "k-median and k-center",
        "Cost after one pass, over the offline cost. Swap search puts centers on points, and sees "
        f"the stream thinned to about {offline.SEARCH_ROWS:,} rows, as does shoal; freed, its "
        "centers then move to geometric medians. Gonzalez and shoal see all points.",
        ["stream", "k", "median / swap search", "median / freed", "center / Gonzalez"],
    )
    for workload in workloads:
        median, center = (cost_ratio(workload, objective=each) for each in ("median", "center"))
        sample = thinned(workload.load(), offline.SEARCH_ROWS)
        swapped, freed = offline.median_costs(sample, workload.k)
        table.row(workload.name, workload.k, median, median * swapped / freed, center)
    table.summarise()
