"""What validators reach. A link's secret is their only credential: there is no cookie to forge a request with."""

import re
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from annotation import invitations, judging, queries
from annotation.models import Participant
from annotation.screen import http, replies
from engines.errors import InputError
from jobs.access import digest

SECRET = re.compile(r"[0-9a-f]{32,64}")
PROLIFIC_ID = re.compile(r"[A-Za-z0-9]{0,64}")


@gzip_page
@require_safe
def label(request: HttpRequest, key: str) -> HttpResponse:
    return http.screen(request, mode="label")


@gzip_page
@require_safe
def open_link(request: HttpRequest, key: str) -> HttpResponse:
    return http.screen(request, mode="join")


def _invited(request: HttpRequest, key: str) -> tuple[int, int]:
    ids = queries.invited(key, digest(http.bearer(request)))
    if ids is None:
        raise http.bad_link(request)
    return ids


@csrf_exempt
@gzip_page
@http.endpoint
def sync(request: HttpRequest, key: str) -> dict[str, Any]:
    """Take the browser's unsaved verdicts, and tell it what to show next."""
    participant_id, study_id = _invited(request, key)
    body = http.read_body(request)
    submissions, have = http.read_submissions(body), http.read_list(body, "have")
    if body.get("consent") is True:
        judging.give_consent(Participant.objects.get(pk=participant_id))
    desk = judging.exchange(participant_id, study_id, submissions)
    reply = replies.desk(desk, have)
    if body.get("rubric_version") != desk.participant.study.rubric_version or reply["state"] == "consent":
        reply["brief"] = replies.brief(desk.participant.study, desk.participant)
    return reply


@csrf_exempt
@gzip_page
@http.endpoint
def history(request: HttpRequest, key: str) -> dict[str, Any]:
    participant = Participant.objects.select_related("study").get(pk=_invited(request, key)[0])
    before = http.read_time(http.read_body(request).get("before"))
    return {"answers": replies.history(participant, before) if participant.is_seated else []}


@csrf_exempt
@http.endpoint
def join(request: HttpRequest, key: str) -> dict[str, Any]:
    """Without a secret, describe the study. Only the Start button sends one, so a visit takes no place."""
    study = invitations.study_opened_by(key, http.bearer(request))
    if study is None:
        raise http.bad_link(request)
    body = http.read_body(request)
    if "secret" not in body:
        return {"brief": replies.brief(study, None)}
    http.throttle(request, "join", 60)
    secret, prolific_id = body["secret"], body.get("prolific_id", "")
    if not isinstance(secret, str) or not SECRET.fullmatch(secret):
        raise InputError("The secret must be 32 to 64 hexadecimal digits.")
    if not isinstance(prolific_id, str) or not PROLIFIC_ID.fullmatch(prolific_id):
        raise InputError("The link's PROLIFIC_PID is not a Prolific ID. Open the study from Prolific.")
    participant = invitations.join(study, secret, prolific_id)
    if body.get("consent") is True:
        judging.give_consent(participant)
    return {"path": reverse("label", args=[participant.key])}
