import csv

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from jobs.models import Job

pytestmark = pytest.mark.usefixtures("db", "starter")

SHEET = "pupil,reference,candidate,label\n007,water,Water.,partly\nAda,water,,3\nBo,water,<b>heat</b>,\n"


@pytest.fixture
def sheet(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "answers.csv").write_text(SHEET)
    return tmp_path / "answers.csv"


def read(text):
    return list(csv.DictReader(text.removeprefix("\ufeff").splitlines()))


def test_the_same_rows_come_back_with_verdicts(sheet, capsys):
    call_command("grade", "answers.csv")

    rows = read(sheet.with_name("answers-graded.csv").read_text())
    assert [{key: row[key] for key in read(SHEET)[0]} for row in rows] == read(SHEET)
    assert [(row["verdict"], float(row["probability"])) for row in rows[:2]] == [("correct", 1), ("incorrect", 0)]
    assert {row["grader"] for row in rows} == {"starter"}
    assert "with starter (uncalibrated)" in capsys.readouterr().out


def test_a_teachers_verdict_column_is_left_alone(sheet, capsys):
    sheet.write_text("reference,candidate,Verdict\nwater,water,good\n")
    call_command("grade", sheet, "--output", "out.xlsx")

    header, row = openpyxl.load_workbook("out.xlsx").active.values
    assert (header[2:4], row[2:4]) == (("Verdict", "verdict 2"), ("good", "correct"))
    assert "verdict 2" in capsys.readouterr().out


def test_no_file_is_replaced_unasked(sheet):
    sheet.with_name("answers-graded.csv").write_text("corrected by hand")
    with pytest.raises(CommandError, match="exists already"):
        call_command("grade", sheet)
    with pytest.raises(CommandError, match="itself"):
        call_command("grade", sheet, "--output", "answers.csv")


def test_a_bad_row_is_named_and_nothing_is_written(sheet):
    sheet.write_text(SHEET + f"Cy,water,{'x' * 20_001},\n")
    with pytest.raises(CommandError, match=r"Row 5.*over the limit"):
        call_command("grade", sheet, "--output", "out.csv")
    assert not sheet.with_name("out.csv").exists()


def test_upload_preview_and_download_on_the_page(web, run_jobs):
    upload = SimpleUploadedFile("class.csv", SHEET.encode())
    key = web.post("/admin/grade/file/", {"file": upload, "model": "starter"}).context["form"]["upload"].value()
    web.post("/admin/grade/file/", {"upload": key, "model": "starter"})
    job = run_jobs()

    assert job.queue == "quick"
    assert "&lt;b&gt;heat" in web.get(job.result["url"]).text
    assert len(read(web.get(job.result["url"] + "download/").getvalue().decode())) == 3


def test_upload_and_download_by_api(api, run_jobs):
    assert api.post("/api/v1/graded-files", {"file": SimpleUploadedFile("a.csv", SHEET.encode())}).status_code == 202
    assert read(api.get(run_jobs().result["download"]).getvalue().decode())[0]["verdict"] == "correct"


def test_the_web_does_not_hand_out_a_commands_file(sheet, api):
    call_command("grade", sheet)
    assert api.get(f"/api/v1/graded-files/{Job.objects.get().pk}").status_code == 404
