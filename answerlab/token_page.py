from typing import Any, cast

from django import forms
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from answerlab.tokens import issue_token
from jobs.pages import FormPage


class TokenForm(forms.Form):
    name = forms.CharField(max_length=100, label="What is the token for?")


class TokenPage(FormPage):
    title = "API"
    template_name = "answerlab/tokens.html"
    form_class = TokenForm
    submit_label = "Create a token"

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(tokens=self.user.api_tokens.order_by("-pk"), **kwargs)

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if (revoked := request.POST.get("revoke", "")).isdecimal():
            self.user.api_tokens.filter(pk=revoked).delete()
            return redirect("api-tokens")
        return super().post(request, *args, **kwargs)

    def submit(self, form: TokenForm) -> HttpResponse:
        token = issue_token(self.user, form.cleaned_data["name"])
        return self.render_to_response(self.get_context_data(form=TokenForm(), new_token=token))
