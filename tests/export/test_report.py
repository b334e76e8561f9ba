"""The HTML report, in Chromium."""

import csv
import os
import re
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.support.select import Select

from benchdesk.export.formats import export
from tests.export.sample import HOSTILE, sample
from tests.support import wait_until

BROWSER, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")
QUIET = "headless disable-gpu disable-quic no-first-run disable-background-networking"
QUIET += " disable-component-update disable-sync"
CLIPPED_OR_OVERLAPPING = """
return [...document.querySelectorAll("figure:not([hidden]) text")].filter((text) => {
  const box = text.getBoundingClientRect(), all = text.ownerSVGElement.getBoundingClientRect();
  const entry = text.parentNode.matches("g") && text.parentNode.nextElementSibling;
  const next = entry && entry.getBoundingClientRect();
  const hits = next && next.left > box.left && next.top < box.bottom - 3 && next.left < box.right;
  return box.left < all.left || box.right > all.right || hits;
}).map((text) => text.textContent)
"""
pytestmark = pytest.mark.skipif(not (BROWSER and DRIVER), reason="Chromium is not installed")


@pytest.fixture
def browser(tmp_path):
    options = webdriver.ChromeOptions()
    options.binary_location = BROWSER
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in (
        *QUIET.split(),
        f"user-data-dir={tmp_path / 'profile'}",
        *["no-sandbox"] * as_root,
    ):
        options.add_argument(f"--{flag}")
    options.add_experimental_option("prefs", {"download.default_directory": str(tmp_path)})
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as driver:
        yield driver


def test_the_report_filters_changes_its_baseline_keeps_its_state_and_downloads(browser, tmp_path):
    def seen(selector):
        script = "return [...document.querySelectorAll(arguments[0])]"
        script += ".filter((each) => each.checkVisibility()).map((each) => each.textContent)"
        return browser.execute_script(script, selector)

    def downloaded(what):
        browser.find_element("id", what).click()
        (file,) = wait_until(lambda: list(tmp_path.glob(f"*-{what}.csv")))
        return list(csv.DictReader(file.read_text().splitlines()))

    export(sample(tmp_path), "html", tmp_path / "report.html")
    browser.get((tmp_path / "report.html").as_uri())
    assert (browser.title, seen("h1"), seen("b")) == (HOSTILE, [HOSTILE], [])
    assert re.match(r"new is (1\.9|2\.0)\d?× faster than old", seen("#verdicts p")[0])
    assert seen("#steps thead th") == ["Step", "old (baseline)", "new", HOSTILE]
    assert (len(seen("tr.step")), len(seen("td.error")), len(seen("td.warning"))) == (20, 2, 2)
    assert sum("Median time of old" in text for text in seen("figure")) == 1

    assert browser.execute_script(CLIPPED_OR_OVERLAPPING) == []

    Select(browser.find_element("name", "baseline")).select_by_value("new")
    assert sum("Median time of new" in text for text in seen("figure")) == 1
    Select(browser.find_element("name", "input")).select_by_value("in3.ttl")
    browser.find_elements("name", "engine")[2].click()
    address = browser.current_url
    browser.get("about:blank")
    browser.get(address)
    (verdict,) = seen("#verdicts p")
    assert re.match(r"old is (1\.9|2\.0)\d?× slower than new", verdict)
    assert seen("#steps thead th") == ["Step", "old", "new (baseline)"]
    assert seen("#ranking td:nth-child(2)") == ["new", "old"]
    assert (seen("tr.input"), len(seen("td.slower")), len(seen("figure"))) == (["in3.ttl"], 5, 3)
    marks = browser.find_elements("css selector", 'figure:not([hidden]) [data-engine="2"]')
    assert {each.value_of_css_property("display") for each in marks} == {"none"}

    summary, measurements = downloaded("summary"), downloaded("measurements")
    assert (len(summary), len(measurements)) == (2 * 5, 2 * 4 * 6)
    assert {(row["engine"], row["input"]) for row in summary + measurements} == {
        ("old", "in3.ttl"),
        ("new", "in3.ttl"),
    }
    assert float(summary[0]["ratio"]) == pytest.approx(2, rel=0.03)
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert browser.get_log("browser") == []
