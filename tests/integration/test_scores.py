"""Explained scores, named clusters, pinned models, and lists sorted by what needs attention."""

import numpy as np
import pytest

from harness import oracle
from harness.streams import batches, mixture
from talk import close_to, clusters, column, feed, fill, refused, session_names

POINTS = mixture(3000, 5, 7).astype("<f8")
DIVISORS = np.array([1, 2, 0.5, 10, 1])


@pytest.mark.parametrize("method", ["assign", "add"])
def test_top_and_explain_agree_with_a_plain_search_in_scaled_units(client, method):
    fill(client, "s", POINTS, k=7, scale=DIVISORS.tolist(), fields=list("abcde"))
    model, points = client.centers("s", packed=True), mixture(200, 5, 50, seed=1).astype("<f8")
    asking = {"assign": True} if method == "add" else {}

    answer = client.call(method, "s", points, top=3, explain=True, **asking)

    distances = oracle.distances_between(points / DIVISORS, model["centers"] / DIVISORS)
    ranks = distances.argsort(axis=1)[:, :3]
    squares = np.square((points - model["centers"][ranks[:, 0]]) / DIVISORS)
    np.testing.assert_array_equal(answer["top_labels"], model["ids"][ranks])
    np.testing.assert_allclose(answer["top_distances"], np.sort(distances, axis=1)[:, :3])
    np.testing.assert_allclose(answer["shares"], squares / squares.sum(axis=1)[:, None])
    assert answer["fields"] == list("abcde")


def test_top_and_explain_keep_the_place_of_a_bad_row_and_break_ties_by_id(client):
    fill(client, "s", [[0, 0], [10, 0]], k=2)

    answer = client.assign("s", [[5, 0], [1], [0, 0]], top=9, explain=True)

    assert answer["top_labels"][:2] == [[0, 1], [-1, -1]]
    np.testing.assert_array_equal(answer["top_distances"], [[5, 5], [np.nan] * 2, [0, 10]])
    np.testing.assert_array_equal(answer["shares"], [[1, 0], [np.nan] * 2, [0, 0]])


def test_names_follow_their_clusters(client, restart):
    def names_by_center():
        model = client.centers("s")
        return [name for _, name in sorted(zip(model["centers"], model["names"], strict=True))]

    fill(client, "s", column(0, 100, 200), k=3)
    idle, running, _ = client.assign("s", column(0, 100, 200))["labels"]
    client.configure("s", names={idle: "idle"})
    client.configure("s", names={str(running): "läuft <b>"})
    client.add("s", column(101) * 50)
    client = restart()

    assert names_by_center() == ["idle", "läuft <b>", None]
    assert not any(client.centers("s", k=2).get("names", []))
    client.configure("s", names={idle: None})
    assert names_by_center() == [None, "läuft <b>", None]


@pytest.mark.parametrize("names", [["idle"], {-1: "a"}, {"x": "a"}, {0: ""}, {0: "a\n"}], ids=str)
def test_senseless_names_are_refused(client, names):
    client.add("s", [1])

    with refused("invalid", "name"):
        client.configure("s", names=names)


def test_a_pinned_model_stays_while_the_summary_learns(client, restart):
    fill(client, "s", column(9, 11), k=1)
    revision = client.pin("s")["revision"]
    client.add("s", column(40, 40))
    client = restart()

    model = client.centers("s")
    assert (model["revision"], model["pinned"], clusters(model)) == (revision, True, [[10, 2]])
    assert clusters(client.centers("s", k=2)) == [[10, 2], [40, 2]]

    assert client.pin("s")["revision"] > revision
    client.add("s", column(100))
    assert clusters(client.centers("s")) == [[25, 4]]

    client.unpin("s")
    assert clusters(client.centers("s")) == [[40, 5]]
    assert not restart().describe("s")["pinned"]


def test_there_must_be_a_model_to_pin(client):
    client.create("s")
    fill(client, "placed", column(1), method="facility", facility_cost=1)

    with refused("empty"):
        client.pin("s")
    with refused("invalid", "facility"):
        client.pin("placed")


@pytest.mark.parametrize("rows", [1000, 400, 7])
def test_pin_after_pins_on_exactly_that_many_points(daemon, client, rows):
    points = POINTS[:1000].copy()
    points[[3, 399]] = np.nan
    client.create("s", k=1, pin_after=400)

    for batch in batches(points, rows):
        client.add("s", batch)

    client = daemon.restart(kill=True)
    assert clusters(client.centers("s")) == close_to([[*np.nanmean(points[:402], axis=0), 400]])
    assert client.describe("s")["count"] == 998


def test_pin_after_gives_the_same_model_for_any_cut_and_restart(client, restart):
    fill(client, "whole", POINTS, scale="standard", pin_after=1500)
    fill(client, "s", POINTS[:1499], scale="standard", pin_after=1500)
    client = restart()

    feed(client, "s", POINTS[1499:], 100)

    assert clusters(client.centers("s")) == clusters(client.centers("whole"))


def test_unpin_is_not_undone_by_pin_after(client):
    fill(client, "s", column(1, 3), k=1, pin_after=2)

    client.unpin("s")
    client.add("s", column(5))
    client.add("s", column(7))

    assert clusters(client.centers("s")) == [[4, 4]]


@pytest.fixture
def plant(client):
    """Sessions whose last rows came in the order of the dict, with these scores."""
    scores = {"pump-c": 2, "pump-a": 30, "pump-e": 1, "pump-d": 7, "pump-b": 7, "fan": 99}
    for name, score in scores.items():
        fill(client, name, column(9, 11), k=1, pin_after=2)
        client.add(name, [10 + score])
    return scores


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize("sort", ["last_arrival", "worst_score"])
def test_list_sorts_and_pages_by_arrival_and_score(restart, plant, sort, reverse):
    client = restart()
    sessions, after = [], None
    for _ in range(5):
        page = client.list(prefix="pump-", sort=sort, reverse=reverse, limit=1, after=after)
        sessions += page["sessions"]
        after = page["next"]

    keys = [session[sort] for session in sessions]
    assert after is None and keys == sorted(keys, reverse=not reverse)
    assert {each["name"]: each["worst_score"] for each in sessions} | {"fan": 99} == plant


def test_list_puts_the_latest_arrival_first_and_leaves_no_session_out(client, plant):
    client.create("unused")

    assert session_names(client, sort="last_arrival") == [*reversed(plant), "unused"]
    assert session_names(client, sort="worst_score")[-1] == "unused"
