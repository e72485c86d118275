"""Who may use the admin and the API, and how secret tokens are made and stored."""

import hashlib
import secrets
import time
from typing import Any

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest
from rest_framework.permissions import BasePermission


def is_researcher(user: Any) -> bool:
    """True for superusers and for staff in the Researchers group."""
    return bool(user.is_active and user.is_staff and user.has_perm("jobs.add_job"))


class IsResearcher(BasePermission):
    def has_permission(self, request: Any, view: Any) -> bool:
        return is_researcher(request.user)


def client_address(request: HttpRequest) -> str:
    """The address to throttle. Of X-Forwarded-For, only the last entry comes from our own proxy."""
    forwarded = request.META.get("HTTP_X_FORWARDED_FOR", "") if settings.BEHIND_PROXY else ""
    return forwarded.rpartition(",")[2].strip() or request.META.get("REMOTE_ADDR", "")


def too_many(request: HttpRequest, what: str, per_minute: int) -> bool:
    """Count one more try from this address. Each web process keeps its own count."""
    key = f"tries:{what}:{client_address(request)}:{int(time.time() // 60)}"
    cache.add(key, 0, 120)
    return cache.incr(key) > per_minute


def new_token() -> str:
    return secrets.token_urlsafe(24)


def digest(token: str) -> str:
    """Tokens are long and random, so a fast hash is enough."""
    return hashlib.sha256(token.encode()).hexdigest()
