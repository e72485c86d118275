"""The labelling screen, for a researcher who rules on disputes."""

from typing import Any, cast

from django.conf import settings
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404

from annotation import rulings
from annotation.models import Judgment, Ruling, Study
from annotation.screen import http, replies
from jobs.access import is_researcher
from jobs.pages import ResearcherView

AHEAD = 15


class AdjudicationPage(ResearcherView):
    def get(self, request: HttpRequest, pk: int) -> HttpResponse:
        study = get_object_or_404(Study.objects.published(), pk=pk)
        get_token(request)  # sets the cookie
        return http.screen(request, mode="rule", study=study, csrf_cookie=settings.CSRF_COOKIE_NAME)


def _study(request: HttpRequest, pk: int) -> Study:
    if not is_researcher(request.user):
        raise http.Refused(403, "You are signed out. Sign in again in another tab, and this one will go on.")
    return get_object_or_404(Study.objects.published(), pk=pk)


def disputes(keys: list[str]) -> list[dict[str, Any]]:
    """These items with what blindness hides: the claimed label and everyone's verdicts."""
    shown: dict[str, dict[str, Any]] = {
        item["key"]: item | {"verdicts": []} for item in replies.items(keys, claimed=True)
    }
    judgments = Judgment.objects.counted().filter(item__key__in=keys).select_related("validator", "item")
    for judgment in judgments.order_by("validator"):
        shown[judgment.item.key]["verdicts"].append(
            {
                "name": str(judgment.validator),
                "verdict": judgment.verdict,
                "flagged": judgment.flagged,
                "note": judgment.note,
            }
        )
    return list(shown.values())


@http.endpoint
def sync(request: HttpRequest, pk: int) -> dict[str, Any]:
    study, body = _study(request, pk), http.read_body(request)
    submissions, have = http.read_submissions(body), http.read_list(body, "have")
    refused = [sent.key for sent in submissions if not rulings.rule(study, cast(User, request.user), sent)]
    waiting = study.items.awaiting_ruling()
    queue = list(waiting.order_by("pk").values_list("key", flat=True)[:AHEAD])
    done = study.rulings.final().count()
    reply: dict[str, Any] = {
        "state": "working" if queue else "settled",
        "queue": queue,
        "items": disputes([key for key in queue if key not in have]),
        "refused": refused,
        "done": done,
        "now": replies.now(),
    }
    if body.get("rubric_version") != study.rubric_version:
        reply["brief"] = replies.brief(study, None) | {"consent": "", "total": done + waiting.count()}
    return reply


@http.endpoint
def history(request: HttpRequest, pk: int) -> dict[str, Any]:
    study = _study(request, pk)
    before = http.read_time(http.read_body(request).get("before"))
    made = Ruling.objects.final().filter(study=study, made_at__lt=before).order_by("-made_at")[: replies.HISTORY_PAGE]
    keys = dict(study.items.filter(sample__in=[ruling.sample_id for ruling in made]).values_list("sample", "key"))
    shown = disputes([keys[ruling.sample_id] for ruling in made])
    return {
        "answers": [
            {"item": item, **replies.answer(ruling.verdict, ruling.note, ruling.made_at)}
            for ruling, item in zip(made, shown, strict=True)
        ]
    }
