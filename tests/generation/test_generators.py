"""What each generator makes of a question, with scripted models."""

from random import Random

import pytest

from engines.errors import InputError
from generation import edits
from generation.changes import apply, inversions, rearrangements
from generation.generators.back_translation import BackTranslation
from generation.generators.contrast import Contrast
from generation.generators.off_target import OffTarget
from generation.generators.partial import Partial
from generation.generators.rewrite import Rewrite
from generation.interface import Task
from generation.options import clean_options
from generation.plausibility import plausible_changes, substitutions
from generation.synonyms import are_synonyms, synonym_changes
from tests.generation.stand_ins import ScriptedDecoder, screened

MILL = Task("What happened?", "the big mill started to grind wheat quickly")
OTHERS = ["began", "commenced", "swiftly"]  # Its listed synonyms, but for "large" and "rapidly".


def round_trip(*returned, unlikely=()):
    return ScriptedDecoder({f"French: {MILL.reference}": ["le moulin"], "le moulin": list(returned)}, unlikely)


def test_a_sound_round_trip_is_kept_as_it_came():
    trip = "the large mill began to grind wheat quickly"
    assert screened(BackTranslation, MILL, round_trip(trip))[0] == [(trip, "French")]


@pytest.mark.parametrize(
    "ruined", ["the large barn began to grind wheat quickly", "the large moulé began to grind wheat"]
)
def test_a_bad_round_trip_gives_up_its_good_changes(ruined):
    decoder = round_trip(ruined.replace("began to grind", "started to grind"), "the big mill began to burn wheat")
    assert screened(BackTranslation, MILL, decoder)[0] == [
        ("the large mill began to grind wheat quickly", "French, mended")
    ]


def test_a_change_that_reads_badly_is_left_out():
    decoder = round_trip("the large mill began to grind wheat rapidly", unlikely=["large"])
    assert screened(BackTranslation, MILL, decoder)[0][0][0] == "the big mill began to grind wheat rapidly"


def test_the_way_back_is_offered_synonyms_when_the_sentence_comes_back_unchanged():
    kept, _ = screened(BackTranslation, MILL, round_trip(MILL.reference, unlikely=OTHERS))
    assert kept == [("the large mill started to grind wheat rapidly", "French, guided")]


@pytest.mark.parametrize(
    "pair", ["favored preferred", "expelled banished", "imitating mimicking", "liberating freeing", "dying perishing"]
)
def test_synonyms_are_inflected_as_english_spells_them(pair):
    assert are_synonyms(*pair.split())


def test_nothing_is_offered_without_a_translation():
    assert screened(BackTranslation, MILL, ScriptedDecoder())[0] == []


@pytest.mark.parametrize(
    ("reference", "trip"),
    [
        ("birds lay upward of 300 eggs", "birds lay up to 300 eggs"),
        ("in towns, black is rude", "in black towns, is rude"),
        ("research into form and colour", "research in the form and colour"),
    ],
)
def test_changes_that_nli_overlooks_are_refused(reference, trip):
    assert substitutions(reference, trip) is None
    assert plausible_changes(reference, [trip]) == []


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("an important mill", ["a significant mill"]),
        ("it permitted mills", ["it allowed mills"]),
        ("mills such as Big Bend", ["mills like Big Bend"]),
        ("oats, rye and wheat", ["oats, rye as well as wheat"]),
        ("oats, between 3 and 5", []),
        ("the grinding of wheat", ["wheat grinding"]),
        ("Libya's mills", ["the mills of Libya"]),
    ],
)
def test_other_wordings(text, offered):
    assert [apply(text, [change]) for change in (*synonym_changes(text), *inversions(text))] == offered


def test_a_reordered_phrase_is_one_change():
    reference = "fumes or high ozone levels in town"
    changes = list(rearrangements(reference, "smoke or high levels of ozone in town"))
    assert apply(reference, changes) == "fumes or high levels of ozone in town"


@pytest.mark.parametrize(
    ("rule", "text", "edited"),
    [
        (edits.negations, "the mill was sold", ["the mill was not sold"]),
        (edits.negations, "it cannot float", ["it can float"]),
        (edits.negations, "to save the harvest", ["not to save the harvest"]),
        (edits.antonyms, "a direct road", ["an indirect road"]),
        (edits.antonyms, "hot or cold for most people", []),
        (edits.swaps, "when France invaded Spain", ["when Spain invaded France"]),
        (edits.swaps, "in France and Spain", []),
        (edits.entities, "led by Ada Byron", ["led by Mary Shelley"]),
    ],
)
def test_edits(rule, text, edited):
    assert [edits.edited(text, edit) for edit in rule(text, "She met Mary Shelley.", Random(0))] == edited


@pytest.mark.parametrize("number", ["0", "7", "21st", "1990s", "2024", "99", "1,200,000", "3.5"])
def test_a_number_always_becomes_another(number):
    text = f"about {number} sacks"
    for seed in range(30):
        (edit,) = edits.numbers(text, "", Random(seed))
        assert edits.edited(text, edit) != text


