"""The dashboard, in Chromium, against a real daemon."""

import subprocess

import numpy as np
import pytest

from browser import Page, chromium
from harness import oracle
from harness.streams import mixture
from talk import close_to

NAMES = "#session-rows a"
LISTENING = ".events :is(li, .caption)"  # an event, or the note that there is none yet
CLUSTERS = ".centers td:first-child"


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile")) as tab:
        yield tab


@pytest.fixture
def page(tab, daemon):
    page = Page(tab, f"http://127.0.0.1:{daemon.http_port}/")
    yield page
    tab.get("about:blank")
    assert page.complaints() == []


def places(dots):
    return np.array([[dot["x"], dot["y"]] for dot in dots])


def test_a_first_visitor_gets_a_curl_line_that_works(page, daemon):
    page.open()
    page.expect("#welcome h1", ["No sessions yet"])
    subprocess.run(page.wait_for("#try-add"), shell=True, check=True, capture_output=True)
    page.set_hidden(False)
    page.expect(NAMES, ["pumps"])
    loaded = page.run("return performance.getEntriesByType('resource').map((each) => each.name)")
    assert all(url.startswith(page.url) for url in loaded)


def test_names_full_of_markup_stay_text(page, client):
    name = "<img src=x onerror=alert(1)>/a\\b?c=%2F&d#'\"+ é"
    fields = ["<b>temp</b>", '"><script>alert(2)</script>']
    cluster = "</td><i>idle</i> & 'co'/\""
    client.create(name, fields=fields, k=1)
    page.open()
    page.expect(NAMES, [name])
    page.find(NAMES).click()
    page.expect("h1", [name])
    subprocess.run(page.wait_for(".empty code"), shell=True, check=True, capture_output=True)

    client.add(name, [[3, 3], [None, 1]])
    client.pin(name)
    client.configure(name, names={client.centers(name)["ids"][0]: cluster})
    page.set_hidden(False)
    page.expect(CLUSTERS, [cluster])
    page.wait_for(LISTENING)
    client.add(name, [2, 1000])
    assert f"from {cluster}, mostly in {fields[1]} (100%)" in page.wait_for(".events li", "row 3")
    assert page.texts(".centers th")[1:3] == page.texts(".plot .x option")[:2] == fields
    assert page.wait_for(".figures .caption", fields[0])
    assert page.tab.title == f"{name} · shoal"
    assert page.run("return document.querySelectorAll('.panes :is(img, b, i, script)').length") == 0


def test_a_long_list_is_searched_and_sorted(page, client):
    names = [f"pump-{number}" for number in range(1200)]
    list(client.results(client.send("create", name) for name in names))
    client.add("pump-700", [[0], [2]])
    client.pin("pump-700")
    client.add("pump-700", [51])
    client.add("pump-30", [1])
    page.open()
    page.expect(NAMES, names[:100])
    page.find("#more").click()
    page.expect(NAMES, names[:200])
    page.find("[data-sort=last_arrival]").click()
    assert page.texts(NAMES)[:2] == ["pump-30", "pump-700"]
    page.find("[data-sort=worst_score]").click()
    assert page.texts("#session-rows tr:first-child :is(a, .bad)") == ["pump-700", "50.0"]
    page.find("#search").send_keys("P-119")
    page.expect(NAMES, ["pump-119", *names[1190:]])
    page.expect("#session-count", ["11 of 1,200 sessions"])


