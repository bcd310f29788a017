"""create, configure, describe, list and drop."""

import numpy as np
import pytest

from harness.streams import mixture
from talk import column, feed, refused


def test_create_answers_as_describe(client):
    created = client.create("s", fields=["x", "y"], k=100)

    assert created == client.describe("s")
    assert (created["dims"], created["count"], created["capacity"]) == (2, 0, 3000)


def test_create_can_be_repeated_but_not_contradicted(client):
    client.create("s", k=3)
    client.add("s", [1, 2])

    assert client.create("s", k=3)["count"] == 1
    with refused("conflict", "k"):
        client.create("s", k=4)


@pytest.mark.parametrize(
    "options",
    [
        {"k": 0},
        {"k": "three"},
        {"dims": 0},
        {"dims": 3, "fields": ["x"]},
        {"fields": ["x", "x"]},
        {"capacity": 0},
        {"method": "magic"},
        {"method": "facility"},
        {"method": "facility", "facility_cost": 0},
    ],
    ids=str,
)
def test_senseless_options_create_nothing(client, options):
    with refused("invalid"):
        client.create("s", **options)
    assert client.list()["sessions"] == []


def test_the_widest_points_allowed_work(client):
    client.add("s", np.eye(3, 8192))

    assert client.assign("s", np.eye(1, 8192), k=3)["distances"].tolist() == [0]
    with pytest.raises(Exception, match=r"^(invalid|too_large): .*8192"):
        client.add("wider", np.eye(1, 8193))


@pytest.mark.parametrize("name", ["x" * 200, "pompe/été 水", "a'b\"; --"])
def test_a_name_is_any_short_printable_text(client, restart, name):
    client.add(name, [1])

    assert restart().describe(name)["name"] == name


@pytest.mark.parametrize("name", ["", "x" * 201, "a\nb", "a\0b", b"\xff"])
def test_other_names_are_invalid(client, name):
    with refused("invalid"):
        client.add(name, [1])


def test_reads_never_create(client):
    for method, *params in [("centers",), ("describe",), ("summary",), ("assign", [1])]:
        with refused("no_session"):
            client.call(method, "s", *params)

    assert client.info()["sessions"] == 0


def test_configure_changes_k_and_keeps_history(client, restart):
    client.create("s", k=2)
    client.add("s", column(0, 10, 20, 30))
    client.centers("s")

    assert client.configure("s", k=3)["count"] == 4

    assert len(set(client.assign("s", column(0, 10, 20, 30))["labels"])) == 3
    assert len(restart().centers("s")["centers"]) == 3


def test_capacity_can_only_grow(client, restart):
    points = mixture(20_000, 2, 5)
    client.create("s", capacity=64)
    feed(client, "s", points)

    with refused("invalid", "capacity"):
        client.configure("s", capacity=32)
    client.configure("s", capacity=1024)
    feed(client, "s", points + 100)

    summary = client.summary("s")
    assert 64 < len(summary["weights"]) <= 1024
    assert restart().summary("s") == summary


def test_list_pages_through_a_prefix_in_order(client, restart):
    pumps = [f"pump/{i}" for i in range(7)]
    for name in ["valve", *reversed(pumps), "fan", "pump"]:
        client.add(name, column(1, 2))
    client = restart()

    pages = [client.list(prefix="pump/", limit=3)]
    while pages[-1]["next"] is not None:
        pages.append(client.list(prefix="pump/", limit=3, after=pages[-1]["next"]))

    listed = [(each["name"], each["count"]) for page in pages for each in page["sessions"]]
    assert listed == [(name, 2) for name in pumps]
    assert len(pages) == 3


def test_drop_says_whether_the_session_existed_and_lasts(client, restart):
    client.add("s", [1])

    assert [client.drop("s"), client.drop("s")] == [True, False]

    with refused("no_session"):
        restart().describe("s")


def test_a_dropped_name_starts_afresh(client, restart):
    client.add("s", [1], producer="g", seq=1)
    client.drop("s")

    reply = client.add("s", [2, 3], producer="g", seq=1)

    assert (reply["duplicate"], reply["count"], reply["first_row"]) == (False, 1, 0)
    assert restart().summary("s")["points"] == [[2, 3]]
