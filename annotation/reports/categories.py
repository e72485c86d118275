"""From the words in a table's cells to categories: "Yes", "yes " and 1 are one, and "n/a" is none."""

from collections.abc import Collection

from annotation.statistics.consensus import DOUBTFUL
from corpus.files.cells import listed
from corpus.files.labels import known_label, label_key
from engines.errors import InputError

MAX_CATEGORIES = 50
MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "\\n", "-", "–", "—", "."}
DOUBTS = {DOUBTFUL, "doubt", "unsure", "not sure", "uncertain", "unclear", "maybe", "don't know", "don’t know", "?"}
# Beside yes and no these mean "no verdict"; on another scale they may be categories.
NO_VERDICT = {"none", "skip", "skipped", "missing"}


def categories(used: Collection[tuple[str, str]]) -> dict[str, str]:
    """Map each text in (validator, text) pairs to its category, which is blank for a missing label."""
    keys = {text: label_key(text) for _, text in used}
    words = set(keys.values()) - MISSING - DOUBTS
    meaning = dict.fromkeys(MISSING, "") | dict.fromkeys(DOUBTS, DOUBTFUL)
    if _are_verdicts(words - NO_VERDICT, {(validator, keys[text]) for validator, text in used}):
        meaning |= {word: known_label(word) or "" for word in words}
    elif len(words) > MAX_CATEGORIES:
        raise InputError(
            f"There are {len(words):,} different labels, such as {listed(sorted(words), 3)}, and the limit is "
            f"{MAX_CATEGORIES}. Choose the right column (--label-column, or --validators for one column each)."
        )
    else:
        _check_spellings(words)
    return {text: meaning.get(key, key) for text, key in keys.items()}


def stray_labels(found: Collection[str]) -> list[str]:
    """A warning, if there are labels beside yes and no: they may be slips of the hand."""
    words = set(found) - {"", DOUBTFUL}
    known = {word for word in words if len(word) > 1 and known_label(word)}
    if len(known) < 2 or known == words:
        return []
    return [f"Beside {listed(sorted(known))}, these count as labels of their own: {listed(sorted(words - known))}."]


def _check_spellings(words: set[str]) -> None:
    """Beside a third label, "yes" and "1" would count as a disagreement."""
    others = sorted(word for word in words - NO_VERDICT if not known_label(word))
    for label in ("correct", "incorrect"):
        alike = sorted(word for word in words if known_label(word) == label)
        if others and len(alike) > 1 and max(map(len, alike)) > 1:
            raise InputError(
                f"The labels {listed(alike)} may mean the same or not, as the file also has {listed(others, 3)}. "
                "Correct that label, or write each one in one way."
            )


def _are_verdicts(words: set[str], used: set[tuple[str, str]]) -> bool:
    # Someone who writes both F and N means two things by them, though each alone could mean "incorrect".
    letters = [(validator, known_label(key)) for validator, key in used if len(key) == 1 and key in words]
    return bool(words) and all(map(known_label, words)) and len(letters) == len(set(letters))
