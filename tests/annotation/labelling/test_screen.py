"""The labelling screen in Chromium, against a real server."""

import json
import shutil
import sqlite3
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.server import Site, kill

pytestmark = [pytest.mark.browser, pytest.mark.server]
expect.set_options(timeout=20_000)

MARKUP = "<img src=x onerror=\"document.title='run'\"><b>bold</b>"
SETUP = f"""
from tests.annotation.labelling.cast import *
make_dataset("samples", 40), make_gold()
make_dataset("markup", 1).samples.update(candidate={json.dumps(MARKUP)})
make_dataset("long", 1).samples.update(candidate="The mill ground rye for all of the valley. " * 30)
"""
# Not "localhost" to the browser, so that the page has no secure context, as on a local network.
LAN = "labelling.test"
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")


class Lab:
    def __init__(self, site):
        self.site, self.count = site, 0
        site.python(SETUP)
        self.server = site.serve()
        self.api = site.api()

    def study(self, **design):
        self.count += 1
        design = {"name": f"s{self.count}", "datasets": ["samples"], "plan": "pool", "validators": ["Ana"], **design}
        response = self.api.post(f"{self.site.url}/api/v1/studies", json=design)
        assert response.status_code == 201, response.text
        self.id = response.json()["id"]
        self.url = f"{self.site.url}/api/v1/studies/{self.id}"
        self.links = [link["url"] for link in response.json()["links"]]
        return self.links[0]

    def rows(self, sql):
        with closing(sqlite3.connect(self.site.home / "answerlab.sqlite3")) as database:
            return database.execute(sql, [self.id]).fetchall()

    def judgments(self, columns="verdict, standing"):
        return self.rows(
            f"SELECT {columns} FROM annotation_judgment j JOIN annotation_item i ON i.id = j.item_id"
            " WHERE i.study_id = ? ORDER BY j.id"
        )


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site"), ANSWERLAB_ALLOWED_HOSTS=LAN) as site:
        yield Lab(site)


@pytest.fixture(autouse=True)
def no_script_errors(page):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
    yield
    assert errors == []


def begin(page, link):
    page.goto(link)
    page.click("#start")
    expect(page.locator("#candidate")).to_be_visible()


def press(page, keys):
    for key in keys:
        expect(page.locator("#work")).to_be_visible()
        page.keyboard.press(key)


def saved(page):
    expect(page.locator("#saved")).to_have_text("All saved")


def test_one_key_an_item_from_the_link_to_the_finish(lab, page):
    page.goto(lab.study(samples=3))
    expect(page.locator("#workload")).to_have_text("About 3 items: roughly 1 min.")
    assert "#" not in page.url
    page.keyboard.press("Enter")

    expect(page.locator("#context mark")).to_have_text("It ground rye until 1931.")
    first = page.inner_text("#candidate")
    press(page, "1")
    assert page.inner_text("#candidate") != first
    expect(page.locator("#last")).to_have_text("Previous item: correct")
    assert page.inner_text("#candidate") in page.text_content("#announcer")
    expect(page.locator("#count")).to_contain_text("1 of 3 · 1 min left")
    press(page, "23")
    expect(page.get_by_role("heading", name="All done")).to_be_visible()
    assert lab.judgments() == [("correct", "counted"), ("incorrect", "counted"), ("doubtful", "counted")]


def test_undo_going_back_notes_flags_and_differences(lab, page):
    begin(page, lab.study(samples=5))
    first = page.inner_text("#candidate")
    press(page, "1u")
    expect(page.locator("#candidate")).to_have_text(first)
    press(page, "n")
    page.keyboard.type("found 2 faults\n")
    press(page, "f1d")
    expect(page.locator("#references mark")).to_have_text(["ground", "until 1931"])
    saved(page)

    page.reload()
    for expected in ("1 item back", "2 items back"):
        press(page, ["ArrowLeft"])
        expect(page.locator("#stage")).to_contain_text(expected)
    expect(page.locator("#note")).to_have_value("found 2 faults")
    press(page, "2")
    expect(page.locator("#count")).to_contain_text("2 of 5")
    saved(page)
    assert lab.judgments("verdict, standing, flagged, note") == [
        ("correct", "superseded", 0, ""),
        ("", "undone", 0, ""),
        ("doubtful", "superseded", 1, "found 2 faults"),
        ("correct", "counted", 0, ""),
        ("incorrect", "counted", 0, "found 2 faults"),
    ]


def test_a_note_in_progress_survives_a_look_back(lab, page):
    begin(page, lab.study())
    press(page, "1n")
    page.keyboard.type("half a thought\n")
    press(page, ["ArrowLeft", "u"])
    expect(page.locator("#stage")).to_contain_text("1 item back")
    press(page, ["ArrowRight", "3"])
    saved(page)
    assert lab.judgments("verdict, note") == [("correct", ""), ("doubtful", "half a thought")]


