"""Wrong answers that differ from a right one by a single small edit."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from engines.sentences import sentence_at
from generation import edits
from generation.changes import Change, apply
from generation.evidence import Evidence
from generation.generators.back_translation import BackTranslation
from generation.interface import PROMPTED_MODEL, Generator, Proposal, Setting, Task
from generation.plausibility import plausible_changes
from generation.probes import cores, fluency
from generation.screening import flaw
from generation.wording import FUNCTION_WORDS, WORD, YES_OR_NO, is_aside, stems

RULES = {
    "entity": edits.entities,
    "number": edits.numbers,
    "negation": edits.negations,
    "antonym": edits.antonyms,
    "swap": edits.swaps,
}
# A kind's chance of being tried first. The ones that seldom apply get more, so that the mix comes out even.
WEIGHTS = {"entity": 3, "number": 6, "negation": 1.5, "antonym": 3, "swap": 8, "refill": 0.7}
EDITS_A_ROUND = 2
NEITHER_ENTAILS = 0.05
MOST_EDITS = 24  # Of a kind. An essay offers thousands, and checking one reads the whole text.
# A kind of edit that changes the very thing asked for is tried first; otherwise it often hits a detail.
ASKS_FOR = {
    "number": re.compile(r"\b(?:when|how (?:many|much|long|old|far|often)|year|date|percent\w*|number)\b", re.I),
    "entity": re.compile(r"\b(?:who|whom|where|which|names?|called|countr\w+|cit\w+)\b", re.I),
}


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
            0.6,
            "The share of references that are lightly reworded, by a round trip, before the edit. "
            "At 0, wrong answers are closer to the reference than right ones, which a grader would learn.",
        ),
    )

    @classmethod
    def model_names(cls, model: str, values: dict[str, Any]) -> list[str]:
        """Rewording needs the NLI model even where screening does not."""
        return super().model_names(model, values) + [values["screening_model"]] * (values["reworded"] > 0)

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.kinds = self.values["edits"].split() or list(WEIGHTS)
        self.rounds = len(self.kinds) + 4
        self._drafts: dict[Task, _Draft] = {}
        self._kinds: dict[Task, str] = {}  # Of this round.

    def propose(self, tasks: Sequence[Task], round_number: int) -> list[list[Proposal]]:
        if round_number == 0:
            self._prepare(tasks)
        turns = {}
        for task in dict.fromkeys(tasks):
            draft = self._drafts[task]
            turns[task] = (draft, *(draft.queue.pop(0) if draft.queue else ("", [])))
        refills = self._refills({task: found for task, (_, kind, found) in turns.items() if kind == "refill"})
        self._kinds = {task: kind for task, (_, kind, _) in turns.items()}
        proposals = {
            task: [
                Proposal(edits.edited(draft.text, edit), f"{kind}, reworded" if draft.reworded else kind)
                for edit in (refills[task] if kind == "refill" else found)
            ]
            for task, (draft, kind, found) in turns.items()
        }
        return [proposals[task] for task in tasks]

    def _refills(self, blanked: dict[Task, list[edits.Edit]]) -> dict[Task, list[edits.Edit]]:
        """The model's own words in the gaps of each edit."""
        gaps = list(dict.fromkeys((task, gap) for task, found in blanked.items() for edit in found for gap in edit))
        prompts = [_blanked(self._drafts[task].text, gap) for task, gap in gaps]
        filled = {}
        for (task, gap), fills in zip(gaps, self.decoder.generate(prompts, 6, 6, max_tokens=8), strict=True):
            text = self._drafts[task].text
            is_name = (gap.start, gap.end) in edits.name_spans(text)
            fills = [fill.removeprefix("the blank is ").removeprefix("blank is ") for fill in fills]
            fresh = [fill for fill in fills if _is_new(fill.lower() if is_name else fill, task, text)]
            filled[task, gap] = [Change(gap.start, gap.end, fill.title() if is_name else fill) for fill in fresh]
        return {
            task: [
                refill
                for edit in found
                for refill in list(zip(*(filled[task, gap] for gap in edit), strict=False))[:EDITS_A_ROUND]
            ]
            for task, found in blanked.items()
        }

    def _prepare(self, tasks: Sequence[Task]) -> None:
        reworded = self._reword([task for task in tasks if self.random(task).random() < self.values["reworded"]])
        for task, core in zip(tasks, cores(self.decoder, tasks), strict=True):
            text = reworded.get(task, task.reference)
            # A shorter reference shows the answering words better than the model does.
            shorter = [other for other in _within(task) if other < set(stems(task.reference))]
            core = (set.intersection(*shorter) if shorter else None) or core
            # A rewording of the core is still the core.
            if not core <= set(stems(text)):
                core |= set(stems(text)) - set(stems(task.reference))
            draft = self._drafts[task] = _Draft(text, task in reworded, core, [])
            self._plan(task, draft)

    def _reword(self, tasks: list[Task]) -> dict[Task, str]:
        translator = BackTranslation(self.toolbox, self.model, {"pivots": "fr"})
        trips = zip(tasks, translator.round_trips(tasks), strict=True)
        offered = {task: plausible_changes(task.reference, found) for task, found in trips}
        for task, change in translator.guided_changes(tasks, 0):
            offered[task].append(change)
        mended = translator.mender.mend([(task, offered[task]) for task in tasks])
        return {task: texts[0] for task, texts in zip(tasks, mended, strict=True) if texts}

    def _plan(self, task: Task, draft: _Draft) -> None:
        random = self.random(task)
        random.random()  # That draw decided the rewording.
        spare = []
        weights = {kind: _weight(kind, task.question) for kind in self.kinds}
        possible = [kind for kind in self.kinds if weights[kind]]
        for kind in sorted(possible, key=lambda kind: -(random.random() ** (1 / weights[kind]))):
            if kind == "refill":
                found: list[edits.Edit] = [(Change(*span, "X"),) for span in edits.phrases(draft.text)]
            else:
                found = list(RULES[kind](draft.text, task.context, random))
            random.shuffle(found)
            hits = {edit: _hit(draft.text, edit) for edit in found[:MOST_EDITS] if _may_matter(task, draft.text, edit)}
            central = [edit for edit, hit in hits.items() if hit & draft.core]
            size = 3 if kind == "refill" else EDITS_A_ROUND
            if central:
                draft.queue.append((kind, central[:size]))
            # Turning a statement round makes it false even away from the core, where another name is a mere slip.
            rest = central[size:] + [edit for edit in hits if edit not in central and kind in ("negation", "antonym")]
            if rest and kind != "refill":
                spare.append((kind, rest[:size]))
        draft.queue += spare
        if "refill" in possible:
            gaps = _last_gaps(task, draft)
            draft.queue += [("refill", some) for some in (gaps[:3], gaps[3:6]) if some]
        if "negation" in possible and (opening := list(edits.negated_openings(draft.text))):
            draft.queue.append(("negation", opening))

    def vet(self, rows: Sequence[tuple[Task, str]]) -> list[float]:
        """Another number or a "not" always reads well. The other kinds must be nearly as likely as the draft."""
        doubted = [(task, text) for task, text in rows if self._kinds[task] not in ("number", "negation")]
        before = [(Task(task.question, self._drafts[task].text), text) for task, text in doubted]
        ratings = {
            # A shorter text is likelier for that alone, and has often lost its verb.
            row: rating - 4 * max(0, len(draft.reference.split()) - len(text.split()))
            for row, (draft, text), rating in zip(doubted, before, fluency(self.decoder, before, 9), strict=True)
        }
        return [ratings.get(row, 0) for row in rows]

    def strength(self, evidence: Evidence) -> float:
        return min(evidence.contradicts, evidence.confidence(self.label))

    def will_do(self, evidence: Evidence) -> bool:
        """Another name in a list contradicts nothing, yet neither text then says what the other does."""
        return max(evidence.covers, evidence.follows) <= NEITHER_ENTAILS


