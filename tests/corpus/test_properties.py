"""Any text survives being written and read, and any bytes give rows or a message."""

import json
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from corpus.files.cells import clean, guard, unguard
from corpus.files.contents import Contents
from corpus.files.mapping import ColumnMap
from corpus.files.opening import read_grids
from corpus.files.references import join_references
from corpus.files.samples import read_samples
from corpus.files.sources import read_source
from corpus.files.writing import TABLE_SUFFIXES, write_table
from engines.errors import InputError

# Half of the profile's examples, to keep the suite quick.
some = settings(max_examples=settings().max_examples // 2, deadline=None, suppress_health_check=list(HealthCheck))

AWKWARD = [*"\"',;|\t\n\r=+-@[]{} \\", "NA", "007", "é", "東", "_x0041_", "<r>", "</r>", '["a"]', "reference"]
texts = st.one_of(st.text(), st.lists(st.sampled_from(AWKWARD)).map("".join)).map(clean)
samples = st.lists(st.tuples(st.lists(texts.filter(bool), min_size=1, max_size=3, unique=True), texts), max_size=5)

KEYS = "data paragraphs context qas question answers answer text answer_start options reference candidate label"
values = st.recursive(
    st.one_of(st.none(), st.booleans(), st.integers(), st.floats(), st.sampled_from(["A", "a b", "", "\ud800", "\0"])),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=5),
)


def read_or_refuse(path):
    with suppress(InputError):
        contents = Contents()
        read_source(read_grids(path), ColumnMap(), "", contents)
        # All of it can be stored, in PostgreSQL too.
        stored = json.dumps(
            [list(contents.passages), contents.questions, contents.samples], allow_nan=False, ensure_ascii=False
        )
        assert b"\\u0000" not in stored.encode().replace(b"\\\\", b"")


@pytest.mark.parametrize("suffix", TABLE_SUFFIXES)
@some
@given(samples=samples.filter(bool))
def test_what_is_written_is_read_back(tmp_path, suffix, samples):
    path = tmp_path / f"table{suffix}"
    rows = [[join_references(references), candidate, "correct"] for references, candidate in samples]
    write_table(path, ["reference", "candidate", "label"], rows)
    assert [(row.references, row.candidate) for row in read_samples(path).rows] == samples


@some
@given(texts)
def test_a_guard_comes_off_exactly(text):
    assert unguard(guard(text)) == text
    assert not guard(text).startswith(("=", "@"))


@some
@given(st.binary() | texts.map(str.encode))
def test_any_body_gives_rows_or_a_message(save, body):
    read_or_refuse(save(body))
    read_or_refuse(save(b"reference,candidate\n" + body))


@some
@given(values, st.sampled_from(KEYS.split()))
def test_any_json_gives_rows_or_a_message(save, value, key):
    entry = {"question": "q", "answers": [{"text": "b", "answer_start": 2}], key: value}
    for document in (
        value,
        {"data": [{"paragraphs": [{"context": "a b", "qas": [entry]}]}]},
        {"context": "a b", "question": "q", "answer": "A", "options": ["a", "b"], key: value},
        {"reference": "a", "candidate": "b", key: value},
    ):
        read_or_refuse(save(json.dumps(document), "any.json"))


@pytest.mark.parametrize("suffix", [".xlsx", ".parquet"])
@some
@given(st.lists(st.tuples(st.integers(4, 10_000), st.integers(0, 255)), min_size=1, max_size=4))
def test_a_damaged_file_gives_rows_or_a_message(tmp_path, save, suffix, changes):
    whole = tmp_path / f"whole{suffix}"
    if not whole.exists():
        write_table(whole, ["reference", "candidate", "mark"], [["a", "b", 1], ["c", "d", 0]])
    data = bytearray(whole.read_bytes())
    for position, byte in changes:
        data[position % len(data)] = byte
    read_or_refuse(save(bytes(data)))
