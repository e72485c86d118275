"""What can be told about English text without a model: its phrases, its facts, and what an edit changed."""

import re
from collections import Counter
from collections.abc import Callable
from difflib import SequenceMatcher
from itertools import pairwise

from engines.lexical import tokens, words
from engines.sentences import ABBREVIATION, sentence_at, sentences

FUNCTION_WORDS = frozenset(
    """a an the this that these those some any each every all both either other another such own same i you he she it
    we they me him her us them my your his its our their who whom whose which what when where why how there here
    is are was were be been being am has have had having do does did can could may might must shall should will would
    and or but nor so yet if then than because although though while whereas whether as also too very just only even
    of in on at to for from by with within without into onto upon about over under between among through throughout
    during before after since until against across along around toward towards via per up down out off not no
    well however more most s""".split()  # noqa: SIM905
)
NEGATIONS = re.compile(r"\b(?:not|no|never|none|neither|nor|cannot|without|nothing|nobody)\b|n['’]t\b", re.IGNORECASE)
NUMBER_WORDS = "two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
UNITS = frozenset("mile kilometre kilometer km metre meter foot feet inch pound kilogram ton acre hectare".split())  # noqa: SIM905
_OPENERS = frozenset("and or but that which who because if when while in on at for from by with between".split())  # noqa: SIM905
YES_OR_NO = re.compile(r"(?:is|are|was|were|do|does|did|can|could|has|have|will|would)\b(?!.* or )", re.IGNORECASE)
_ASIDE = re.compile(r",? (?:such as|including|for example|for instance|e\.g\.)[^;]*|\([^)]*")
WORD = re.compile(r"\w+(?:['’-]\w+)*")


def phrase_spans(text: str) -> list[tuple[int, int]]:
    """Runs of three or more words, each ending at punctuation or before a word that opens another phrase."""
    runs: list[list[re.Match[str]]] = []
    for word in WORD.finditer(text):
        joined = runs and text[runs[-1][-1].end() : word.start()] == " "
        if not joined or (len(runs[-1]) >= 3 and word[0] in _OPENERS):
            runs.append([])
        runs[-1].append(word)
    return [(run[0].start(), run[-1].end()) for run in runs if len(run) >= 3]


def is_aside(text: str, at: int) -> bool:
    """Whether this place lies in brackets or among examples, which an answer can do without."""
    start, end = sentence_at(text, at)
    return any(aside.start() <= at < aside.end() for aside in _ASIDE.finditer(text, start, end))


def is_quoted(text: str, at: int) -> bool:
    """Whether this place lies in what may be a title, whose words must stay."""
    return any(title.start() < at < title.end() for title in re.finditer(r'["“][A-Z][^"”]*["”]', text))


def root(word: str) -> str:
    """A word without its inflection, so that "putting" meets "puts"."""
    bare = re.sub(r"(?<=\w\w)(?:ies|ied|ing|ed|es|(?<!s)s|e|y)$", "", word)
    return re.sub(r"([^\W\d])\1$", r"\1", bare)


def stems(text: str) -> list[str]:
    """The content words, cut short so that "formulating" meets "formulation"."""
    return [root(word)[:5] for word in tokens(text) if word not in FUNCTION_WORDS]


def is_slight(reference: str, candidate: str) -> bool:
    """Whether fewer than two words differ, or articles alone."""
    return changed_words(reference, candidate, tokens) < 2 or not changed_words(reference, candidate)


def changed_words(reference: str, candidate: str, split: Callable[[str], list[str]] = words) -> int:
    """How many words were replaced, added or removed. Case, punctuation and spacing do not count."""
    old, new = split(reference), split(candidate)
    runs = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return sum(max(i2 - i1, j2 - j1) for _, i1, i2, j1, j2 in runs if "".join(old[i1:i2]) != "".join(new[j1:j2]))


def replaced_runs(old: str, new: str) -> list[tuple[str, int, int, int, int]]:
    """difflib's opcodes for the runs of `WORD`s that differ, whatever their case."""
    left, right = ([word.lower() for word in WORD.findall(text)] for text in (old, new))
    return [code for code in SequenceMatcher(None, left, right, autojunk=False).get_opcodes() if code[0] != "equal"]


def names(text: str) -> set[str]:
    """The capitalised words that do not open a sentence."""
    found = [word for sentence in sentences(text) for word in WORD.findall(sentence)[1:] if word[0].isupper()]
    return _singulars(" ".join(found)) - FUNCTION_WORDS


def quantities(text: str) -> set[str]:
    """The numbers and units of length and weight, which translation likes to convert without the arithmetic."""
    spelled = {word: str(value) for value, word in enumerate(NUMBER_WORDS, 2)}
    found = {spelled.get(word, word.removesuffix("s")) for word in tokens(text)}
    return {word for word in found if word[-1:].isdigit() or word in UNITS}


def keeps_facts(reference: str, candidate: str, known: str = "") -> bool:
    """Whether both have the same names, numbers and negation. A new name may come from `known`.

    NLI models pass a misspelt name or a changed unit, so these are compared as text.
    """
    return (
        names(reference) <= _singulars(candidate)
        and names(candidate) <= _singulars(f"{reference} {known}")
        and quantities(reference) == quantities(candidate)
        and bool(NEGATIONS.search(reference)) == bool(NEGATIONS.search(candidate))
    )


def is_degenerate(candidate: str, reference: str) -> bool:
    """Empty, garbled, looping or runaway text."""
    found, expected = tokens(candidate), tokens(reference)
    if not found or len(found) > 3 * len(expected) + 20:
        return True
    if any(mark in candidate and mark not in reference for mark in ("\ufffd", "\0", "<extra_id", "_")):
        return True
    if _unbalanced(candidate) and not _unbalanced(reference):
        return True
    return _repeats(found) > _repeats(expected) + len(found) // 25


def styled_like(reference: str, candidate: str, known: str = "") -> str:
    """Give the candidate the reference's first-letter case and final stop, so that neither betrays its label.

    A name that the reference or `known` has keeps its capital.
    """
    candidate = re.sub(r"[ \t]+", " ", candidate).strip().strip(":;,• ")
    first = WORD.match(candidate)
    if first and reference[:1].isupper() and first[0].islower():
        candidate = candidate[0].upper() + candidate[1:]
    elif first and reference[:1].islower() and first[0].istitle() and first[0] != "I":
        is_name = first[0].lower() not in FUNCTION_WORDS and (
            first[0] in reference or _singulars(first[0]) <= names(known)
        )
        candidate = candidate if is_name else candidate[0].lower() + candidate[1:]
    if reference.endswith("."):
        return candidate + "." if candidate[-1:].isalnum() else candidate
    return candidate if ABBREVIATION.search(candidate[-8:]) else candidate.removesuffix(".")


def _singulars(text: str) -> set[str]:
    return {word if word in FUNCTION_WORDS else word.removesuffix("s") for word in tokens(text)}


def _unbalanced(text: str) -> bool:
    return text.count("(") != text.count(")") or sum(map(text.count, '"“”')) % 2 == 1


def _repeats(found: list[str]) -> int:
    doubled = sum(left == right for left, right in pairwise(found))
    pairs = Counter(pair for pair in pairwise(found) if not FUNCTION_WORDS.intersection(pair))
    runs = Counter(zip(found, found[1:], found[2:], found[3:], strict=False))
    return doubled + pairs.total() - len(pairs) + runs.total() - len(runs)
