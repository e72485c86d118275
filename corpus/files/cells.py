"""One cell of a table, as text that any database can store."""

import datetime
import json
import math
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from corpus.files import limits
from engines.errors import InputError

SURROGATE = re.compile("[\ud800-\udfff]")
# What a spreadsheet would run, behind any number of guards. A signed number is harmless.
FORMULA = re.compile(r"'*(?![+-]\d+(?:\.\d+)?\Z)[=+\-@\t\r]")


class _Absent(str):
    pass


ABSENT = _Absent()  # Blank, and stands for a cell beyond the end of a short row.


def clean(text: str) -> str:
    """Give the same text for every way of saving it: accents, line ends, padding."""
    if len(text) > limits.MAX_CELL_LENGTH:
        raise limits.too_long()
    if "\0" in text:
        text = text.replace("\0", "")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii():
        if SURROGATE.search(text):
            raise InputError("a text holds half of a Unicode character (a lone surrogate).")
        text = unicodedata.normalize("NFC", text)
    return text.strip()


def cell_text(cell: Any) -> str:
    """Show a cell as its author saw it: 7 and not 7.0, a day without its midnight."""
    if isinstance(cell, str):
        return clean(cell) if cell else ""
    if cell is None:
        return ""
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, float):
        return "" if math.isnan(cell) else f"{cell:.15g}"
    if isinstance(cell, list | tuple | dict):
        return clean(json.dumps(plain(cell), ensure_ascii=False))
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return cell.date().isoformat()
    if isinstance(cell, bytes):
        return clean(cell.decode(errors="replace"))
    return clean(str(cell))


def plain(value: Any, depth: int = 0) -> Any:
    """Return a value made only of what JSON, and so a JSON column, can hold."""
    if depth > limits.MAX_NESTING:
        raise limits.too_deep()
    if isinstance(value, list | tuple):
        return [plain(item, depth + 1) for item in value]
    if isinstance(value, dict):
        return {cell_text(key): plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, int) else cell_text(value)


def is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and (not cell or cell.isspace()))


def guard(text: str) -> str:
    """Keep a spreadsheet from running a CSV cell as a formula. `unguard` undoes it exactly."""
    return "'" + text if FORMULA.match(text) else text


def unguard(text: str) -> str:
    return text[1:] if text[:1] == "'" and FORMULA.match(text) else text


def unique_names(cells: Iterable[Any]) -> list[str]:
    """Name every column, and no two alike."""
    names: dict[str, None] = {}
    for position, cell in enumerate(cells, 1):
        name = stem = cell_text(cell) or f"column {position}"
        copy = 1
        while name in names:
            copy += 1
            name = f"{stem} ({copy})"
        names[name] = None
    return list(names)


def quoted(text: str) -> str:
    """Quote a user's text in a one-line message."""
    line = "".join(c if c.isprintable() else " " for c in text[:60])
    return f'"{line}{"…" if len(text) > 60 else ""}"'


def listed(texts: Iterable[str], most: int = 12) -> str:
    items = list(texts)
    return ", ".join(map(quoted, items[:most])) + (", …" if len(items) > most else "")
