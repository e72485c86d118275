"""What pages and the API send as files."""

from functools import partial
from pathlib import Path
from zipfile import ZipFile

from django.http import FileResponse, Http404
from django.shortcuts import get_object_or_404

from corpus.downloads import download
from corpus.models import Checkpoint
from jobs.models import Job, Status
from training.sheets import graded_file


def model_download(checkpoint: Checkpoint) -> FileResponse:
    if not checkpoint.path.is_dir():
        raise Http404("The model's files are no longer on the server.")
    return download(f"{checkpoint.name}.zip", partial(_pack, checkpoint.path))


def _pack(folder: Path, target: Path) -> None:
    with ZipFile(target, "w") as archive:  # Weights hardly compress.
        for path in sorted(folder.rglob("*")):
            archive.write(path, path.relative_to(folder))


def finished_grading(pk: int, **conditions: str) -> Job:
    return get_object_or_404(Job, pk=pk, kind="grade", status=Status.DONE, **conditions)


def sheet_download(pk: int) -> FileResponse:
    path = graded_file(finished_grading(pk))
    if not path.is_file():
        raise Http404("The graded file is not on the server.")
    return FileResponse(path.open("rb"), as_attachment=True, filename=path.name)
