"""Settings from environment variables. A bad one ends any command with one line that names it."""

import os
import re
import sys
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

import environ


def read[Default, T](name: str, default: Default, parse: Callable[[str], T], expected: str) -> T | Default:
    """Blank means unset. The message does not repeat the value, which may hold a password."""
    if not (text := os.environ.get(name, "").strip()):
        return default
    try:
        return parse(text)
    except ValueError, LookupError, OSError:
        sys.exit(f"{name} must be {expected}.")


def matching(pattern: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(text)
        return text

    return parse


def whole_number(text: str) -> int:
    return int(matching(r"[1-9][0-9]*")(text))


def address(text: str) -> str:
    """Lower case and no final slash, as browsers write a request's origin."""
    parts = urlsplit(matching(r"https?://[^/?#@\s]+/?")(text.lower()))
    if not parts.hostname or parts.port == 0:
        raise ValueError(text)
    return f"{parts.scheme}://{parts.netloc}"


def postgresql(text: str) -> dict[str, Any]:
    return environ.Env.db_url_config(matching(r"postgres(ql)?://.+")(text))
