"""Session options as people type them, and the commands that show and move models."""

import csv
import io
import re
import shlex

import msgpack
import numpy as np
import pytest

from command_line import npy, table
from talk import close_to, column


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("-k auto --objective median", {"k": "auto", "objective": "median"}),
        ("--scale standard --pin-after 400", {"scale": "standard", "pin_after": 400}),
        ("--scale 1000,0.5", {"scale": [1000, 0.5]}),
        ("--scale b=2,a=3", {"scale": {"a": 3, "b": 2}}),
        ("--ranges -40..60", {"ranges": [-40, 60]}),
        ("--ranges 0.5..1.5,..5", {"ranges": [[0.5, 1.5], [None, 5]]}),
        ("--ranges a=-9:-1 --ranges b=0..", {"ranges": {"a": [-9, -1], "b": [0, None]}}),
        ("--half-life 1h30m --expire '2 weeks'", {"half_life": 5400, "expire": 1_209_600}),
        ("--half-life 500ms --expire 90", {"half_life": 0.5, "expire": 90}),
        ("--method phased --beta 3 --keep points", {"beta": 3, "keep": "points"}),
    ],
)
def test_typed_options_are_the_protocols(shoal, client, flags, options):
    shoal("create", "s", "--fields", "a,b", *shlex.split(flags))
    assert options.items() <= client.describe("s")["options"].items()


def test_never_removes_an_option(shoal, client):
    client.create("s", half_life=60, expire=900, ranges=[0, 1], names={0: "idle", 1: "busy"})
    shoal("configure", "s", "--half-life", "never", "--ranges", "none", "--names", '0=,"2=a, b"')
    options = shoal("describe", "s", "--json").json["options"]
    assert not {"half_life", "ranges"} & options.keys()
    assert (options["expire"], options["names"]) == (900, {"1": "busy", "2": "a, b"})


def test_a_range_for_a_misspelt_field_is_refused(shoal, client):
    run = shoal("add", "s", "-", "--ranges", "tmp=0..1", stdin="temp,rpm\n1,2\n", status=1)
    assert 'no field "tmp"; the fields are: temp, rpm' in run.err
    assert client.list()["sessions"] == []


def test_sites_come_from_a_file_and_match_by_name(shoal, client, tmp_path):
    (tmp_path / "sites").write_text("town,x,y,rent\na,0,10,5\nb,10,0,3\n")
    flags = ["--method", "facility", "--sites", tmp_path / "sites", "--site-costs", "rent"]
    shoal("add", "s", "-", *flags, stdin="y,x\n9,1\n")
    session = client.describe("s")
    assert session["fields"] == ["y", "x"]
    assert session["options"]["sites"] == [[10, 0], [0, 10]]
    assert session["options"]["site_costs"] == [5, 3]


def test_describe_shows_the_warm_up_and_the_scale(shoal, client, rng):
    client.create("s", fields=["a", "b"], scale="standard", half_life=86400)
    client.add("s", rng.normal(size=(100, 2)))
    session = client.describe("s")
    text = shoal("describe", "s").out
    assert f"{session['warm_up_left']} more rows" in text and re.search(r"half_life +1d", text)
    assert re.search(rf"\n  b +{session['scale'][1]:.6g}\n", text)


@pytest.fixture
def ids(client):
    """Of two clusters: at (0, 0) with radius 1, and at (100, 0) with radius 10."""
    client.create("s", fields=["x", "y"], k=2, keep="points")
    client.add("s", [[-1, 0], [1, 0], [90, 0], [110, 0]])
    near, far = client.assign("s", [[0, 0], [100, 0]])["labels"]
    client.configure("s", names={near: "idle"})
    return str(near), str(far)


def test_centers_shows_names_examples_and_the_pin(shoal, ids):
    assert "pinned at" in shoal("pin", "s").out
    centers, footer, examples = shoal("centers", "s", "--examples", 2).out.split("\n\n")
    assert [ids[0], "idle", "2", "1", "0", "0"] in table(centers)
    assert footer.endswith(", pinned")
    assert [ids[1], "3", "110", "0"] in table(examples)
    shoal("unpin", "s")
    assert "pinned" not in shoal("centers", "s").out


def test_assign_explains_and_ranks(shoal, client, ids):
    words = ["assign", "s", "-", "--explain", "--top", 2]
    (row,) = csv.DictReader(io.StringIO(shoal(*words, stdin="y,x\n4,3\n").out))
    assert float(row.pop("distance_2")) == close_to(np.hypot(97, 4), rel=1e-8)
    assert ",".join(row) == "y,x,label,label_name,distance,score,label_2,share_x,share_y"
    assert ",".join(row.values()) == f"4,3,{ids[0]},idle,5,5,{ids[1]},0.36,0.64"
    expected = client.assign("s", [[3, 4]], explain=True, top=2) | {"names": {ids[0]: "idle"}}
    assert shoal(*words, "--json", stdin="y,x\n4,3\n").json == expected


