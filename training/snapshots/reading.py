"""Read samples a page at a time, and settle the label of each."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from annotation.curation.outcomes import Outcome
from annotation.curation.pruning import overlap_with_claim
from corpus.bulk import paged
from corpus.models import Dataset, Passage, Question, Sample
from training.models.snapshots import LabelSource
from training.snapshots.balancing import Stratum
from training.snapshots.keys import QuestionKeys, normalise, passage_key
from training.snapshots.splitting import Entry

PAGE = 5000


@dataclass(slots=True, kw_only=True)
class Row(Entry):
    """A labelled sample without its text, which is read again only if the row is kept."""

    sample_id: int
    question_id: int
    dataset: Dataset
    claimed: str
    outcome: Outcome | None
    score: float | None
    overlap: float
    words: int
    spelling: int  # tells "-3" from "3", which share a key

    @property
    def label(self) -> str:
        return self.stratum.label

    @property
    def label_source(self) -> str:
        if self.outcome:
            return LabelSource.RULING if self.outcome.ruled else LabelSource.CONSENSUS
        return LabelSource.GENERATED if self.generated else LabelSource.IMPORTED

    @property
    def simulated(self) -> bool:
        return bool(self.outcome and self.outcome.simulated)

    @property
    def human(self) -> bool:
        return not self.outcome.simulated if self.outcome else not self.generated

    @property
    def random(self) -> bool:
        """An imported label would be here whether or not anyone had picked the sample."""
        return bool((self.claimed and not self.generated) or (self.outcome and self.outcome.random))


@dataclass
class Source:
    """One dataset's labelled rows, and how many samples it loses for each reason."""

    dataset: Dataset
    rows: list[Row] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)
    claims: Counter[str] = field(default_factory=Counter)  # generated samples, by claimed label
    judged_claims: set[str] = field(default_factory=set)


def pages(dataset: Dataset, *columns: str) -> Iterator[list[tuple[Any, ...]]]:
    return paged(Sample.objects.filter(dataset=dataset), columns, PAGE)


def reference_texts(references: list[dict[str, Any]]) -> list[str]:
    return list(dict.fromkeys(reference["text"] for reference in references))


class KeyCache:
    """Generated datasets share their parent's questions, so each is hashed once."""

    def __init__(self) -> None:
        self.questions: dict[int, QuestionKeys] = {}
        self.passages: dict[int, int] = {}

    def load(self, question_ids: set[int]) -> None:
        missing = [pk for pk in question_ids if pk not in self.questions]
        found = Question.objects.filter(pk__in=missing)
        questions = list(found.values_list("pk", "text", "references", "passage"))
        unseen = {row[3] for row in questions if row[3] and row[3] not in self.passages}
        for pk, text in Passage.objects.filter(pk__in=unseen).values_list("pk", "text"):
            self.passages[pk] = passage_key(text)
        for pk, text, references, passage in questions:
            texts = reference_texts(references)
            self.questions[pk] = QuestionKeys(text, texts, self.passages.get(passage))


def shares_by_split(dataset: Dataset, shares: Sequence[int], *, has_source_test: bool) -> dict[str, tuple[int, ...]]:
    """The shares (train, test, validation) for rows that the source put in each of its splits."""
    train, test, validation = shares
    usual = (train, test, validation)
    samples = Sample.objects.filter(dataset=dataset)
    if all(samples.filter(split=split).exists() for split in ("validation", "train")):
        own = (1, 0, 0) if has_source_test else (train + validation, test, 0)
        return {"": usual, "test": usual, "train": own, "validation": (0, 0, 1)}
    own = (train + test, 0, validation) if has_source_test else usual
    return {"": usual, "test": usual, "train": own, "validation": own}


def read_source(
    dataset: Dataset,
    outcomes: dict[int, Outcome],
    keys: KeyCache,
    shares: dict[str, tuple[int, ...]],
    *,
    all_test: bool,
    on_page: Callable[[int], None],
) -> Source:
    source = Source(dataset)
    strata: dict[tuple[str, str, bool], Stratum] = {}
    columns = ("question", "candidate", "label", "origin", "score", "reference_words", "split")
    for page in pages(dataset, *columns):
        keys.load({values[1] for values in page})
        for pk, question_id, candidate, claimed, origin, score, words, split in page:
            question, generated = keys.questions[question_id], origin == "generated"
            if not question.references:
                source.left_out["unreferenced"] += 1
                continue
            outcome = outcomes.get(pk)
            if outcome and outcome.simulated and claimed and not generated:
                outcome = None  # A stand-in never overrules the people who labelled the source.
            if generated:
                source.claims[claimed] += 1
                if outcome:
                    source.judged_claims.add(claimed)
            label = outcome.label if outcome else claimed
            if not label:
                source.left_out["unresolved" if outcome else "unlabelled"] += 1
                continue
            # Judged rows are a stratum of their own, so that every side gets its share of them.
            kind = (label, split, outcome is not None)
            if kind not in strata:
                strata[kind] = Stratum(label, shares[split], (dataset.pk, kind))
            normal = normalise(candidate)
            ranked = generated and score is not None and bool(outcomes)
            row = Row(
                key=question.sample(normal),
                links=question.links(normal),
                stratum=strata[kind],
                source_test=all_test or split == "test",
                generated=generated,
                sample_id=pk,
                question_id=question_id,
                dataset=dataset,
                claimed=claimed,
                outcome=outcome,
                score=score,
                overlap=overlap_with_claim(question.references, normal, claimed) if ranked else 1.0,
                words=words,
                spelling=hash(candidate),
            )
            source.rows.append(row)
        on_page(len(page))
    return source
