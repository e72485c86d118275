"""The one folder that holds everything AnswerLab stores."""

import os
import secrets
import sys
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path


def open_home() -> Path:
    home = Path(os.environ.get("ANSWERLAB_HOME") or user_data_path("answerlab")).expanduser().resolve()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        # A folder that its user has just made is open to every account on the machine.
        if not any(home.iterdir()) and home.stat().st_uid == os.geteuid():
            home.chmod(0o700)
    except OSError as error:
        sys.exit(f"{home} cannot be AnswerLab's home: {error.strerror}. Set ANSWERLAB_HOME to another folder.")
    return home


def secret_key(home: Path) -> str:
    path = home / "secret_key"
    # Several processes may meet an empty home at once, and must all end up with the same key.
    with FileLock(home / "secret_key.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(48))
        return path.read_text().strip()


def last_address(home: Path) -> str:
    """Where `answerlab start` last served, so that links printed by other commands lead there."""
    path = home / "address"
    return path.read_text().strip() if path.exists() else "http://127.0.0.1:8000"


def remember_address(home: Path, address: str) -> None:
    (home / "address").write_text(address)
