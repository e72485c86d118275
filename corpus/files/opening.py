"""From a path to grids. The content decides the format, since names are often wrong."""

import gzip
import math
import re
import zlib
from pathlib import Path

from corpus.files import limits
from corpus.files.delimited import delimited_grids
from corpus.files.grid import Grid
from corpus.files.records import json_grid, parquet_grid
from engines.errors import InputError

STARTS_AS_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*[{\]])')
ENCODINGS = ["utf_16", "utf_8", "cp1252"]  # UTF-16 is taken only behind its byte-order mark.
MOST_GIBBERISH = 0.2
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

    # Left to rank them, the library reads UTF-8 that is rich in symbols (H₂O → H₂) as Windows-1252.
    matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    match = min(matches, key=lambda match: ENCODINGS.index(match.encoding), default=None)
    if match is None or b"\0" in data[:2] or (match.encoding == "cp1252" and match.chaos > MOST_GIBBERISH):
        raise InputError(
            'The file is not .xlsx, Parquet, or text in UTF-8, UTF-16 or Windows-1252. Save it as "CSV UTF-8".'
        )
    return str(match)
