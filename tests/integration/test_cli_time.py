"""--time-column and --by: when rows were taken, and whose they are."""

import csv
import io
from datetime import UTC, datetime

import numpy as np
import pytest

from command_line import Shoal, npy
from proxy import Proxy, cut_replies
from talk import close_to

MOMENT = datetime(2024, 2, 1, 14, 19, tzinfo=UTC).timestamp()
UTC_ZONE = ["--time-zone", "UTC"]


@pytest.fixture
def times_of(daemon):
    """The times that the daemon is sent for a file."""

    def add(data, *flags):
        times = []

        def listen(method, params):
            if method == "add":
                times.extend(np.frombuffer(params[2]["time"]["data"]))

        with Proxy(daemon.port, listen) as proxy:
            Shoal(proxy.address)("add", "s", "-", "--time-column", *flags, stdin=data)
        return times

    return add


def rows_at(*times):
    return "t;x\n" + "".join(f"{time};{i}.5\n" for i, time in enumerate(times))


def test_times_that_need_no_option(times_of):
    forms = [
        "1706797140",
        "1706797140000",
        "1706797140000000000",
        "2024-02-01T14:19:00Z",
        '"2024-02-01 15:19:00.000+01:00"',
        "2024-02-01T10:49-0330",
        "20240201T141900Z",
        "2024/02/01 1419 UTC",
        "Thu, 01 Feb 2024 14:19:00 GMT",
        "February 1, 2024 3:19 PM GMT+1",
    ]
    assert times_of(rows_at(*forms), "t") == close_to([MOMENT] * len(forms), rel=1e-15)


@pytest.mark.parametrize(
    ("time", "cause", "flags"),
    [
        ("2024-02-01 14:19", "--time-zone", UTC_ZONE),
        ("2024-02-01 15:19 CET", "--time-zone", ["--time-zone", "+01:00"]),
        ("202402011419", "--time-zone", UTC_ZONE),
        ("01/02/2024 14:19Z", "--date-order", ["--date-order", "dmy"]),
        ("2/1/24 2:19 pm", "--date-order", ["--date-order", "mdy", *UTC_ZONE]),
        ("45323.596527778", "--time-unit", ["--time-unit", "excel", *UTC_ZONE]),
    ],
)
def test_a_doubtful_time_is_named_with_its_flag(shoal, client, times_of, time, cause, flags):
    run = shoal("add", "s", "-", "--time-column", "t", stdin=rows_at(time), status=1)
    assert f'line 2: the time "{time}"' in run.err and cause in run.err
    assert client.list()["sessions"] == []
    assert times_of(rows_at(time), "t", *flags) == close_to([MOMENT], rel=1e-13)


@pytest.mark.parametrize(
    "dates", [("01.02.2024", "13.02.2024"), ("02/01/2024", "02/13/2024")], ids=["dmy", "mdy"]
)
def test_a_later_date_settles_the_order_in_two_columns(times_of, dates):
    data = "date,time,x\n" + "".join(f"{date},14:19:00,1.5\n" for date in dates)
    assert times_of(data, "date,time", *UTC_ZONE) == [MOMENT, MOMENT + 12 * 86400]


def test_a_spreadsheets_days_may_have_their_time_beside_them(times_of):
    data = "day,clock,x\n45323,14:19:00,1.5\n45323,0.596527778,2.5\n"
    times = times_of(data, "day,clock", "--time-unit", "excel", *UTC_ZONE)
    assert times == close_to([MOMENT] * 2, rel=1e-13)


def test_dates_in_both_orders_are_refused(shoal):
    data = rows_at("13/02/2024 10:00Z", "02/14/2024 10:00Z")
    assert "line 3" in shoal("add", "s", "-", "--time-column", "t", stdin=data, status=1).err