def test_on_a_phone_one_tap_judges_and_no_button_moves(lab, browser):
    with browser.new_context(viewport={"width": 360, "height": 640}, has_touch=True, is_mobile=True) as phone:
        page = phone.new_page()
        begin(page, lab.study())
        buttons = page.locator("#verdicts button, #tools button").all()
        places = [button.bounding_box() for button in buttons]
        page.get_by_role("button", name="Incorrect").tap()
        page.get_by_role("button", name="Back").tap()
        expect(page.locator("#stage")).to_contain_text("1 item back")
        assert [button.bounding_box() for button in buttons] == places
        saved(page)
    assert lab.judgments() == [("incorrect", "counted")]


def test_an_open_page_learns_of_a_new_rubric_and_of_the_closing(lab, page):
    begin(page, lab.study())
    lab.api.patch(lab.url, json={"rubric": "Be strict."})
    press(page, "1")
    expect(page.get_by_role("dialog", name="The rubric has changed")).to_contain_text("Be strict.")
    press(page, ["Escape"])
    lab.api.patch(lab.url, json={"state": "closed"})
    press(page, "2")
    expect(page.get_by_role("heading", name="This study has closed")).to_be_visible()
    assert lab.judgments("standing, rubric_version") == [("counted", 1), ("surplus", 2)]


def test_a_held_key_and_a_double_click_judge_once_each(lab, page):
    begin(page, lab.study())
    for _ in range(10):
        page.keyboard.down("1")
    page.keyboard.up("1")
    page.dblclick("button[data-verdict=incorrect]")
    page.keyboard.press("Space")
    saved(page)
    assert lab.judgments() == [("correct", "counted"), ("incorrect", "counted")]


def test_offline_it_goes_on_and_does_not_say_finished(lab, page):
    begin(page, lab.study(samples=4))
    page.context.set_offline(True)
    press(page, "1111")
    expect(page.locator("#saved")).to_have_text("4 unsaved")
    expect(page.locator("#message-title")).to_have_text("Saving your verdicts")
    assert lab.judgments() == []

    page.context.set_offline(False)
    expect(page.get_by_role("heading", name="All done")).to_be_visible()
    assert lab.judgments() == [("correct", "counted")] * 4


def test_lost_replies_and_a_reload_lose_and_double_nothing(lab, page):
    begin(page, lab.study())
    page.route("**/sync", lambda route: (route.fetch(), route.abort()))
    press(page, "12")
    expect(page.locator("#trouble")).to_contain_text("kept in this browser")
    page.unroute_all(behavior="ignoreErrors")
    page.route("**/sync", lambda route: route.abort())
    press(page, "3")
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    expect(page.locator("#saved")).to_have_text("3 unsaved")

    page.unroute_all(behavior="ignoreErrors")
    expect(page.locator("#count")).to_contain_text("3 of 40")
    assert lab.judgments() == [("correct", "counted"), ("incorrect", "counted"), ("doubtful", "counted")]


def test_a_killed_server_loses_nothing(lab, page):
    begin(page, lab.study())
    press(page, "11")
    kill(lab.server)
    press(page, "222")
    expect(page.locator("#trouble")).to_be_visible()
    lab.server = lab.site.serve()
    saved(page)
    assert lab.judgments() == [("correct", "counted")] * 2 + [("incorrect", "counted")] * 3


def test_two_tabs_share_one_queue(lab, page):
    begin(page, lab.study())
    other = page.context.new_page()
    other.goto(page.url)
    for acting, watching, key in [(page, other, "1"), (other, page, "2")]:
        expect(watching.locator("#candidate")).to_have_text(acting.inner_text("#candidate"))
        acting.wait_for_timeout(500)  # a key right after an item changed by itself is ignored
        press(acting, key)
    expect(page.locator("#count")).to_contain_text("2 of 40")
    saved(page), saved(other)
    assert lab.judgments() == [("correct", "counted"), ("incorrect", "counted")]


def test_a_device_that_was_offline_does_not_overrule_a_newer_verdict(lab, page, browser):
    link = lab.study()
    begin(page, link)
    page.context.set_offline(True)
    press(page, "1")
    with browser.new_context() as phone:
        other = phone.new_page()
        other.clock.set_system_time("2020-01-01")
        begin(other, link)
        other.wait_for_timeout(500)
        press(other, "2")
        saved(other)
    page.context.set_offline(False)
    saved(page)
    assert lab.judgments() == [("incorrect", "counted"), ("correct", "superseded")]


def test_verdicts_wait_out_an_ended_link(lab, page):
    begin(page, lab.study())
    links = f"{lab.url}/validators/{lab.api.get(lab.url).json()['progress']['validators'][0]['id']}/links"
    lab.api.delete(links)
    press(page, "12")
    expect(page.locator("#trouble")).to_contain_text("Ask for a new one")

    page.goto(lab.api.post(links).json()["url"])
    saved(page)
    assert lab.judgments() == [("correct", "counted"), ("incorrect", "counted")]


