import logging
import time
from typing import Any

from django.db import Error, connection

from jobs import commands, sweeper

logger = logging.getLogger(__name__)


class Command(commands.Command):
    help = "Requeue jobs whose worker died or whose message was lost, until stopped."

    def handle(self, *args: Any, **options: Any) -> None:
        from jobs import broker

        while True:
            try:
                sweeper.sweep()
            except Error as error:
                logger.warning("A sweep was missed: %s", error)
                connection.close()
            broker.delete_consumed()
            time.sleep(sweeper.EVERY_SECONDS)
