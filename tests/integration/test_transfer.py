"""Export, import and copy move a whole session, or change nothing."""

import ctypes
import itertools
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pytest

from harness.streams import mixture
from harness.wire import CallError
from producers import Producer
from talk import clusters, column, export, feed, fill, import_parts, refused, session_names

POINTS = mixture(6000, 3, 5)
SMALL = {"k": 3, "capacity": 16}
OPTIONS = {
    "kmeans": {
        **SMALL,
        "fields": ["a", "b", "c"],
        "ranges": {"a": [-99, 99]},
        "names": {0: "idle"},
    },
    "center": {**SMALL, "objective": "center"},
    "phased": {**SMALL, "method": "phased", "objective": "median"},
    "coreset": {**SMALL, "method": "coreset"},
    "scaled": {**SMALL, "scale": "standard", "half_life": 1e4, "pin_after": 20},
    "kept": {**SMALL, "keep": "points"},
    "facility": {"method": "facility", "facility_cost": 500},
    "sites": {"method": "facility", "facility_cost": 50, "sites": POINTS[:5].tolist()},
}
MAGIC_BYTES, HEAD_BYTES, CHECKSUM_BYTES = 8, 28, 8


@pytest.fixture(params=OPTIONS)
def options(request):
    return OPTIONS[request.param]


@pytest.fixture
def parts(client):
    """The three parts of an export of session "big"."""
    fill(client, "big", mixture(40_000, 16, 3), k=3, keep="points")
    return list(export(client, "big"))


def resealed(part):
    """The part, with the checksum that fits what it now holds."""
    xxh3 = ctypes.CDLL("libxxhash.so.0").XXH3_64bits
    xxh3.restype, xxh3.argtypes = ctypes.c_uint64, [ctypes.c_char_p, ctypes.c_size_t]
    body = bytes(part[:-CHECKSUM_BYTES])
    return body + xxh3(body, len(body)).to_bytes(CHECKSUM_BYTES, "little")


def flipped(part, position):
    return part[:position] + bytes([part[position] ^ 0x10]) + part[position + 1 :]


def content(client, name):
    description, model = client.describe(name), client.centers(name, examples=2)
    del description["name"], description["bytes"], model["revision"]
    return description, model, client.summary(name)


def test_an_imported_session_goes_on_as_the_original_does(client, start_daemon, options):
    client.create("s", **options)
    client.add("s", POINTS[:3001], time=1000)
    client.add("s", [None])
    original, other = content(client, "s"), start_daemon()

    import_parts(other.connect(), "moved", export(client, "s"))

    there = other.restart(kill=True)
    assert content(there, "moved") == original
    client.add("s", POINTS[3001:], time=2000)
    there.add("moved", POINTS[3001:], time=2000)
    assert there.summary("moved") == client.summary("s")


def test_a_copy_is_equal_and_then_has_a_life_of_its_own(daemon, client, options):
    fill(client, "s", POINTS, **options)
    original = content(client, "s")

    client.copy("s", "twin")
    feed(client, "s", POINTS + 1)
    client.drop("s")

    assert content(client, "twin") == original
    assert content(daemon.restart(kill=True), "twin") == original


def test_a_session_without_points_travels_too(client):
    client.create("s", k=7)

    described = import_parts(client, "moved", export(client, "s"))

    assert (described["dims"], described["options"]["k"]) == (None, 7)


def test_only_the_last_of_several_parts_commits(client, parts):
    assert len(parts) == 3 and all(len(part) < 1_000_000 for part in parts)

    for number, part in enumerate(parts[:2], start=1):
        assert client.call("import", "new", part) == {"part": number, "parts": 3}
        assert session_names(client) == ["big"]

    assert client.call("import", "new", parts[2])["count"] == 40_000
    assert clusters(client.centers("new", on="kept")) == clusters(client.centers("big", on="kept"))


def test_parts_out_of_order_or_of_another_export_are_refused(client, parts):
    client.add("big", np.zeros(16).tolist())
    later = list(export(client, "big"))
    client.call("import", "new", parts[0])

    for wrong in (parts[2], later[1]):
        with refused("conflict", "part"):
            client.call("import", "new", wrong)

    assert import_parts(client, "new", parts[1:])["count"] == 40_000


def test_exports_do_not_end_an_import(client, parts):
    import_parts(client, "twin", parts)
    client.call("import", "twin", parts[0], replace=True)

    for _ in range(10):
        client.export("twin")

    assert client.call("import", "twin", parts[1], replace=True)["part"] == 2


def test_a_restart_forgets_a_transfer_under_way(client, restart, parts):
    after = client.export("big")["next"]
    import_parts(client, "new", parts[:2])

    client = restart()

    with refused("conflict"):
        client.export("big", after=after)
    with refused("conflict"):
        client.call("import", "new", parts[2])
    assert session_names(client) == ["big"]


