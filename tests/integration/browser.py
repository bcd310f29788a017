"""Headless Chromium, pointed at a daemon's dashboard."""

import os
import shutil
import time
from contextlib import contextmanager
from urllib.parse import urlencode

import pytest

from harness.wire import TIMEOUT_SECONDS

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--window-size=1400,1000",
]


@contextmanager
def chromium(profile):
    webdriver = pytest.importorskip("selenium.webdriver")
    browser, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not browser or not driver:
        pytest.skip("chromium and chromedriver are not both on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    for flag in [*FLAGS, f"--user-data-dir={profile}", *["--no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(flag)
    with webdriver.Chrome(service=webdriver.chrome.service.Service(driver), options=options) as tab:
        yield tab


class Page:
    def __init__(self, tab, url):
        self.tab = tab
        self.url = url
        self.run = tab.execute_script

    def open(self, session=None):
        self.tab.get(self.url + (f"#{urlencode({'session': session})}" if session else ""))

    def find(self, selector):
        return self.tab.find_element("css selector", selector)

    def texts(self, selector):
        """Of the matching elements that are shown."""
        script = """return [...document.querySelectorAll(arguments[0])]
            .filter((node) => (node.closest("select") ?? node).checkVisibility())
            .map((node) => node.textContent)"""
        return self.run(script, selector)

    def set_hidden(self, hidden):
        """As if the tab were left or returned to. On return, the page refreshes at once."""
        self.run(
            """const value = arguments[0];
            Object.defineProperty(document, "hidden", { value, configurable: true });
            document.dispatchEvent(new Event("visibilitychange"));""",
            hidden,
        )

    def until(self, condition):
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not (result := condition()):
            assert time.monotonic() < deadline, self.find("body").text
            time.sleep(0.02)
        return result

    def expect(self, selector, texts):
        self.until(lambda: self.texts(selector) == texts)

    def wait_for(self, selector, words=""):
        """Returns the text of the first shown element that has the words in it."""
        return self.until(lambda: [text for text in self.texts(selector) if words in text])[0]

    def drawn(self, card):
        """The datasets of a card's chart, each as a list of dots."""
        script = """return Chart.getChart(document.querySelector(arguments[0]))
            .data.datasets.map((set) => set.data)"""
        return self.run(script, f"{card} canvas")

    def complaints(self):
        """What the console has to say, but for failed requests."""
        return [line for line in self.tab.get_log("browser") if line["source"] != "network"]
