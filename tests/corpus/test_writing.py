import csv

import openpyxl
import pytest

from corpus.files.writing import write_table
from engines.errors import InputError

TEXTS = ["=1+1", "+SUM(A1)", "-a", "@name", "007", "https://example.com", "{=A1}"]


def test_a_workbook_holds_texts_and_no_formulas(tmp_path):
    write_table(tmp_path / "out.xlsx", ["=name", "mark"], [[text, 2.5] for text in TEXTS])
    names, marks = openpyxl.load_workbook(tmp_path / "out.xlsx").active.columns
    assert [(cell.value, cell.data_type) for cell in names] == [(text, "s") for text in ["=name", *TEXTS]]
    assert marks[1].value == 2.5


def test_no_csv_cell_starts_a_formula(tmp_path):
    write_table(tmp_path / "out.csv", ["=name"], [[text] for text in [*TEXTS[:5], "-5"]])
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert [cell for (cell,) in csv.reader(file)] == ["'=name", "'=1+1", "'+SUM(A1)", "'-a", "'@name", "007", "-5"]


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "out.xlsx"
    path.write_text("old")
    with pytest.raises(InputError, match='Row 3: "answer" is longer than the 32,767'):
        write_table(path, ["answer"], [["short"], ["x" * 40_000]])
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out.xlsx", "old")]


@pytest.mark.parametrize(("name", "cause"), [("out.pdf", "end its name with"), ("no/out.csv", "does not exist")])
def test_a_bad_output_is_named(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        write_table(tmp_path / name, ["answer"], [])
