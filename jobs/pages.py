"""Bases for researchers' pages that are not a model's own list or form."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.mixins import UserPassesTestMixin
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.decorators import method_decorator
from django.views.decorators.cache import never_cache
from django.views.generic import FormView, TemplateView, View
from django.views.generic.base import ContextMixin

from engines.errors import InputError
from jobs.access import is_researcher


@method_decorator(never_cache, name="dispatch")
class ResearcherView(UserPassesTestMixin, View):
    """For downloads and POST actions, too."""

    def test_func(self) -> bool:
        return is_researcher(self.request.user)


class AdminFrame(ContextMixin, ResearcherView):
    title = ""

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**{**admin.site.each_context(self.request), "title": self.title, **kwargs})


class Page(AdminFrame, TemplateView):
    """Its template extends admin/page.html."""


class FormPage(AdminFrame, FormView):
    """A form whose `submit` starts something. An InputError from it is shown above the fields."""

    template_name = "admin/form_page.html"
    lead = ""
    submit_label = "Start"

    def submit(self, form: Any) -> Any:
        """Return a response, or where to go: a URL, or a job or other model with `get_absolute_url`."""
        raise NotImplementedError

    def form_valid(self, form: Any) -> HttpResponse:
        try:
            outcome = self.submit(form)
        except InputError as error:
            form.add_error(None, str(error))
            return self.form_invalid(form)
        return redirect(outcome) if isinstance(outcome, str) or hasattr(outcome, "get_absolute_url") else outcome
