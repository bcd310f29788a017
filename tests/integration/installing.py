"""Builds and installs shoal as a user would, whatever the make that runs the tests was told."""

import os
import subprocess

from harness.paths import ROOT

ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if name not in {"MAKEFLAGS", "MAKELEVEL", "BUILD", "SANITIZE", "PREFIX", "DESTDIR"}
}


def run(*words, cwd="/", **environment):
    """The output of a command, which must succeed."""
    outcome = subprocess.run(
        list(map(str, words)),
        cwd=cwd,
        env=ENVIRONMENT | environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    assert outcome.returncode == 0, outcome.stdout + outcome.stderr
    return outcome.stdout


def build_packages(build, options=""):
    run("make", "deb", f"BUILD={build}", cwd=ROOT, DEB_BUILD_OPTIONS=f"noautodbgsym {options}")
    return sorted(build.glob("deb/*.deb"))
