"""What the whole REST API shares: its errors and its OpenAPI description."""

from typing import Any

from django.conf import settings
from django.contrib import admin
from django.core.exceptions import RequestDataTooBig
from django.db import DataError
from django.views.decorators.http import require_safe
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerView
from rest_framework.exceptions import AuthenticationFailed, NotAuthenticated, ParseError, Throttled
from rest_framework.response import Response
from rest_framework.views import exception_handler

from engines.errors import InputError
from jobs.access import too_many

STRANGERS_A_MINUTE = 30


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, InputError):
        error = ParseError(str(error), code="invalid")
    elif isinstance(error, RecursionError):
        error = ParseError("The request is nested too deeply.")
    elif isinstance(error, DataError):  # PostgreSQL refuses some values that SQLite takes, such as NUL in a name.
        error = ParseError(f"The database refused a value: {str(error).splitlines()[0]}")
    elif isinstance(error, RequestDataTooBig):
        error = ParseError(f"A request without a file may hold {settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} bytes.")
    # The framework's throttles come after authentication, so they never see a guessed token.
    elif isinstance(error, AuthenticationFailed | NotAuthenticated) and too_many(
        context["request"], "api", STRANGERS_A_MINUTE
    ):
        error = Throttled(wait=60)
    return exception_handler(error, context)


class TokenScheme(OpenApiAuthenticationExtension):
    target_class = "answerlab.tokens.TokenAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "From `answerlab token` or the admin's API page."}


schema = SpectacularAPIView.as_view()
documentation = admin.site.admin_view(require_safe(SpectacularSwaggerView.as_view(url_name="api-schema")))
