"""What validators are told that "correct" means."""

from django.db import transaction

from annotation import queries
from annotation.models import Rubric, Study
from engines.errors import InputError

MAX_LENGTH = 20_000

# Plain text. A line that starts with "# " is a heading, and one with "- " a list entry.
DEFAULT = """\
Decide whether the candidate answers the question as well as the reference does. Judge the \
meaning, not the wording. Where there is no question, decide whether the two texts say the same.

The examples ask "Why did the bridge close?", with the reference "Floods had weakened its piers \
and cracked the deck".

# Correct
- Same meaning in other words: "High water damaged its supports and split the roadway."
- Typos or clumsy grammar that leave the meaning clear: "flods weakend the piers, deck cracked".
- Extra detail that the context supports and that changes nothing.

# Incorrect
- A changed or reversed fact: "Frost had weakened its piers and cracked the deck."
- A partial answer that leaves out something the question needs: "There were floods."
- True but off target: "The bridge was built in 1910."
- Empty, garbled beyond understanding, or the question repeated.

# Doubtful
- You have read the context and still cannot tell. A note on why helps.

# Flag the item
- The reference itself is wrong, or the question makes no sense. A flag counts as doubtful, and \
a researcher will look at it.
"""


def revise_rubric(study: Study, text: str) -> Rubric:
    """Put this text in force. Judgments keep the version that they were made under."""
    text = "\n".join(text.strip().splitlines())
    if not 0 < len(text) <= MAX_LENGTH:
        raise InputError(f"A rubric has between 1 and {MAX_LENGTH:,} characters.")
    with transaction.atomic():
        current = queries.lock_study(study.pk).rubric
        if current is None or current.text != text:
            version = current.version + 1 if current else 1
            current = Rubric.objects.create(study=study, version=version, text=text)
            Study.objects.filter(pk=study.pk).update(rubric_version=version)
    study.rubric_version = current.version
    return current
