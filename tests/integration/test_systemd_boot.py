"""The packages under a real systemd, booted as PID 1 in namespaces of its own over a throw-away
copy of this system. It needs root, so it runs only when asked for."""

import json
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from harness.waiting import eventually
from installing import build_packages, run

pytestmark = pytest.mark.skipif(
    not os.environ.get("SHOAL_BOOT_SYSTEMD"), reason="boots systemd; as root, run make test-systemd"
)

BOOT = Path(__file__).with_name("boot_systemd.sh")
UNSHARE = "unshare --mount --pid --net --uts --ipc --cgroup --fork --kill-child"
INSTALL = "dpkg --install /mnt/deb/*.deb"


@contextmanager
def own_cgroup():
    mount = run("findmnt", "--first-only", "--noheadings", "-t", "cgroup2", "-o", "TARGET").strip()
    current = Path("/proc/self/cgroup").read_text().split("0::")[1].strip()
    cgroup = Path(f"{mount}{current}/shoal-test-{os.getpid()}")
    cgroup.mkdir()
    try:
        yield cgroup
    finally:
        eventually(lambda: "populated 0" in (cgroup / "cgroup.events").read_text())
        for folder, _, _ in os.walk(cgroup, topdown=False):
            os.rmdir(folder)


@contextmanager
def boot(shared):
    """Gives a function that runs shell commands in the booted system. `shared` is its /mnt."""
    with own_cgroup() as cgroup:
        script = f'echo $$ >"$0/cgroup.procs" && exec {UNSHARE} "$1" "$2"'
        with subprocess.Popen(["sh", "-c", script, cgroup, BOOT, shared]) as keeper:
            try:
                init = eventually(lambda: systemd_in(cgroup))
                yield lambda command: run(
                    *["nsenter", f"--target={init}", "--all", "env", "-i", "HOME=/root"],
                    *["PATH=/usr/local/bin:/usr/sbin:/usr/bin", "sh", "-ec", command],
                ).strip()
            finally:
                keeper.kill()


def systemd_in(cgroup):
    """Its pid, once it has left this system's files behind and takes commands."""
    for processes in cgroup.glob("init.scope/cgroup.procs"):
        for pid in processes.read_text().split():
            if Path(f"/proc/{pid}/root/run/systemd/private").exists():
                return pid
    return None


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    return build_packages(tmp_path_factory.mktemp("packages"))


@pytest.fixture
def sh(packages, tmp_path):
    """A shell on a system that has just installed the packages, and has added three clusters."""
    run("cp", "-R", packages[0].parent, tmp_path)
    (tmp_path / "points.csv").write_text("x,y\n1,1\n1,3\n50,1\n50,3\n90,7\n90,9\n")
    with boot(tmp_path) as shell:
        shell(INSTALL)
        shell("shoal add s /mnt/points.csv -k 3")
        yield shell
        print(shell("journalctl --unit=shoald"))


def show(sh, name):
    return sh(f"systemctl show shoald --value --property={name}")


def centers(sh):
    return sorted(json.loads(sh("shoal centers s --json"))["centers"])


CENTERS = [[1, 2], [50, 2], [90, 8]]


def test_the_service_runs_confined_and_keeps_its_centers(sh):
    status = sh(f"cat /proc/{show(sh, 'MainPID')}/status").split()
    assert status[status.index("Uid:") + 1] == sh("id -u shoal") != "0"
    assert status[status.index("Seccomp:") + 1] == "2"
    assert "127.0.0.1:7465" in show(sh, "StatusText")
    before = sh("shoal centers s --json")

    sh("systemctl restart shoald")

    assert sh("shoal centers s --json") == before
    assert centers(sh) == CENTERS
    assert sh("journalctl --quiet --unit=shoald --priority=warning") == ""


def test_a_reload_brings_new_templates_to_the_same_process(sh):
    pid = show(sh, "MainPID")

    sh(r"printf '[session pair-*]\nk = 2\n' >>/etc/shoal/shoald.conf; systemctl reload shoald")
    eventually(lambda: "reloaded" in sh("journalctl --unit=shoald"))
    sh("shoal add pair-1 /mnt/points.csv")

    assert json.loads(sh("shoal describe pair-1 --json"))["options"]["k"] == 2
    assert (show(sh, "MainPID"), show(sh, "ActiveState")) == (pid, "active")


def test_the_watchdog_replaces_a_frozen_daemon(sh):
    sh("mkdir /etc/systemd/system/shoald.service.d")
    sh(r"printf '[Service]\nWatchdogSec=2\n' >/etc/systemd/system/shoald.service.d/quick.conf")
    sh("systemctl daemon-reload; systemctl restart shoald")

    sh("systemctl kill --signal=STOP shoald")

    eventually(lambda: show(sh, "NRestarts") == "1" and show(sh, "ActiveState") == "active")
    assert "Watchdog timeout" in sh("journalctl --unit=shoald")
    assert centers(sh) == CENTERS


@pytest.mark.parametrize("call", ["shoal ping", "curl --fail --silent 127.0.0.1:7466/readyz"])
def test_either_socket_starts_the_service_again_and_again(sh, call):
    sh("systemctl stop shoald; systemctl enable --now shoald.socket shoald-http.socket")

    for _ in range(2):
        assert show(sh, "ActiveState") == "inactive"
        sh(call)
        assert centers(sh) == CENTERS
        sh("systemctl stop shoald")


def test_a_socket_off_loopback_needs_tokens_and_tls_too(sh):
    sh("systemctl stop shoald; sed -i s/127.0.0.1/0.0.0.0/ /lib/systemd/system/shoald-http.socket")
    sh("systemctl daemon-reload; systemctl start shoald-http.socket")

    sh("! systemctl start shoald")

    eventually(lambda: "0.0.0.0:7466 is not loopback" in sh("journalctl -u shoald --priority=err"))


def test_an_upgrade_restarts_it_and_a_purge_leaves_the_data(sh):
    pid = show(sh, "MainPID")

    sh(INSTALL)
    assert show(sh, "MainPID") not in {pid, "0"}
    sh("systemctl stop shoald; systemctl start shoald.socket shoald; dpkg --purge shoal-server")
    assert sh("systemctl list-units --quiet --state=active 'shoald*'") == ""
    sh(INSTALL)

    assert centers(sh) == CENTERS
