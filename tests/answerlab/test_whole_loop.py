"""From an uploaded file to a graded answer, with real models, by clicks and keys alone."""

import re

import pytest
from playwright.sync_api import expect

from answerlab.demo.stages import FOLDER

pytestmark = [pytest.mark.browser, pytest.mark.server, pytest.mark.models]

JOB_MILLISECONDS = 20 * 60_000  # The first job downloads its models.


def click(page, name):
    page.locator("main.al-page :is(a, button)").get_by_text(name, exact=True).first.click()


def next_step(page, name):
    page.locator("#nav-sidebar").get_by_role("link", name="Home").click()
    click(page, name)


def open_result(page):
    page.locator("#job").get_by_text(re.compile("^(Open the result|Retry)$")).wait_for(timeout=JOB_MILLISECONDS)
    assert not page.get_by_role("alert").all_inner_texts()
    click(page, "Open the result")


def upload(page, path):
    next_step(page, "Load data")
    with page.expect_file_chooser() as chooser:
        page.click("[type=file]")
    chooser.value.set_files(path)
    click(page, "Continue")
    expect(page.get_by_text("Read as SQuAD")).to_be_visible(timeout=60_000)
    click(page, "Load")
    open_result(page)


def generate(page, step, questions, model=""):
    next_step(page, step)
    if model:
        page.locator("[name$='.model']:visible").fill(model)
    page.fill("[name=limit]", str(questions))
    click(page, "Generate")
    open_result(page)


def start_study(page):
    next_step(page, "Start a study")
    page.fill("#study-form [name=name]", "first study")
    page.fill("[name=validators]", "Ana\nBo")
    click(page, "Create study")
    return [page.get_by_label(name, exact=True).input_value() for name in ("Ana", "Bo")]


def judge(browser, link, keys):
    """`keys` maps each candidate's text to the key to press."""
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(link)
        page.click("#start")
        while True:
            page.locator("#candidate:visible, #review:visible").wait_for()
            if not page.is_visible("#candidate"):
                return
            shown = page.locator("#work").text_content()
            page.wait_for_timeout(300)  # Nobody reads faster.
            page.keyboard.press(keys(page.inner_text("#candidate")))
            expect(page.locator("#work:visible").filter(has_text=shown)).to_have_count(0)


def claims(page):
    """Candidates as the dataset's page lists them."""
    click(page, "Open the dataset")
    return [text.strip() for text in page.locator("#rows td:nth-child(3)").all_inner_texts()]


def train(page):
    click(page, "Make a snapshot")
    click(page, "Create snapshot")
    open_result(page)
    next_step(page, "Train a grader")
    click(page, "Start training")
    expect(page.locator("#job svg").first).to_be_visible(timeout=JOB_MILLISECONDS)
    open_result(page)


def grade(page, candidate):
    next_step(page, "Grade answers")
    page.fill("[name=question]", "Why does ice float on water?")
    page.fill("[name=reference]", "Ice is less dense than liquid water.")
    page.fill("[name=candidate]", candidate)
    click(page, "Grade")
    page.locator(".training-verdict").wait_for(timeout=JOB_MILLISECONDS)
    return page.inner_text("#grade")


def test_from_upload_to_a_graded_answer(site, browser, page):
    site.serve("start")
    site.sign_in(page)
    upload(page, FOLDER / "questions.json")
    generate(page, "Generate right answers", 20, "google/flan-t5-base")
    positives = claims(page)
    generate(page, "Generate wrong answers", 20)

    for link in start_study(page):
        judge(browser, link, lambda candidate: "1" if candidate in positives else "2")
    expect(page.get_by_text("Every planned judgment is in")).to_be_visible(timeout=30_000)
    click(page, "Close study")
    click(page, "Report")
    expect(page.get_by_text("Cohen's kappa").first).to_be_visible()

    train(page)
    expect(page.get_by_role("row").filter(has_text="starter").first).to_be_visible()
    page.get_by_role("button", name="Promote").click()
    verdict = grade(page, "Ice is denser than liquid water.")
    assert "Incorrect" in verdict
    assert "Graded by grader-1" in verdict
