"""Formats that name their own columns: JSON, JSON Lines and Parquet."""

import json
import re
from collections.abc import Iterator
from typing import Any

from corpus.files import limits
from corpus.files.grid import Grid, Row, row_error
from engines.errors import InputError

NOT_SPACE = re.compile(r"\S")


def json_grid(text: str) -> Grid:
    """Read a list of objects, an object that holds one, or one object after another."""
    records = list(_values(text))
    about: dict[str, Any] = {}
    if len(records) == 1:
        document = records[0][1]
        if key := _key_of_rows(document):
            about, document = document, document.pop(key)
        if isinstance(document, list):
            records = list(enumerate(document, 1))

    names: dict[str, Any] = {}
    for number, record in records:
        if not isinstance(record, dict):
            raise row_error(number, 'expected an object such as {"reference": "…"}.')
        names |= record
    limits.check_shape(len(records), len(names))

    def rows() -> Iterator[Row]:
        return (Row(number, [record.get(name) for name in names]) for number, record in records)

    return Grid(rows, names=list(names), about=about)


def _key_of_rows(document: Any) -> str | None:
    if not isinstance(document, dict):
        return None
    keys = ("data", "rows", "samples", "records", "items")
    return next((key for key in keys if isinstance(document.get(key), list)), None)


def _values(text: str) -> Iterator[tuple[int, Any]]:
    """Yield each top-level value with the line on which it starts."""
    decoder = json.JSONDecoder(strict=False)
    line, start, end = 1, 0, 0
    while found := NOT_SPACE.search(text, end):
        line += text.count("\n", start, found.start())
        start = found.start()
        limits.check_shape(line - 1, 0)
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise InputError(f"Line {error.lineno}, column {error.colno}: not valid JSON ({error.msg}).") from error
        except RecursionError as error:
            raise row_error(line, limits.too_deep()) from error
        except ValueError as error:
            raise row_error(line, "a number has too many digits.") from error
        yield line, value


def parquet_grid(data: bytes) -> Grid:
    import pyarrow as pa
    import pyarrow.parquet as pq

    faults = (pa.ArrowException, OSError, ValueError, OverflowError)
    damaged = InputError("The Parquet file is damaged or cut short.")
    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        names, facts = file.schema_arrow.names, file.metadata
        limits.check_shape(facts.num_rows, len(names))
        groups = map(facts.row_group, range(facts.num_row_groups))
        limits.check_size(sum(group.total_byte_size for group in groups))
    except faults as error:
        raise damaged from error

    def rows() -> Iterator[Row]:
        number = 0
        try:
            for batch in file.iter_batches(batch_size=1000):
                for cells in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                    number += 1
                    yield Row(number, list(cells))
        except faults as error:
            raise damaged from error

    return Grid(rows, names=names)
