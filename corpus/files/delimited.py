"""CSV and its relatives."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from functools import cache, partial

from corpus.files import limits
from corpus.files.cells import unguard
from corpus.files.grid import Grid, Row, row_error

SEPARATORS = ",\t;|"
SPACE_AFTER_LAST_QUOTE = re.compile(r'"(?<!"") +(?=[\r\n]|\Z)')


def delimited_grids(text: str) -> list[Grid]:
    """Offer the text split at each separator; the one that shows a header wins."""
    data = SPACE_AFTER_LAST_QUOTE.sub('"', text).encode()

    @cache
    def has_bare_quotes() -> bool:
        # MRPC and many other TSV files quote nothing, so a cell may begin with a plain ".
        try:
            deque(_reader(data, "\t", bare=False), maxlen=0)
        except csv.Error:
            return True
        return False

    def rows(separator: str) -> Iterator[Row]:
        return _rows(data, separator, bare=separator == "\t" and has_bare_quotes())

    start = text[: limits.MAX_CELL_LENGTH]
    return [Grid(partial(rows, mark)) for mark in SEPARATORS if mark == "," or mark in start]


def _reader(data: bytes, separator: str, bare: bool) -> Iterator[list[str]]:
    return csv.reader(
        io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline=""),
        delimiter=separator,
        quoting=csv.QUOTE_NONE if bare else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,  # Otherwise one unclosed quote swallows the rows below it in silence.
    )


def _rows(data: bytes, separator: str, bare: bool) -> Iterator[Row]:
    number = 0
    try:
        for number, cells in enumerate(_reader(data, separator, bare), 1):
            yield Row(number, [unguard(cell) if cell[:1] == "'" else cell for cell in cells])
    except csv.Error as error:
        cause = (
            f"{limits.too_long()} Is a quote left open?"
            if "field limit" in str(error)
            else 'a quote is left open, or text follows it. Inside a quoted cell, write " as "".'
        )
        raise row_error(number + 1, cause) from error
