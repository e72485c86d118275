import os

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from corpus.models import Dataset
from corpus.uploads import store_upload, upload_path
from engines.errors import InputError
from jobs.models import Job
from tests.corpus.sources import SAMPLES, SQUAD

MARKS = "Lösung;Antwort;Punkte\nWasser;H2O;4\nEis;Dampf;1\n"
COLUMNS = {"reference_column": "Lösung", "candidate_column": "Antwort", "label_column": "Punkte"}


def upload(web, content, name="marks.csv"):
    return web.post(reverse("dataset-load"), {"file": SimpleUploadedFile(name, content.encode())})


def test_an_upload_is_previewed_remapped_and_loaded(web, run_jobs, home):
    first = upload(web, MARKS)
    assert "Found no column for the reference" in first.text
    assert '<option value="Antwort">' in first.text
    form = {"upload": first.context["form"]["upload"].value(), **COLUMNS}
    assert "Give a pass mark" in web.post(reverse("dataset-load"), form).text
    assert "H2O" in web.post(reverse("dataset-load"), form | {"pass_mark": 3, "preview": 1}).text
    assert not Job.objects.exists()

    assert web.post(reverse("dataset-load"), form | {"pass_mark": 3}).url == run_jobs().get_absolute_url()
    assert list(Dataset.objects.named("marks").samples.order_by("pk").values_list("label", flat=True)) == [
        "correct",
        "incorrect",
    ]
    assert not list((home / "uploads").iterdir())


def test_a_good_file_too_is_shown_before_it_is_loaded(web):
    page = upload(web, SQUAD, "tides.json").text
    assert "Read as SQuAD" in page and "What is near?" in page
    assert not Job.objects.exists()


def test_the_page_takes_no_path(web, save):
    path = save(SAMPLES)
    assert "Upload it again" in web.post(reverse("dataset-load"), {"upload": path.parent}).text
    assert "OWNER/NAME" in web.post(reverse("dataset-load"), {"hub": path}).context["form"].non_field_errors()[0]
    assert not Job.objects.exists()


def test_a_hub_name_starts_a_job(web):
    web.post(reverse("dataset-load"), {"hub": "owner/pairs:mrpc@train"})
    params = Job.objects.get().params
    assert (params["source"], params["name"]) == ("hf:owner/pairs:mrpc@train", "pairs-mrpc-train")


def test_forgotten_uploads_go_after_a_week():
    old = store_upload(SimpleUploadedFile("old.csv", b"a"))
    os.utime(upload_path(old).parent, (0, 0))
    new = store_upload(SimpleUploadedFile("new.csv", b"b"))
    assert upload_path(new).read_bytes() == b"b"
    with pytest.raises(InputError):
        upload_path(old)


def test_a_dataset_shows_its_rows_as_text_and_what_was_skipped(web, load, save):
    dataset = load(save(SAMPLES.replace("Ben,", "\nBen,")))
    page = web.get(dataset.get_absolute_url()).text
    assert "&lt;b&gt;wind&lt;/b&gt;" in page and "Student: Ada" in page
    assert "Skipped 1 × empty row" in page
    assert "Student: Ben" not in web.get(dataset.get_absolute_url(), {"label": "correct"}).text
    assert "Bond" not in web.get(dataset.get_absolute_url(), {"show": "questions", "search": "pulls"}).text
    assert dataset.name in web.get(reverse("admin:corpus_dataset_changelist")).text


def test_paging_forward_and_back(web, load, save):
    url = load(save("reference,candidate\n" + "".join(f"a,{n}\n" for n in range(30)))).get_absolute_url()
    first = web.get(url).context["row_page"]
    second = web.get(url, {"after": first.after}).context["row_page"]
    assert [sample.candidate for sample in first.rows + second.rows] == [str(n) for n in range(30)]
    assert (first.before, second.after) == (None, None)
    assert web.get(url, {"before": second.before}).context["row_page"] == first


def test_export_downloads(web, load, save):
    response = web.get(reverse("dataset-export", args=[load(save(SAMPLES), "4B/quiz").pk]), {"format": "csv"})
    assert response["Content-Disposition"] == 'attachment; filename="4B_quiz.csv"'
    assert b"'=the moon" in response.getvalue()


@pytest.mark.browser
def test_the_preview_follows_the_users_choices(site, page, save):
    site.serve()
    site.sign_in(page)
    page.goto(site.url + reverse("dataset-load"))
    page.set_input_files("[name=file]", save(MARKS))
    page.get_by_role("button", name="Continue").click()
    for name, column in COLUMNS.items():
        page.select_option(f"[name={name}]", column)
        page.wait_for_selector(f"[name={name}] [value='{column}'][selected]", state="attached")
    page.fill("[name=pass_mark]", "3")
    page.keyboard.press("Tab")
    page.wait_for_selector("#preview td .al-bad")
    page.get_by_role("button", name="Load", exact=True).click()
    page.wait_for_url("**/admin/jobs/job/*/")
