"""Wrong answers that differ from a right one by a single small edit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from generation import edits
from generation.evidence import Evidence
from generation.generators.back_translation import BackTranslation
from generation.interface import PROMPTED_MODEL, Generator, Proposal, Setting, Task
from generation.mending import Change, apply
from generation.probes import cores, fluency
from generation.screening import flaw
from generation.wording import FUNCTION_WORDS, sentence_spans, stems

RULES = {
    "entity": edits.entities,
    "number": edits.numbers,
    "negation": edits.negations,
    "antonym": edits.antonyms,
    "swap": edits.swaps,
}
# A kind's chance of being tried first. The ones that seldom apply get more, so that the mix comes out even.
WEIGHTS = {"entity": 3, "number": 6, "negation": 1, "antonym": 3, "swap": 8, "refill": 0.7}
EDITS_A_ROUND = 2


@dataclass
class _Draft:
    text: str
    reworded: bool
    core: set[str]
    # What is still to try, next first: a kind and its edits. A refill's edits mark the gaps.
    queue: list[tuple[str, list[edits.Edit]]]


class Contrast(Generator):
    name = "contrast"
    description = "Makes one small edit that turns the answer wrong."
    label = "incorrect"
    default_model = PROMPTED_MODEL
    model_help = "An instruction-tuned model, which refills phrases and rates fluency."
    threshold = 0.6
    settings = (
        Setting("edits", " ".join(WEIGHTS), "The kinds of edit to use.", choices=tuple(WEIGHTS), several=True),
        Setting(
            "reworded",
            1.0,
            "The share of references that are lightly reworded, by a round trip, before the edit. "
            "At 0, wrong answers are closer to the reference than right ones, which a grader would learn.",
        ),
    )

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.kinds = self.values["edits"].split() or list(WEIGHTS)
        self.rounds = len(self.kinds) + 1
        self._drafts: dict[Task, _Draft] = {}

    def propose(self, tasks: Sequence[Task], round_number: int) -> list[list[Proposal]]:
        if round_number == 0:
            self._prepare(tasks)
        turns = {}
        for task in dict.fromkeys(tasks):
            draft = self._drafts[task]
            turns[task] = (draft, *(draft.queue.pop(0) if draft.queue else ("", [])))
        gaps = [
            (task, draft, gap) for task, (draft, kind, found) in turns.items() if kind == "refill" for (gap,) in found
        ]
        refills: dict[Task, list[edits.Edit]] = {task: [] for task in turns}
        prompts = [_blanked(draft.text, gap) for _, draft, gap in gaps]
        for (task, draft, gap), fills in zip(gaps, self.decoder.generate(prompts, 6, 6, max_tokens=8), strict=True):
            refills[task] += [(Change(gap.start, gap.end, fill),) for fill in fills if _is_new(fill, task, draft.text)]
        proposals = {
            task: [
                Proposal(edits.edited(draft.text, edit), f"{kind}, reworded" if draft.reworded else kind)
                for edit in (refills[task] if kind == "refill" else found)
            ]
            for task, (draft, kind, found) in turns.items()
        }
        return [proposals[task] for task in tasks]

    def _prepare(self, tasks: Sequence[Task]) -> None:
        reworded = self._reword([task for task in tasks if self.random(task).random() < self.values["reworded"]])
        for task, core in zip(tasks, cores(self.decoder, tasks), strict=True):
            text = reworded.get(task, task.reference)
            # A rewording of the core is still the core.
            if not core <= set(stems(text)):
                core |= set(stems(text)) - set(stems(task.reference))
            draft = self._drafts[task] = _Draft(text, task in reworded, core, [])
            self._plan(task, draft)

    def _reword(self, tasks: list[Task]) -> dict[Task, str]:
        translator = BackTranslation(self.toolbox, self.model, {"pivots": "fr"})
        mended = translator.mender.mend(list(zip(tasks, translator.round_trips(tasks), strict=True)))
        return {task: texts[0] for task, texts in zip(tasks, mended, strict=True) if texts}

    def _plan(self, task: Task, draft: _Draft) -> None:
        random = self.random(task)
        random.random()  # That draw decided the rewording.
        spare = []
        for kind in sorted(self.kinds, key=lambda kind: -(random.random() ** (1 / WEIGHTS[kind]))):
            if kind == "refill":
                found: list[edits.Edit] = [(Change(*span, "X"),) for span in edits.phrases(draft.text)]
            else:
                found = list(RULES[kind](draft.text, task.context, random))
            random.shuffle(found)
            found = [edit for edit in found if self._matters(task, draft, edit)]
            size = 3 if kind == "refill" else EDITS_A_ROUND
            if found:
                draft.queue.append((kind, found[:size]))
            if found[size:]:
                spare.append((kind, found[size : 2 * size]))
        draft.queue += spare

    def _matters(self, task: Task, draft: _Draft, edit: edits.Edit) -> bool:
        """Whether the edit hits the part that answers the question, in every one of the references."""
        text, change = draft.text, edit[0]
        if text.count("(", 0, change.start) > text.count(")", 0, change.start):
            return False
        hit = {stem for change in edit for stem in stems(text[change.start : change.end])}
        # "Not" and "before" have no stem, and turn round the words that follow them.
        hit = hit or set(stems(text[change.end :])[:3])
        shorter = [set(stems(other)) for other in task.other_references if set(stems(other)) & set(stems(text))]
        reworded = set(stems(text)) - set(stems(task.reference))
        if not hit & draft.core or not all(hit & (other | reworded) for other in shorter):
            return False
        return flaw(task, apply(text, edit), self.label) != "reference"

    def vet(self, rows: Sequence[tuple[Task, str]]) -> list[float]:
        before = [(Task(task.question, self._drafts[task].text), candidate) for task, candidate in rows]
        ratings = fluency(self.decoder, before, allowance=9)
        # A shorter text is likelier for that alone, and has often lost its verb.
        lost = [max(0, len(task.reference.split()) - len(text.split())) for task, text in before]
        return [rating - 4 * count for rating, count in zip(ratings, lost, strict=True)]

    def strength(self, evidence: Evidence) -> float:
        return min(evidence.contradicts, evidence.confidence(self.label))


def _blanked(text: str, gap: Change) -> str:
    start, end = next(span for span in sentence_spans(text) if gap.start < span[1])
    return f"Fill in the blank: {text[start : gap.start]}_{text[gap.end : end]}"


def _is_new(fill: str, task: Task, text: str) -> bool:
    """A few plain words that say something else. Words from the passage might be just as true."""
    parts = fill.split()
    plain = 0 < len(parts) <= 3 and all(part.isalpha() and part.islower() for part in parts)
    if not plain or parts[0] in FUNCTION_WORDS or parts[-1] in FUNCTION_WORDS:
        return False
    return not set(stems(fill)) & set(stems(f"{text} {task.reference} {task.question} {task.context}"))
