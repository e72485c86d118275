"""Small edits that should make a text wrong. Each function lists all that it can find; screening sorts them out."""

import re
from collections.abc import Iterator
from itertools import combinations
from random import Random

from engines.lexical import contains
from engines.sentences import sentence_spans
from generation.changes import Change, apply, with_article
from generation.lexicon import OPPOSITES, SIBLINGS
from generation.wording import FUNCTION_WORDS, NUMBER_WORDS, WORD, stems

Edit = tuple[Change, ...]

ORDINALS = "second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split()  # noqa: SIM905
_NUMBER = re.compile(r"(?<![\w.,:/-])(\d{1,3}(?:,\d{3}){1,4}|\d{1,12})(\.\d+)?(st|nd|rd|th|s)?(?![\w:/]|[.,]\d)")
_CAPITALISED = re.compile(r"\b[A-ZÀ-Ý][\w-]+(?: (?:(?:of|de|von|van|[A-Z]\.) )?[A-ZÀ-Ý][\w-]+)*")
_AUXILIARY = re.compile(
    r"\b(?:is|are|was|were|can|could|will|would|should|must|(?:has|have|had)(?= been| \w+ed\b))(?= (?!only|also))"
)
# "Never" goes before any verb, where "did not" would need its infinitive.
_PAST = re.compile(
    r"\b(?:[a-z]{3,}ed|went|took|made|became|gave|led|began|found|held|wrote|sent|kept|met|built|brought|lost|won)"
    r"(?= (?:(?:the|an?|to|his|her|its|their|it|them)\b|[A-Z]))"
)
# An answer that opens with a purpose or a means: "to save fuel", "by burning coal".
_OPENING_VERB = re.compile(r"(?:[Tt]o (?=[a-z]+ (?:the|an?|their|its|his)\b)|[Bb]y (?=[a-z]{3,}ing ))")
_OPENING_LINK = re.compile(
    r"(?:because|due|to|by|through|via|as|for|from|with|in|on|at|during|after|before|when|if|[a-z]{3,}ing(?= ))\b",
    re.IGNORECASE,
)
_UNDONE = {"cannot": "can", "can't": "can", "won't": "will", "never": "always", "no longer": "still", "no": "some"}
_NEGATED = re.compile(r"\b(?:cannot|can't|won't|never|no longer|no)\b|n't\b| not\b(?! only)")
_NOUN_PHRASE = re.compile(
    r"(?:^|(?<=, )|(?<='s )|\b(?:[Tt]he|[Aa]n?|of|in|on|for|by|with|from|as|and|or|his|her|its|their|own) )"
    r"(?=((?:[a-z-]+ ){0,2}?[a-z-]+)"
    r"(?:[,.;]|$| (?:and|or|of|in|on|for|by|with|from|to|that|which|is|are|was|were|can|such|as)\b))"
)
_LIST_GLUE = re.compile(r",|\b(?:and|or|as well as)\b")


def numbers(text: str, context: str, random: Random) -> Iterator[Edit]:
    for match in _NUMBER.finditer(text):
        digits, decimals, suffix = match[1], match[2] or "", match[3] or ""
        value = int(digits.replace(",", ""))
        if 1000 <= value <= 2100 and "," not in digits:
            shift = random.randint(2, 4) * 10 if suffix == "s" else random.randint(6, 30)
            new = value - shift if value > 1990 or random.random() < 0.5 else value + shift
        elif value <= 31:
            new = random.choice([n for n in range(max(2, value - 8), min(value + 9, 29)) if abs(n - value) > 1])
        else:
            # Far enough to be wrong after "about", as round as before, and a percentage stays under 100.
            step = 10 ** max(0, len(str(value)) - len(str(value).rstrip("0")) - 1)
            new = round(value * random.choice((0.4, 0.6) if value <= 100 else (0.4, 0.6, 1.6, 2)) / step) * step
        if suffix not in ("", "s"):
            suffix = "th" if new % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(new % 10, "th")
        yield (Change(*match.span(), f"{new:{',' if ',' in digits else ''}}{decimals}{suffix}"),)
    for word in WORD.finditer(text):
        for series in (NUMBER_WORDS, ORDINALS, ["hundreds", "thousands", "millions"], ["million", "billion"]):
            if word[0].lower() in series:
                at = series.index(word[0].lower())
                near = [other for other in series[max(0, at - 2) : at + 3] if not contains(text, other)]
                yield from ((_replace(word, other),) for other in random.sample(near, min(1, len(near))))


def negations(text: str, context: str, random: Random) -> Iterator[Edit]:
    if (match := _OPENING_VERB.match(text)) and not _NEGATED.search(text):
        opening = "not to " if match[0].lower() == "to " else "by not "
        yield (Change(*match.span(), opening.capitalize() if match[0].istitle() else opening),)
    for start, end in sentence_spans(text):
        if negated := list(_NEGATED.finditer(text, start, end)):
            yield from ((Change(*match.span(), _UNDONE.get(match[0], "")),) for match in negated)
        elif match := _AUXILIARY.search(text, start, end):
            yield (Change(*match.span(), "cannot" if match[0] == "can" else f"{match[0]} not"),)
        else:
            yield from ((Change(*match.span(), f"never {match[0]}"),) for match in _PAST.finditer(text, start, end))


