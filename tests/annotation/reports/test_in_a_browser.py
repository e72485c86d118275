import pytest
from axe_playwright_python.sync_playwright import Axe

pytestmark = [pytest.mark.browser, pytest.mark.server]


def test_a_table_goes_from_upload_through_its_preview_to_a_latex_file(site, page, tmp_path):
    labels = tmp_path / "labels.csv"
    labels.write_text("Pilot\n\nID;Ana;Ben;School\n1;yes;Yes;North\n2;no;no;South\n3;yes;no;North\n", "utf-16")
    site.serve()
    site.sign_in(page)
    page.goto(f"{site.url}/admin/agreement/")
    page.set_input_files("[name=file]", labels)
    page.get_by_role("button", name="Continue").click()
    assert 'Column "School" does not hold' in page.get_by_role("alert").inner_text()

    for name, expected in (("Ana", "3 verdicts on 3 items"), ("Ben", "6 verdicts on 3 items")):
        page.get_by_role("checkbox", name=name, exact=True).check()
        page.get_by_text(expected).wait_for()
    page.get_by_role("button", name="Compute").click()
    assert "0.40" in page.locator("#summary").inner_text()
    assert not Axe().run(page, context="main.al-page").response["violations"]

    with page.expect_download() as download:
        page.get_by_role("button", name="LaTeX").click()
    latex = download.value.path().read_text("utf-8")
    assert r"\label{tab:results-by-dataset}" in latex
    assert "Ben" not in latex