def test_contrast_edits_the_words_that_answer_and_records_how():
    task = Task("How many sacks were ground?", "in 1850 the mill ground 40 sacks")
    ((text, method),), _ = screened(Contrast, task, ScriptedDecoder({task.question: ["40"]}), edits="number")
    assert (method, "1850" in text, "40" in text) == ("number", True, False)


def test_contrast_leaves_alone_what_an_answer_can_do_without():
    aside = Task("What was ground?", "wheat from the valley (about 40 sacks)")
    optional = Task("What was ground?", "wheat, in 40 sacks", other_references=("wheat",))
    assert screened(Contrast, aside, edits="number")[0] == screened(Contrast, optional, edits="number")[0] == []


def test_contrast_may_negate_a_shorter_reference():
    task = Task("What of the mill?", "the mill was sold to the bank", other_references=("sold to the bank",))
    assert screened(Contrast, task, edits="negation")[0] == [("the mill was not sold to the bank", "negation")]


def test_contrast_refills_a_phrase_with_words_from_outside_the_passage():
    task = Task("What does it grind?", "it grinds the wheat", "It grinds the wheat, or grain.")
    decoder = ScriptedDecoder({"it grinds the _": ["grain", "pepper"]})
    assert screened(Contrast, task, decoder, edits="refill")[0] == [("it grinds the pepper", "refill")]


def test_contrast_rewords_first_so_that_overlap_gives_nothing_away():
    decoder = round_trip("the large mill started to grind wheat quickly", unlikely=OTHERS)
    kept, _ = screened(Contrast, MILL, decoder, edits="negation")
    assert kept == [("the large mill never started to grind wheat rapidly", "negation, reworded")]


class Judge(ScriptedDecoder):
    """Says that a sentence answers the question if it has the word "because"."""

    def log_likelihood(self, pairs):
        return [-0.01 if ("because" in prompt) == (reply == "yes") else -5 for prompt, reply in pairs]


def test_off_target_takes_a_statement_that_neither_holds_nor_gives_the_answer():
    passage = (
        "The mill closed when the river ran dry in 1850. The mill closed because of a drought. "
        "However, the mill had four pairs of stones, which came from a quarry in the north of France."
    )
    kept, dropped = screened(OffTarget, Task("Why did the mill close?", "the river ran dry in 1850", passage), Judge())
    assert (kept, dropped) == ([("the mill had four pairs of stones", "statement")], {"answers": 1})


@pytest.mark.parametrize(
    ("question", "reference", "kept"),
    [
        ("What was grown?", "wheat, rye, oats, hops, and flax", [("wheat, rye and oats", "items")]),
        ("What happens?", "the wheel stops turning when ice forms", [("the wheel stops turning", "clause")]),
        ("How?", "Water turns the wheel. Stones grind the wheat.", [("Water turns the wheel.", "sentence")]),
        ("Name one crop.", "wheat, rye, oats, hops, and flax", []),
        ("What was grown?", "hardy northern crops such as rye and winter barley", []),
    ],
)
def test_partial_omits_only_what_the_question_needs(question, reference, kept):
    assert screened(Partial, Task(question, reference))[0] == kept


def test_rewrite_unwraps_a_chat_reply_and_keeps_every_sentence():
    task = Task("What of {context}?", "The mill is big. It started early.", "secret")
    decoder = ScriptedDecoder({"big.": ['Here it is: "The mill is large."'], "early.": ["It began early."]})
    kept, _ = screened(Rewrite, task, decoder, prompt="{question} {reference}")
    assert kept == [("The mill is large. It began early.", "own prompt")]
    assert decoder.prompts[0] == "What of {context}? The mill is big."


def test_a_prompt_needs_a_place_for_the_reference():
    with pytest.raises(InputError, match="must contain"):
        clean_options("rewrite", prompt="Reword this.")


def test_contrast_refills_two_words_where_no_one_is_in_every_reference():
    task = Task("What was ground?", "it was wheat, then barley", other_references=("wheat", "barley"))
    decoder = ScriptedDecoder({"it was _, then barley": ["blank is pepper"], "wheat, then _": ["salt"]})
    assert screened(Contrast, task, decoder, edits="refill")[0] == [("it was pepper, then salt", "refill")]


def test_contrast_refills_a_name_with_a_name():
    decoder = ScriptedDecoder({"led by _": ["mary shelley"]})
    kept, _ = screened(Contrast, Task("Who led?", "led by Ada Byron", other_references=("Ada Byron",)), decoder)
    assert kept == [("led by Mary Shelley", "refill")]


def test_contrast_denies_a_whole_cause_as_a_last_resort():
    kept, _ = screened(Contrast, Task("Why?", "because of the drought"), edits="negation")
    assert kept == [("not because of the drought", "negation")]
