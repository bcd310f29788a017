"""The config file, its templates, and sessions that expire."""

import time

import pytest

from talk import column, failed_start, refused, session_names, wait_until

TEMPLATES = """
    ; The first match counts.
    [session pump-0?]
    k = 2

    [session pump-*]
    k = 5
    fields = temp, rpm
    scale.temp = 10
    scale.rpm = 500
    half_life = 6d 24h
    ranges.temp = -40, 150
    names.0 = idle, cold
"""


def test_points_that_lack_a_templates_field_are_told_of_the_template(start_configured):
    client = start_configured("[session p*]\nranges.temp = -40, 150\n").connect()

    with refused("invalid", 'template for "pump"', '"temp"'):
        client.add("pump", [{"Temp": 20}])


def test_a_new_session_takes_the_first_template_that_matches(start_configured):
    client = start_configured(TEMPLATES).connect()

    for name in ("pump-01", "pump-17", "fan"):
        client.add(name, [{"temp": 20, "rpm": 900}, {"temp": -127, "rpm": 900}])

    fan, first, second = client.list()["sessions"]
    assert [each["options"]["k"] for each in (fan, first, second)] == ["auto", 2, 5]
    assert [each["count"] for each in (fan, first, second)] == [2, 2, 1]
    assert (second["fields"], second["scale"]) == (["temp", "rpm"], [10, 500])
    assert second["options"]["half_life"] == 7 * 86400
    assert client.centers("pump-17")["names"] == ["idle, cold"]


def test_options_given_to_create_win_over_the_template(start_configured):
    options = start_configured(TEMPLATES).connect().create("pump-17", k=9)["options"]

    assert (options["k"], options["half_life"]) == (9, 7 * 86400)


def test_a_session_keeps_its_options_when_the_template_changes(start_configured, tmp_path):
    daemon = start_configured("[session *]\nk = 2\n")
    daemon.connect().add("old", [1])
    (tmp_path / "shoal.conf").write_text("[session *]\nk = 3\n")

    client = daemon.restart(kill=True)

    client.add("old", [1])
    client.add("new", [1])
    assert [client.describe(name)["options"]["k"] for name in ("old", "new")] == [2, 3]


def test_the_file_gives_flags_and_the_command_line_wins(start_configured, tmp_path):
    daemon = start_configured(f"[server]\nthreads = 3\ndb = {tmp_path}/overruled.db\n")

    assert daemon.connect().info()["threads"] == 3
    assert daemon.db.exists() and not (tmp_path / "overruled.db").exists()


def test_long_lines_and_patterns_and_windows_files_are_read_whole(start_configured):
    name, fields = "n" * 150, [f"sensor_{number}" for number in range(100)]
    text = f"\ufeff[session {name}]\r\nfields = {', '.join(fields)}\r\n"

    assert start_configured(text).connect().create(name)["fields"] == fields


@pytest.mark.parametrize(
    ("text", "line", "naming"),
    [
        ("[server]\nthreads = 2\nport = 1\n", 3, "port"),
        ("[server]\n\nthreads = many\n", 3, "many"),
        ("k = 3\n", 1, "section"),
        ("\n[sesion a]\nk = 3\n", 2, "section"),
        ("[session a\nk = 3\n", 1, ""),
        ("[session a]\nk = 3\njust words\n", 3, ""),
        ("[session a]\n; note\nhalflife = 3\nk = 3\n", 3, "halflife"),
        ("[session a]\nk = 3\nhalf_life = 3 fortnights\nseed = 1\n", 3, "half_life"),
        ("[session a]\nk = 3\n[session b]\nk = -1\n", 4, "k"),
        ("[session a]\nk = 3\nk = 4\n", 3, "k"),
        ("[session a]\nranges.temp = 60, -40\n", 2, "ranges"),
        ("\n[session a]\nmethod = facility\n", 2, "facility_cost"),
        ("[telegraf pump]\nsession = pump-{machine\n", 2, "{"),
    ],
)
def test_an_error_names_its_file_and_line(tmp_path, text, line, naming):
    config, db = tmp_path / "shoal.conf", tmp_path / "shoal.db"
    config.write_text(text)

    log = failed_start(db, "127.0.0.1:0", "--config", config)

    assert f"{config}:{line}:" in log and naming in log.partition(f":{line}:")[2]
    assert not db.exists()


def test_a_missing_file_is_named(tmp_path):
    config = tmp_path / "absent.conf"

    assert str(config) in failed_start(tmp_path / "shoal.db", "127.0.0.1:0", "--config", config)


@pytest.mark.threaded
def test_only_idle_sessions_expire_and_stay_gone(start_configured):
    def only_the_used_are_left():
        client.add("written", [1])
        client.assign("asked", [1])
        return session_names(client) == ["asked", "spared", "written"]

    daemon = start_configured("[session *]\nexpire = 2s\n")
    client = daemon.connect()
    for name in ("asked", "written", "spared", "idle"):
        client.add(name, column(1))
    client.configure("spared", expire=None)

    wait_until(only_the_used_are_left)

    assert client.describe("written")["count"] > 2
    with refused("no_session"):
        daemon.restart(kill=True).describe("idle")


def test_time_that_the_daemon_was_down_is_not_idle_time(daemon, client):
    client.create("s", expire=2)
    daemon.stop()
    time.sleep(2)
    daemon.start()
    client = daemon.connect()
    client.create("clock", expire=0.01)

    wait_until(lambda: "clock" not in session_names(client))

    assert session_names(client) == ["s"]
    wait_until(lambda: session_names(client) == [])
