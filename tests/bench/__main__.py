"""Runs the chosen sections, which print Markdown."""

import argparse
from collections.abc import Callable

from bench import (
    assign,
    automatic_k,
    clients,
    commits,
    decay,
    facility,
    fleet,
    ingest,
    kept,
    machine,
    memory,
    merge,
    methods,
    objectives,
    small_calls,
    solve,
    tls,
    web,
)
from bench.workloads import real_workloads, select_workloads


def main() -> None:
    sections: dict[str, Callable[[], None]] = {
        "ingest": lambda: ingest.run(select_workloads(arguments.sets)),
        "assign": lambda: assign.run(select_workloads(arguments.sets)),
        "small": small_calls.run,
        "python": clients.run,
        "http": web.run,
        "commits": commits.run,
        "memory": memory.run,
        "solve": solve.run,
        "fleet": fleet.run_connections,
        "sessions": fleet.run_sessions,
        "tls": tls.run,
        "methods": lambda: methods.run(real_workloads(arguments.sets)),
        "objectives": lambda: objectives.run(real_workloads(arguments.sets)),
        "facility": facility.run,
        "merge": lambda: merge.run(select_workloads(arguments.sets)),
        "kept": lambda: kept.run(real_workloads(arguments.sets)),
        "auto": lambda: automatic_k.run(real_workloads(arguments.sets)),
        "drift": lambda: decay.run_drift(real_workloads(arguments.sets)),
        "decay": lambda: decay.run_speed(select_workloads(arguments.sets)),
    }
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(sections)}; default: all")
    parser.add_argument("--sets", nargs="*", default=[], help="words in the names of workloads")
    arguments = parser.parse_args()
    for name in arguments.sections:
        if name not in sections:
            parser.error(f"there is no section {name}; choose from {', '.join(sections)}")

    print(machine.describe())
    for name in arguments.sections or sections:
        sections[name]()


main()
