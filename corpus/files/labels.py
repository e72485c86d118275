"""From the words and marks that people write to `correct` and `incorrect`."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from corpus.files.cells import clean, quoted
from corpus.files.mapping import ColumnMap
from engines.errors import InputError

WORDS = {
    "correct": "correct,right,yes,y,true,t,1,pass,positive,equivalent,paraphrase,✓,✔",
    "incorrect": "incorrect,wrong,no,n,false,f,0,fail,negative,not correct,not equivalent,not paraphrase,✗,✘",
}
KNOWN = {word: label for label, words in WORDS.items() for word in words.split(",")}
NUMBER = re.compile(r"[+-]?(?:\d+(?:[.,]\d+)?|\.\d+)(?:[eE][+-]?\d{1,2})?")


def known_label(text: str) -> str | None:
    """Return the label that a usual word stands for, such as yes, FALSE or 1."""
    return KNOWN.get(label_key(text))


def label_reader(column_map: ColumnMap) -> Callable[[str], str]:
    """Return a function from a cell's text to its label, which is blank for a blank cell."""
    correct, incorrect = _keys(column_map.correct), _keys(column_map.incorrect)
    if both := correct & incorrect:
        raise InputError(f"{quoted(min(both))} is listed as both correct and incorrect.")
    given = dict.fromkeys(correct, "correct") | dict.fromkeys(incorrect, "incorrect")
    # On a scale that the user describes, 1 may be the lowest mark and F a grade.
    known = {word: label for word, label in KNOWN.items() if len(word) > 1} if given else KNOWN

    @lru_cache(maxsize=1024)
    def read(text: str) -> str:
        key = label_key(text)
        if key in given or not text:
            return given.get(key, "")
        if column_map.pass_mark is not None and (mark := _number(text)) is not None:
            return "correct" if mark >= column_map.pass_mark else "incorrect"
        if key in known:
            return known[key]
        advice = "Give a pass mark (--pass-mark), or list" if NUMBER.fullmatch(text) else "List"
        raise InputError(
            f"the label {quoted(text)} is neither correct nor incorrect. "
            f"{advice} the values that mean each (--correct, --incorrect)."
        )

    return read


def _number(text: str) -> float | None:
    text = unicodedata.normalize("NFKC", text)
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text) else None


def label_key(text: str) -> str:
    """Make "Yes " and "yes" the same label, and "1.0" and "1"."""
    if (number := _number(text.strip())) is not None:
        return f"{number:.15g}"
    words = unicodedata.normalize("NFKC", text).casefold().replace("_", " ").split()
    return " ".join(words).removesuffix(".") or text.strip()


def _keys(values: str) -> set[str]:
    return {label_key(value) for value in clean(values).split(",") if value.strip()}
