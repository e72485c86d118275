import re
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from django.http import FileResponse


def download(filename: str, write: Callable[[Path], object]) -> FileResponse:
    """Send what `write` puts at the path that it is given, which has the suffix of `filename`."""
    filename = re.sub(r"[^\w .()-]", "_", filename)
    with TemporaryDirectory() as folder:
        path = Path(folder, "download" + Path(filename).suffix)
        write(path)
        # The open file outlives its folder, and the response closes it.
        return FileResponse(path.open("rb"), as_attachment=True, filename=filename)
