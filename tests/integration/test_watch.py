"""A watch tells of changes, once each, and never holds up ingest."""

import socket
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from talk import close_to, column, feed, fill, refused
from watcher import Watcher, told

EPISODE = column(50, 10, 10, 10, 10, 10)


def pinned(client, name):
    """A session whose score is the distance from 10."""
    fill(client, name, column(9, 11), k=1, pin_after=2)


@pytest.mark.parametrize("rows", [1, 7, 1000])
def test_an_anomaly_is_one_event_at_its_start_and_one_at_its_end(daemon, client, rows):
    pinned(client, "s")
    watcher = Watcher(daemon)
    values = [10] * 8 + [50] * 100 + [10] * 4 + [70] + [10] * 20

    feed(client, "s", np.array(column(*values), float), rows)

    start, end = watcher.events()
    assert told([start, end], "session", "row") == [("anomaly", "s", 10), ("normal", "s", 119)]
    assert (start["score"], end["first_row"], end["rows"], end["peak"]) == (40, 10, 101, 60)


def test_an_anomaly_names_its_cluster_time_and_causes(daemon, client):
    options = {"fields": ["temp", "vibration"], "scale": [10, 0.1], "names": {0: "running"}}
    fill(client, "pump-17", [[10, 1], [30, 1]], k=1, pin_after=2, **options)
    watcher = Watcher(daemon, "pump-17")

    client.add("pump-17", [[None, 1], [50, 1.4]], time=[1000, 1001])

    event = watcher.next()
    fields, shares = zip(*event["causes"], strict=True)
    assert told([event], "row", "time", "cluster", "name") == [("anomaly", 3, 1001, 0, "running")]
    assert fields == ("vibration", "temp") and shares == close_to([0.64, 0.36])


def test_each_watch_has_its_own_sessions_and_threshold(daemon, client):
    keen, calm = Watcher(daemon, "pump-*", score=2), Watcher(daemon, "*", score=20)

    for name, value in [("pump-1", 15), ("fan", 50), ("pump-2", 50)]:
        pinned(client, name)
        client.add(name, [value])

    for watcher, sessions in [(keen, ["pump-1", "pump-2"]), (calm, ["fan", "pump-2"])]:
        assert [e["session"] for e in watcher.events() if e["type"] == "anomaly"] == sessions


def test_a_resent_batch_raises_nothing_anew(daemon, client):
    pinned(client, "s")
    watcher = Watcher(daemon)

    for _ in range(3):
        client.add("s", EPISODE, producer="g", seq=1)

    assert told(watcher.events()) == [("anomaly",), ("normal",)]


def test_a_session_that_nobody_asks_is_scored_because_it_is_watched(daemon, client):
    watcher = Watcher(daemon)
    client.create("s", k=1)

    for batch in [column(9, 11) * 50, column(9, 11), column(50)]:
        client.add("s", batch)

    assert told(watcher.events()[-1:], "row") == [("anomaly", 102)]


def test_clusters_are_born_and_retired(daemon, client):
    fill(client, "s", column(0, 100), k=3)
    client.centers("s")
    watcher = Watcher(daemon, score=1e100)

    client.add("s", column(101))
    client.centers("s")
    client.centers("s", k=1)
    assert told(watcher.events(), "cluster", "center") == [("born", 2, [101])]

    client.configure("s", k=2)
    [gone] = {0, 1, 2} - set(client.centers("s")["ids"])
    assert told(watcher.events(), "cluster") == [("retired", gone)]


def test_a_dead_probe_is_one_event_and_its_recovery_another(daemon, client):
    client.create("s", fields=["temp"], ranges=[-40, 60], pin_after=1000)
    watcher = Watcher(daemon)

    for value in [20, *[-127] * 4, 20, *[-127] * 30, *[20] * 10]:
        client.add("s", [value])

    events = watcher.events()
    assert told(events, "row") == [("rejecting", 10), ("accepting", 40)]
    assert "temp" in events[0]["reason"]


def test_a_silence_is_one_event_and_its_end_another(daemon, client):
    watcher = Watcher(daemon, "s", silence=1)
    client.add("s", [1])

    silent = watcher.next()
    assert told([silent], "last_arrival") == [("silent", client.describe("s")["last_arrival"])]

    client.add("s", [1])
    resumed = watcher.next()
    assert told([resumed], "row") == [("resumed", 1)] and resumed["seconds"] >= 1


def test_a_new_watch_hears_of_sessions_that_fell_silent_before_a_restart(daemon, client):
    client.add("s", [1])
    daemon.restart(kill=True)

    assert told([Watcher(daemon, silence=1).next()], "session") == [("silent", "s")]


def test_cancel_ends_a_watch_and_the_connection_serves_meanwhile(daemon):
    watcher = Watcher(daemon, "s")
    client = watcher.client
    pinned(client, "s")
    assert watcher.next()["type"] == "born"

    assert client.cancel(watcher.call) is True

    with refused("cancelled"):
        client.result(watcher.call)
    client.add("s", EPISODE)
    assert client.ping() == "pong" and client.notifications == []


def test_a_watcher_that_comes_back_gets_what_it_has_not_seen(daemon, client):
    pinned(client, "s")
    first = Watcher(daemon)
    client.add("s", EPISODE)
    seen = first.next()
    first.client.close()
    client.add("s", EPISODE)

    events = Watcher(daemon, after=seen["id"]).events()

    assert told(events, "row") == [("normal", 7), ("anomaly", 8), ("normal", 13)]


def test_a_watch_that_is_run_again_hears_of_what_goes_on(daemon, client):
    pinned(client, "s")
    first = Watcher(daemon)
    client.add("s", [50])
    assert told([first.next()], "row") == [("anomaly", 2)]
    assert first.client.cancel(first.call)

    second = Watcher(daemon)
    client.add("s", [50])

    assert told(second.events(), "row") == [("anomaly", 3)]


def test_after_a_restart_a_watcher_is_told_of_the_gap_and_of_what_goes_on(daemon, client, restart):
    pinned(client, "s")
    first = Watcher(daemon)
    client.add("s", [50])
    seen = first.next()
    client = restart()

    second = Watcher(daemon, after=seen["id"])
    client.add("s", [50])

    assert told(second.events()) == [("missed",), ("anomaly",)]


def test_a_watcher_that_never_reads_holds_nothing_up_and_is_told_what_it_missed(daemon, client):
    name = "s" * 200
    pinned(client, name)
    watcher = Watcher(daemon)
    watcher.client.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 16)
    episodes = 20_000

    feed(client, name, np.array(EPISODE * episodes, float), rows=300)

    events = watcher.events()
    assert "missed" in [event["type"] for event in events] and len(events) < 2 * episodes
    assert told(events[-1:], "row") == [("normal", 1 + 6 * episodes)]


@pytest.mark.threaded
def test_watchers_that_come_and_go_do_not_disturb_one_that_stays(daemon, client):
    def sense(name):
        with daemon.connect() as own:
            feed(own, name, np.array(EPISODE * 30, float), rows=4)

    for name in "abcd":
        pinned(client, name)
    watcher = Watcher(daemon)

    with ThreadPoolExecutor(4) as threads:
        sensors = threads.map(sense, "abcd")
        for score in range(1, 20):
            Watcher(daemon, score=score).client.close()
        list(sensors)

    events = watcher.events()
    for name in "abcd":
        rows = [event["row"] for event in events if event["session"] == name]
        assert rows == [start + offset for start in range(2, 182, 6) for offset in (0, 5)]
