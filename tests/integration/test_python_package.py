"""The package installs with pip, and the examples and the manual's snippets run on it."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from harness.paths import ROOT


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    source = shutil.copytree(ROOT / "client/python", folder / "source")
    offline = ["--no-build-isolation", "--no-index", "--no-deps", "--no-cache-dir"]
    pip = [sys.executable, "-m", "pip", "install", "--quiet", *offline]
    subprocess.run([*pip, "--target", folder / "site", source], check=True)
    return folder / "site"


@pytest.fixture
def run(installed, daemon):
    environment = os.environ | {"PYTHONPATH": str(installed), "SHOAL_SERVER": daemon.address}
    return lambda *words: subprocess.check_output(
        [sys.executable, *words], env=environment, cwd=installed.parent, text=True
    ).splitlines()


def test_the_package_is_typed_and_has_the_daemons_version(installed, client):
    assert (installed / "shoal/py.typed").exists()
    metadata = (installed / f"shoal-{client.info()['version']}.dist-info/METADATA").read_text()
    assert re.findall(r"Requires-Dist: (\w+)", metadata) == ["msgpack", "numpy"]


def test_the_example_runs(run):
    assert sorted(run(ROOT / "docs/examples/pumps.py")) == [
        "50000 readings around 20 degrees and 900 rpm",
        "50000 readings around 80 degrees and 3000 rpm",
        "{'temp': 80, 'rpm': 3010} is ordinary",
        "{'temp': 95, 'rpm': 3000} is unusual",
    ]


def test_the_manuals_snippets_print_what_it_says(run):
    manual = (ROOT / "docs/python.md").read_text()
    script = "".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL))
    assert run("-c", script) == re.findall(r"^ *# (.*)", script, re.MULTILINE)
