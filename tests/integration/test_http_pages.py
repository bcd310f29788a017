"""Metrics, probes, the dashboard's files and the documented examples."""

import json
import re
import subprocess

import pytest

from command_line import npy
from harness.paths import ROOT, unpacked
from harness.streams import mixture
from harness.web import path_of
from harness.wire import TIMEOUT_SECONDS
from talk import close_to, refused

SESSION = '<b>"a\\n"},x="é"} 1 #\\'
FIELD = '"\\<script>'


def run(*words, **options):
    options |= {"capture_output": True, "timeout": TIMEOUT_SECONDS}
    outcome = subprocess.run(words, **options)
    assert outcome.returncode == 0, outcome
    return outcome.stdout.decode()


def scrape(web, query=""):
    """Each sample's value, by its name and its labels' values."""
    samples = {}
    for line in web.get("/metrics" + query).body.decode().splitlines():
        if not line.startswith("#"):
            series, value = line.rsplit(" ", 1)
            labels = map(json.loads, re.findall(r'=("(?:[^"\\]|\\.)*")', series))
            samples[series.partition("{")[0], *labels] = float(value)
    return samples


@pytest.fixture
def used(client, web):
    client.create(SESSION, fields=[FIELD, "y"])
    client.add(SESSION, [[1, 2], [3, 4], [None, 1], [1]], producer="p", seq=1)
    client.add(SESSION, [[1, 2], [3, 4], [None, 1], [1]], producer="p", seq=1)
    web.post(path_of(SESSION, "points"), [5, 6])
    web.get(path_of("none"))
    with refused("no_session"):
        client.describe("none")


def test_metrics_count_both_ports_and_keep_names_as_text(web, used):
    samples = scrape(web)

    assert {
        ("shoal_points_accepted_total",): 3,
        ("shoal_points_rejected_total", "missing"): 1,
        ("shoal_points_rejected_total", "wrong_width"): 1,
        ("shoal_call_duration_seconds_count", "add"): 3,
        ("shoal_call_duration_seconds_bucket", "add", "+Inf"): 3,
        ("shoal_call_errors_total", "no_session"): 2,
        ("shoal_http_responses_total", "4xx"): 1,
        ("shoal_connections", "msgpack"): 1,
        ("shoal_sessions",): 1,
        ("shoal_session_accepted_total", SESSION): 3,
        ("shoal_session_field_rejected_total", SESSION, FIELD): 1,
    }.items() <= samples.items()
    assert samples["shoal_commit_duration_seconds_count",] >= 3
    assert samples["process_resident_memory_bytes",] > 1e6


def test_promtool_accepts_the_metrics(web, used):
    promtool = unpacked("prometheus", "promtool") or pytest.skip("no promtool; make test gets it")

    run(promtool, "check", "metrics", input=web.get("/metrics").body)


def test_the_number_of_series_is_bounded(web, client):
    records = [{f"f{i}": None if i == bad else 1 for i in range(40)} for bad in range(-1, 40)]
    client.create("a", fields=list(records[0]))
    client.add("a", records)
    list(client.results(client.send("add", f"s{number}", [1]) for number in range(120)))

    def count(name, query=""):
        return sum(key[0] == name for key in scrape(web, query))

    assert count("shoal_session_accepted_total") == 100
    assert count("shoal_session_field_rejected_total") == 16
    assert count("shoal_session_accepted_total", "?prefix=s11") == 11
    assert web.get("/metrics?sort=nonsense").refusal == (400, "invalid")


def test_the_probes_answer(web):
    assert [web.get(path).body for path in ("/healthz", "/readyz")] == [b"ok\n", b"ok\n"]
    assert web.request("HEAD", "/readyz").status == 200


def test_the_dashboard_is_served_from_the_binary_under_a_strict_policy(web):
    types = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
    types[".svg"] = "image/svg+xml"
    for file in (ROOT / "client" / "web").iterdir():
        if file.suffix in types:
            reply = web.get("/" if file.name == "index.html" else f"/assets/{file.name}")
            assert reply.body == file.read_bytes()
            assert reply.headers.get_content_type() == types[file.suffix]
            assert reply.headers["X-Content-Type-Options"] == "nosniff"
            assert reply.headers["Content-Security-Policy"].startswith("default-src 'self';")
    chart = web.get("/assets/chart.js")
    assert b"Chart.js" in chart.body
    assert web.get("/assets/chart.js", If_None_Match=chart.headers["ETag"]).status == 304


def test_the_curl_examples_print_what_the_page_shows(daemon, client, tmp_path):
    page = (ROOT / "docs" / "http.md").read_text()
    page = page.replace("localhost:7466", f"127.0.0.1:{daemon.http_port}")
    examples = re.findall(r"^\$ (curl (?:.*\\\n)*.*)\n((?:[^$`].*\n)+)", page, re.MULTILINE)
    (tmp_path / "readings.npy").write_bytes(npy(mixture(100_000, 2, 2)))

    assert len(examples) >= 5
    for command, shown in examples:
        assert json.loads(run("sh", "-c", command, cwd=tmp_path)) == json.loads(shown), command


def test_the_node_example_finds_both_modes_and_hears_of_a_fault(daemon, client):
    printed = run("node", ROOT / "docs/examples/pumps.mjs", f"http://127.0.0.1:{daemon.http_port}")

    assert sorted(client.centers("pumps")["centers"]) == close_to([[20, 900], [60, 1500]], rel=0.02)
    assert "anomaly in row 1000" in printed
