"""From proposals to samples: cheap checks on the text first, then the generator's own, then the NLI model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from engines.lexical import contains, normalise, overlap
from generation.evidence import Evidence, weigh
from generation.funnel import Funnel
from generation.interface import Generator, Proposal, Task
from generation.wording import NEGATIONS, is_degenerate, is_slight, keeps_facts, stems, styled_like


@dataclass(frozen=True)
class Kept:
    proposal: Proposal
    score: float | None


@dataclass
class _Slot:
    task: Task
    kept: list[Kept] = field(default_factory=list)
    waiting: list[Proposal] = field(default_factory=list)
    reserve: list[tuple[float, Kept]] = field(default_factory=list)  # Below the threshold, with their strength.
    seen: set[str] = field(default_factory=set)


def flaw(task: Task, candidate: str, label: str) -> str:
    """The step of the funnel at which this text fails with no model asked, or blank."""
    if is_degenerate(candidate, task.reference):
        return "degenerate"
    text = normalise(candidate)
    if text == normalise(task.reference):
        return "copy"
    if any(text == normalise(other) for other in task.other_references):
        return "reference"
    if label != "correct":
        # A candidate with a whole reference in it cannot be claimed as wrong, unless it is the answer negated.
        turned = len(NEGATIONS.findall(candidate)) != len(NEGATIONS.findall(task.reference))
        negated = turned and overlap(candidate, task.reference) >= 0.7
        whole = any(contains(candidate, reference) for reference in (task.reference, *task.other_references))
        return "reference" if whole and not negated else ""
    if is_slight(task.reference, candidate):
        return "slight"
    shrunk = len(set(stems(candidate))) < 0.8 * len(set(stems(task.reference)))
    return "facts" if shrunk or not keeps_facts(task.reference, candidate, task.question) else ""


class Screening:
    """With `full` off, this is the thesis's setting: the first proposals are kept, unless they are exact copies."""

    def __init__(self, generator: Generator, per_question: int, threshold: float, full: bool = True) -> None:
        self.generator = generator
        self.per_question = per_question
        self.threshold = threshold
        self.full = full
        self.funnel = Funnel()

    def run(self, tasks: Sequence[Task], on_progress: Callable[[int], None] | None = None) -> list[list[Kept]]:
        """The samples of each task. `on_progress` gets the number of tasks that have all of theirs."""
        slots = pending = [_Slot(task) for task in tasks]
        for round_number in range(self.generator.rounds):
            if not pending:
                break
            proposals = self.generator.propose([slot.task for slot in pending], round_number)
            for slot, offered in zip(pending, proposals, strict=True):
                (self._check if self.full else self._take_first)(slot, offered)
            self._vet(pending)
            while any(slot.waiting for slot in pending):
                self._score_wave(pending)
            pending = [slot for slot in pending if (self._wanted(slot) if self.full else not slot.seen)]
            if on_progress:
                on_progress(len(slots) - len(pending))
        for slot in slots:
            self._draw_on_reserve(slot)
        self.funnel.questions += len(slots)
        self.funnel.answered += sum(bool(slot.kept) for slot in slots)
        self.funnel.methods.update(kept.proposal.method for slot in slots for kept in slot.kept)
        return [slot.kept for slot in slots]

    def _wanted(self, slot: _Slot) -> int:
        return self.per_question - len(slot.kept)

    def _take_first(self, slot: _Slot, offered: list[Proposal]) -> None:
        for proposal in list({proposal.text: proposal for proposal in offered if proposal.text}.values())[
            : self.per_question
        ]:
            slot.seen.add(proposal.text)
            if proposal.text == slot.task.reference:
                self.funnel.drop("copy", slot.task, proposal)
            else:
                slot.kept.append(Kept(proposal, None))

    def _check(self, slot: _Slot, offered: list[Proposal]) -> None:
        for raw in offered:
            proposal = Proposal(styled_like(slot.task.reference, raw.text, slot.task.question), raw.method)
            step = flaw(slot.task, proposal.text, self.generator.label)
            key = normalise(proposal.text)
            if key in slot.seen and step not in ("degenerate", "copy"):
                step = "duplicate"
            slot.seen.add(key)
            if step:
                self.funnel.drop(step, slot.task, proposal)
            else:
                slot.waiting.append(proposal)

    def _vet(self, slots: list[_Slot]) -> None:
        rows = [(slot, proposal) for slot in slots for proposal in slot.waiting]
        ratings = self.generator.vet([(slot.task, proposal.text) for slot, proposal in rows]) if rows else []
        for slot in slots:
            slot.waiting = []
        for (slot, proposal), rating in sorted(zip(rows, ratings, strict=True), key=lambda row: -row[1]):
            if rating < 0:
                self.funnel.drop(self.generator.vet_step, slot.task, proposal)
            else:
                slot.waiting.append(proposal)

    def _score_wave(self, slots: list[_Slot]) -> None:
        """Scoring is the dearest step, so a wave takes no more candidates than there are samples still wanted."""
        wave = []
        for slot in slots:
            size = self._wanted(slot)
            wave += [(slot, proposal) for proposal in slot.waiting[:size]]
            del slot.waiting[:size]
        generator, toolbox = self.generator, self.generator.toolbox
        rows = [(slot.task.question, slot.task.reference, proposal.text) for slot, proposal in wave]
        found = weigh(toolbox.scorer, rows, toolbox.on_batch, self._may_pass)
        for (slot, proposal), evidence in zip(wave, found, strict=True):
            if evidence is None:
                self.funnel.drop("long", slot.task, proposal)
                continue
            kept, strength = Kept(proposal, evidence.confidence(generator.label)), generator.strength(evidence)
            if strength >= self.threshold:
                slot.kept.append(kept)
            elif self._may_pass(evidence):
                slot.reserve.append((strength, kept))
            else:
                self.funnel.drop("score", slot.task, proposal, strength)
        for slot in slots:
            while slot.waiting and not self._wanted(slot):
                self.funnel.drop("spare", slot.task, slot.waiting.pop())

    def _may_pass(self, evidence: Evidence) -> bool:
        """A user who raises the threshold wants nothing below it."""
        lenient = self.threshold <= self.generator.threshold and self.generator.will_do(evidence)
        return lenient or self.generator.strength(evidence) >= self.threshold

    def _draw_on_reserve(self, slot: _Slot) -> None:
        for strength, kept in sorted(slot.reserve, key=lambda held: -held[0]):
            if self._wanted(slot):
                slot.kept.append(kept)
            else:
                self.funnel.drop("score", slot.task, kept.proposal, strength)
