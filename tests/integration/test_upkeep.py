"""Backup, restore, the integrity check, and the disk's space."""

import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from harness.daemon import Daemon
from harness.paths import SHOALD
from harness.waiting import eventually
from harness.wire import CallError
from producers import Producer
from talk import column, feed, refused


def shoald(database, *flags):
    command = [SHOALD, "--db", database, *flags]
    return subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)


def execute(database, statement):
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute(statement)


def test_a_backup_under_load_holds_whole_batches_and_all_that_was_acknowledged(
    daemon, client, tmp_path
):
    producer = Producer("hose", "s", 500)
    producer.run(client, 10)

    with ThreadPoolExecutor(1) as thread:
        load = thread.submit(producer.run_until_it_fails, daemon.connect(), 300)
        assert shoald(daemon.db, "--backup", tmp_path / "copy.db").returncode == 0
        assert "sound" in shoald(daemon.db, "--check").stdout
        load.result()

    with Daemon(tmp_path / "copy.db") as twin:
        count = twin.connect().centers("s")["count"]
    assert count >= 5000 and count % 500 == 0


def test_a_restore_goes_back_but_repeats_no_revision(daemon, client, tmp_path):
    client.add("s", column(1, 2))
    backup = tmp_path / "copy.db"
    shoald(daemon.db, "--backup", backup)
    client.add("s", column(3))
    later = client.centers("s")

    assert "in use" in shoald(daemon.db, "--restore", backup).stderr
    assert "exists" in shoald(daemon.db, "--backup", backup).stderr
    daemon.kill()
    assert shoald(daemon.db, "--restore", backup).returncode == 0
    daemon.start()

    model = daemon.connect().centers("s")
    assert model["count"] == 2 and model["revision"] > later["revision"]
    with Daemon(tmp_path / f"{daemon.db.name}.replaced") as former:
        assert former.connect().describe("s")["count"] == 3


def test_what_is_no_backup_is_not_restored(daemon, client, tmp_path):
    client.add("s", [1])
    daemon.stop()
    (tmp_path / "text").write_text("not a database, " * 100)

    for backup in ["text", "missing"]:
        assert shoald(daemon.db, "--restore", tmp_path / backup).returncode == 1

    daemon.start()
    assert daemon.connect().describe("s")["count"] == 1


def test_the_check_and_a_restore_name_a_damaged_session(daemon, client, tmp_path):
    client.add("bad", [1])
    client.add("good", [1])
    daemon.stop()
    execute(daemon.db, "UPDATE parts SET checksum = 0 WHERE id = (SELECT min(id) FROM parts)")

    checked = shoald(daemon.db, "--check")
    restored = shoald(tmp_path / "new.db", "--restore", daemon.db)

    assert (checked.returncode, restored.returncode) == (1, 0)
    for said in (checked.stderr, restored.stderr):
        assert '"bad"' in said and "good" not in said


def test_a_database_from_a_newer_version_is_refused_untouched(daemon, client):
    client.add("s", [1])
    daemon.stop()
    execute(daemon.db, "PRAGMA user_version = 99")
    before = daemon.db.read_bytes()

    ended = shoald(daemon.db, "--listen", "127.0.0.1:0", "--http", "off")

    assert ended.returncode == 1 and "newer" in ended.stderr
    assert daemon.db.read_bytes() == before


def test_drop_gives_the_space_back(daemon, client, rng):
    def bytes_on_disk():
        return sum(path.stat().st_size for path in daemon.db.parent.glob(f"{daemon.db.name}*"))

    client.create("s", keep="points")
    feed(client, "s", rng.normal(size=(500_000, 8)))
    client.add("other", [1])
    assert bytes_on_disk() > 32e6

    client.drop("s")

    eventually(lambda: bytes_on_disk() < 6e6)
    assert daemon.restart(kill=True).describe("other")["count"] == 1


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    command = ["mount", "-t", "tmpfs", "-o", "size=24M", "tmpfs", disk]
    if subprocess.run(command, capture_output=True, check=False).returncode != 0:
        pytest.skip("cannot mount a small file system")
    yield disk
    subprocess.run(["umount", disk], check=True)


def test_on_a_full_disk_reads_and_drops_work_and_writes_come_back(small_disk, rng):
    points = rng.normal(size=(10_000, 8))
    with Daemon(small_disk / "shoal.db") as daemon:
        client = daemon.connect()
        client.add("small", column(1, 2))
        client.create("large", keep="points")
        with refused("storage"):
            for _ in range(200):
                count = client.add("large", points)["count"]

        assert client.centers("large")["count"] == count
        assert client.centers("small")["count"] == 2
        assert len(client.list()["sessions"]) == 2
        assert client.drop("large") is True

        def takes_writes():
            try:
                return client.add("small", column(3))
            except CallError as error:
                assert error.code == "storage"

        eventually(takes_writes)
        assert daemon.restart(kill=True).describe("small")["count"] == 3