def _last_gaps(task: Task, draft: _Draft) -> list[edits.Edit]:
    """Any name or word of the core. It takes two where no one word is in every reference."""
    text = draft.text
    words = [word.span() for word in WORD.finditer(text) if word[0].islower() or not word.start()]
    spans = [span for span in dict.fromkeys([*edits.name_spans(text), *words]) if stems(text[slice(*span)])]
    gaps = [Change(*span, "X") for span in spans if not is_aside(text, span[0])]
    central = [gap for gap in gaps if draft.core & _hit(text, (gap,))][:MOST_EDITS]
    if single := [gap for gap in central if _may_matter(task, text, (gap,))]:
        return [(gap,) for gap in single]
    wanted = set().union(*_within(task))
    pairs = combinations(sorted([gap for gap in gaps if wanted & _hit(text, (gap,))][:MOST_EDITS]), 2)
    return [pair for pair in pairs if pair[0].end < pair[1].start and _may_matter(task, text, pair)]


def _hit(text: str, edit: edits.Edit) -> set[str]:
    """The stems whose meaning an edit changes."""
    hit = {stem for change in edit for stem in stems(text[change.start : change.end])}
    # "Not" and "before" have no stem, and turn round the rest of their clause.
    if not hit or edit[0].text.startswith("never "):
        hit |= set(stems(re.split(r"[,;.(]", text[edit[0].end :])[0]))
    return hit


def _within(task: Task) -> list[set[str]]:
    """The stems of each other reference that lies mostly within this one, and so would still be said after an edit."""
    own, others = set(stems(task.reference)), [set(stems(other)) for other in task.other_references]
    return [other & own for other in others if 3 * len(other & own) > 2 * len(other)]


def _may_matter(task: Task, text: str, edit: edits.Edit) -> bool:
    """Not if the edit is in an aside, or in a part that another of the references does without."""
    reworded = set(stems(text)) - set(stems(task.reference))
    others = _within(task)
    if is_aside(text, edit[0].start) or not all(_hit(text, edit) & (other | reworded) for other in others):
        return False
    return flaw(task, apply(text, edit), "incorrect") != "reference"


def _weight(kind: str, question: str) -> float:
    if YES_OR_NO.match(question):
        return kind in ("negation", "antonym")
    if question and kind in ASKS_FOR:
        return WEIGHTS[kind] * (5 if ASKS_FOR[kind].search(question) else 0.15)
    return WEIGHTS[kind]


def _blanked(text: str, gap: Change) -> str:
    start, end = sentence_at(text, gap.start)
    return f"Fill in the blank: {text[start : gap.start]}_{text[gap.end : end]}"


def _is_new(fill: str, task: Task, text: str) -> bool:
    """A few plain words that say something else. Words from the passage might be just as true."""
    parts = fill.split()
    plain = 0 < len(parts) <= 3 and all(part.isalpha() and part.islower() for part in parts)
    if not plain or parts[0] in FUNCTION_WORDS or parts[-1] in FUNCTION_WORDS:
        return False
    return not set(stems(fill)) & set(stems(f"{text} {task.reference} {task.question} {task.context}"))
