"""The packages and `make install`, used far from the checkout. Both are built unoptimised, for
speed, and installed only into temporary folders."""

import json
import os
import re
from pathlib import Path

import numpy as np
import pytest

from harness.daemon import Daemon
from harness.paths import ROOT
from installing import build_packages, run

UNITS = ["shoald.service", "shoald.socket", "shoald-http.socket"]


class Installation:
    """Files under `root`, as DESTDIR has them."""

    def __init__(self, root, prefix):
        self.root = root
        self.prefix = root / prefix
        self.shoal = self.prefix / "bin/shoal"
        self.shoald = self.prefix / "bin/shoald"
        self.config = root / "etc/shoal/shoald.conf"

    def find(self, name):
        (path,) = self.root.rglob(name)
        return path

    def daemon(self, folder):
        return Daemon(folder / "shoal.db", "--config", str(self.config), command=[self.shoald])

    def page(self, name):
        return run("man", "-M", self.prefix / "share/man", name, MANWIDTH="1000", LC_ALL="C")


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    return build_packages(tmp_path_factory.mktemp("packages"), "noopt")


@pytest.fixture(scope="module")
def unpacked(packages, tmp_path_factory):
    root = tmp_path_factory.mktemp("unpacked")
    for package in packages:
        run("dpkg-deb", "--extract", package, root)
    return Installation(root, "usr")


@pytest.fixture(scope="module")
def make_in_clone(tmp_path_factory):
    if not (ROOT / ".git").exists():
        pytest.skip(f"{ROOT} is not a git checkout")
    clone = tmp_path_factory.mktemp("clone")
    run("git", "clone", "--depth=1", ROOT.as_uri(), clone)
    return lambda *words: run("make", f"-j{os.cpu_count()}", "CFLAGS=-O0", *words, cwd=clone)


@pytest.fixture(scope="module")
def from_clone(make_in_clone, tmp_path_factory):
    root = tmp_path_factory.mktemp("installed")
    make_in_clone("install", f"DESTDIR={root}")
    return Installation(root, "usr/local")


@pytest.fixture(params=["unpacked", "from_clone"])
def installed(request):
    return request.getfixturevalue(request.param)


def test_it_clusters_a_file_with_and_without_a_daemon(installed, tmp_path, rng):
    clusters = rng.normal(size=(3, 200, 2)) + np.array([[0, 0], [50, 0], [100, 50]])[:, None]
    file = tmp_path / "points.npy"
    np.save(file, rng.permutation(np.concatenate(clusters)))

    alone = run(installed.shoal, "cluster", file, "-k", 3, "--json")
    with installed.daemon(tmp_path) as daemon:
        run(installed.shoal, "add", "s", file, "-k", 3, SHOAL_SERVER=daemon.address)
        daemon.restart()
        served = run(installed.shoal, "centers", "s", "--json", SHOAL_SERVER=daemon.address)

    for reply in alone, served:
        centers = sorted(json.loads(reply)["centers"])
        np.testing.assert_allclose(centers, clusters.mean(axis=1), atol=1e-6)


@pytest.mark.parametrize("linking", ["shared", "static"])
def test_a_program_builds_with_pkg_config(installed, tmp_path, linking):
    example = re.search(r"```c\n(.*?)```", installed.find("c-client.md").read_text(), re.DOTALL)
    (tmp_path / "example.c").write_text(example[1])
    lib = installed.find("libshoal.a").parent
    flags = run(
        *["pkg-config", f"--{linking}", "--cflags", "--libs", "shoal"],
        PKG_CONFIG_PATH=str(lib / "pkgconfig"),
        PKG_CONFIG_SYSROOT_DIR=str(installed.root),
    )
    if linking == "static":
        flags = flags.replace("-lshoal", "-l:libshoal.a")
    run("cc", "example.c", "-o", "example", *flags.split(), cwd=tmp_path)

    with installed.daemon(tmp_path) as daemon:
        path = str(lib) if linking == "shared" else ""
        out = run(tmp_path / "example", daemon.address, LD_LIBRARY_PATH=path)

    assert sorted(out.splitlines()) == ["2 points around (21, 905)", "2 points around (81, 3005)"]


