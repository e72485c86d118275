"""The link graph. A passage's links are worked out when a search first reaches it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

_WORD = re.compile(r"[^\W_]+")
_QUALIFIER = re.compile(r"[\s_]\([^()]*\)$")
# Nobody mentions a longer title word for word, and the bound keeps the scan linear.
LONGEST_NAME = 12


class Paragraph(NamedTuple):
    title: str
    text: str
    links: Sequence[str] = ()

    @property
    def titled(self) -> str:
        """What retrieval reads."""
        return f"{self.title.replace('_', ' ')}: {self.text}" if self.title else self.text


class LinkGraph:
    def __init__(self, paragraphs: Sequence[Paragraph]) -> None:
        self.paragraphs = paragraphs
        self._articles: dict[str, list[int]] = defaultdict(list)
        self._named: dict[tuple[str, ...], list[int]] = defaultdict(list)
        self._links: dict[int, list[int]] = {}
        for number, paragraph in enumerate(paragraphs):
            if paragraph.title:
                self._articles[_article(paragraph.title)].append(number)
                self._named[_name(_WORD.findall(_QUALIFIER.sub("", paragraph.title)))].append(number)
        self._beginnings = {
            " ".join(name[: count + 1]).casefold() for name in self._named for count in range(len(name[:LONGEST_NAME]))
        }

    def links(self, number: int) -> list[int]:
        """The passage's own hyperlinks or, if it has none, the titles that it mentions; then its article's others."""
        paragraph = self.paragraphs[number]
        if number not in self._links:
            stated = [other for title in paragraph.links for other in self._articles.get(_article(title), ())]
            self._links[number] = stated if paragraph.links else self.mentioned(paragraph.text)
        linked = dict.fromkeys([*self._links[number], *self._articles.get(_article(paragraph.title), ())])
        linked.pop(number, None)
        return list(linked)

    def mentioned(self, text: str) -> list[int]:
        """The passages whose titles occur in `text`. The longest wins: "Ed Wood", not "Wood"."""
        words = _WORD.findall(text)
        names = {}
        start = 0
        while start < len(words):
            longest, phrase = 0, words[start].casefold()
            while phrase in self._beginnings and start + longest < len(words):
                longest += 1
                phrase = " ".join(words[start : start + longest + 1]).casefold()
            for length in range(longest, 0, -1):
                if (name := _name(words[start : start + length])) in self._named:
                    names[name] = self._named[name]
                    start += length - 1
                    break
            start += 1
        return [number for numbers in names.values() for number in numbers]


def _article(title: str) -> str:
    return " ".join(title.replace("_", " ").casefold().split())


def _name(words: list[str]) -> tuple[str, ...]:
    """One word keeps its case, or every "time" would link to the article "Time"."""
    return tuple(words) if len(words) == 1 else tuple(word.casefold() for word in words)
