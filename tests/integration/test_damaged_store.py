"""Damage in the database costs one session, which is reported and never silently emptied."""

import sqlite3
from contextlib import closing

import pytest

from talk import clusters, column, export, fill, import_parts, refused

OF_HURT = "session = (SELECT id FROM sessions WHERE name = 'hurt')"
SNAPSHOT = f"id = (SELECT min(id) FROM parts WHERE {OF_HURT} AND kind = 0)"
DAMAGE = {
    "overwritten": f"UPDATE parts SET data = zeroblob(length(data)) WHERE {SNAPSHOT}",
    "cut short": f"UPDATE parts SET data = substr(data, 1, 20) WHERE {SNAPSHOT}",
    "lost": f"DELETE FROM parts WHERE {SNAPSHOT}",
}


def run_sql(daemon, statement):
    """While the daemon is down."""
    daemon.stop()
    with closing(sqlite3.connect(daemon.db)) as db, db:
        rows = db.execute(statement).fetchall()
    daemon.start()
    return rows


@pytest.fixture(params=DAMAGE)
def backup(request, daemon, client):
    """Damages the session "hurt", and gives an export of it from before."""
    for name in ("hurt", "sound"):
        fill(client, name, column(1, 3), k=1)
    parts = list(export(client, "hurt"))
    run_sql(daemon, DAMAGE[request.param])
    return parts


@pytest.mark.usefixtures("backup")
def test_a_damaged_session_is_reported_and_left_as_it_is(daemon):
    stored = run_sql(daemon, f"SELECT * FROM parts WHERE {OF_HURT}")
    client = daemon.connect()

    for call in [("centers",), ("add", [5]), ("create",), ("export",), ("merge", ["sound"])]:
        with refused("storage", "hurt", "damaged"):
            client.call(call[0], "hurt", *call[1:])
    with refused("storage", "hurt", "damaged"):
        client.merge("sound", ["hurt"])

    assert clusters(client.centers("sound")) == [[2, 2]]
    assert run_sql(daemon, f"SELECT * FROM parts WHERE {OF_HURT}") == stored


def test_a_backup_replaces_a_damaged_session_only_on_request(daemon, backup):
    client = daemon.connect()

    with refused("conflict", "replace"):
        import_parts(client, "hurt", backup)
    import_parts(client, "hurt", backup, replace=True)

    assert clusters(daemon.restart().centers("hurt")) == [[2, 2]]


@pytest.mark.usefixtures("backup")
def test_a_damaged_session_can_be_dropped(daemon):
    client = daemon.connect()

    assert client.drop("hurt") is True
    assert client.add("hurt", [5])["count"] == 1
