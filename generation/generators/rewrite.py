"""Correct answers in an instruction-tuned model's own words."""

import re
from collections.abc import Sequence
from typing import Any

from engines.errors import InputError
from engines.sentences import sentences
from generation.interface import PROMPTED_MODEL, Generator, Proposal, Setting, Task

# Tried in turn. The second is for small models, which reply to the first with a copy.
PROMPTS = {
    "own words": "Question: {question}\nAnswer: {reference}\n\n"
    "Give the same answer in other words, as a student would. Keep every fact. Reply with the answer only.",
    "same meaning": 'Write a sentence that means the same as: "{reference}"',
}
_PLACE = re.compile(r"\{(question|reference|context)\}")
_WRAPPING = re.compile(r'^(?:(?:Answer|Sure|Here)\b[^\n:]{0,60}:\s*)?(?:["“]([^"“”]*)["”]$)?')


class Rewrite(Generator):
    name = "rewrite"
    description = "Asks an instruction-tuned model to word the reference as a person would."
    label = "correct"
    default_model = PROMPTED_MODEL
    model_help = "Any instruction-tuned seq2seq or causal model. Larger ones reword more freely."
    threshold = 0.95
    settings = (
        Setting("beams", 4, "Candidates proposed for each question and attempt.", low=1, high=16),
        Setting("prompt", "", "Your own instruction, with {reference} and, if wanted, {question} and {context}."),
    )

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.prompts = [("own prompt", self.values["prompt"])] if self.values["prompt"] else list(PROMPTS.items())
        self.rounds = len(self.prompts)

    @classmethod
    def model_names(cls, model: str, values: dict[str, Any]) -> list[str]:
        if values["prompt"] and "{reference}" not in values["prompt"]:
            raise InputError("prompt must contain {reference}, which stands for the answer to reword.")
        return super().model_names(model, values)

    def propose(self, tasks: Sequence[Task], round_number: int) -> list[list[Proposal]]:
        if not self.decoder.follows_instructions:
            raise InputError(f"{self.model} only translates. Name an instruction-tuned --model.")
        method, prompt = self.prompts[round_number]
        # Given several sentences at once, small models keep only the first.
        parts = [[_filled(prompt, task, sentence) for sentence in sentences(task.reference)] for task in tasks]
        found = self.decoder.generate_in_parts(parts, self.values["beams"])
        return [[Proposal(" ".join(map(_bare, version)), method) for version in versions] for versions in found]


def _filled(prompt: str, task: Task, reference: str) -> str:
    """In one pass, so that braces in a user's text stay text."""
    texts = {"question": task.question, "reference": reference, "context": task.context}
    return _PLACE.sub(lambda place: texts[place[1]], prompt)


def _bare(reply: str) -> str:
    """Without a chat model's lead-in and quotation marks."""
    return _WRAPPING.sub(lambda match: match[1] or "", reply, count=1)
