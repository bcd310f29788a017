"""libshoal, from C programs that link with it as users do."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from harness.paths import BUILD, ROOT
from proxy import Proxy, cut_replies

DRIVER = Path(__file__).with_name("library_driver.c")
LIBRARY = BUILD / "lib" / "libshoal.so"


def build(source, program):
    sanitize = os.environ.get("SHOAL_SANITIZE")
    flags = ["-std=c11", "-Wall", "-Werror", *([f"-fsanitize={sanitize}"] if sanitize else [])]
    paths = [f"-I{ROOT}/include", f"-L{LIBRARY.parent}", f"-Wl,-rpath,{LIBRARY.parent}"]
    libraries = ["-lshoal", "-lcmocka", "-lm"]
    subprocess.run(["cc", *flags, *paths, source, "-o", program, *libraries], check=True)
    return program


def output_of(*words):
    run = subprocess.run(words, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    return build(DRIVER, tmp_path_factory.mktemp("library") / "driver")


@pytest.mark.parametrize("name", re.findall(r"^ +TEST\((\w+)\)", DRIVER.read_text(), re.MULTILINE))
def test_library(driver, daemon, name):
    assert f"OK ] {name}" in output_of(driver, daemon.address, name)


@pytest.mark.parametrize(
    "name", ["results_come_in_order_across_sessions", "a_refused_batch_costs_only_itself"]
)
@pytest.mark.parametrize("lost", [0, 8, 9, 10, 13])
def test_a_lost_reply_changes_nothing(driver, daemon, name, lost):
    with Proxy(daemon.port, on_reply=cut_replies("add", lost)) as proxy:
        output_of(driver, proxy.address, name)
    assert proxy.connections == 2


def test_the_example_in_the_manual_runs(daemon, tmp_path):
    example = re.search(r"```c\n(.*?)```", (ROOT / "docs/c-client.md").read_text(), re.DOTALL)
    (tmp_path / "example.c").write_text(example[1])
    out = output_of(build(tmp_path / "example.c", tmp_path / "example"), daemon.address)
    assert sorted(out.splitlines()) == ["2 points around (21, 905)", "2 points around (81, 3005)"]


def test_the_streaming_example_runs(daemon, tmp_path):
    out = output_of(build(ROOT / "docs/examples/pumps.c", tmp_path / "pumps"), daemon.address)
    assert out == "95 degrees at 3000 rpm scores 7.5\n"


def test_only_the_public_functions_are_exported():
    headers = "".join(header.read_text() for header in (ROOT / "include/shoal").glob("*.h"))
    declared = set(re.findall(r"^SHOAL_API [^(]*?(\w+)\(", headers, re.MULTILINE))
    exported = output_of("nm", "--dynamic", "--defined-only", "--just-symbols", LIBRARY).split()
    assert {name for name in exported if not name.startswith("_")} == declared
