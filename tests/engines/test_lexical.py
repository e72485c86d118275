from engines.lexical import contains, normalise, overlap, recall


def test_normalising_ignores_form_but_not_numbers():
    assert normalise("The  U.S.A. café isn't 1,000!") == normalise("usa cafe isnt 1000")
    assert len({normalise(text) for text in ("3", "-3", "3.5", "35", "<", ">")}) == 6


def test_containment_is_of_whole_words_in_a_row():
    assert contains("It was Beatles, I think", "the Beatles")
    assert not contains("Parisian", "Paris")
    assert not contains("vitamin B", "Vitamin A")
    assert not contains("anything", "")


def test_overlap_counts_repeated_words_once_each():
    assert recall("red red blue", "the red green") == 1 / 3
    assert overlap("red red blue", "the red green") == 0.4
    assert overlap("", "") == 0