def negated_openings(text: str) -> Iterator[Edit]:
    """An answer that gives a cause, a means, a time or a place can be denied as a whole."""
    if (match := _OPENING_LINK.match(text)) and not _NEGATED.search(text):
        yield (Change(*match.span(), f"{'Not' if match[0].istitle() else 'not'} {match[0].lower()}"),)


def antonyms(text: str, context: str, random: Random) -> Iterator[Edit]:
    in_names = {at for name in name_spans(text) for at in range(*name)}
    for word in WORD.finditer(text):
        # "Most people" has no opposite in "least people", and "hot or cold" none in "cold or cold".
        quantifies = word[0].lower() == "most" and not text[: word.start()].endswith(("the ", "'s "))
        around = text[max(0, word.start() - 20) : word.end() + 20]
        if word.start() not in in_names and not quantifies:
            for opposite in OPPOSITES.get(word[0].lower(), []):
                if not contains(around, opposite):
                    yield (_replace(word, opposite),)


def entities(text: str, context: str, random: Random) -> Iterator[Edit]:
    """A name gives way to one of its kind, or to another of the passage's that has the same shape."""
    found = dict.fromkeys((_shape(context, span), context[slice(*span)]) for span in name_spans(context))
    own = set(stems(text))
    others = [(shape, other) for shape, other in found if other not in SIBLINGS and own.isdisjoint(stems(other))]
    for span in name_spans(text):
        name = text[slice(*span)]
        if not any(word in SIBLINGS for word in name.split()):
            alike = [other for shape, other in others if shape == _shape(text, span)]
            yield from ((Change(*span, other),) for other in random.sample(alike, min(3, len(alike))))
    for word in WORD.finditer(text):
        # One that the passage mentions may be just as right.
        fresh = [other for other in SIBLINGS.get(word[0], []) if other not in text and other not in context]
        yield from ((Change(*word.span(), other),) for other in random.sample(fresh, min(2, len(fresh))))


def swaps(text: str, context: str, random: Random) -> Iterator[Edit]:
    """Two names, numbers or opposites trade places. Items of one list may do so harmlessly, and are left alone."""
    found = list(WORD.finditer(text))
    pairs = [pair for pair in combinations(name_spans(text), 2) if _shape(text, pair[0]) == _shape(text, pair[1])]
    pairs += [(a.span(), b.span()) for a, b in combinations(_NUMBER.finditer(text), 2) if len(a[0]) == len(b[0])]
    opposed = [word for word in found if word[0] in OPPOSITES]
    pairs += [(a.span(), b.span()) for a, b in combinations(opposed, 2) if b[0] in OPPOSITES[a[0]]]
    for first, second in pairs:
        if second[0] - first[1] >= 120:
            continue
        between = text[first[1] : second[0]]
        left, right = text[slice(*first)], text[slice(*second)]
        related = re.search(r"\b[a-z]{2,}\b", re.sub(r"\bthe\b", "", _LIST_GLUE.sub("", between)))
        if left != right and related and not _LIST_GLUE.search(between[-10:]):
            yield Change(*first, right), Change(*second, left)


def phrases(text: str) -> list[tuple[int, int]]:
    """Short noun phrases and their last words, as places for a model to refill."""
    spans = []
    for match in _NOUN_PHRASE.finditer(text):
        parts = match[1].split()
        if not FUNCTION_WORDS.intersection(parts) and not parts[-1].endswith(("ed", "ly")):
            spans += [match.span(1), (match.end(1) - len(parts[-1]), match.end(1))]
    return list(dict.fromkeys(spans))


def edited(text: str, edit: Edit) -> str:
    return apply(text, [with_article(text, change) for change in edit])


def _replace(word: re.Match[str], new: str) -> Change:
    return Change(*word.span(), new.capitalize() if word[0].istitle() else new)


def name_spans(text: str) -> list[tuple[int, int]]:
    openings = {start for start, _ in sentence_spans(text)}
    spans = []
    for match in _CAPITALISED.finditer(text):
        first, _, rest = match[0].partition(" ")
        if first.lower() in FUNCTION_WORDS:
            if rest[:1].isupper():
                spans.append((match.end() - len(rest), match.end()))
        elif rest or match.start() not in openings or first in SIBLINGS:
            spans.append(match.span())
    return spans


def _shape(text: str, span: tuple[int, int]) -> tuple[bool, bool, bool]:
    """A rough kind of name: whether it takes "the", is an acronym, and has several words."""
    name = text[slice(*span)]
    return text[max(0, span[0] - 4) : span[0]].lower() == "the ", name.isupper(), " " in name
