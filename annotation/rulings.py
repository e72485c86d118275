"""Adjudication: a researcher's final word on disagreements and doubts."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from annotation.judging import Submission
from annotation.models import Ruling, Study
from corpus.models import Sample


def rule(study: Study, researcher: User, sent: Submission) -> bool:
    """Store a ruling, once. An empty verdict withdraws it. False if the item is not this study's."""
    sample_id = study.items.planned().filter(key=sent.item).values_list("sample", flat=True).first()
    if sample_id is None:
        return False
    made_at = min(sent.made_at, timezone.now())
    earlier = Ruling.objects.filter(sample=sample_id)
    with transaction.atomic():
        # The sample, not the study: two studies can dispute the same one.
        Sample.objects.select_for_update(no_key=True).only("pk").get(pk=sample_id)
        if earlier.filter(key=sent.key).exists():
            return True
        stale = earlier.filter(made_at__gt=made_at).exists()
        if not stale:
            earlier.final().update(in_force=False)
        Ruling.objects.create(
            sample_id=sample_id,
            study=study,
            researcher=researcher,
            key=sent.key,
            verdict=sent.verdict,
            note=sent.note,
            made_at=made_at,
            in_force=bool(sent.verdict) and not stale,
        )
    return True
