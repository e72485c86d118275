"""Who gets which item. Every function here runs with the study locked.

A sample has `needed` places. A lease takes one, a verdict keeps it, and a release gives it
back, so no sample is ever judged by more people than planned.
"""

from datetime import timedelta

from django.db.models import F, Min
from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotation import gold, queries
from annotation.models import Assignment, Item, Participant, Study
from annotation.models.items import AssignmentQuerySet

# How many items a browser holds ahead: its work while offline. In a pool they are withheld
# from everyone else, so it holds fewer.
AHEAD: dict[str, int] = {Study.Plan.SETS: 25, Study.Plan.POOL: 10}
LEAST_AHEAD = 3


def top_up(participant: Participant) -> list[str]:
    """Lease what the participant is short of, and return the keys of all that they hold."""
    study = participant.study
    if not participant.qualified:
        if waiting := gold.entry_items_left(participant):
            queries.lease(participant, waiting, sample_ids=[])
            return queries.leased_keys(participant)
        if not gold.sit_test(participant):
            return []

    keys = queries.leased_keys(participant)
    room = AHEAD[study.plan]
    if study.plan == Study.Plan.POOL:
        # Or the first to open their link would hold all of a small pool, and the others would wait.
        room = min(room, max(LEAST_AHEAD, queries.share_left(participant)))
    if study.quota is not None:
        room = min(room, study.quota - participant.done)
    wanted = room - len(keys)
    if wanted <= 0:
        return keys
    short = wanted - _deal(participant, wanted)
    # Expired leases are taken only when nothing else is left. Until then a validator who
    # comes back from lunch, or from a tunnel, loses nothing.
    if short and study.plan == Study.Plan.POOL and _release_expired(participant):
        participant.cursor = 0
        _deal(participant, short)
    return queries.leased_keys(participant)


def _deal(participant: Participant, wanted: int) -> int:
    due = [_check_is_due(participant, participant.dealt + place) for place in range(wanted)]
    checks = gold.checks_left(participant, sum(due)) if any(due) else []
    found = queries.vacancies(participant, wanted - len(checks))
    exhausted = len(found) < wanted - len(checks)
    participant.cursor = participant.study.item_count if exhausted else found[-1][1] if found else participant.cursor

    sample_ids = [item_id for item_id, _ in found]
    hand = list(sample_ids)
    for place in (place for place, is_check in enumerate(due) if is_check):
        if checks and place <= len(hand):
            hand.insert(place, checks.pop(0))
    queries.lease(participant, hand, sample_ids=sample_ids)
    participant.dealt += len(hand)
    return len(hand)


def _check_is_due(participant: Participant, place: int) -> bool:
    """One place in each block of `check_every`, at an offset that a validator cannot work out."""
    every = participant.study.check_every
    if not every:
        return False
    block, offset = divmod(place, every)
    # Another algorithm would move the checks of studies that are under way.
    digest = salted_hmac("annotation.checks", f"{participant.key}:{block}", algorithm="sha1").digest()
    return offset == int.from_bytes(digest) % every


def _release_expired(asker: Participant) -> int:
    expiry = timezone.now() - timedelta(minutes=asker.study.lease_minutes)
    idle = asker.study.participants.filter(active_at__lt=expiry, qualified=True)
    leases = Assignment.objects.leased().filter(participant__in=idle.exclude(pk=asker.pk))
    return release(asker.study, leases)


def release(study: Study, assignments: AssignmentQuerySet) -> int:
    """Give these assignments' places back to the study. Returns how many there were."""
    holders = list(assignments.order_by().values_list("participant", flat=True).distinct())
    if not holders:
        return 0
    # One holder at a time: a single UPDATE would free one place where two held the same item.
    for holder in holders:
        theirs = assignments.filter(participant=holder).values("item")
        items = Item.objects.planned().filter(pk__in=theirs)
        first = items.aggregate(first=Min("position"))["first"]
        if first is not None:
            items.update(vacant=F("vacant") + 1)
            study.participants.filter(cursor__gte=first).update(cursor=first - 1)
    return assignments.update(state=Assignment.State.RELEASED)


def retake(participant: Participant, item_id: int) -> bool:
    """Take back a released place, unless it has gone to someone else."""
    if participant.seat is not None:
        taken = Assignment.objects.live().filter(item=item_id, seat=participant.seat)
        if taken.exists():
            return False
    return bool(Item.objects.filter(pk=item_id, vacant__gt=0).update(vacant=F("vacant") - 1))


def may_get_more(participant: Participant) -> bool:
    """Whether others hold, unjudged, something that would come to this participant."""
    study = participant.study
    if study.plan == Study.Plan.SETS or (study.quota and participant.done >= study.quota):
        return False
    others = study.participants.exclude(pk=participant.pk)
    theirs = Assignment.objects.leased().filter(participant__in=others, item__position__gt=0)
    mine = participant.assignments.live().filter(item__in=theirs.values("item"))
    return theirs.exclude(item__in=mine.values("item")).exists()


def workload(participant: Participant) -> int:
    """About how many items this participant will have judged in the end, hidden checks included."""
    study = participant.study
    if participant.seat is not None:
        earlier = study.participants.filter(seat=participant.seat).exclude(pk=participant.pk)
        samples = study.seat_size(participant.seat) - sum(earlier.values_list("counted", flat=True))
    else:
        samples = min(study.item_count, participant.counted + queries.share_left(participant))
    if study.check_every:
        checks = study.items.gold().filter(role=Item.Role.CHECK).count()
        samples += min(checks, samples // (study.check_every - 1))
    return min(samples, study.quota or samples)
