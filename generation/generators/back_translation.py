"""Correct answers by translating the reference into another language and back."""

from collections.abc import Sequence
from itertools import chain, compress, islice
from typing import Any

from engines.errors import InputError
from engines.sentences import sentence_at, sentences
from generation.changes import Change, apply, in_place, inversions
from generation.interface import Generator, Proposal, Setting, Task
from generation.mending import Mender
from generation.plausibility import plausible_changes
from generation.probes import fluency
from generation.synonyms import synonym_allowance, synonym_changes
from generation.wording import FUNCTION_WORDS, WORD, phrase_spans, styled_like

LANGUAGES = {
    **{"ru": "Russian", "fr": "French", "de": "German", "ro": "Romanian", "es": "Spanish", "it": "Italian"},
    **{"nl": "Dutch", "sv": "Swedish", "fi": "Finnish", "cs": "Czech", "ar": "Arabic", "zh": "Chinese"},
}
MARIAN = "Helsinki-NLP/opus-mt-{}-{}"
MARIAN_PIVOTS = "ru"
# The languages that T5's vocabulary covers.
PROMPTED_PIVOTS = "fr de ro"
WHOLE, MENDED, GUIDED, PHRASES, BOLD = "", ", mended", ", guided", ", phrase by phrase", ", boldly mended"
# How much less likely than the reference itself, in nats, the way back may find a wording that it is offered.
WAY_BACK_ALLOWANCE = 9
MOST_GUIDED = 40  # An essay offers hundreds, and each costs a pass of the model.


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
        # Each language's round trips as they came, then mended. Then the dearer ways, and the riskiest last.
        self.steps = [(leg, way) for leg in range(len(self.legs)) for way in (WHOLE, MENDED)]
        self.steps += [(0, GUIDED), *((leg, PHRASES) for leg in range(len(self.legs))[:3]), (0, BOLD)]
        self.rounds = len(self.steps)
        self.mender = Mender(self.toolbox, self.legs[0][2])
        self._changes: dict[Task, list[Change]] = {}
        self._abroad: dict[tuple[int, str], str] = {}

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
        if way in (WHOLE, PHRASES):
            found = self.round_trips(tasks, leg) if way == WHOLE else self.phrase_trips(tasks, leg)
            for task, trips in zip(tasks, found, strict=True):
                self._changes.setdefault(task, []).extend(plausible_changes(task.reference, trips))
        elif way == GUIDED:
            for task, change in self.guided_changes(tasks, leg):
                self._changes[task].append(change)
        if way != WHOLE:
            # Mending draws on the changes of every round so far.
            found = self.mender.mend([(task, self._changes[task]) for task in tasks], boldly=way == BOLD)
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

    def guided_changes(self, tasks: Sequence[Task], leg: int) -> list[tuple[Task, Change]]:
        """Left to itself, the way back mostly repeats the reference. Here it rates other wordings that we offer it."""
        language, _, back = self.legs[leg]
        trials = []
        for task in tasks:
            text = task.reference
            for change in islice(chain(inversions(text), synonym_changes(text)), MOST_GUIDED):
                start, end = sentence_at(text, change.start)
                old, new = text[start:end].strip(), (text[start : change.start] + change.text + text[change.end : end])
                if abroad := self._abroad.get((leg, old)):
                    prompt = self._prompt(back, f"{language} to English", abroad)
                    trials.append((task, change, (prompt, old), (prompt, new.strip())))
        pairs = list(dict.fromkeys(pair for trial in trials for pair in trial[2:]))
        scores = dict(zip(pairs, self.toolbox.decoder(back).log_likelihood(pairs), strict=True))
        return [
            (task, change)
            for task, change, before, after in trials
            if scores[before] - scores[after]
            <= synonym_allowance(*in_place(task.reference, change, 0), WAY_BACK_ALLOWANCE)
        ]

    def phrase_trips(self, tasks: Sequence[Task], leg: int) -> list[list[str]]:
        """In a sentence, words tend to come back as themselves. A few words alone come back in other forms."""
        parts = [_phrases(task.reference) for task in tasks]
        home = self._there_and_back([part.text for found in parts for part in found], leg, 3)
        return [
            [
                apply(task.reference, [Change(part.start, part.end, styled_like(part.text, text))])
                for part in found
                for text in home.get(part.text, [])
            ]
            for task, found in zip(tasks, parts, strict=True)
        ]

    def _there_and_back(self, english: list[str], leg: int, beams: int) -> dict[str, list[str]]:
        language, there, back = self.legs[leg]
        if there == back and not self.toolbox.decoder(there).follows_instructions:
            raise InputError(f"{there} translates one way only. Name the model for the way back with --return-model.")
        found = self._translate(there, english, f"English to {language}", 1)
        abroad = {text: texts[0] for text, texts in zip(english, found, strict=True) if texts}
        self._abroad.update({(leg, text): translation for text, translation in abroad.items()})
        returned = self._translate(back, list(abroad.values()), f"{language} to English", beams)
        return dict(zip(abroad, returned, strict=True))

    def _translate(self, model: str, texts: list[str], direction: str, beams: int) -> list[list[str]]:
        prompts = [self._prompt(model, direction, text) for text in texts]
        return self.toolbox.decoder(model).generate(prompts, beams, beams)

    def _prompt(self, model: str, direction: str, text: str) -> str:
        return f"Translate {direction}: {text}" if self.toolbox.decoder(model).follows_instructions else text

    def vet(self, rows: Sequence[tuple[Task, str]]) -> list[float]:
        """Only for prompted models, which translate far worse than a translation model does."""
        decoder = self.toolbox.decoder(self.legs[0][2])
        if not decoder.follows_instructions:
            return super().vet(rows)
        sound = self.mender.faithful([(task.reference, text) for task, text in rows])
        ratings = iter(fluency(decoder, list(compress(rows, sound)), allowance=10))
        return [next(ratings) if is_sound else -1 for is_sound in sound]


def _phrases(text: str) -> list[Change]:
    """Those that are more than names and grammar."""
    parts = [Change(start, end, text[start:end]) for start, end in phrase_spans(text)]
    return [
        part for part in parts if any(word.islower() and word not in FUNCTION_WORDS for word in WORD.findall(part.text))
    ]
