"""What the whole REST API shares: its errors and its OpenAPI description."""

from typing import Any

from django.contrib.admin.views.decorators import staff_member_required
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerView
from rest_framework.exceptions import ParseError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from engines.errors import InputError


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, InputError):
        error = ParseError(str(error), code="invalid")
    elif isinstance(error, RecursionError):
        error = ParseError("The request is nested too deeply.")
    return exception_handler(error, context)


class TokenScheme(OpenApiAuthenticationExtension):
    target_class = "answerlab.tokens.TokenAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "From `answerlab token` or the admin's API page."}


schema = SpectacularAPIView.as_view()
documentation = staff_member_required(SpectacularSwaggerView.as_view(url_name="api-schema"))
