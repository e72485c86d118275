"""The same table, saved as people and their programs save it."""

import csv
import datetime
import gzip
import io
import json
import unicodedata

import openpyxl
import pytest

from corpus.files.mapping import ColumnMap
from corpus.files.samples import read_samples
from engines.errors import InputError

HEADER = ["question", "reference", "candidate", "label"]
ROWS = [
    ["Why does ice float?", "It is less dense, by 9%; roughly", 'She said "it’s lighter"\nthan water', "correct"],
    ["Where is the café?", "None", "NA", "incorrect"],
    ["Which agent?", "007", "", "incorrect"],
]


def text_of(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


def book_of(sheets, merge=None):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        if merge:
            sheet.merge_cells(merge)
    book.save(out)
    return out.getvalue()


def relabelled(yes, no):
    return [HEADER, *([*row[:3], yes if row[3] == "correct" else no] for row in ROWS)]


def read(path, **columns):
    return [[r.question, *r.references, r.candidate, r.label] for r in read_samples(path, ColumnMap(**columns)).rows]


TABLE = [HEADER, *ROWS]
CLEAN = text_of(TABLE)
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
SAVED = {
    "clean": CLEAN,
    "semicolons": text_of(TABLE, delimiter=";"),
    "tabs": text_of(TABLE, delimiter="\t"),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": text_of(TABLE, delimiter="\t").encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "unix line ends": CLEAN.replace("\r\n", "\n"),
    "old mac line ends": CLEAN.replace("\r\n", "\n").replace("\n", "\r"),
    "title": "Class 4B, spring quiz\n\nExported,today\n" + CLEAN,
    "sep line": "sep=;\n" + text_of(TABLE, delimiter=";"),
    "empty rows": text_of([HEADER, [], ROWS[0], [""] * 4, *ROWS[1:], [], []]),
    "two files joined": text_of([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "spaces after quotes": text_of(TABLE, quoting=csv.QUOTE_ALL, lineterminator=" \n"),
    "synonyms": text_of([[" QUESTION", "Model Answer", "Student_Answer", "Correct?"], *ROWS]),
    "bare answer": text_of([["question", "gold answer", "answer", "label"], *ROWS]),
    "reversed columns": text_of([row[::-1] for row in TABLE]),
    "yes and no": text_of(relabelled("Yes", "no")),
    "true and false": text_of(relabelled("TRUE", "False")),
    "ones and zeros": text_of(relabelled("1.0", "0")),
    "gzip": gzip.compress(CLEAN.encode()),
    "json": json.dumps(RECORDS, indent=2),
    "json under a key": json.dumps({"data": RECORDS}),
    "json lines": "\n\n".join(map(json.dumps, RECORDS)),
    "workbook": book_of({"Answers": relabelled(True, False)}),
    "workbook with notes": book_of(
        {"Notes": [["Read", "me"]], "Answers": [["Quiz"], [], *([None, *r] for r in TABLE)]}
    ),
}


@pytest.mark.parametrize("way", SAVED)
def test_it_gives_the_clean_files_rows(save, way):
    assert read(save(SAVED[way])) == ROWS


def test_a_tsv_without_quoting_keeps_its_quotes(save):
    lines = ["Quality\t#1 String\t#2 String", '1\t"No," he said.\t"It is late.', '0\t"Yes"\tHe agreed."']
    assert read(save("\n".join(lines))) == [
        ["", '"No," he said.', '"It is late.', "correct"],
        ["", '"Yes"', 'He agreed."', "incorrect"],
    ]


def test_utf8_rich_in_symbols_is_not_taken_for_windows_1252(save):
    assert read(save("reference,candidate\nH₂O → H₂ + O₂,H₂O → H₂ + O₂\n")) == [["", *["H₂O → H₂ + O₂"] * 2, ""]]


def test_workbook_cells_read_as_they_were_typed(save):
    rows = [HEADER[:3], ["When?", 1969, 2.5], [None, datetime.date(1969, 7, 20), "#N/A"]]
    assert read(save(book_of({"Answers": rows}, merge="A2:A3"))) == [
        ["When?", "1969", "2.5", ""],
        ["When?", "1969-07-20", "#N/A", ""],
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "The file is empty"),
        ("reference,candidate\na,b\nc,d, and e\n", "Row 3: it has 3 cells, but the header has 2"),
        ('reference,candidate\na,b\nc,"d\ne,f\n', "Row 3: a quote is left open"),
        ("reference,candidate\na,b\n\n,d\n", "Row 4: the reference is blank"),
        ("question,reference,candidate,label\nq,a,one\ntwo,yes\n", "Row 3: it ends before the candidate's column"),
        ("reference,Antwort\na,b\n", 'no column for the candidate among "reference", "Antwort"'),
        ("reference,candidate,Candidate\na,b,c\n", 'Two columns are named "candidate"'),
        ("reference,response,student answer\na,b,c\n", "could each be the candidate"),
        ('{"reference": "a", "candidate": "b"}\n{"reference": }', "Line 2, column 15: not valid JSON"),
        ('{"reference": "a", "candidate": "b"}\n7', "Row 2: expected an object"),
        ('{"reference": "a", "candidate": "\\ud83d"}', "Row 1: a text holds half of a Unicode character"),
        (gzip.compress(CLEAN.encode())[:-12], "unfinished gzip"),
        ("reference,candidate\nВода испаряется,Остаётся соль".encode("cp1251"), 'Save it as "CSV UTF-8"'),
        (b"PAR1 and no more", "Parquet file is damaged"),
        (SAVED["workbook"][:500], "not an .xlsx workbook, or is damaged"),
        (book_of({"4A": TABLE, "4B": TABLE}), 'Sheets "4A", "4B" each hold such a table'),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_an_unclear_file_names_its_cause(save, content, cause):
    with pytest.raises(InputError) as raised:
        read(save(content))
    assert cause in str(raised.value)


def test_the_user_settles_what_is_unclear(save):
    assert read(save(book_of({"4A": TABLE, "4B": TABLE[:2]})), sheet="4b") == ROWS[:1]
    path = save("Titel\nLösung;Antwort;label\na;b;maybe\n")
    assert read(path, reference="lösung", candidate="Antwort", label="-") == [["", "a", "b", ""]]