def test_the_curve_is_drawn_with_the_automatic_k(shoal, client, rng):
    client.add("s", rng.normal(size=(300, 2)) + 50 * (np.arange(300) % 3)[:, None])
    _, *rows = table(shoal("curve", "s").out)
    assert [float(row[1]) for row in rows] == close_to(client.curve("s")["costs"], rel=1e-4)
    assert [row[0] for row in rows if row[-1] == "auto"] == ["3"]
    bars = ["".join(row).count("#") for row in rows]
    assert bars == sorted(bars, reverse=True) and bars[1] > bars[2]


def test_labels_are_paged_through(shoal):
    sides = np.arange(100_005) % 3 == 0
    shoal("add", "s", "-", "-k", 2, "--keep", "points", stdin=npy(100.0 * sides))
    model = shoal("centers", "s", "--on", "kept", "--json").json
    high = model["centers"].index([100])
    expected = np.where(sides, high, 1 - high).tolist()
    assert shoal("labels", "s", "--json").json["labels"] == expected
    page = shoal("labels", "s", "--start", 99_999, "--limit", 2).out
    assert page == f"row,label\n99999,{high}\n100000,{1 - high}\n"


def test_list_sorts_by_the_worst_score(shoal, client):
    for name, reading in ("a", 12), ("b", 50), ("c", 20):
        client.create(name, k=1, pin_after=2)
        client.add(name, column(9, 11))
        client.add(name, column(reading))
    _, *rows = table(shoal("list", "--sort", "worst_score").out)
    assert [(row[0], row[-1]) for row in rows] == [("b", "40.0"), ("c", "10.0"), ("a", "2.0")]


@pytest.mark.parametrize(
    ("spreads", "flags", "is_told"),
    [
        ([1, 500, 2], [], True),
        ([1, 500, 2], ["--scale", "standard"], False),
        ([2, 3, 2], [], False),
    ],
)
def test_a_field_that_decides_alone_is_pointed_out(shoal, rng, spreads, flags, is_told):
    rows = "".join(f"{a},{b},{c}\n" for a, b, c in rng.normal(size=(60, 3)) * spreads)
    added = shoal("add", "s", "-", *flags, stdin="temp,rpm,amps\n" + rows)
    for run in (
        added,
        shoal("centers", "s"),
        shoal("cluster", "-", *flags, stdin="temp,rpm,amps\n" + rows),
    ):
        assert bool(re.search("rpm has 99% .* --scale standard", run.err)) == is_told


def test_copies_and_merges(shoal, client):
    client.add("a", column(1, 2))
    assert shoal("copy", "a", "b").out == "b now holds 2 points\n"
    assert shoal("merge", "c", "a", "b", "--json").json["count"] == 4
    assert "conflict" in shoal("copy", "c", "a", status=1).err
    assert shoal("copy", "c", "a", "--replace").out == "a now holds 4 points\n"


@pytest.fixture
def exported(shoal, client, rng, tmp_path):
    """The bytes of an export in several parts."""
    client.create("s", keep="points", k=1, capacity=16)
    client.add("s", rng.normal(size=(4000, 64)))
    shoal("export", "s", tmp_path / "s.shoal")
    return (tmp_path / "s.shoal").read_bytes()


def test_a_session_travels_by_file_and_by_pipe(shoal, client, exported, tmp_path):
    assert len(list(msgpack.Unpacker(io.BytesIO(exported)))) > 1
    shoal("import", "by file", tmp_path / "s.shoal")
    piped, _ = shoal.start("export", "s").communicate()
    assert shoal("import", "by pipe", "-", stdin=piped).out == "by pipe now holds 4000 points\n"
    assert client.summary("by file") == client.summary("by pipe") == client.summary("s")


def test_a_bad_export_is_refused_with_its_cause(shoal, client, exported):
    second = len(msgpack.packb(next(msgpack.Unpacker(io.BytesIO(exported)))))
    for data, cause in [
        (b"", "is empty"),
        (b"temp,rpm\n1,2\n", "not from `shoal export`"),
        (msgpack.packb(b"some other program's bytes"), "not a part of a shoal export"),
        (exported[:second], "cut short, in part 2"),
        (exported[:-1], "cut short"),
        (exported[:second] + b"x" + exported[second + 1 :], "damaged after part 1"),
        (exported[:-20] + bytes([exported[-20] ^ 1]) + exported[-19:], "checksum"),
    ]:
        assert cause in shoal("import", "t", "-", stdin=data, status=1).err
    assert [session["name"] for session in client.list()["sessions"]] == ["s"]


def test_a_failed_export_leaves_the_earlier_file(shoal, tmp_path):
    folder = tmp_path / "backups"
    folder.mkdir()
    (folder / "s.shoal").write_text("earlier")
    shoal("export", "missing", folder / "s.shoal", status=1)
    assert [file.read_text() for file in folder.iterdir()] == ["earlier"]
