"""Correct answers by translating the reference into another language and back."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

from engines.errors import InputError
from generation.changes import Change, apply
from generation.interface import Generator, Proposal, Setting, Task
from generation.mending import Mender
from generation.probes import fluency
from generation.wording import FUNCTION_WORDS, WORD, phrase_spans, sentences, styled_like

LANGUAGES = {
    **{"ru": "Russian", "fr": "French", "de": "German", "ro": "Romanian", "es": "Spanish", "it": "Italian"},
    **{"nl": "Dutch", "sv": "Swedish", "fi": "Finnish", "cs": "Czech", "ar": "Arabic", "zh": "Chinese"},
}
MARIAN = "Helsinki-NLP/opus-mt-{}-{}"
MARIAN_PIVOTS = "ru"
# The languages that T5's vocabulary covers.
PROMPTED_PIVOTS = "fr de ro"
WHOLE, MENDED, PHRASES, WORDS = "", ", mended", ", phrase by phrase", ", word by word"


class BackTranslation(Generator):
    name = "back-translation"
    description = "Translates the reference into another language and back."
    label = "correct"
    model_help = "Blank for MarianMT. An instruction-tuned model such as google/flan-t5-base is prompted both ways."
    threshold = 0.98
    vet_step = "drift"
    settings = (
        Setting(
            "pivots",
            "",
            f"Languages to go through, tried in turn: {', '.join(LANGUAGES)}. "
            f"Blank for {MARIAN_PIVOTS} with MarianMT, and {PROMPTED_PIVOTS} with a prompted model.",
            choices=tuple(LANGUAGES),
            several=True,
        ),
        Setting("beams", 2, "The width of the beam search; each beam is a candidate.", low=1, high=16),
        Setting(
            "return_model", "", "The model for the way back, if the first translates one way only.", names_model=True
        ),
    )

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.legs = self._legs(self.model, self.values)
        # Each language's round trips as they came, then mended. Phrases and single words are the last resort.
        self.steps = [(leg, way) for leg in range(len(self.legs)) for way in (WHOLE, MENDED)]
        self.steps += [(leg, way) for way, most in ((PHRASES, 3), (WORDS, 2)) for leg in range(len(self.legs))[:most]]
        self.rounds = len(self.steps)
        self.mender = Mender(self.toolbox, self.legs[0][2])
        self._trips: dict[Task, list[str]] = {}

    @classmethod
    def model_names(cls, model: str, values: dict[str, Any]) -> list[str]:
        return list(dict.fromkeys(name for _, *names in cls._legs(model, values) for name in names))

    @staticmethod
    def _legs(model: str, values: dict[str, Any]) -> list[tuple[str, str, str]]:
        """(language, model there, model back) for each pivot."""
        back = values.get("return_model", "")
        if back and not model:
            raise InputError("return_model goes with --model, which names the model for the way there.")
        pivots = (values.get("pivots") or (PROMPTED_PIVOTS if model and not back else MARIAN_PIVOTS)).split()
        if model:
            return [(LANGUAGES[pivot], model, back or model) for pivot in pivots]
        return [(LANGUAGES[pivot], MARIAN.format("en", pivot), MARIAN.format(pivot, "en")) for pivot in pivots]

    def propose(self, tasks: Sequence[Task], round_number: int) -> list[list[Proposal]]:
        leg, way = self.steps[round_number]
        if way != MENDED:
            found = self.round_trips(tasks, leg) if way == WHOLE else self.part_trips(tasks, leg, way)
            for task, trips in zip(tasks, found, strict=True):
                self._trips.setdefault(task, []).extend(trips)
        if way != WHOLE:
            # Mending draws on the trips of every language so far.
            found = self.mender.mend([(task, self._trips[task]) for task in tasks])
        return [[Proposal(text, self.legs[leg][0] + way) for text in texts] for texts in found]

    def round_trips(self, tasks: Sequence[Task], leg: int = 0) -> list[list[str]]:
        # Sentence by sentence: given a paragraph, translation models skip parts of it.
        parts = [sentences(task.reference) for task in tasks]
        home = self._there_and_back([text for part in parts for text in part], leg, self.values["beams"])
        trips = []
        for part in parts:
            # A sentence that did not come back stays as it was.
            versions = [home.get(sentence) or [sentence] for sentence in part]
            count = max(map(len, versions))
            trips.append([" ".join(texts[min(at, len(texts) - 1)] for texts in versions) for at in range(count)])
        return trips

    def part_trips(self, tasks: Sequence[Task], leg: int, way: str) -> list[list[str]]:
        """In a sentence, words tend to come back as themselves. A few words alone bring their synonyms."""
        parts = [_parts(task.reference, way) for task in tasks]
        home = self._there_and_back([part.text for found in parts for part in found], leg, 3)
        return [
            [
                apply(task.reference, [Change(part.start, part.end, styled_like(part.text, text))])
                for part in found
                for text in home.get(part.text, [])
                if way == PHRASES or text.isalpha()
            ]
            for task, found in zip(tasks, parts, strict=True)
        ]

    def _there_and_back(self, english: list[str], leg: int, beams: int) -> dict[str, list[str]]:
        language, there, back = self.legs[leg]
        if there == back and not self.toolbox.decoder(there).follows_instructions:
            raise InputError(f"{there} translates one way only. Name the model for the way back with --return-model.")
        found = self._translate(there, english, f"English to {language}", 1)
        abroad = {text: texts[0] for text, texts in zip(english, found, strict=True) if texts}
        returned = self._translate(back, list(abroad.values()), f"{language} to English", beams)
        return dict(zip(abroad, returned, strict=True))

    def _translate(self, model: str, texts: list[str], direction: str, beams: int) -> list[list[str]]:
        decoder = self.toolbox.decoder(model)
        prompt = f"Translate {direction}: " if decoder.follows_instructions else ""
        return decoder.generate([prompt + text for text in texts], beams, beams)

    def vet(self, rows: Sequence[tuple[Task, str]]) -> list[float]:
        """Only for prompted models, which translate far worse than a translation model does."""
        decoder = self.toolbox.decoder(self.legs[0][2])
        if not decoder.follows_instructions:
            return super().vet(rows)
        sound = self.mender.faithful([(task.reference, text) for task, text in rows])
        ratings = iter(fluency(decoder, list(compress(rows, sound)), allowance=8))
        return [next(ratings) if is_sound else -1 for is_sound in sound]


def _parts(text: str, way: str) -> list[Change]:
    """The phrases or words of a text that are more than names and grammar."""
    spans = phrase_spans(text) if way == PHRASES else [word.span() for word in WORD.finditer(text)]
    parts = [Change(start, end, text[start:end]) for start, end in spans]
    return [
        part for part in parts if any(word.islower() and word not in FUNCTION_WORDS for word in WORD.findall(part.text))
    ]
