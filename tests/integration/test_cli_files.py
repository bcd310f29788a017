"""Files as people have them. A small session's summary holds exactly the points that were read."""

import csv
import io
import json

import numpy as np
import pytest

from command_line import npy
from talk import close_to

POINTS = [[-3.25, 1200.5], [20.5, 900], [21, 910]]
PLAIN = "temp,rpm\n20.5,900\n-3.25,1200.5\n21,910\n"
JSON_LINES = '{"temp":20.5,"rpm":900}\n{"rpm":1200.5,"temp":-3.25}\n{"temp":21,"rpm":"910"}\n'

SAME_TABLE = {
    "plain": PLAIN,
    "crlf and bom": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "cr": PLAIN.replace("\n", "\r"),
    "no last line end": PLAIN.strip(),
    "tabs": PLAIN.replace(",", "\t"),
    "bars": PLAIN.replace(",", " | "),
    "padded": " temp     rpm\n 20.5     900\n-3.25  1200.5\n   21     910\n",
    "decimal commas": "temp;rpm;\n20,5;900;\n-3,25;1.200,5;\n21;910;\n;;\n",
    "quoted decimal commas": 'temp,rpm\n"20,5",900\n"-3,25","1200,5"\n21,910\n',
    "thousands": 'temp,rpm\n20.5,900\n(3.25),"1,200.5"\n2.1e1,910\n',
    "titles": "Pump log\nStation,12\n\n" + PLAIN,
    "numpy header": "# " + PLAIN,
    "units": PLAIN.replace("rpm\n", "rpm\n[C],[1/min]\n"),
    "bare units": PLAIN.replace("rpm\n", "rpm\ndegC,Hz\n"),
    "bad first row": PLAIN.replace("rpm\n", "rpm\nNA,ERR\n"),
    "empty rows": PLAIN.replace("\n", "\n\n \n,\n"),
    "row names": '"temp","rpm"\n"4",20.5,900\n"7",-3.25,1200.5\n"8",21,910\n',
    "text": 'note,temp,rpm\n"a, ""b""\nc",20.5,900\n5" pipe,-3.25,1200.5\n,21,910\n',
    "times": "ts,temp,day,rpm\n1700000000,20.5,1.2.2024,900\n1700000060,-3.25,1.2.2024,1200.5\n"
    "1700000120,21,2.2.2024,910\n",
    "totals": "site,temp,rpm\na,20.5,900\nb,-3.25,1200.5\nc,21,910\nTotal,38.25,3010.5\n",
    "gaps": PLAIN + "NA,1\n2,\n?,?\n-9999,5\n3\n1,2,3\n",
    "json lines": JSON_LINES + '{"temp":null,"rpm":1}\n{"temp":\n',
}


def points_in(client, name="s"):
    return sorted(client.summary(name)["points"])


@pytest.mark.parametrize("form", SAME_TABLE)
def test_every_form_of_a_table_gives_the_same_points(shoal, client, form):
    shoal("add", "s", "-", stdin=SAME_TABLE[form])
    assert client.describe("s")["fields"] == ["temp", "rpm"]
    assert points_in(client) == POINTS


