"""Models that follow a script, so that a test can say what a generator must make of their output."""

from types import SimpleNamespace

import numpy as np

from engines.decoding import Decoder
from engines.lexical import tokens
from generation.screening import Screening
from generation.wording import stems

SYNONYMS = {"large": "big", "began": "started", "rapidly": "quickly", "never": "not"}


class ScriptedDecoder:
    """`script` maps the end of a prompt to its replies. Texts with a word of `unlikely` score low."""

    follows_instructions = True
    generate_in_parts = Decoder.generate_in_parts

    def __init__(self, script=(), unlikely=()):
        self.script, self.unlikely, self.prompts = dict(script), set(unlikely), []

    def generate(self, prompts, beams=4, count=1, max_tokens=None):
        self.prompts += prompts
        return [next((texts for end, texts in self.script.items() if one.endswith(end)), [])[:count] for one in prompts]

    def log_likelihood(self, pairs):
        return [-50.0 if self.unlikely.intersection(tokens(text)) else -1.0 for _, text in pairs]


class _Tokenizer:
    def __call__(self, firsts, seconds):
        return {"input_ids": [f"{first} {second}".split() for first, second in zip(firsts, seconds, strict=True)]}

    def tokenize(self, word):
        return [word] if word.isascii() else list(word)


class WordScorer:
    """A premise entails what uses its words or their synonyms, and contradicts what trades or negates them."""

    max_tokens = 200
    tokenizer = _Tokenizer()

    def __init__(self):
        self.read = []

    def nli(self, pairs, on_batch=None):
        self.read += pairs
        return np.array([self._judge(*map(self._meaning, pair)) for pair in pairs]).reshape(-1, 3)

    def _meaning(self, text):
        words = [SYNONYMS.get(word, word) for word in tokens(text)]
        return set(stems(" ".join(words))) | ({"not"} & set(words))

    def _judge(self, premise, hypothesis):
        if "not" in premise ^ hypothesis or (premise - hypothesis and hypothesis - premise):
            return 0.001, 0.001, 0.998
        return (0.998, 0.001, 0.001) if hypothesis <= premise else (0.001, 0.998, 0.001)


def toolbox(decoder=None):
    decoder = decoder or ScriptedDecoder()
    return SimpleNamespace(decoder=lambda _: decoder, scorer=WordScorer(), on_batch=None)


def screened(generator_class, task, decoder=None, per_question=1, full=True, **values):
    """The (text, method) of each sample that a task gets, and how many candidates each step dropped."""
    generator = generator_class(toolbox(decoder), "model", values)
    screening = Screening(generator, per_question, generator.threshold, full)
    (kept,) = screening.run([task])
    return [(one.proposal.text, one.proposal.method) for one in kept], dict(screening.funnel.dropped)
