"""Beam search for reasoning paths (Asai et al., 2020): start from the BM25 hits and follow links."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np

from engines.retrieval.index import Index, best
from engines.retrieval.links import LinkGraph

END = -1  # End of evidence: a path that takes this step is complete.


@dataclass(frozen=True)
class Widths:
    hits: int = 8
    beam: int = 8
    links: int = 6


@dataclass(eq=False)
class Query:
    text: str
    bm25: np.ndarray
    named: list[int]  # Passages whose titles the question mentions.
    starts: list[int]
    read: dict[int, Any] = field(default_factory=dict)  # What the scorer's model made of each passage.


class Step(NamedTuple):
    query: Query
    path: tuple[int, ...]
    candidates: list[int]
    linked: set[int]  # Named by the question, or linked from the path's last passage.

    def link_flags(self) -> np.ndarray:
        return np.array([number in self.linked for number in self.candidates], dtype=np.float32)


class Scorer(Protocol):
    @property
    def hops(self) -> int: ...

    @property
    def can_end(self) -> bool: ...

    def score(self, steps: Sequence[Step]) -> list[np.ndarray]:
        """For each step, one score a candidate. A path's score is the sum of its steps'."""


class Search:
    def __init__(self, index: Index, graph: LinkGraph, widths: Widths | None = None) -> None:
        self.index, self.graph, self.widths = index, graph, widths or Widths()

    def query(self, text: str) -> Query:
        bm25 = self.index.scores(text)
        named = self._likeliest(self.graph.mentioned(text), bm25)
        return Query(text, bm25, named, list(dict.fromkeys([*best(bm25, self.widths.hits), *named])))

    def step(self, query: Query, path: tuple[int, ...], can_end: bool = False) -> Step:
        """A path may jump to any starting passage too: the two halves of a comparison are seldom linked."""
        links = self._likeliest(self.graph.links(path[-1]), query.bm25) if path else []
        candidates = [number for number in dict.fromkeys([*query.starts, *links]) if number not in path]
        return Step(query, path, [*candidates, END] if path and can_end else candidates, {*links, *query.named})

    def paths(self, queries: Sequence[Query], scorer: Scorer) -> list[list[tuple[int, ...]]]:
        """Each query's paths, best first. All queries hop together, so that the scorer gets full batches."""
        beams: dict[Query, dict[tuple[int, ...], float]] = {query: {(): 0.0} for query in queries}
        for _ in range(scorer.hops):
            steps = []
            for query, beam in beams.items():
                beams[query] = dict(sorted(beam.items(), key=lambda entry: -entry[1])[: self.widths.beam])
                steps += [self.step(query, path, scorer.can_end) for path in beams[query] if END not in path]
            steps = [step for step in steps if step.candidates]
            for step, scores in zip(steps, scorer.score(steps), strict=True):
                beam = beams[step.query]
                so_far = beam.pop(step.path)
                for candidate, score in zip(step.candidates, scores.tolist(), strict=True):
                    beam[(*step.path, candidate)] = so_far + score
        return [
            [tuple(number for number in path if number != END) for path in sorted(beam, key=lambda path: -beam[path])]
            for beam in beams.values()
        ]

    def retrieve(
        self, texts: Sequence[str], scorer: Scorer | None, count: int, banned: Callable[[int, int], bool] | None = None
    ) -> list[list[int]]:
        """`count` different passages a question: those of its best paths, then BM25's. No scorer means BM25 alone.

        `banned(question's position, passage)` keeps a passage out of the result; a path may still lead through it.
        """
        queries = [self.query(text) for text in texts]
        found = []
        for row, paths in enumerate(self.paths(queries, scorer) if scorer else [[]] * len(queries)):
            on_paths = [number for path in paths for number in path]
            kept: dict[str, int] = {}
            for number in dict.fromkeys([*on_paths, *best(queries[row].bm25, 4 * count + 4)]):
                if len(kept) < count and not (banned and banned(row, number)):
                    kept.setdefault(self.graph.paragraphs[number].text, number)
            found.append(list(kept.values()))
        return found

    def _likeliest(self, numbers: list[int], bm25: np.ndarray) -> list[int]:
        return [numbers[at] for at in np.argsort(-bm25[numbers], kind="stable")[: self.widths.links]]
