"""Uploaded files wait under the home, where a worker finds them. Pages know them by a key, never a path."""

import re
import secrets
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler
from django.http.multipartparser import MultiPartParserError

from corpus.files import limits
from engines.errors import InputError
from jobs.access import is_researcher

KEY = re.compile(r"[0-9a-f]{32}")
KEPT_DAYS = 7
FORM_BYTES = 100_000  # Room for the other fields.


class SizeLimit(FileUploadHandler):
    """Refuses an oversized request by its header, before any of it reaches the disk."""

    def handle_raw_input(self, input_data: Any, META: Any, content_length: int, *args: Any, **kwargs: Any) -> None:
        if content_length > limits.max_bytes() + FORM_BYTES:
            raise MultiPartParserError(f"The file is over the limit of {limits.MAX_MEGABYTES} MB.")
        # The check of the CSRF token reads a form before any view has asked who sent it.
        if content_length > FORM_BYTES and not (self.request and is_researcher(self.request.user)):
            raise MultiPartParserError("Only a researcher who is signed in can upload a file.")

    def receive_data_chunk(self, raw_data: bytes, start: int) -> bytes:
        return raw_data

    def file_complete(self, file_size: int) -> None:
        return None


def store_upload(file: UploadedFile) -> str:
    limits.check_size(file.size or 0)
    _discard_old_uploads()
    key = secrets.token_hex(16)
    folder = _uploads() / key
    # The end of a name holds its suffix, and 60 characters fit any file system's 255 bytes.
    name = re.sub(r"[^\w .()-]", "_", file.name or "")[-60:].lstrip(". ") or "upload"
    try:
        folder.mkdir(parents=True)
        with (folder / name).open("wb") as stored:
            stored.writelines(file.chunks())
    except OSError as error:
        shutil.rmtree(folder, ignore_errors=True)
        raise InputError(f"The server could not store the file: {error.strerror}.") from error
    return key


def upload_path(key: str) -> Path:
    if KEY.fullmatch(key) and (path := next((_uploads() / key).glob("*"), None)):
        return path
    raise InputError("The uploaded file is no longer on the server. Upload it again.")


def discard_upload(path: Path) -> None:
    """Delete a file if it is an upload. Any other is its user's own."""
    if path.parent.parent == _uploads():
        shutil.rmtree(path.parent, ignore_errors=True)


def _uploads() -> Path:
    return settings.HOME / "uploads"


def _discard_old_uploads() -> None:
    for folder in _uploads().glob("*"):
        with suppress(FileNotFoundError):  # Another request may be sweeping too.
            if folder.stat().st_mtime < time.time() - KEPT_DAYS * 24 * 3600:
                shutil.rmtree(folder)