@pytest.mark.parametrize(
    ("data", "cause", "flags", "points"),
    [
        ("a;b\n1.234;5\n", '"1.234" on line 2', ["--decimal", ","], [[1234, 5]]),
        ("a\tb\n1,234\t5\n", "--decimal", ["--decimal", ","], [[1.234, 5]]),
        ("a\n12,5\n13,25\n", "--separator", ["--separator", ";"], [[12.5], [13.25]]),
        ("a,b\n1,2,3,4\n", "--header", ["--header", 0], [[1, 2, 3, 4]]),
        (b"\xb0C\n7\n", "--encoding latin1", ["--encoding", "latin1"], [[7]]),
    ],
)
def test_a_doubt_is_named_with_the_flag_that_mends_it(shoal, client, data, cause, flags, points):
    assert cause in shoal("add", "s", "-", stdin=data, status=1).err
    assert client.list()["sessions"] == []
    shoal("add", "s", "-", *flags, stdin=data)
    assert points_in(client) == points


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"temp,rpm\n", "no row of numbers"),
        (b"\x1f\x8b\x08\x00\x00\x00\x00", "zcat"),
        (PLAIN.encode("utf-16"), "iconv"),
        (b"\x7fELF\0\0\0 1 2\n", "is binary"),
        (b'[{"a": 1},\n{"a": 2}]', "jq"),
        (npy(np.zeros((2, 2, 2))), "shape (2, 2, 2)"),
        (npy(np.zeros(2, complex)), "<c16"),
        (npy(np.zeros((3, 2), order="F")), "Fortran"),
        (npy(np.zeros((3, 2)))[:-1], "2 of its 3 rows"),
        (npy(np.zeros((3, 2)))[:40], "header is cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named(shoal, data, cause):
    assert cause in shoal("add", "s", "-", stdin=data, status=1).err


@pytest.mark.parametrize("dtype", ["<f2", "<f4", ">f4", "<f8", ">f8", "i1", ">i2", "<i8", "<u4"])
@pytest.mark.parametrize("order", "CF")
def test_npy_of_any_type_and_order(shoal, client, tmp_path, dtype, order):
    array = np.array([[-3, 2, 9], [5, 100, 7]]).astype(dtype, order=order)
    (tmp_path / "points").write_bytes(npy(array))
    shoal("add", "s", tmp_path / "points")
    assert points_in(client) == sorted(array.tolist())


def test_numbers_arrive_exactly(shoal, client, rng):
    points = rng.normal(size=(200, 3)) * [1e-9, 1, 1e12]
    shoal("add", "s", "-", stdin="".join(f"{a!r},{b!r},{c!r}\n" for a, b, c in points.tolist()))
    assert points_in(client) == sorted(points.tolist())


def test_what_is_left_out_is_said(shoal, client):
    rows = [f"{i},{1_700_000_000 + 60 * i},2024-01-31,on,,{i % 3}\n" for i in range(12)]
    run = shoal("add", "s", "-", stdin="n,t,d,state,spare,level\n" + "".join(rows))
    assert [line.split(": ")[-1] for line in run.err.splitlines()] == [
        "n",
        "t",
        "d",
        "state",
        "spare",
    ]
    assert client.describe("s")["fields"] == ["level"]


def test_a_lone_column_is_used_though_it_looks_like_times(shoal, client):
    points = [[1.7e12 + 2 * i] for i in range(12)]
    shoal("add", "s", "-", stdin="\n".join(f"{x:.0f}" for (x,) in points))
    assert points_in(client) == points


def test_skipped_rows_are_told_by_line_and_a_costly_column_is_named(shoal):
    run = shoal("add", "s", "-", stdin='a,b,c\n\n1,5,"x\ny"\n1e200,2,z\n' + "3,,z\n" * 6)
    assert "skipped line 5: " in run.err and "skipped line 6: b has no value" in run.err
    assert "b has no number in 6 rows" in run.err and "--exclude 2" in run.err
    assert "added 1 row to s, skipped 7" in run.out


@pytest.mark.parametrize(
    ("flags", "fields"),
    [
        (["--columns", 'rpm,"a,b"'], ["rpm", "a,b"]),
        (["--columns", "2-3"], ["a,b", "rpm"]),
        (["--columns", "TEMP"], ["temp (C)"]),
        (["--exclude", "2"], ["temp (C)", "rpm"]),
        (["--fields", "rpm"], ["rpm"]),
    ],
)
def test_columns_are_chosen_by_name_or_number(shoal, client, flags, fields):
    shoal("add", "s", "-", *flags, stdin='temp (C),"a,b",rpm\n1,2,3\n')
    assert client.describe("s")["fields"] == fields


def test_a_sessions_fields_choose_the_columns(shoal, client):
    client.create("s", fields=["temp", "rpm"])
    shoal("add", "s", "-", stdin="RPM,volts,temp\n900,12,20.5\n")
    shoal("add", "s", "-", stdin="21,910\n")
    assert points_in(client) == [[20.5, 900], [21, 910]]
    assert 'did you mean "tmp"' in shoal("add", "s", "-", stdin="tmp,rpm\n1,2\n", status=1).err
    assert "has 2 dimensions" in shoal("add", "s", "-", stdin="1,2,3\n", status=1).err


def test_nested_json_is_named_by_path(shoal, client):
    shoal("add", "s", "-", stdin='{"gps": {"lat": 1.5}, "accel": [2, 3], "on": true}')
    assert client.describe("s")["fields"] == ["gps.lat", "accel.1", "accel.2"]


def test_a_column_of_weights(shoal, client):
    shoal("add", "s", "-", "-k", 1, "--weights", "w", stdin="w,x\n3,0\n1,8\n")
    model = client.centers("s")
    assert (model["centers"], model["weights"]) == ([[2]], [4])


@pytest.fixture
def label(client):
    """Of the one cluster, at 10 with radius 2."""
    client.create("s", fields=["x"], k=1)
    client.add("s", [[8], [12]])
    return client.centers("s")["ids"][0]


def test_assign_writes_a_table_back_in_its_own_style(shoal, label):
    run = shoal("assign", "s", "-", stdin='site;x\n"a;b";12,5\n\nc;NA\n')
    assert run.out == f'site;x;label;distance;score\n"a;b";12,5;{label};2,5;1,25\nc;NA;-1;;\n'


def test_assign_writes_json_lines_back(shoal, label):
    run = shoal("assign", "s", "-", stdin='{"x": 13, "label": "a"}\nbroken\n')
    assert [json.loads(line) for line in run.out.splitlines()] == [
        {"x": 13, "label": "a", "shoal_label": label, "shoal_distance": 3, "shoal_score": 1.5},
        {"shoal_label": -1, "shoal_distance": None, "shoal_score": None},
    ]


def test_assign_keeps_text_inert(shoal, label):
    run = shoal("assign", "s", "-", stdin="note,x\n=1+1,-2\n\x1b[2J,\x1b]0;x\n")
    assert [row[:2] for row in csv.reader(io.StringIO(run.out))][1] == ["'=1+1", "-2"]
    assert "\x1b" not in run.out + run.err


@pytest.mark.parametrize(
    ("name", "flags", "rows", "dims", "sum_of_means"),
    [
        ("beijing_dongsi.csv", [], 2191, 11, 2659.11615),
        ("household_power.txt", [], 3040, 7, 259.175515),
        (
            "inmet_brasilia.csv",
            ["--encoding", "latin1", "--exclude", "RADIACAO"],
            2132,
            16,
            3227.37139,
        ),
        ("lisbon_weather.jsonl", [], 68, 4, 60.5529412),
        ("nab_ambient_temperature.csv", [], 6229, 1, 72.0450787),
        ("office_occupancy.txt", [], 2655, 6, 954.392807),
        ("skab_rotor_imbalance.csv", [], 1090, 10, 476.762618),
        ("smard_generation.csv", [], 1446, 12, 67185.008),
        ("strasbourg_weather.csv", [], 2940, 6, 1099.8224),
        ("surfrad_alamosa.dat", ["--columns", "39,41,43"], 847, 3, 56.3976387),
    ],
)
def test_published_files(shoal, data, name, flags, rows, dims, sum_of_means):
    model = shoal("cluster", data / "exports" / name, "-k", 1, "--json", *flags).json
    assert (model["count"], len(model["centers"][0])) == (rows, dims)
    assert sum(model["centers"][0]) == close_to(sum_of_means, rel=1e-8)


def test_a_later_header_in_another_order_stops_the_run(shoal):
    joined = "a,b\n1,2\n3,4\n{}\n50,6\n"

    assert "another order" in shoal("add", "s", "-", stdin=joined.format("b,a"), status=1).err
    assert shoal("add", "t", "-", "--json", stdin=joined.format("a,b")).json["accepted"] == 3
