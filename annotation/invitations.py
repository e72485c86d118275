"""Links for validators.

A link's secret follows the "#", which browsers send to no server and put in no referrer, and
only its hash is stored. So a link is shown once; a lost one is replaced by a new one.
"""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from annotation import people, queries
from annotation.models import Invitation, Participant, Study
from annotation.models.keys import opaque_key
from engines.errors import InputError
from jobs.access import digest, new_token

DAYS = 30
Links = list[tuple[str | None, str]]  # whose, and the address; the open link is nobody's


def invite(participant: Participant, days: int = DAYS) -> str:
    """A new link to this participant's work. Their other links keep working."""
    return settings.PUBLIC_URL + invitation_path(participant, days)


def first_links(study: Study, *, with_open_link: bool) -> Links:
    links: Links = [(str(person), invite(person)) for person in study.participants.invitable()]
    return [*links, (None, open_link(study))] if with_open_link else links


def invitation_path(participant: Participant, days: int = DAYS) -> str:
    if not 1 <= days <= 3650:
        raise InputError(f"A link lasts between 1 and 3,650 days, not {days}.")
    if participant.study.imported:
        raise InputError("This study's judgments were made elsewhere: there is nothing to label.")
    token = new_token()
    _store(participant, token, days)
    return f"{reverse('label', args=[participant.key])}#{token}"


def _store(participant: Participant, token: str, days: int) -> None:
    Invitation.objects.create(
        participant=participant,
        token_hash=digest(token),
        expires_at=timezone.now() + timedelta(days=days),
    )


def revoke(participant: Participant) -> int:
    """Stop all of this participant's links, in browsers that have them open too."""
    return participant.invitations.usable().update(revoked_at=timezone.now())


def open_link(study: Study) -> str:
    """A link through which anyone can join a pool. It takes the place of the previous one."""
    if study.plan != Study.Plan.POOL or study.imported:
        raise InputError("Only a pool of validators can have an open link.")
    token = new_token()
    study.open_token_hash = digest(token)
    study.save(update_fields=["open_token_hash"])
    return f"{settings.PUBLIC_URL}{reverse('label-open', args=[study.key])}#{token}"


def titled(links: Links) -> list[tuple[str, str]]:
    """For people to read: the open link comes again with the placeholder that Prolific fills in."""
    shown = []
    for name, link in links:
        shown.append((name or "Open link", link))
        if name is None:
            shown.append(("Open link for Prolific", link.replace("#", "?PROLIFIC_PID={{%PROLIFIC_PID%}}#")))
    return shown


def revoke_open_link(study: Study) -> None:
    """Nobody else can join. Those who have joined go on."""
    study.open_token_hash = ""
    study.save(update_fields=["open_token_hash"])


def study_opened_by(study_key: str, token: str) -> Study | None:
    study = Study.objects.published().filter(key=study_key).first()
    opens = study is not None and constant_time_compare(study.open_token_hash, digest(token))
    return study if opens else None


def join(study: Study, secret: str, prolific_id: str = "") -> Participant:
    """Admit someone who came by the open link.

    Their browser makes `secret`, which becomes their own link. Joining twice with it is
    harmless, so a lost reply costs no place; a Prolific id without it opens nothing.
    """
    with transaction.atomic():
        study = queries.lock_study(study.pk)
        known = Invitation.objects.filter(token_hash=digest(secret)).first()
        if known is not None:
            if known.participant.study_id != study.pk:
                raise InputError("This browser's key belongs to another study.")
            return known.participant
        name = f"Prolific {prolific_id}" if prolific_id else f"Guest {opaque_key()[:10]}"
        if study.participants.filter(validator__name__iexact=name).exists():
            raise InputError(
                "This Prolific ID has already started. Go on in the browser where you began, "
                "or ask the researcher for a new link."
            )
        if study.state != Study.State.OPEN:
            raise InputError(f"This study is {study.state} and is not taking anyone new.")
        present = list(study.participants.only("study", "status", "from_open_link", "counted"))
        admitted = sum(person.takes_a_place for person in present)
        if admitted >= study.max_participants or sum(person.counted for person in present) >= study.planned:
            raise InputError("This study is full. Thank you for your interest.")
        participant = Participant.objects.create(
            study=study, validator=people.validator_named(name), from_open_link=True
        )
        _store(participant, secret, DAYS)
    return participant
