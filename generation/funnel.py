"""The account of a run: how many candidates each step of screening dropped, with examples."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from generation.interface import Proposal, Task

EXAMPLES = 5
STEPS = {
    "degenerate": "Empty, garbled or repeating",
    "copy": "A copy of the reference",
    "duplicate": "A duplicate of another candidate",
    "reference": "Matches a reference",
    "slight": "Differs by fewer than two words",
    "facts": "Changes a name, a number or a negation, or loses content",
    "drift": "A changed phrase means something else, or reads badly",
    "clumsy": "Much less fluent than the reference",
    "answers": "May answer the question after all",
    "long": "Too long for the screening model",
    "score": "Scored below the threshold",
    "spare": "Not needed: the question has its samples",
}


@dataclass
class Funnel:
    questions: int = 0
    answered: int = 0
    methods: Counter[str] = field(default_factory=Counter)
    dropped: Counter[str] = field(default_factory=Counter)
    examples: dict[str, list[dict[str, Any]]] = field(default_factory=dict)

    def drop(self, step: str, task: Task, proposal: Proposal, score: float | None = None) -> None:
        self.dropped[step] += 1
        shown = self.examples.setdefault(step, [])
        if len(shown) < EXAMPLES and all(example["reference"] != task.reference for example in shown):
            shown.append(describe(task, proposal, score))

    def add(self, other: dict[str, Any]) -> None:
        """Take in another shard's `as_dict()`."""
        self.questions += other["questions"]
        self.answered += other["answered"]
        self.methods.update(other["methods"])
        for step in other["steps"]:
            name = step["step"]
            self.dropped[name] += step["dropped"]
            self.examples[name] = [*self.examples.get(name, []), *step["examples"]][:EXAMPLES]

    def as_dict(self) -> dict[str, Any]:
        left = proposed = self.dropped.total() + self.methods.total()
        steps = []
        for step, title in STEPS.items():
            if dropped := self.dropped[step]:
                left -= dropped
                steps.append(
                    {"step": step, "title": title, "dropped": dropped, "left": left, "examples": self.examples[step]}
                )
        return {
            "questions": self.questions,
            "answered": self.answered,
            "proposed": proposed,
            "kept": left,
            "methods": dict(self.methods.most_common()),
            "steps": steps,
        }


def describe(task: Task, proposal: Proposal, score: float | None) -> dict[str, Any]:
    return {
        "question": task.question,
        "reference": task.reference,
        "candidate": proposal.text.replace("\0", ""),
        "method": proposal.method,
        "score": score,
    }
