"""Wrong answers that are true: statements from the same passage that do not answer this question."""

import re
from collections.abc import Iterator, Sequence

from engines.lexical import contains, overlap
from engines.sentences import sentences
from generation.interface import PROMPTED_MODEL, Generator, Proposal, Setting, Task
from generation.probes import unanswered
from generation.wording import stems

# Where a sentence can be cut so that what comes before is still a true statement.
_CUT = re.compile(r"[;:] |, (?=(?:and|but|while|whereas|which|who|where|although|though|with|including|such as)\b)")
_OPENER = re.compile(r"^(?:However|Also|Thus|Therefore|Moreover|Furthermore|Additionally|In addition|For example),? ")
FEWEST_WORDS = 6


class OffTarget(Generator):
    name = "off-target"
    description = "Picks a statement that is true in the passage, but is no answer to this question."
    label = "incorrect"
    default_model = PROMPTED_MODEL
    model_help = "An instruction-tuned model, which checks that the statement leaves the question open."
    needs_passage = True
    vet_step = "answers"
    settings = (Setting("statements", 3, "Statements tried for each question, closest first.", low=1, high=20),)

    def propose(self, tasks: Sequence[Task], round_number: int) -> list[list[Proposal]]:
        ranked = [sorted(_statements(task), key=lambda text: -_closeness(task, text)) for task in tasks]
        return [[Proposal(text, "statement") for text in texts[: self.values["statements"]]] for texts in ranked]

    def vet(self, rows: Sequence[tuple[Task, str]]) -> list[float]:
        chances = unanswered(self.decoder, rows)
        return [_closeness(*row) if chance > 0.8 else -1 for row, chance in zip(rows, chances, strict=True)]


def _statements(task: Task) -> Iterator[str]:
    """Each sentence that holds no part of a reference, cut to the length nearest the reference's."""
    answers = [part for text in (task.reference, *task.other_references) for part in sentences(text)]
    wanted, news = len(task.reference.split()), set(stems(task.reference)) - set(stems(task.question))
    for sentence in sentences(task.context):
        if any(contains(sentence, part) for part in answers) or 2 * len(news & set(stems(sentence))) > len(news):
            continue
        sentence = _OPENER.sub("", re.sub(r"\[[^\]]*\]", "", sentence))
        heads = [sentence[: cut.start()] for cut in _CUT.finditer(sentence)]
        # An opening clause ("When it rains, ...") is no statement on its own, and neither is half a list.
        heads = [head for head in heads if len(head.split()) >= FEWEST_WORDS and "," not in head]
        if len(sentence.split()) >= FEWEST_WORDS:
            yield min([sentence, *heads], key=lambda text: abs(len(text.split()) - wanted))


def _closeness(task: Task, text: str) -> float:
    """Higher for a statement that counting words, shared or in all, would not give away."""
    lengths = len(text.split()), len(task.reference.split())
    shared = overlap(" ".join(stems(text)), " ".join(stems(f"{task.question} {task.reference}")))
    return shared + 0.5 * min(lengths) / max(lengths)
