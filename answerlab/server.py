"""The production web server, and the address at which people reach it."""

import os
import socket
from typing import Any

from django.conf import settings
from django.core.management import CommandParser
from django.core.wsgi import get_wsgi_application
from django.db import connections
from django.urls import reverse
from gunicorn.app.base import BaseApplication

from answerlab import storage
from engines.errors import InputError

EVERY_INTERFACE = ("0.0.0.0", "::")


def add_address_arguments(parser: CommandParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in (default: 127.0.0.1)")
    parser.add_argument("--port", type=int, default=8000, help="default: 8000")


def listen(host: str, port: int) -> socket.socket:
    """Take the port, and make links and the host check follow it unless a public address is configured."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        code = getattr(error, "errno", None) or 0
        reason = os.strerror(code) if code > 0 else error
        raise InputError(f"Cannot serve on {host}:{port}: {reason}. Choose another --host or --port.") from None
    names = _own_names() if host in EVERY_INTERFACE else [f"[{host}]" if ":" in host else host]
    settings.ALLOWED_HOSTS += names
    if not settings.CONFIGURED_URL:
        settings.PUBLIC_URL = f"http://{names[0]}:{listener.getsockname()[1]}"
    storage.remember_address(settings.HOME, settings.PUBLIC_URL)
    return listener


def _own_names() -> list[str]:
    import psutil

    addresses = [
        entry.address
        for entries in psutil.net_if_addrs().values()
        for entry in entries
        if entry.family == socket.AF_INET and not entry.address.startswith("127.")
    ]
    return [*addresses, socket.gethostname(), f"{socket.gethostname()}.local"]


class WebServer(BaseApplication):
    def __init__(self, options: dict[str, Any]) -> None:
        self.options = options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        application = get_wsgi_application()
        reverse("health")  # Imports every view once, before the fork, so that the processes share that memory.
        return application


def serve(listener: socket.socket) -> None:
    connections.close_all()  # A database connection must not cross a fork.
    options = {
        "bind": f"fd://{listener.detach()}",
        "preload_app": True,
        "worker_class": "gthread",
        "workers": settings.WEB_PROCESSES,
        "threads": 8,
        "keepalive": 30,
        "timeout": 120,
        "graceful_timeout": 5,
        "loglevel": "warning",
        "control_socket_disable": True,
    }
    WebServer(options).run()
