import csv
import json
import shutil
import subprocess

import openpyxl
import pytest
from django.core.management import CommandError

from annotation.reports.studies import study_report
from tests.annotation.reports.cast import command, judge, judged_study, make_dataset, make_study

pytestmark = pytest.mark.django_db

HOSTILE = '=1+1 <script>x</script> \\input{a} 50% & $_#^~ [b], "c"\nnext -- line α 北'


def contents(path):
    if path.suffix == ".xlsx":
        return repr([list(sheet.values) for sheet in openpyxl.load_workbook(path)])
    return path.read_text("utf-8")


@pytest.fixture
def hostile(tmp_path):
    """Write the report of a study in which every text is one that some format would run."""
    line = HOSTILE.replace("\n", " ")
    dataset = make_dataset(line, 3, question=HOSTILE, reference=HOSTILE, candidate=HOSTILE)
    study = make_study(dataset, name=line, validators=(line, "*Ben"), sets=(0, 0, 3), rubric=HOSTILE)
    judge(study, line, lambda item: "correct", note=HOSTILE)
    judge(study, "*Ben", lambda item: "incorrect")

    def write(suffix):
        command("report", line, "--names", "--output", path := tmp_path / f"report{suffix}")
        return path

    return write


@pytest.mark.parametrize("suffix", [".html", ".xlsx", ".csv", ".json", ".tex"])
def test_names_appear_only_when_asked_for(suffix, tmp_path):
    judged_study(10, simulated=True)
    path = tmp_path / f"report{suffix}"
    command("report", "pilot", "--output", path)
    assert "Validator 2 (simulated)" in contents(path)
    assert "Okri" not in contents(path)
    command("report", "pilot", "--output", path, "--names")
    assert "Ben Okri (simulated)" in contents(path)


def test_html_is_self_contained_and_escapes_text(hostile):
    html = contents(hostile(".html"))
    assert "&lt;script&gt;" in html
    assert "<svg" in html
    assert not [sign for sign in ("<script", "<link", "src=", "url(") if sign in html]


def test_a_workbook_has_numbers_and_no_formulas(hostile):
    book = openpyxl.load_workbook(hostile(".xlsx"))
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]
    assert HOSTILE in next(book["Disagreements and doubts"].iter_rows(min_row=2, values_only=True))
    results = dict(zip(*book["Results by dataset"].values, strict=True))
    assert results["Observed agreement"] == 0 < results["Observed agreement, high"]
    assert [cell.number_format for cell in book["Results by dataset"][2][3:7]] == ["0.0%"] * 3 + ["0.000"]


@pytest.mark.parametrize("suffix", [".html", ".tex"])
def test_every_table_of_simulated_judgments_says_so(suffix, tmp_path):
    judged_study(10, simulated=True)
    command("report", "pilot", "--output", path := tmp_path / f"report{suffix}")
    text = contents(path)
    assert text.count("Includes simulated judgments.") == text.count("<caption>") + text.count(r"\caption{") > 5


def test_csv_cells_stay_whole_and_inert(hostile):
    with hostile(".csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["candidate"] for row in rows] == [f"'{HOSTILE}"] * 6


def test_latex_escapes_text(hostile):
    latex = contents(hostile(".tex"))
    assert r"\textbackslash{}input\{a\} 50\% \& \$\_\#\textasciicircum{}\textasciitilde{} {[}b{]}" in latex
    assert r"\input" not in latex


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_latex_compiles(hostile, tmp_path):
    run = subprocess.run(["pdflatex", "-halt-on-error", hostile(".tex")], cwd=tmp_path, capture_output=True, input=b"")
    assert run.returncode == 0, run.stdout[-1000:]


def test_the_judgments_file_gives_the_studys_agreement(tmp_path):
    study = judged_study()
    study.items.get(position=5).judgments.filter(verdict="incorrect").update(standing="surplus")
    command("report", "pilot", "--output", tmp_path / "raw.csv", "--names")
    again = json.loads(command("agreement", tmp_path / "raw.csv", "--json"))
    assert again["datasets"] == study_report(study)["datasets"]
    assert again["left_out"] == {"surplus": 1}


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["other", "--output", "r.html"], "no study named"),
        (["pilot", "--output", "r.pdf"], "end its name with"),
        (["pilot", "--output", "r.html", "--width", "5"], "such as 0.05"),
        (["pilot", "--output", "r.html", "--width", "nan"], "such as 0.05"),
    ],
)
def test_bad_requests_write_nothing(args, message, tmp_path, monkeypatch):
    judged_study(2)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(CommandError, match=message):
        command("report", *args)
    assert not list(tmp_path.iterdir())
