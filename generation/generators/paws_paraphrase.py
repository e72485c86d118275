"""Correct answers from a T5 that learned to reword PAWS's sentences."""

from collections.abc import Sequence

from engines.sentences import sentences
from generation.interface import Generator, Proposal, Setting, Task


class PawsParaphrase(Generator):
    name = "paws-paraphrase"
    description = "Rewords the reference with a T5 fine-tuned on PAWS: the same words, often in another order."
    label = "correct"
    model_help = "Train one on PAWS with the recipe paraphraser, or name one on the hub."
    threshold = 0.95
    settings = (Setting("beams", 8, "Paraphrases proposed for each question.", low=1, high=32),)

    def propose(self, tasks: Sequence[Task], round_number: int) -> list[list[Proposal]]:
        from engines.paraphrasing import PROMPT

        # PAWS has single sentences. Given more, its models drop all but one.
        parts = [[PROMPT + sentence for sentence in sentences(task.reference)] for task in tasks]
        found = self.decoder.generate_in_parts(parts, self.values["beams"])
        return [[Proposal(" ".join(version), "paraphrase") for version in versions] for versions in found]
