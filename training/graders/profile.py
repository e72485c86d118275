"""All that a grader has besides its model. It is saved beside the weights, as grader.json."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from engines.errors import InputError

STARTER = "starter"
FILE = "grader.json"
STARTER_FILE = Path(__file__).with_name("starter.json")


def starter_model() -> str:
    return os.environ.get("ANSWERLAB_STARTER_MODEL") or "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"


@dataclass(frozen=True)
class Profile:
    weights: dict[str, float]
    sure_from: float  # A verdict with less confidence than this is unsure.
    question: bool = True
    context: bool = False
    repeats_question: bool = True  # Before every reference, and not only before a short one.
    reference_first: bool = False
    rules: bool = True
    calibrated: bool = False
    simulated: bool = False

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls(**json.loads(path.read_text(encoding="utf-8")))
        except (ValueError, TypeError) as error:
            raise InputError(f"{path} is not a grader's profile: {error}") from None

    @classmethod
    def of(cls, folder: str | Path) -> Self:
        """A model that has no profile, such as an NLI model from the hub, gets the starter's."""
        path = Path(folder, FILE)
        return cls.read(path if path.exists() else STARTER_FILE)

    def write(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=2) + "\n", encoding="utf-8")

    @property
    def caveats(self) -> list[str]:
        return ["trained on simulated verdicts"] * self.simulated + ["uncalibrated"] * (not self.calibrated)
