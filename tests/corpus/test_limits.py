import gzip
import io
import json

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from corpus.files import limits
from corpus.files.samples import read_samples
from corpus.files.writing import write_table
from corpus.uploads import store_upload
from engines.errors import InputError

HEADER = "reference,candidate\n"


def refused(path, cause):
    with pytest.raises(InputError, match=cause):
        list(read_samples(path).rows)


def test_size_counts_unpacked(save, monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "MAX_MEGABYTES", 1)
    large = (HEADER + "a,b\n" * 300_000).encode()
    write_table(tmp_path / "large.xlsx", ["reference", "candidate"], [["a" * 30_000, "b"]] * 40)
    for path in (save(large), save(gzip.compress(large), "packed.csv.gz"), tmp_path / "large.xlsx"):
        refused(path, "limit of 1 MB")
    with pytest.raises(InputError, match="limit of 1 MB"):
        store_upload(SimpleUploadedFile("large.csv", large))


def test_an_oversized_request_is_refused_by_its_header(api, monkeypatch):
    monkeypatch.setattr(limits, "MAX_MEGABYTES", 1)
    response = api.post("/api/v1/datasets", {"name": "large", "file": SimpleUploadedFile("a.csv", b"a" * 1_200_000)})
    assert response.status_code == 400
    assert response.json()["detail"] == "Multipart form parse error - The file is over the limit of 1 MB."


def test_cell_length(save):
    (row,) = read_samples(save(HEADER + "a," + "b" * limits.MAX_CELL_LENGTH)).rows
    assert len(row.candidate) == limits.MAX_CELL_LENGTH
    for length in (limits.MAX_CELL_LENGTH + 1, 500_000):
        refused(save(HEADER + "a," + "b" * length), "Row 2: a cell is over the limit of 100,000")


@pytest.mark.parametrize("depth", [30, 100_000])
def test_nesting(save, depth):
    refused(
        save('{"reference": "a", "candidate": "b", "x": ' + "[" * depth + "]" * depth + "}"), "nested past the limit"
    )


def test_rows_and_columns(save, monkeypatch):
    refused(save("reference,candidate" + ",x" * 1000 + "\na,b"), "1,000 columns")
    refused(save(json.dumps([{f"key {n}": 1} for n in range(1001)])), "1,000 columns")
    monkeypatch.setattr(limits, "MAX_ROWS", 100)
    assert len(list(read_samples(save(HEADER + "a,b\n" * 100)).rows)) == 100
    refused(save(HEADER + "a,b\n" * 101), "100 rows")


def test_a_stray_cell_far_from_the_table(save):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["reference", "candidate"])
    book.active["ZZ1000000"] = "oops"
    book.save(out)
    refused(save(out.getvalue()), "30,000,000 cells")
