import numpy as np
import pytest

from engines.hub import fetch_model
from engines.reading.examples import Example
from engines.reading.metrics import exact_match, f1, random_spans
from engines.reading.pruning import prune
from engines.reading.reader import Reader
from engines.reading.windows import NO_ANSWER, Cutter
from tests.tiny_models import tiny_reader, tiny_tokenizer


@pytest.fixture
def finds_water(tmp_path):
    """A reader that points at the word "water"."""
    reader = Reader.load(tiny_reader(tmp_path))
    water = reader.tokenizer.convert_tokens_to_ids("water")
    reader.score = lambda windows: [np.tile(window.ids == water, (2, 1)).astype(float) for window in windows]
    return reader


@pytest.mark.parametrize("words", [1, 27, 28, 29, 45, 46, 200])
def test_windows_fit_and_every_short_answer_is_whole_in_one(words):
    tokenizer, example = tiny_tokenizer(), Example("what", "red " * words, [])
    windows = Cutter(tokenizer).cut(example, (0, len(example.context)), 32, slide=True)

    assert max(len(window.ids) for window in windows) <= 32
    assert all(tokenizer.decode(window.ids).startswith("[CLS] what [SEP] red") for window in windows)
    assert all(window.ids[-1] == tokenizer.sep_token_id for window in windows)
    for first in range(words):
        span = (4 * first, 4 * min(words, first + 5) - 1)
        assert any(window.target([span]) != NO_ANSWER for window in windows)


def test_a_target_is_the_answers_own_tokens():
    tokenizer, example = tiny_tokenizer(), Example("why " * 99, "\U0001f30a [SEP] it is cold water.", [(14, 24)])
    [window] = Cutter(tokenizer).cut(example, (0, 25), 64, slide=False)
    first, last = window.target(example.spans)

    assert tokenizer.decode(window.ids[first : last + 1]) == "cold water"
    assert list(window.ids).count(tokenizer.sep_token_id) == 2


def test_windows_reach_an_answer_that_truncation_cuts_off(finds_water):
    example = Example("what is water", "red " * 700 + "water " + "blue " * 9, [])

    assert finds_water.read([example])[0][:2] == ((2800, 2805), "water")
    assert finds_water.read([example], slide=False)[0].text != "water"


def test_pruning_reads_the_best_paragraphs_and_keeps_their_offsets(finds_water):
    examples = [Example("q", "water a\n\nwater bb\n\nfar water", []), Example("q", "water", [])]
    scores = {"water a": 1.0, "water bb": 2.0, "far water": -20.0}

    def rank(pairs):
        return np.array([scores[text] for _, text in pairs])

    assert list(prune(examples, rank, rank, 1)[0]) == [(9, 17)]
    parts = prune(examples, rank, rank, 3)
    assert list(parts[0]) == [(9, 17), (0, 7)]
    assert [found.span for found in finds_water.read(examples, parts)] == [(9, 14), (0, 5)]


def test_the_sentences_nearest_the_question_decide_between_close_paragraphs(finds_water):
    context = "Blue water. It is deep. Ice is cold.\n\nRed water. It is wet. Why is it cold?\n\nFar water."
    examples, asked = [Example("why is it cold", context, []), Example("q", "Far water.\n\nRed water.", [])], []

    def paragraphs(pairs):
        return np.array([{"B": 2.1, "R": 2.0, "F": -9.0}[text[0]] for _, text in pairs])

    def sentences(pairs):
        asked.extend(text for _, text in pairs)
        return np.array([3.0 * ("Why" in text) for _, text in pairs])

    found = finds_water.read(examples, prune(examples, paragraphs, sentences, 4))
    assert found[0].span[0] == context.index("water. It is wet")
    assert asked == ["It is deep.", "Ice is cold.", "Why is it cold?", "It is wet."]


def test_a_window_met_again_is_not_read_again(tmp_path, monkeypatch):
    monkeypatch.setattr("engines.reading.reader.REMEMBERED_WINDOWS", 2)
    reader, rows = Reader.load(tiny_reader(tmp_path)), []
    reader.network.register_forward_hook(lambda _, __, output: rows.append(len(output.start_logits)))
    [alone] = reader.read([Example("why", "cold red water", [])])
    [padded] = reader.read([Example("why", "blue\n\ncold red water", [])], [{(6, 20): 0.0}])

    assert rows == [1]
    assert padded == alone._replace(span=(alone.span[0] + 6, alone.span[1] + 6))
    assert all(found.text for found in reader.read([Example("why", "red " * count, []) for count in range(1, 6)]))


@pytest.mark.models
@pytest.mark.parametrize("full_precision", [False, True])
def test_a_real_reader_finds_the_answer_in_either_precision(full_precision):
    reader = Reader.load(fetch_model("distilbert/distilbert-base-cased-distilled-squad"), full_precision=full_precision)
    context = "Cider is made from apples.\n\nRollo was a Viking who ruled Normandy from Rouen until 928."
    questions = ["What did Rollo rule?", "When did his rule end?", "What is cider made from?"]

    found = reader.read([Example(one, context, []) for one in questions])
    assert [one.text for one in found] == ["Normandy", "928", "apples"]


def test_scores_are_squads():
    assert exact_match("the  France.", ["Spain", "france"])
    assert not exact_match("3.5", ["3 5"])
    assert f1("the northern coast of France", ["France", "coast road"]) == pytest.approx(0.4)
    assert f1("", ["France"]) == 0


def test_random_spans_are_as_long_as_answers():
    guesses = random_spans([Example("q", "one two three four", [(0, 7)])] * 40, seed=1)
    assert {guess.text for guess in guesses} == {"one two", "two three", "three four"}