def test_every_example_in_the_config_is_a_real_setting(unpacked, tmp_path):
    examples = re.findall(
        r"^#?(\S.*)", re.sub("# .*", "", unpacked.config.read_text()), re.MULTILINE
    )
    config = tmp_path / "uncommented.conf"
    config.write_text("\n".join(examples))
    with Daemon(tmp_path / "shoal.db", command=[unpacked.shoald]) as daemon:
        run(unpacked.shoald, "--config", config, "--db", daemon.db, "--check")

    assert len(examples) > 10


def test_lintian_finds_no_error(packages):
    assert len(packages) == 4
    run("lintian", "--allow-root", "--fail-on=error", *packages)


def test_the_units_are_sound(installed, tmp_path):
    for name in UNITS:
        unit = installed.find(name).read_text()
        (tmp_path / name).write_text(unit.replace("ExecStart=", f"ExecStart={installed.root}"))

    run(
        *["systemd-analyze", "verify", "--recursive-errors=yes", *map(tmp_path.joinpath, UNITS)],
        MANPATH=str(installed.prefix / "share/man"),
    )


def test_the_service_is_exposed_at_most_1_5(unpacked):
    service = unpacked.find("shoald.service")
    run("systemd-analyze", "security", "--offline=true", "--threshold=15", service)


@pytest.mark.parametrize("program", ["shoal", "shoald"])
def test_a_man_page_has_every_command_and_option(unpacked, program):
    usage = run(unpacked.prefix / "bin" / program, "--help")
    rows = [" ".join(row.split()) for row in re.findall(r"^  .*", usage, re.MULTILINE)]
    page = " ".join(unpacked.page(program).split())

    assert len(rows) > 4
    assert [row for row in rows if row not in page] == []


def test_the_man_pages_point_to_files_that_are_there(installed):
    pages = "".join(map(installed.page, ["shoal", "shoald", "shoald.conf"]))
    paths = set(re.findall(r"(?<= )/(?:usr|etc)/[\w/.]*\w", pages))

    assert len(paths) == 3
    assert all(Path(f"{installed.root}{path}").exists() for path in paths)


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("shoal clu", ["cluster"]),
        ("shoal centers s --max-a", ["--max-age"]),
        ("shoal centers pu", ["pump-1", "pump-2"]),
        ("shoal add -k 4 --json pu", ["pump-1", "pump-2"]),
        ("shoal add pump-1 pu", ["pumps.csv"]),
        ("shoal add pump-1 -k pu", []),
        ("shoal merge all pump-1 f", ["fan"]),
        ("shoal export pump-1 pu", ["pumps.csv"]),
        ("shoald --thr", ["--threads"]),
        ("shoald --db pu", ["pumps.csv"]),
    ],
)
def test_bash_completes(unpacked, tmp_path, line, offered):
    (tmp_path / "pumps.csv").touch()
    script = """
        . /usr/share/bash-completion/bash_completion; . "$0/$1"
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE=$* COMP_POINT=${#COMP_LINE}
        _shoal "$1"; printf '%s\n' "${COMPREPLY[@]}"
    """

    with unpacked.daemon(tmp_path) as daemon:
        for name in ["pump-1", "pump-2", "pump $(echo x)", "fan"]:
            daemon.connect().add(name, [1])
        out = run(
            *["bash", "-c", script, unpacked.find("completions"), *line.split()],
            cwd=tmp_path,
            PATH=f"{unpacked.prefix}/bin:{os.environ['PATH']}",
            SHOAL_SERVER=daemon.address,
        )

    assert out.split() == offered


def test_another_prefix_is_honoured_and_an_edited_config_outlives_all_else(make_in_clone, tmp_path):
    place = [f"DESTDIR={tmp_path}", "PREFIX=/opt/shoal"]
    config = tmp_path / "opt/shoal/etc/shoal/shoald.conf"
    make_in_clone("install", *place)
    unit = (tmp_path / "opt/shoal/lib/systemd/system/shoald.service").read_text()
    config.write_text("# edited")

    make_in_clone("install", *place)
    make_in_clone("uninstall", *place)

    assert "=/opt/shoal/bin/shoald --config /opt/shoal/etc/shoal/shoald.conf\n" in unit
    assert [path for path in tmp_path.rglob("*") if not path.is_dir()] == [config]
    assert config.read_text() == "# edited"
