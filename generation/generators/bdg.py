"""Wrong answers from a BERT that learned to write exam distractors."""

from collections.abc import Sequence

from engines.lexical import overlap
from generation.interface import Generator, Proposal, Setting, Task
from generation.wording import FUNCTION_WORDS

MOST_ALIKE = 0.7  # Word overlap (F1) above which two distractors count as one.


class Bdg(Generator):
    name = "bdg"
    description = "Writes a wrong answer from the passage, the question and the reference, token by token."
    label = "incorrect"
    model_help = "Train one on RACE with the recipe bdg."
    per_question = 3
    settings = (
        Setting("branches", 6, "Distractors proposed for each question. The first is plain greedy.", low=1, high=16),
        Setting("diversity", 2.0, "How hard later ones avoid the words of earlier ones and the reference.", high=10),
    )

    def propose(self, tasks: Sequence[Task], round_number: int) -> list[list[Proposal]]:
        from engines.bdg.decoding import DistractorWriter

        rows = [(task.context, task.question, task.reference) for task in tasks]
        writer = self.toolbox.load(DistractorWriter, self.model, FUNCTION_WORDS)
        found = writer.write(rows, self.values["branches"], self.values["diversity"], self.toolbox.on_batch)
        return [_distinct(texts) for texts in found]


def _distinct(texts: list[str]) -> list[Proposal]:
    chosen = [Proposal(texts[0], "greedy")]
    for text in texts[1:]:
        if all(overlap(text, other.text) <= MOST_ALIKE for other in chosen):
            chosen.append(Proposal(text, "diverse"))
    return chosen
