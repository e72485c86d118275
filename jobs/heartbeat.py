import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import Error, connection

logger = logging.getLogger(__name__)


@contextmanager
def beating(beat: Callable[[], object]) -> Iterator[None]:
    """Call `beat` from a thread, so that one slow batch or download does not look like a crash."""
    ended = threading.Event()

    def loop() -> None:
        while not ended.wait(settings.JOB_STALE_SECONDS / 5):
            try:
                beat()
            except Error as error:
                logger.warning("A heartbeat was missed: %s", error)
            finally:
                connection.close()

    threading.Thread(target=loop, name="heartbeat", daemon=True).start()
    try:
        yield
    finally:
        ended.set()
