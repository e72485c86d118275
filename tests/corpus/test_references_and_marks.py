import pytest

from corpus.files.mapping import ColumnMap
from corpus.files.references import locate
from corpus.files.samples import read_samples
from engines.errors import InputError


def labels(save, marks, **options):
    path = save("reference;candidate;mark\n" + "".join(f"a;b;{mark}\n" for mark in marks))
    return [row.label for row in read_samples(path, ColumnMap(**options)).rows]


@pytest.mark.parametrize(
    ("table", "separator", "references"),
    [
        ('reference;candidate\n["x", "y, z"];c', "", ["x", "y, z"]),
        ("reference;candidate\n['x', 'y'];c", "", ["x", "y"]),
        ("reference;candidate\n[1, 2];c", "", ["[1, 2]"]),
        ("reference;candidate\nAC/DC;c", "", ["AC/DC"]),
        ("reference;candidate\nx / y /x;c", "/", ["x", "y"]),
        ("Reference 1;candidate;Reference 10;Reference 2;Reference 3\nx;c;z;y;", "", ["x", "y", "z"]),
        ("sentence1;sentence2;sentence3\nx;c;other", "", ["x"]),
    ],
)
def test_several_references(save, table, separator, references):
    (row,) = read_samples(save(table), ColumnMap(separator=separator)).rows
    assert (row.references, row.candidate) == (references, "c")


def test_a_pass_mark_turns_marks_into_labels(save):
    assert labels(save, ["1", "2,5", "2.4", "", "5"], pass_mark=2.5) == [
        "incorrect",
        "correct",
        "incorrect",
        "",
        "correct",
    ]


def test_marks_as_spreadsheets_and_asian_keyboards_write_them(save):
    assert labels(save, ["4.5E+00", "２．５"], pass_mark=3) == ["correct", "incorrect"]


def test_listed_values_turn_into_labels(save):
    assert labels(save, ["A", "Partly", "correct"], correct="a, b", incorrect="partly") == [
        "correct",
        "incorrect",
        "correct",
    ]


def test_marks_are_never_guessed(save):
    with pytest.raises(InputError, match=r'Row 4: the label "4".*pass mark'):
        labels(save, ["0", "1", "4"])


def test_one_is_not_correct_on_a_scale_that_the_user_describes(save):
    with pytest.raises(InputError, match='Row 3: the label "1"'):
        labels(save, ["5", "1"], correct="4, 5", incorrect="2, 3")


def test_marks_are_left_alone_when_labels_are_not_wanted(save):
    (row,) = read_samples(save("reference,candidate,mark\na,b,4\n"), labels=False).rows
    assert (row.label, row.extra, row.cells) == ("", {"mark": "4"}, ["a", "b", "4"])


def test_a_reference_is_located_as_whole_words():
    assert locate("In 1950, 5 ships sailed.", "5") == 9
    assert locate("Both eyes.", "yes") is None