def test_it_works_over_plain_http_on_a_local_network(lab, browser):
    link = urlsplit(lab.study(samples=1))
    options = {"executable_path": CHROMIUM, "args": [f"--host-resolver-rules=MAP {LAN} 127.0.0.1", "--no-proxy-server"]}
    with closing(browser.browser_type.launch(**options)) as remote:
        page = remote.new_page()
        begin(page, link._replace(netloc=f"{LAN}:{link.port}").geturl())
        assert page.evaluate("isSecureContext") is False
        press(page, "1")
        expect(page.get_by_role("heading", name="All done")).to_be_visible()


def test_a_crowd_worker_consents_practises_passes_and_gets_the_code(lab, page):
    gold = {"gold": "gold", "practice": 1, "test": 1, "feedback_column": "why"}
    link = lab.study(validators=[], open_link=True, quota=2, completion_code="C0DE", consent="May we?", **gold)
    arrival = f"{link}?PROLIFIC_PID=5f8a1c&SESSION_ID=9"
    page.goto(arrival)
    page.get_by_role("button", name="I agree, start").click()

    expect(page.locator("#stage")).to_have_text("Practice: 1 left")
    press(page, "2")
    expect(page.locator("#feedback")).to_contain_text("Not quite: this candidate is correct. Rye is what it ground.")
    press(page, ["Enter", "2"])
    expect(page.locator("#stage")).to_contain_text("You passed the test")
    press(page, "11")
    expect(page.locator("#code")).to_contain_text("C0DE")
    page.goto(arrival)
    expect(page.locator("#code")).to_contain_text("C0DE")
    assert [row["name"] for row in lab.api.get(lab.url).json()["progress"]["validators"]] == ["Prolific 5f8a1c"]


def test_script_in_imported_text_stays_text(lab, page):
    page.goto(lab.study(datasets=["markup"], rubric=MARKUP, consent=MARKUP))
    page.click("#start")
    for _ in ("plain", "with differences"):
        expect(page.locator("#candidate")).to_have_text(MARKUP)
        press(page, "d")
    assert page.locator("img").count() == 0


@pytest.mark.parametrize(("width", "height", "dataset"), [(1366, 768, "long"), (360, 640, "samples")])
def test_all_that_is_judged_shows_without_scrolling(lab, page, width, height, dataset):
    page.set_viewport_size({"width": width, "height": height})
    begin(page, lab.study(datasets=[dataset]))
    for part in ("#question", "#references", "#candidate", "#verdicts", "#tools"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == width


@pytest.mark.parametrize(("scheme", "width"), [("light", 1366), ("dark", 360)])
def test_no_wcag_violations(lab, browser, scheme, width):
    def check():
        tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
        results = Axe().run(page, options={"runOnly": tags})
        assert results.violations_count == 0, results.generate_report()

    with browser.new_context(color_scheme=scheme, viewport={"width": width, "height": 700}) as context:
        page = context.new_page()
        page.goto(lab.study(samples=2, gold="gold", practice=1, consent="May we?", show_claimed_label=True))
        expect(page.locator("#start")).to_be_visible()
        check()
        page.click("#start")
        for keys in (["d", "1"], ["Enter", "3", "ArrowLeft", "n"], ["Escape", "?"]):
            press(page, keys)
            check()
        press(page, ["Escape", "ArrowRight", "1"])
        expect(page.get_by_role("heading", name="All done")).to_be_visible()
        check()


def test_a_researcher_creates_watches_and_adjudicates_through_an_expired_sign_in(lab, page):
    lab.site.sign_in(page)
    page.goto(f"{lab.site.url}/admin/studies/new/")
    page.get_by_label("samples (40 samples)").check()
    page.fill("[name=validators]", "Ana\nBen")
    expect(page.locator("#draw")).to_contain_text("scaled down to 16/16/8")
    page.get_by_role("button", name="Create study").click()

    validator = page.context.new_page()
    begin(validator, page.input_value("#link-1"))
    press(validator, "3" * 24)
    saved(validator)
    validator.close()
    expect(page.locator("#live")).to_contain_text("24 of 48")
    lab.id = int(page.url.split("/")[-2])

    page.get_by_role("link", name="Adjudicate").click()
    expect(page.locator("#others")).to_contain_text("doubtful Ana")
    session = page.context.cookies()
    page.context.clear_cookies(name="answerlab_session")
    press(page, "12u1")
    expect(page.locator("#trouble")).to_contain_text("You are signed out")
    page.context.add_cookies(session)
    expect(page.locator("#count")).to_contain_text("2 of 16")
    saved(page)
    assert lab.rows("SELECT verdict FROM annotation_ruling WHERE in_force AND study_id = ?") == [("correct",)] * 2