def test_the_plot_shows_principal_components_of_scaled_fields_or_two_fields(page, client):
    scale = np.array([1, 1000, 0.001, 1])
    points = mixture(200, 4, 3).astype(float) * scale + [0, 0, 0, 1.7e9]
    weights = np.arange(200, 0, -1.0)
    client.create("s", k=3, scale=scale.tolist())
    client.add("s", points, weights=weights)
    page.open("s")
    page.wait_for(".plot .caption", "200 facilities")

    centered = (points - np.average(points, axis=0, weights=weights)) / scale
    directions = np.linalg.svd(centered * np.sqrt(weights)[:, None])[2][:2]
    centers, dots = page.drawn(".plot")
    assert abs(places(dots)) == close_to(abs(centered @ directions.T), abs=1e-3)
    assert dots[0]["r"] > dots[100]["r"] > dots[199]["r"]
    model = client.centers("s")
    nearest, _ = oracle.nearest(points / scale, np.array(model["centers"]) / scale)
    assert [dot["label"] for dot in dots] == [f"cluster {model['ids'][i]}" for i in nearest]
    assert len({dot["color"] for dot in dots}) == len(centers) == 3

    page.find(".plot .x [value='field:3']").click()
    page.find(".plot .y [value='field:1']").click()
    assert places(page.drawn(".plot")[1]) == close_to(points[:, [3, 1]])


def test_one_dimension_is_plotted_by_weight_and_follows_the_stream(page, client):
    client.create("s", method="facility", facility_cost=0.001)
    client.add("s", [[1.7e12], [1.7e12]])
    page.open("s")
    page.expect(".centers td:nth-child(2)", ["1,700,000,000,000"])
    client.add("s", [1.7e12 + 1])
    page.expect(".centers td:nth-child(2)", ["1,700,000,000,000.00", "1,700,000,000,001.00"])
    assert places(page.drawn(".plot")[1]).tolist() == [[1.7e12, 2], [1.7e12 + 1, 1]]
    assert page.texts(".explore") == page.texts(".notice") == []


def test_the_slider_explores_without_changing_the_session(page, client):
    client.create("s", k=2)
    client.add("s", mixture(300, 2, 4))
    served = client.centers("s")
    page.open("s")
    page.wait_for(".explore .caption", "suggests")
    assert places(page.drawn(".explore")[0])[:, 1] == close_to(client.curve("s")["costs"])
    page.find(".explore input").send_keys("\ue014" * 3)  # the right arrow
    page.expect(CLUSTERS, [f"cluster {number}" for number in range(5)])
    assert client.centers("s") == served
    page.find(".explore button").click()
    page.expect(CLUSTERS, [f"cluster {number}" for number in served["ids"]])


def test_a_hidden_tab_asks_nothing_and_then_catches_up(page, client):
    client.add("s", [[0], [2]])
    client.pin("s")
    page.open("s")
    page.wait_for(".explore .caption", "suggests")
    page.wait_for(LISTENING)
    page.set_hidden(True)
    page.run("""window.asked = 0;
        const send = fetch;
        window.fetch = (...args) => (window.asked++, send(...args));""")
    client.add("s", [1000])
    page.tab.execute_async_script("setTimeout(arguments[0], 3200)")
    assert page.run("return asked") == 0
    assert "Unusual" not in page.wait_for(".events")
    page.set_hidden(False)
    page.wait_for(".events li", "Unusual row 2")


def test_a_lost_daemon_and_a_dropped_session_are_told(page, daemon, client):
    client.add("s", [1, 2])
    page.open("s")
    page.wait_for(CLUSTERS)
    daemon.stop()
    page.set_hidden(False)
    page.wait_for("#offline", "does not answer")
    daemon.start()
    daemon.connect().drop("s")
    page.set_hidden(False)
    page.expect(".notice", ["There is no such session. It may have been dropped, or have expired."])
    assert page.texts(CLUSTERS) == []


def test_a_server_with_tokens_asks_for_one(page, start_daemon, tmp_path):
    (tmp_path / "tokens").write_text("admin root-secret\nread pump-secret pump-*\n")
    daemon = start_daemon("--tokens", str(tmp_path / "tokens"))
    client = daemon.connect()
    client.auth("root-secret")
    for name in "pump-1", "fan-1":
        client.add(name, [1, 2])
    page.url = f"http://127.0.0.1:{daemon.http_port}/"
    page.open("pump-1")
    page.wait_for("#sign-in")
    page.find("#token").send_keys("pump-secret\n")
    page.expect(NAMES, ["pump-1"])
    page.wait_for(LISTENING)
    client.pin("pump-1")
    client.add("pump-1", [1000, 1000])
    page.wait_for(".events li", "Unusual row 1")
