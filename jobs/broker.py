"""Celery, on Redis or on a SQLite file. A message holds only a job's id: the job's row is the truth."""

import sqlite3
from contextlib import closing
from functools import cache

from celery import Celery
from django.conf import settings
from filelock import FileLock
from kombu.exceptions import OperationalError

from jobs.models import QUEUES

TASK = "answerlab.run_job"
SQLITE_FILE = settings.HOME / "broker.sqlite3"

Unreachable = OperationalError

app = Celery("answerlab", fixups=[])
app.conf.update(
    # Early acks: the sweeper redelivers. Late ones would make Redis repeat any job that takes over an hour.
    task_acks_late=False,
    task_ignore_result=True,
    task_default_queue="cpu",
    task_publish_retry=False,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
)
if settings.REDIS_URL:
    app.conf.update(
        broker_url=settings.REDIS_URL, broker_transport_options={"max_retries": 0, "socket_connect_timeout": 2}
    )
else:
    app.conf.update(
        broker_url=f"sqla+sqlite:///{SQLITE_FILE}",
        broker_transport_options={"max_retries": 0, "connect_args": {"timeout": 30}},
    )


@cache
def prepare() -> None:
    """Declare the SQLite broker's tables and queues. Processes that do so at the same time collide."""
    if settings.REDIS_URL:
        return
    from kombu.transport.sqlalchemy import Transport

    # The transport hands unknown options to SQLAlchemy, so this one can only be set on the class.
    Transport.polling_interval = 0.1
    with FileLock(settings.HOME / "broker.lock"), app.connection_for_write() as connection:
        with closing(sqlite3.connect(SQLITE_FILE, timeout=30)) as database:
            database.execute("PRAGMA journal_mode=WAL")
        for queue in QUEUES:
            app.amqp.queues[queue](connection.default_channel).declare()


def publish(job_id: int, queue: str) -> None:
    prepare()
    app.send_task(TASK, args=[job_id], queue=queue)


def delete_consumed() -> None:
    """The SQLite transport only hides the messages that it has delivered."""
    if not settings.REDIS_URL:
        prepare()
        with closing(sqlite3.connect(SQLITE_FILE, timeout=30)) as database, database:
            database.execute("DELETE FROM kombu_message WHERE NOT visible")
