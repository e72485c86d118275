"""The interface of a generator. It knows no Django, and imports its models only when it runs."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from engines.errors import InputError
from generation.evidence import Evidence

if TYPE_CHECKING:
    from engines.decoding import Decoder
    from generation.toolbox import Toolbox

PROMPTED_MODEL = "google/flan-t5-base"


@dataclass(frozen=True)
class Task:
    """One question to write candidates for."""

    question: str
    reference: str
    context: str = ""
    other_references: tuple[str, ...] = ()


@dataclass(frozen=True)
class Proposal:
    text: str
    method: str


@dataclass(frozen=True)
class Setting:
    """Becomes a form field, a command option and an API key. Its type is that of its default."""

    name: str
    default: int | float | str
    help: str
    low: float = 0
    high: float = 1
    choices: tuple[str, ...] = ()
    # A list of `choices`, separated by spaces or commas.
    several: bool = False
    names_model: bool = False

    def clean(self, value: Any) -> Any:
        if isinstance(self.default, str):
            text = " ".join(map(str, value)) if isinstance(value, list) else str(value).strip()
            chosen = list(dict.fromkeys(text.replace(",", " ").lower().split())) if self.several else [text]
            if self.choices and not set(chosen) <= set(self.choices):
                raise InputError(f"{self.name} takes {', '.join(self.choices)}; got {text!r}.")
            if len(text) > 2000 or "\0" in text:
                raise InputError(f"{self.name} must be text of at most 2,000 characters.")
            return " ".join(chosen)
        try:
            number = type(self.default)(str(value))
        except ValueError:
            number = None
        if number is None or not self.low <= number <= self.high:
            kind = "a whole number" if isinstance(self.default, int) else "a number"
            raise InputError(f"{self.name} must be {kind} from {self.low:,} to {self.high:,}; got {value!r}.")
        return number


class Generator:
    """Proposes more candidates than are wanted. Screening decides which become samples."""

    name: ClassVar[str]
    description: ClassVar[str]
    label: ClassVar[str]
    # Blank if the user must name one; `model_help` then says where to get it.
    default_model: ClassVar[str] = ""
    model_help: ClassVar[str] = ""
    settings: ClassVar[tuple[Setting, ...]] = ()
    needs_passage: ClassVar[bool] = False
    per_question: ClassVar[int] = 1
    threshold: ClassVar[float] = 0.9
    # The funnel's step for candidates that `vet` turns down.
    vet_step: ClassVar[str] = "clumsy"
    # A later round sees only the tasks that still lack samples.
    rounds = 1
    # The form's template is handed the classes, which Django would otherwise call.
    do_not_call_in_templates = True

    def __init__(self, toolbox: Toolbox, model: str, values: dict[str, Any], seed: int = 0) -> None:
        self.toolbox = toolbox
        self.model = model or self.default_model
        self.values: dict[str, Any] = {setting.name: setting.default for setting in self.settings} | values
        self.seed = seed

    @classmethod
    def model_names(cls, model: str, values: dict[str, Any]) -> list[str]:
        """Every model that a run needs. They are fetched and recorded before any work starts."""
        if not (model or cls.default_model):
            raise InputError(f"{cls.name} needs --model. {cls.model_help}")
        return [model or cls.default_model]

    @property
    def decoder(self) -> Decoder:
        return self.toolbox.decoder(self.model)

    def propose(self, tasks: Sequence[Task], round_number: int) -> list[list[Proposal]]:
        """Candidates for each task, best first. Unscreened runs keep the first ones."""
        raise NotImplementedError

    def vet(self, rows: Sequence[tuple[Task, str]]) -> list[float]:
        """The generator's own rating of each candidate. The highest are scored first; below zero is dropped."""
        return [0.0] * len(rows)

    def strength(self, evidence: Evidence) -> float:
        """What is held against the threshold. By default a wrong answer may not even be a part of the right one."""
        confidence = evidence.confidence(self.label)
        return confidence if self.label == "correct" else min(confidence, 1 - evidence.follows)

    def will_do(self, evidence: Evidence) -> bool:
        """Whether a candidate below the threshold may be kept if its question gets nothing better."""
        return False

    def random(self, task: Task) -> random.Random:
        """Seeded by the task, so that its draws do not depend on the shard that it falls in."""
        return random.Random(f"{self.seed} {task.question} {task.reference}")
