"""Reference answers: several in a cell, and their places in a passage."""

import ast
import json
import re
import warnings
from contextlib import suppress
from typing import Any

from corpus.files.cells import cell_text, plain
from engines.errors import InputError

LIST_OF_TEXTS = re.compile(r"""\[\s*["'].*["']\s*\]""", re.DOTALL)


def split_references(cell: Any, separator: str = "") -> list[tuple[str, int | None]]:
    """Return a cell's references, each with the offset that its source claims, if any."""
    if isinstance(cell, dict | list):
        return [(text, offset) for text, offset in _structured(plain(cell)) if text]
    text = cell_text(cell)
    parts = _as_list(text) or (text.split(separator) if separator else [text])
    return [(part, None) for part in map(cell_text, parts) if part]


def join_references(texts: list[str]) -> str:
    """Write references in one cell, so that `split_references` gives them back."""
    if len(texts) == 1 and texts[0] != "[]" and not _as_list(texts[0]):
        return texts[0]
    return json.dumps(texts, ensure_ascii=False)


def locate(context: str, text: str, near: int | None = None) -> int | None:
    """Find a reference in its passage: closest to a claimed offset, or else as whole words."""
    if near is not None and near >= 0:
        near = min(near, len(context))
        places = (context.find(text, near), context.rfind(text, 0, near + len(text)))
        return min((at for at in places if at >= 0), key=lambda at: abs(at - near), default=None)
    at = context.find(text)
    while at >= 0:
        end = at + len(text)
        if not (context[at - 1 : at].isalnum() or context[end : end + 1].isalnum()):
            return at
        at = context.find(text, end)
    return None


def _as_list(text: str) -> list[str] | None:
    """Read a list of texts as JSON or pandas writes it. "[1, 2]" is an answer, not a list."""
    if LIST_OF_TEXTS.fullmatch(text):
        for parse in (json.loads, ast.literal_eval):
            faults = (ValueError, SyntaxError, TypeError, RecursionError, MemoryError)
            with suppress(*faults), warnings.catch_warnings(action="ignore"):
                value = parse(text)
                if isinstance(value, list) and all(isinstance(item, str) for item in value):
                    return value
    return None


def _structured(value: Any) -> list[tuple[str, int | None]]:
    if isinstance(value, list):
        return [reference for item in value for reference in _structured(item)]
    if not isinstance(value, dict):
        return [(cell_text(value), None)]
    if "text" not in value:
        raise InputError('a reference must be a text, a list of texts or an object with "text".')
    texts, starts = value["text"], value.get("answer_start", value.get("offset"))
    if not isinstance(texts, list):
        texts, starts = [texts], [starts]
    if not isinstance(starts, list) or len(starts) != len(texts):
        starts = [None] * len(texts)
    return [
        (cell_text(text), start if isinstance(start, int) else None) for text, start in zip(texts, starts, strict=True)
    ]
