"""API tokens."""

from django.contrib.auth.models import User
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from answerlab.models import ApiToken
from jobs.access import digest, new_token


def issue_token(user: User, name: str) -> str:
    token = new_token()
    ApiToken.objects.create(user=user, name=name, digest=digest(token))
    return token


class TokenAuthentication(BaseAuthentication):
    """Takes `Bearer`, as OpenAPI clients send, and `Token`, as users of Django REST framework expect."""

    def authenticate(self, request: Request) -> tuple[User, None] | None:
        scheme, _, token = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() not in ("bearer", "token"):
            return None
        try:
            return User.objects.get(api_tokens__digest=digest(token.strip()), is_active=True), None
        except User.DoesNotExist:
            raise AuthenticationFailed("This token is unknown or revoked.") from None

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"
