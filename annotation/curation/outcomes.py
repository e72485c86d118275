"""What validators concluded about each judged sample, over all the studies that it was in."""

from collections.abc import Sequence
from typing import NamedTuple

from annotation.models import Judgment, Ruling, Study
from annotation.statistics.consensus import RULING, consensus


class Outcome(NamedTuple):
    label: str | None  # None: a tie, a doubt, or fewer verdicts than the plan asked for
    ruled: bool
    random: bool
    simulated: bool


class Outcomes(NamedTuple):
    by_sample: dict[int, Outcome]
    studies: list[str]


def outcomes(dataset_ids: Sequence[int], method: str) -> Outcomes:
    """Simulated validators are heard only about samples that no person has judged."""
    judgments = (
        Judgment.objects.counted()
        .filter(item__sample__dataset__in=dataset_ids)
        .exclude(item__study__state=Study.State.DRAFT)
        .order_by("made_at", "pk")
        .values_list(
            "item__sample",
            "validator",
            "verdict",
            "validator__simulated",
            "item__needed",
            "item__picked",
            "item__study__name",
        )
    )
    heard: dict[bool, list[tuple[int, int, str]]] = {True: [], False: []}
    needed: dict[bool, dict[int, int]] = {True: {}, False: {}}
    drawn: set[tuple[int, bool]] = set()
    studies = set()
    for sample, validator, verdict, simulated, asked, picked, study in judgments:
        heard[simulated].append((sample, validator, verdict))
        needed[simulated][sample] = min(asked, needed[simulated].get(sample, asked))
        studies.add(study)
        if not picked:
            drawn.add((sample, simulated))

    final = Ruling.objects.final().filter(sample__dataset__in=dataset_ids)
    rulings = dict(final.values_list("sample", "verdict"))
    # A ruling is a person's word, unless nobody signed it and only simulated validators spoke.
    unsigned = set(final.filter(researcher=None).values_list("sample", flat=True))
    stand_ins = unsigned & needed[True].keys() - needed[False].keys()

    by_sample = {}
    for simulated in (True, False):
        ruled = {s: verdict for s, verdict in rulings.items() if (s in stand_ins) == simulated}
        decided = consensus(heard[simulated], ruled, needed=needed[simulated], method=method)
        for sample, (label, basis) in decided.decisions.items():
            by_sample[sample] = Outcome(label, basis == RULING, (sample, simulated) in drawn, simulated)
    return Outcomes(by_sample, sorted(studies))
