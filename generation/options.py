"""The settings of a run, checked in one place for the form, the command and the API."""

from dataclasses import dataclass
from typing import Any

from engines.errors import InputError
from generation.evidence import SCREENING_MODEL
from generation.generators import generator_named
from generation.interface import Generator, Setting

SELECTION = (
    Setting("limit", 0, "Use this many questions, drawn at random; 0 for all.", high=100_000_000),
    Setting("min_words", 10, "Skip questions whose references are all shorter than this.", low=1, high=1000),
    Setting("max_sentences", 0, "Skip questions whose reference has more sentences; 0 for any number.", high=1000),
)
SCREENING = (
    Setting("per_question", 0, "The most samples to keep for a question; 0 for the generator's own number.", high=10),
    Setting(
        "screening",
        "full",
        "full checks the text and scores it with an NLI model. thesis drops exact copies only.",
        choices=("full", "thesis"),
    ),
    Setting("threshold", 0.0, "The lowest score to keep; 0 for the generator's own."),
    Setting("screening_model", SCREENING_MODEL, "The NLI model that scores candidates.", names_model=True),
    Setting("seed", 0, "Decides which questions a limit draws, and which edits are tried.", high=2**31 - 1),
)


@dataclass(frozen=True)
class Options:
    """Its fields are plain JSON, so `Options(**job.params["options"])` gives it back."""

    generator: str
    model: str
    values: dict[str, Any]

    @property
    def generator_class(self) -> type[Generator]:
        return generator_named(self.generator)

    @property
    def screened(self) -> bool:
        return self.values["screening"] == "full"

    def model_names(self) -> list[str]:
        names = self.generator_class.model_names(self.model, self.values)
        return list(dict.fromkeys([*names, self.values["screening_model"]] if self.screened else names))

    def names_given(self) -> list[str]:
        """The names of models that came from the user."""
        named = [setting for setting in settings_of(self.generator_class) if setting.names_model]
        return [name for name in (self.model, *(self.values[setting.name] for setting in named)) if name]


def settings_of(generator: type[Generator]) -> tuple[Setting, ...]:
    return (*SELECTION, *generator.settings, *SCREENING)


def clean_options(generator: str, model: str = "", **given: Any) -> Options:
    """None and blank stand for a setting's default."""
    generator_class = generator_named(generator)
    known = {setting.name: setting for setting in settings_of(generator_class)}
    given = {name: value for name, value in given.items() if value not in (None, "", [])}
    if unknown := sorted(set(given) - set(known)):
        raise InputError(f"{generator} has no setting {unknown[0]!r}. It has: {', '.join(known)}.")
    values = {name: setting.clean(given[name]) if name in given else setting.default for name, setting in known.items()}
    values["per_question"] = values["per_question"] or generator_class.per_question
    values["threshold"] = values["threshold"] or generator_class.threshold
    options = Options(generator, (model or "").strip(), values)
    options.model_names()
    return options
