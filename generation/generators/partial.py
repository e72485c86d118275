"""Wrong answers that say nothing false, and leave out something that the question asks for."""

import re
from collections.abc import Iterator, Sequence

from generation.evidence import Evidence
from generation.interface import PROMPTED_MODEL, Generator, Proposal, Task
from generation.probes import cores
from generation.wording import FUNCTION_WORDS, sentences, stems

# To these, a part of the reference is a whole answer.
_ANY_WILL_DO = re.compile(
    r"\b(?:examples?|some|one|another|name an?)\b|^(?:is|are|was|were|do|does|did|can|has|have)\b", re.IGNORECASE
)
_ITEM_END = re.compile(r"[,;]? (?:and|as well as) |[,;] ")
_CLAUSE = re.compile(r",? (?:because|so that|in order to|by|to|with|from|through|until|when|if|for|but|that|which) ")
_ASIDE = re.compile(r", (?:such as|including|especially|particularly|for example|which|who)\b| \(")
# The least share of the answering words that must go.
OMITTED = 0.45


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
    if _ANY_WILL_DO.search(task.question):
        return
    if len(said) > 1:
        yield from (Proposal(" ".join(said[:at] + said[at + 1 :]), "sentence") for at in reversed(range(len(said))))
        yield from (Proposal(" ".join(said[:count]), "sentence") for count in range(len(said) - 2, 0, -1))
    # An aside is never essential, so a cut at or after one would leave a right answer.
    end = aside.start() if (aside := _ASIDE.search(text)) else len(text)
    for method, cuts in (("items", _ITEM_END), ("clause", _CLAUSE)):
        for cut in reversed(list(cuts.finditer(text, 0, end))):
            head = text[: cut.start()]
            words = head.split()
            if len(words) >= 3 and words[-1].lower() not in FUNCTION_WORDS:
                yield Proposal(_closed(head) if method == "items" and "," in cut[0] else head, method)


def _closed(items: str) -> str:
    """A shortened list gets its "and" back."""
    before, comma, last = items.rpartition(", ")
    return f"{before} and {last}" if comma and not re.search(r"\b(?:and|or)\b", last) else items


def _omits(task: Task, core: set[str], text: str) -> bool:
    """Whether enough of the answer is gone, and something of every other reference."""
    left = set(stems(text))
    return len(core - left) >= OMITTED * len(core) and all(set(stems(other)) - left for other in task.other_references)