@pytest.mark.threaded
def test_an_export_is_one_moment_of_a_running_ingest(daemon, client):
    client.create("s", k=1, keep="points")
    producer = Producer("g", "s", 2000)
    producer.run(client, 25)

    with ThreadPoolExecutor(1) as thread:
        ingest = thread.submit(producer.run, daemon.connect(), 40)
        fetching = export(client, "s")
        first = next(fetching)
        client.add("s", [1e9] * 4)
        count = import_parts(client, "moment", [first, *fetching])["count"]
        ingest.result()

    client.create("replay", k=1, keep="points")
    Producer("g", "replay", 2000).run(client, count // 2000)
    assert client.summary("moment") == client.summary("replay")
    assert clusters(client.centers("moment", on="kept")) == clusters(
        client.centers("replay", on="kept")
    )


def test_damaged_or_foreign_data_changes_nothing(client):
    fill(client, "s", POINTS, **SMALL)
    before = content(client, "s")
    [part] = export(client, "s")
    foreign = [b"", b"SQLite format 3\0" * 9, 7, resealed(flipped(part, MAGIC_BYTES))]
    cut = [part[:size] for size in (MAGIC_BYTES, HEAD_BYTES, len(part) // 2, len(part) - 1)]
    damaged = [flipped(part, position) for position in range(0, len(part), 37)]

    for data, name in itertools.product([*foreign, *cut, *damaged, part + b"\0"], ["s", "new"]):
        with refused("invalid"):
            client.call("import", name, data, replace=True)

    assert content(client, "s") == before and session_names(client) == ["s"]


def garbled(part, rng):
    patches = [b"\0", b"\xff", rng.bytes(1), b"\xff" * 4, bytes(8)]
    patches += [np.float64(value).tobytes() for value in (np.nan, np.inf, -1, 1e300)]
    patch = patches[rng.integers(len(patches))]
    position = rng.integers(HEAD_BYTES, len(part) - CHECKSUM_BYTES - len(patch))
    return resealed(part[:position] + patch + part[position + len(patch) :])


def test_garbled_content_behind_a_right_checksum_is_refused_or_harmless(client, rng, options):
    fill(client, "s", POINTS[:40], **options)
    client.centers("s")
    [part] = export(client, "s")
    assert resealed(part) == part

    for _ in range(60):
        try:
            client.call("import", "garbled", garbled(part, rng))
        except CallError as error:
            assert error.code == "invalid" and session_names(client) == ["s"]
            continue
        with suppress(CallError):
            assert not np.isnan(client.centers("garbled", examples=2)["centers"]).any()
            client.add("garbled", POINTS[:100], assign=True, explain=True)
            assert not np.isnan(client.centers("garbled")["centers"]).any()
            client.merge("s", ["garbled"])
        client.drop("garbled")


@pytest.fixture(params=["copy", "import"])
def move(request, client):
    if request.param == "copy":
        return client.copy
    return lambda source, target, **options: import_parts(
        client, target, export(client, source), **options
    )


def test_an_existing_session_is_replaced_only_on_request(client, move):
    fill(client, "old", column(1), keep="points")
    fill(client, "new", column(2, 2), keep="points")

    with refused("conflict", "replace"):
        move("new", "old")
    assert clusters(client.centers("old")) == [[1, 1]]

    move("new", "old", replace=True)
    assert clusters(client.centers("old")) == clusters(client.centers("old", on="kept")) == [[2, 2]]


@pytest.mark.parametrize("solved", [True, False], ids=["solved", "unsolved"])
def test_clusters_keep_their_ids_and_names_across_replace(client, restart, move, solved):
    fill(client, "live", column(0, 0, 0, 100, 100, 200), k=3)
    low, high, gone = client.assign("live", column(0, 100, 200))["labels"]
    client.configure("live", names={high: "running"})
    fill(client, "trained", column(1, 101, 101, -500, -500, -500), k=3)
    if solved:
        client.centers("trained")

    move("trained", "live", replace=True)

    answer = restart().assign("live", column(0, 100, -500))
    assert answer["labels"][:2] == [low, high] and answer["labels"][2] not in (low, high, gone)
    assert list(answer["names"].values()) == ["running"]


def test_a_revision_never_repeats_when_an_old_state_comes_back(client, move):
    client.add("s", [0])
    revisions = [client.centers("s")["revision"]]
    move("s", "backup")

    for number in range(1, 5):
        client.add("s", [number])
        revisions.append(client.centers("s")["revision"])
        if number % 2:
            client.drop("s")
        move("backup", "s", replace=True)
        revisions.append(client.centers("s")["revision"])

    assert len(set(revisions)) == len(revisions)


def test_producers_stay_behind(client, move):
    client.add("s", [1], producer="g", seq=1)

    move("s", "moved")

    assert client.add("moved", [1], producer="g", seq=1)["duplicate"] is False


def test_a_missing_source_is_named(move):
    with refused("no_session", "absent"):
        move("absent", "new")
