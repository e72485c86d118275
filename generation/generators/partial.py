"""Wrong answers that say nothing false, and leave out something that the question asks for."""

import re
from collections.abc import Iterator, Sequence

from engines.sentences import sentences
from generation.evidence import Evidence
from generation.interface import PROMPTED_MODEL, Generator, Proposal, Task
from generation.probes import cores
from generation.wording import FUNCTION_WORDS, YES_OR_NO, is_aside, stems

# To these, a part of the reference is a whole answer.
_ANY_WILL_DO = re.compile(r"\b(?:examples?|some|one|another|name an?)\b", re.IGNORECASE)
# A comma ends an item only where short items and an "and" follow it.
_ITEM = r"(?:[^ ,]+ ){0,3}[^ ,]+"
_ITEM_END = re.compile(rf"[,;]? (?:and|as well as) |; |, (?=(?:{_ITEM}, )*{_ITEM},? and )")
_CLAUSE = re.compile(r",? (?:because|so that|in order to|until|unless|when|if|but|while|by(?= [a-z]+ing )) ")
# The least share of the answering words that must go, and of the reference's words that must stay.
OMITTED = KEPT = 1 / 3


class Partial(Generator):
    name = "partial"
    description = "Leaves out something essential: items of a list, a sentence, or the clause that answers."
    label = "incorrect"
    default_model = PROMPTED_MODEL
    model_help = "An instruction-tuned model, which finds the words that answer the question."
    threshold = 0.8

    def propose(self, tasks: Sequence[Task], round_number: int) -> list[list[Proposal]]:
        return [
            [part for part in _parts(task) if _omits(task, core, part.text)]
            for task, core in zip(tasks, cores(self.decoder, tasks), strict=True)
        ]

    def strength(self, evidence: Evidence) -> float:
        return min(evidence.follows, evidence.confidence(self.label))


def _parts(task: Task) -> Iterator[Proposal]:
    """Longest first within each kind: the more that is kept, the harder the sample."""
    text, said = task.reference, sentences(task.reference)
    if _ANY_WILL_DO.search(task.question) or YES_OR_NO.match(task.question):
        return
    if len(said) > 1:
        yield from (Proposal(" ".join(said[:at] + said[at + 1 :]), "sentence") for at in reversed(range(len(said))))
        yield from (Proposal(" ".join(said[:count]), "sentence") for count in range(len(said) - 2, 0, -1))
    for method, cuts in (("items", _ITEM_END), ("clause", _CLAUSE)):
        for cut in reversed(list(cuts.finditer(text))):
            head = text[: cut.start()]
            words = head.split()
            if (
                len(words) >= KEPT * len(text.split())
                and words
                and words[-1].lower() not in FUNCTION_WORDS
                and not is_aside(text, cut.end())
            ):
                yield Proposal(_closed(head) if method == "items" and "," in cut[0] else head, method)


def _closed(items: str) -> str:
    """A shortened list gets its "and" back."""
    before, comma, last = items.rpartition(", ")
    return f"{before} and {last}" if comma and not re.search(r"\b(?:and|or)\b", last) else items


def _omits(task: Task, core: set[str], text: str) -> bool:
    """Whether enough of the answer is gone, though not all, and something of every other reference."""
    left = set(stems(text))
    lost = len(core - left) / max(1, len(core))
    return OMITTED <= lost < 1 and all(set(stems(other)) - left for other in task.other_references)
