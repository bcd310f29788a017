"""The Python client's commands, against a real daemon."""

import datetime
import pickle

import msgpack
import numpy as np
import pytest

from harness import oracle
from harness.streams import mixture
from python_client import failing
from shoal import replies
from talk import close_to, clusters, mean_of

ROWS = [[20, 900], [22, 910], [80, 3000], [82, 3010]]
CLUSTERS = [[21, 905, 2], [81, 3005, 2]]
FACILITY = {"method": "facility", "facility_cost": 100}


class Frame:
    """The part of a DataFrame that the client uses."""

    columns = ("rpm", "temp")

    def __array__(self, *_, **__):
        return np.array(ROWS)[:, ::-1]


FORMS = {
    "rows": ROWS,
    "tuples": tuple(map(tuple, ROWS)),
    "list of arrays": list(np.array(ROWS)),
    "records": [{"rpm": np.int16(rpm), "temp": temp, "tag": "x"} for temp, rpm in ROWS],
    "frame": Frame(),
    "column-major": np.asfortranarray(ROWS, float),
    "strided": np.repeat(np.array(ROWS, "f4"), 2, axis=0)[::2],
    **{kind: np.array(ROWS, kind) for kind in ["f2", "f4", "f8", "i4", "i8", "u2", ">f4", "O"]},
}


@pytest.mark.parametrize("method", ["add", "add_all", "send_add"])
def test_every_form_of_points_gives_the_same_clusters(python, method):
    for name, points in FORMS.items():
        python.create(name, fields=["temp", "rpm"], k=2)
        getattr(python, method)(name, points)
        assert clusters(python.centers(name)) == CLUSTERS, name


def test_a_flat_list_a_vector_and_a_dict_are_one_point_each(python):
    python.create("s", fields=["x", "y"])
    for point in [1, 2], np.array([3.0, 4.0]), {"y": 6, "x": 5}:
        assert python.add_all("s", point)["accepted"] == 1
    assert mean_of(python.summary("s")) == close_to([3, 4])
    assert python.add("s", np.empty((0, 2)))["count"] == python.add_all("s", [])["count"] == 3


def test_a_masked_value_costs_its_row(python):
    added = python.add("s", np.ma.masked_equal([[1, 2], [3, -999], [5, 6]], -999))

    assert [row for row, _ in added["errors"]] == [1]
    assert python.centers("s", k=1)["centers"].tolist() == [[3, 4]]


def test_assign_agrees_with_the_oracle(python):
    points = mixture(150_000, 4, 5)
    python.create("s", k=5)
    python.add_all("s", points)
    model = python.centers("s")
    parts = python.assign_all("s", points)
    nearest, distances = oracle.nearest(points, model["centers"])
    assert len(parts) == 3
    assert np.array_equal(np.hstack([part["labels"] for part in parts]), model["ids"][nearest])
    assert python.assign("s", points[:99].tolist())["distances"] == close_to(distances[:99])


def test_add_all_takes_more_than_a_frame_and_numbers_bad_rows_through_the_whole(python):
    points = np.ones((8300, 1024))
    points[[3, 8000], 7] = np.nan
    weights = np.arange(len(points))
    with failing("too_large", "add_all"):
        python.add("s", points)
    with pytest.raises(ValueError, match="8299 values for 8300 rows"):
        python.add_all("s", points, weights=weights[1:])
    errors = [[row, "field 7 is NaN or infinite"] for row in (3, 8000)]
    totals = {"accepted": 8298, "rejected": 2, "errors": errors, "count": 8298}
    assert python.add_all("s", points, weights=weights) == totals
    assert python.describe("s")["weight"] == weights.sum() - 8003


@pytest.mark.parametrize(
    "times",
    [
        [1e9, 1e9 + 60],
        np.array(["2020-01-01T00:00", "2020-01-01T00:01"], "M8[ns]"),
        [datetime.datetime(2020, 1, 1, 0, minute, tzinfo=datetime.UTC) for minute in (0, 1)],
    ],
)
def test_times_age_their_rows(python, times):
    python.create("s", half_life=60)
    python.add("s", [[0], [1]], time=times)
    assert python.describe("s")["weight"] == pytest.approx(1.5)


