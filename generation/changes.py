"""A rewording, taken apart into changes that can each be made alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engines.lexical import tokens
from generation.wording import WORD, replaced_runs, root

# Grammar and filler, which a rewording may add or drop.
GLUE = frozenset(
    """a an the of s that which who is are was were be been being has have had do does did it its they their there
    in on at to for from by with as into upon due order itself also thereof""".split()  # noqa: SIM905
)
# Runs of differing words that are at most this far apart may be one change: "high ozone levels", turned round.
REACH = 3
_OWNER = r"(?:the )?[A-Z][a-z]+(?: [A-Z][a-z]+)*"
_PHRASE_END = r"(?=[,.;)]|$| (?:in|on|for|by|with|from|to|at|as|is|are|was|were)\b)"
_OF_A_THING = re.compile(rf"\bthe ([a-z]+) of ([a-z]+[^s\W]){_PHRASE_END}")
_OF_A_NAME = re.compile(rf"\bthe ([a-z]+) of ({_OWNER})(?<!s){_PHRASE_END}")
_POSSESSIVE = re.compile(rf"(?<![\w-])({_OWNER}|the [a-z]+)'s ([a-z]+(?: [a-z]+)??){_PHRASE_END}")


@dataclass(frozen=True, order=True)
class Change:
    start: int
    end: int
    text: str


def apply(text: str, changes: Sequence[Change]) -> str:
    for change in sorted(changes, reverse=True):
        text = text[: change.start] + change.text + text[change.end :]
    return text


def with_article(text: str, change: Change) -> Change:
    """The change, widened where "a" or "an" before it no longer suits."""
    article = re.search(r"\b([Aa])n? $", text[: change.start])
    if not article or not change.text[:1].isalpha():
        return change
    vowel = re.match(r"(?!uni(?![mn])|us[eua]|uti|eu|one)[aeiou]|hour|hon", change.text, re.IGNORECASE)
    suited = f"{article[1]}{'n' if vowel else ''} "
    return change if suited == article[0] else Change(article.start(), change.end, suited + change.text)


def in_place(text: str, change: Change, neighbours: int) -> tuple[str, str]:
    """The old phrase and the new, each with this many words on either side."""
    before = re.findall(r"\S+\s*", text[: change.start])[-neighbours:] if neighbours else []
    after = re.findall(r"\s*\S+", text[change.end :])[:neighbours]
    old, new = ("".join([*before, phrase, *after]).strip() for phrase in (text[change.start : change.end], change.text))
    return old, new


def substance(text: str) -> list[str]:
    """The words that carry meaning, without their endings."""
    return [root(word) for word in tokens(text) if word not in GLUE]


def traded(old: str, new: str) -> tuple[set[str], set[str]]:
    """The substance that is lost, and that is gained."""
    before, after = set(substance(old)), set(substance(new))
    return before - after, after - before


def replacements(reference: str, rewording: str) -> Iterator[Change]:
    """Each run of words that gave way to another; word for word where both runs are as long."""
    old, new = list(WORD.finditer(reference)), list(WORD.finditer(rewording))
    for tag, i1, i2, j1, j2 in replaced_runs(reference, rewording):
        if tag == "replace":
            left, right = old[i1:i2], new[j1:j2]
            if len(left) == len(right) and all(word[0] not in GLUE for word in (*left, *right)):
                yield from (Change(*word.span(), other[0]) for word, other in zip(left, right, strict=True))
            else:
                yield Change(left[0].start(), left[-1].end(), rewording[right[0].start() : right[-1].end()])


def rearrangements(reference: str, rewording: str) -> Iterator[Change]:
    """Each stretch that has the same substance in both, with other glue or in another order."""
    old, new = list(WORD.finditer(reference)), list(WORD.finditer(rewording))
    runs = replaced_runs(reference, rewording)
    at = 0
    while at < len(runs):
        _, i1, _, j1, _ = runs[at]
        for last in range(at, min(at + 3, len(runs))):
            if last > at and runs[last][1] - runs[last - 1][2] > REACH:
                break
            # At the very start the next word comes along, because its capital may have moved.
            extra = int(i1 == 0 and runs[last][2] < len(old) and runs[last][4] < len(new))
            start, end = _stretch(old, i1, runs[last][2] + extra)
            text = rewording[slice(*_stretch(new, j1, runs[last][4] + extra))]
            if sorted(substance(reference[start:end])) == sorted(substance(text)):
                yield Change(start, end, text)
                at = last
                break
        at += 1


def inversions(text: str) -> Iterator[Change]:
    """Each short "the control of sleep" as "sleep control", and each "Libya's coast" as "the coast of Libya"."""
    for match in _OF_A_THING.finditer(text):
        yield Change(*match.span(), f"{match[2]} {match[1]}")
    for match in _OF_A_NAME.finditer(text):
        yield Change(*match.span(), f"{match[2]}'s {match[1]}")
    for match in _POSSESSIVE.finditer(text):
        yield Change(*match.span(), f"the {match[2]} of {match[1]}")


def _stretch(words: list[re.Match[str]], first: int, last: int) -> tuple[int, int]:
    """All that lies between the words before `first` and from `last` on, with its spaces and commas."""
    if not words:
        return 0, 0
    return words[first - 1].end() if first else words[0].start(), words[last].start() if last < len(words) else words[
        -1
    ].end()
