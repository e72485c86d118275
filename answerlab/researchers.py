"""Researchers' accounts, and the ready-made group that lets them work without being superusers."""

import secrets
from typing import Any

from django.contrib.auth.models import Group, Permission, User
from django.core.exceptions import ValidationError

from engines.errors import InputError

GROUP = "Researchers"
DEMO_ACCOUNT = "demo"
APPS = ["training", "annotation", "generation", "corpus", "jobs"]


def sync_group(**kwargs: Any) -> None:
    """Runs after every migration, so that the group has the permissions of new models too."""
    group, _ = Group.objects.get_or_create(name=GROUP)
    group.permissions.add(*Permission.objects.filter(content_type__app_label__in=APPS))


def enrol(user: User) -> None:
    user.is_staff = True
    user.save()
    user.groups.add(Group.objects.get(name=GROUP))


def set_up_researcher(name: str, *, superuser: bool = False) -> str:
    """Create the account if it is new, give it a new random password, and return that."""
    user = User.objects.filter(username=name).first() or User(username=name)
    password = "-".join(secrets.token_hex(3) for _ in range(3))
    user.set_password(password)
    user.is_superuser |= superuser
    try:
        user.full_clean()
    except ValidationError as error:
        raise InputError(error.messages[0]) from None
    enrol(user)
    return password
