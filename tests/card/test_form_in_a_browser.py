"""`sixthman form` itself, in Chromium, on a phone's width of screen."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from helpers import paths
from helpers.card import CardSetup, draw_page
from helpers.tables.parameter_file import read_parameter_file

PHONE = {"width": 390, "height": 844}
PATIENCE = 120
"""In seconds. A busy machine can be slow to start a kernel."""
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
ROSTER = "player,grade\nAna,9\nBea,8\nCal,7\nDee,6\nÉva,5\nFay,4\nGil,3\nHal,3\n"


@pytest.fixture
def page():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        stop = pytest.fail if os.environ.get("SIXTHMAN_REQUIRE_BROWSER") else pytest.skip
        stop("the form's test needs chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=OFFLINE)
        page = browser.new_page(viewport=PHONE)
        page.set_default_timeout(1000 * PATIENCE)
        expect.set_options(timeout=1000 * PATIENCE)
        yield page


@contextmanager
def serving(team):
    """The address that the command opens. At the end it is killed, as by a flat battery."""
    opened = team.with_name("address.txt")
    opened.write_text("")
    browser = team.with_name("browser.sh")
    browser.write_text(f"#!/bin/sh\necho \"$1\" > '{opened}'\n")
    browser.chmod(0o700)
    environment = {"BROWSER": browser, "TMPDIR": team.parent, "PYTHONPATH": paths.PACKAGE.parent}
    command = [sys.executable, "-m", "helpers", "form", team.name]
    server = psutil.Popen(
        command, cwd=team.parent, env=os.environ | environment, stdin=subprocess.DEVNULL
    )
    try:
        deadline = time.monotonic() + PATIENCE
        while not opened.read_text():
            assert server.poll() is None and time.monotonic() < deadline
            time.sleep(0.1)
        listening = [each for each in server.net_connections() if each.status == "LISTEN"]
        assert {each.laddr.ip for each in listening} == {"127.0.0.1"}
        yield opened.read_text().strip()
    finally:
        with suppress(psutil.NoSuchProcess):
            for process in [*server.children(recursive=True), server]:
                process.kill()
        server.wait()


def button(page, name):
    return page.get_by_role("button", name=name)


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()


def box(page, label):
    return page.get_by_label(label, exact=True).locator("visible=true").first


def download(page):
    with page.expect_download() as saved:
        button(page, "Download the PDF").click()
    return saved.value.suggested_filename, saved.value.path().read_bytes()


def pdf_from(team):
    setup = CardSetup(read_parameter_file(team))
    return draw_page(setup.plan(), setup.heading, setup.notes).pdf()


def assert_fits_the_screen(page):
    edges = page.locator(".sixthman :is(input, select, button, textarea, img, table):visible")
    rightmost = edges.evaluate_all("all => all.map(each => each.getBoundingClientRect().right)")
    assert max(rightmost) <= PHONE["width"]


def test_a_coach_makes_a_card_and_finds_the_team_again_after_a_restart(page, tmp_path):
    team = tmp_path / "rovers.yaml"
    answered = set()
    page.on("response", lambda response: answered.add(urlsplit(response.url).hostname))

    with serving(team) as address:
        without_token = page.request.get(address.partition("?")[0], max_redirects=0)
        assert without_token.headers["location"].startswith("/login")

        page.goto(address)
        box(page, "Your team").fill("Rovers")
        box(page, "League").select_option(label="High school")
        with page.expect_file_chooser() as chooser:
            button(page, "upload").click()
        chooser.value.set_files(
            {"name": "a.csv", "mimeType": "text/csv", "buffer": ROSTER.encode()}
        )
        expect(page.get_by_text("8 players.")).to_be_visible()
        assert_fits_the_screen(page)
        open_tab(page, "Rules")
        box(page, "Hal").check()  # The first ticks are for the starters.
        assert_fits_the_screen(page)

        open_tab(page, "Card")
        box(page, "Opponent").fill("Harbour")
        button(page, "Make the card").click()
        assert download(page) == ("Rovers_vs_Harbour.pdf", pdf_from(team))
        expect(page.get_by_role("cell", name="Éva").first).to_be_visible()
        assert_fits_the_screen(page)
        box(page, "Ana").check()
        expect(button(page, "Download the PDF")).to_have_count(0)

        open_tab(page, "In game")
        box(page, "Our score").fill("20")
        button(page, "Re-plan from here").click()
        expect(page.get_by_text("Ahead 20–0")).to_be_visible()
        assert_fits_the_screen(page)
        expect(page.get_by_text("This form has stopped")).to_be_hidden()

    # Nothing on the dead page holds a card, so not even a click under its cover gets one.
    downloads = []
    page.on("download", lambda saved: downloads.append(saved))
    button(page, "Download the PDF").dispatch_event("click")
    with serving(team) as address:
        expect(page.get_by_text("This form has stopped")).to_be_visible()
        assert not downloads
        assert not page.locator("a[download]").count()

        page.goto(address)
        expect(box(page, "Opponent")).to_have_value("Harbour")
        expect(box(page, "Ana")).to_be_checked()
        button(page, "Make the card").click()
        assert download(page)[1] == pdf_from(team)
        open_tab(page, "In game")
        expect(box(page, "Our score")).to_have_value("20")

    assert read_parameter_file(team) == {
        **{"team": "Rovers", "league": "high_school", "players": ROSTER.splitlines()},
        **{"starters": ["Hal"], "opponent": "Harbour", "absent": ["Ana"]},
    }
    assert answered == {"127.0.0.1"}
