"""Stand-in validators, for demonstrations and experiments."""

from collections.abc import Callable

from annotation import judging
from annotation.models import Item, Participant
from corpus.models import Sample
from engines.errors import InputError


def simulate(participant: Participant, decide: Callable[[Sample], str]) -> int:
    """Give `decide`'s verdict on all of a simulated validator's items. Returns how many."""
    if not participant.validator.simulated:
        raise InputError(f'"{participant}" is a person: a program cannot judge in their name.')
    judging.give_consent(participant)
    sent: list[judging.Submission] = []
    total = 0
    while queue := judging.exchange(participant.pk, participant.study_id, sent).queue:
        items = Item.objects.select_related("sample__question").in_bulk(queue, field_name="key")
        sent = [judging.Submission(key, decide(items[key].sample)) for key in queue]
        total += len(sent)
    return total
