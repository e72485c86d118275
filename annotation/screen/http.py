"""Reading the screen's requests, and guarding its pages."""

import json
import re
from collections.abc import Callable
from datetime import UTC, datetime
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from annotation.judging import Submission
from annotation.models import Verdict
from engines.errors import InputError
from jobs.access import too_many

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
MAX_LIST = 200
MAX_NOTE = 2000
KEY = re.compile(r"[\w-]{1,64}", re.ASCII)
UNSTORABLE = re.compile("[\0\ud800-\udfff]")  # PostgreSQL refuses the first, and UTF-8 the rest
VERDICTS = ("", *Verdict.values)


class Refused(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def screen(request: HttpRequest, **context: Any) -> HttpResponse:
    """The page. It holds no data and changes nothing, so a mail scanner may open it."""
    response = render(request, "annotation/screen.html", context)
    response["Content-Security-Policy"] = POLICY
    response["X-Robots-Tag"] = "noindex"
    response["Cache-Control"] = "no-cache"
    return response


def endpoint(view: Callable[..., dict[str, Any]]) -> Callable[..., HttpResponse]:
    """A view that takes a JSON object by POST and returns one."""

    @wraps(view)
    def wrapper(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        try:
            if request.method != "POST":
                raise Refused(405, "Use POST.")
            status, reply = 200, view(request, **kwargs)
        except Refused as error:
            status, reply = error.status, {"detail": str(error)}
        except InputError as error:
            status, reply = 400, {"detail": str(error)}
        return JsonResponse(reply, status=status, headers={"Cache-Control": "no-store"})

    return wrapper


def bearer(request: HttpRequest) -> str:
    return request.META.get("HTTP_AUTHORIZATION", "").removeprefix("Bearer ")


def throttle(request: HttpRequest, what: str, per_minute: int) -> None:
    if too_many(request, what, per_minute):
        raise Refused(429, "Too many tries from this address. Wait a minute.")


def bad_link(request: HttpRequest) -> Refused:
    # Only failures are counted: a class behind one router must not be locked out by one of them.
    throttle(request, "bad-link", 30)
    return Refused(401, "This link has expired, was withdrawn or is incomplete. Ask for a new one.")


def read_body(request: HttpRequest) -> dict[str, Any]:
    try:
        body = json.loads(request.body)
    except ValueError, RecursionError:
        raise InputError("The request is not JSON.") from None
    if not isinstance(body, dict):
        raise InputError("The request must be a JSON object.")
    return body


def read_list(body: dict[str, Any], name: str) -> list[Any]:
    values = body.get(name, [])
    if not isinstance(values, list) or len(values) > MAX_LIST:
        raise InputError(f'"{name}" must be a list of at most {MAX_LIST}.')
    return values


def read_time(milliseconds: Any) -> datetime:
    try:
        return datetime.fromtimestamp(milliseconds / 1000, UTC)
    except TypeError, ValueError, OverflowError, OSError:
        raise InputError("A time must be a number of milliseconds since 1970.") from None


def read_submissions(body: dict[str, Any]) -> list[Submission]:
    return [_submission(entry) for entry in read_list(body, "verdicts")]


def _submission(entry: Any) -> Submission:
    match entry:
        case {"item": str(item), "key": str(key), "verdict": str(verdict), "made_at": made_at} if (
            KEY.fullmatch(item) and KEY.fullmatch(key) and verdict in VERDICTS
        ):
            note, seconds, version = entry.get("note", ""), entry.get("seconds"), entry.get("rubric_version")
        case _:
            raise InputError('A verdict needs "item", "key", "made_at" and a known "verdict".')
    if not isinstance(note, str) or len(note) > MAX_NOTE:
        raise InputError(f"A note is text of at most {MAX_NOTE:,} characters.")
    return Submission(
        item=item,
        verdict=verdict,
        key=key,
        made_at=read_time(made_at),
        note=UNSTORABLE.sub("\ufffd", note),
        flagged=entry.get("flagged") is True,
        seconds=seconds if isinstance(seconds, int | float) and 0 <= seconds < 1e9 else None,
        rubric_version=version if type(version) is int and version > 0 else None,
    )