def test_a_named_zone_is_followed_through_the_hour_that_comes_twice(times_of):
    clock = ["01:30", "02:00", "02:30", "02:00", "02:30", "03:00"]
    data = rows_at(*(f"2023-10-29 {time}" for time in clock))
    start = datetime(2023, 10, 28, 23, 30, tzinfo=UTC).timestamp()
    expected = [start + 1800 * i for i in range(6)]
    assert times_of(data, "t", "--time-zone", "Europe/Berlin") == expected


def test_json_lines_and_npy_have_times_too(times_of):
    assert times_of('{"ts": 1706797140500, "x1": 1}\n', "ts") == close_to([MOMENT + 0.5], rel=1e-15)
    assert times_of(npy(np.array([[7, MOMENT]])), 2) == [MOMENT]


def test_rows_fade_by_their_time_and_a_bad_one_costs_only_itself(shoal, client):
    data = "t,x\n2024-02-01T00:01Z,30\n2024-02-30T00:00Z,99\n,99\n2024-02-01T00:00Z,0\n"
    run = shoal("add", "s", "-", "-k", 1, "--half-life", "1m", "--time-column", "t", stdin=data)
    assert 'skipped line 3: the time "2024-02-30T00:00Z"' in run.err and "skipped 2" in run.out
    model = client.centers("s")
    assert [*model["centers"][0], *model["weights"]] == close_to([20, 1.5])


def test_each_machine_gets_its_own_rows_once_through_lost_replies(daemon, client, rng):
    machines, readings = rng.integers(0, 300, 3000), rng.integers(0, 1000, 3000)
    data = "id,x\n" + "".join(f"{m},{x}\n" for m, x in zip(machines, readings, strict=True))
    with Proxy(daemon.port, on_reply=cut_replies("add", 40, 200)) as proxy:
        reply = Shoal(proxy.address)("add", "m-{}", "-", "--by", "id", "--json", stdin=data).json
    assert reply == {"accepted": 3000, "rejected": 0, "errors": [], "sessions": 300}
    for machine in range(300):
        summary = client.summary(f"m-{machine}")
        rows = np.repeat(np.ravel(summary["points"]), np.array(summary["weights"], int))
        assert sorted(rows) == sorted(readings[machines == machine])


def test_labels_from_many_sessions_keep_the_files_order(shoal, client):
    history = "site,x,y\nsüd,8,0\nnord,98,0\nsüd,12,0\nnord,102,0\n".encode("latin1")
    shoal("add", "p", "-", "--by", "site", "-k", 1, "--encoding", "latin1", stdin=history)
    assert [session["name"] for session in client.list()["sessions"]] == ["p/nord", "p/süd"]

    today = "y,x,site\n0,106,nord\n0,1,\n4,10,süd\n0,1,west\n0,100,nord\n"
    run = shoal("assign", "p", "-", "--by", "site", "--explain", stdin=today)
    rows = [(row["score"], row["share_y"]) for row in csv.DictReader(io.StringIO(run.out))]
    assert rows == [("3", "0"), ("", ""), ("2", "1"), ("", ""), ("0", "0")]
    assert (
        "line 3: site has no value" in run.err and 'line 5: there is no session "p/west"' in run.err
    )


def test_braces_without_by_make_no_session(shoal, client):
    assert "--by" in shoal("add", "pump-{}", "-", stdin="pump,x\n1,5\n", status=2).err
    assert client.list()["sessions"] == []


def test_spellings_that_look_alike_are_one_machine(shoal, client):
    rows = "id,x\nsüd 1,1\nsu\u0308d 1,2\nsüd\u00a01\u00a0,3\n"
    shoal("add", "{}", "-", "--by", "id", stdin=rows)
    assert [(s["name"], s["count"]) for s in client.list()["sessions"]] == [("süd 1", 3)]


def test_a_column_of_readings_does_not_name_sessions(shoal):
    assert (
        "every reading" in shoal("add", "s", "-", "--by", "x", stdin="x,y\n1.5,2\n", status=1).err
    )
