"""From a path to grids. The content decides the format, since names are often wrong."""

import gzip
import re
import zlib
from pathlib import Path

from corpus.files import limits
from corpus.files.delimited import delimited_grids
from corpus.files.grid import Grid
from corpus.files.records import json_grid, parquet_grid
from engines.errors import InputError

STARTS_AS_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*[{\]])')
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")


def read_grids(path: Path) -> list[Grid]:
    data = _read_bytes(path)
    if data.startswith(b"PK\x03\x04"):
        from corpus.files.workbook import workbook_grids

        return workbook_grids(data)
    if data.startswith(b"PAR1"):
        return [parquet_grid(data)]
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("This is an old .xls or password-protected file. Save it as plain .xlsx.")
    text = _decode(data)
    del data
    if STARTS_AS_JSON.match(text) or path.name.lower().removesuffix(".gz").endswith(JSON_SUFFIXES):
        return [json_grid(text)]
    return delimited_grids(text)


def _read_bytes(path: Path) -> bytes:
    try:
        limits.check_size(path.stat().st_size)
        with path.open("rb") as file:
            packed = file.peek(2).startswith(b"\x1f\x8b")
            data = (gzip.GzipFile(fileobj=file) if packed else file).read(limits.max_bytes() + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path.name} is a damaged or unfinished gzip file.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    limits.check_size(len(data))
    return data


def _decode(data: bytes) -> str:
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "utf_16_le", "cp1252"], preemptive_behaviour=False).best()
    if match is None:
        raise InputError(
            'The file is not text in UTF-8, UTF-16 or Windows-1252, nor .xlsx or Parquet. Save it as "CSV UTF-8".'
        )
    return str(match)