def test_an_error_has_its_code_and_leaves_the_client_usable(python):
    with failing("no_session", "absent") as caught:
        python.centers("absent")
    assert pickle.loads(pickle.dumps(caught.value)).code == "no_session"
    with failing("invalid", "colour"):
        python.create("s", colour="red")
    with failing("unknown_method"):
        python.call("juggle")
    with pytest.raises(TypeError):
        python.add("s", [[object()]])
    assert python.add("s", [1])["count"] == python.info()["sessions"] == 1


def test_sessions_are_listed_through_all_pages(python):
    names = [f"pump-{number}" for number in range(7)]
    for name in [*names, "fan"]:
        python.create(name)
    assert [each["name"] for each in python.list(prefix="pump", limit=3)] == names
    assert (python.drop("fan"), python.drop("fan"), python.ping()) == (True, False, "pong")


def test_a_pinned_model_keeps_its_names_and_centers(python):
    python.create("s", k=2, scale=np.array([1, 10]))
    python.add("s", ROWS)
    revision = python.pin("s")
    idle = python.assign("s", ROWS[0])["labels"][0]
    python.configure("s", names={idle: "idle"})
    python.add("s", [500, 500])
    assert python.assign("s", ROWS[0])["names"] == {idle: "idle"}
    assert clusters(python.centers("s")) == CLUSTERS
    assert python.centers("s")["revision"] == revision <= python.unpin("s")
    assert not python.describe("s")["pinned"]


def test_kept_points_are_solved_with_progress_and_labelled(python):
    points = mixture(30_000, 4, 3)
    python.create("s", k=3, keep="points")
    python.add("s", points)
    fractions = []
    model = python.centers("s", on="kept", progress=fractions.append)
    assert fractions and fractions == sorted(fractions) and 0 <= fractions[0] <= fractions[-1] <= 1
    nearest, _ = oracle.nearest(points, model["centers"])
    assert np.array_equal(python.labels("s")["labels"], nearest)
    curve = python.curve("s")
    assert curve["k"] == 3
    assert curve["costs"][0] == pytest.approx(oracle.cost(points, [points.mean(axis=0)]))


def test_a_solve_is_cancelled_by_call_or_from_its_callback(python, rng):
    def give_up(_):
        raise KeyboardInterrupt

    python.create("s", k=2, keep="points")
    python.add("s", rng.random((50_000, 8)))
    solve = python.send_centers("s", on="kept", k=2000)
    assert python.cancel(solve)
    with failing("cancelled"):
        solve.result()
    with pytest.raises(KeyboardInterrupt):
        python.centers("s", on="kept", k=2000, progress=give_up)
    assert python.add("s", np.zeros(8))["count"] == 50_001


def test_sessions_are_exported_copied_and_merged(python, rng):
    points = rng.integers(0, 3, (100_000, 3)).astype(float)
    python.create("s", keep="points")
    python.add("s", points)
    parts = list(python.export("s"))
    with failing("invalid", "last part"):
        python.import_("cut", parts[:-1])
    assert python.import_("moved", python.export("s"))["count"] == len(points)
    assert python.copy("moved", "copied")["name"] == "copied"
    assert python.merge("both", ["moved", "copied"])["count"] == 2 * len(points)
    assert mean_of(python.summary("both")) == close_to(points.mean(axis=0))


def test_export_files_pass_to_and_from_the_command_line(python, shoal, tmp_path):
    python.add("s", ROWS)
    shoal("import", "there", "-", stdin=b"".join(map(msgpack.packb, python.export("s"))))
    shoal("export", "there", tmp_path / "export")
    with (tmp_path / "export").open("rb") as file:
        python.import_("back", msgpack.Unpacker(file))
    assert python.summary("back")["points"].tolist() == ROWS


@pytest.mark.parametrize("options", [{"k": 2}, {"scale": "standard", "keep": "points"}, FACILITY])
def test_results_have_the_keys_that_their_types_require(python, options):
    python.create("s", **options)
    results = {
        replies.Added: python.add("s", ROWS),
        replies.Assigned: python.assign("s", ROWS),
        replies.Centers: python.centers("s"),
        replies.Description: python.describe("s"),
        replies.Info: python.info(),
        replies.Summary: python.summary("s"),
    }
    for kind, result in results.items():
        assert kind.__required_keys__ <= result.keys(), kind
