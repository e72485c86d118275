"""What the site says about its own troubles."""

import sys

from django.db import DatabaseError, InterfaceError, OperationalError, connection
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError:
        return HttpResponse("The database does not answer.\n", status=503, content_type="text/plain")
    return HttpResponse("ok\n", content_type="text/plain")


def server_error(request: HttpRequest) -> HttpResponse:
    """Plain text, as a page in the admin's frame would need the database that may just have failed."""
    if isinstance(sys.exception(), OperationalError | InterfaceError):
        text = "The database is restarting or busy, or its disk is full. What was saved before is safe. Try again.\n"
        return HttpResponse(text, status=503, content_type="text/plain", headers={"Retry-After": "5"})
    return HttpResponse("AnswerLab failed. The server's log says why.\n", status=500, content_type="text/plain")
