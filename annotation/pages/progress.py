"""A study's page: live progress, and everything that a researcher does to a running study."""

from functools import cached_property
from typing import Any, cast

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation import invitations, people, studies
from annotation.invitations import Links
from annotation.models import Participant, Study
from annotation.progress import progress_of
from engines.errors import InputError
from jobs.pages import AdminFrame, FormPage, Page

STATES = {"pause": Study.State.PAUSED, "close": Study.State.CLOSED, "open": Study.State.OPEN}
STATUSES = {
    "pause": Participant.Status.PAUSED,
    "exclude": Participant.Status.EXCLUDED,
    "resume": Participant.Status.ACTIVE,
}


class OfStudy(AdminFrame):
    @cached_property
    def study(self) -> Study:
        return get_object_or_404(Study.objects.published(), pk=self.kwargs["pk"])


class ProgressPage(OfStudy, Page):
    template_name = "annotation/progress.html"

    def live(self) -> dict[str, Any]:
        may_judge = people.may_judge(self.study, cast(User, self.request.user))
        return {"study": self.study, "progress": progress_of(self.study), "may_judge": may_judge}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(title=self.study.name, **self.live(), **kwargs)

    def get(self, request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        if "live" in request.GET:
            return render(request, "annotation/live.html", self.live())
        return super().get(request, *args, **kwargs)

    def post(self, request: Any, pk: int) -> HttpResponse:
        action, who = request.POST.get("action", ""), request.POST.get("participant", "")
        try:
            if action == "label":
                # A path, not the public address: the researcher is already on a host that works.
                return redirect(invitations.invitation_path(people.join_as_researcher(self.study, request.user), 1))
            if who.isdecimal():
                links = self.act_on_validator(action, get_object_or_404(self.study.participants, pk=who))
            else:
                links = self.act_on_study(action)
        except InputError as error:
            messages.error(request, str(error))
            return redirect(self.study)
        return page_with_links(request, self.study, links) if links else redirect(self.study)

    def act_on_study(self, action: str) -> Links:
        if action in STATES:
            studies.set_state(self.study, STATES[action])
        elif action == "add":
            return self.links([people.add_validator(self.study, self.request.POST.get("name", ""))])
        elif action == "invite":
            return self.links(list(self.study.participants.invitable()))
        elif action == "open-link":
            return [(None, invitations.open_link(self.study))]
        elif action == "revoke":
            invitations.revoke_open_link(self.study)
        else:
            raise Http404
        return []

    def act_on_validator(self, action: str, participant: Participant) -> Links:
        if action in STATUSES:
            people.set_status(participant, STATUSES[action])
        elif action == "invite":
            return self.links([participant])
        elif action == "replace":
            name = self.request.POST.get("name", "")
            return self.links([people.add_validator(self.study, name, replaces=participant)])
        elif action == "revoke":
            invitations.revoke(participant)
        else:
            raise Http404
        return []

    def links(self, participants: list[Participant]) -> Links:
        return [(str(participant), invitations.invite(participant)) for participant in participants]


def page_with_links(request: HttpRequest, study: Study, links: Links) -> HttpResponse:
    """The study's page as the answer to a POST: a redirect would have to store the links' secrets somewhere."""
    page = ProgressPage()
    page.setup(request, pk=study.pk)
    return page.render_to_response(page.get_context_data(links=invitations.titled(links)))


class SettingsForm(forms.ModelForm):
    rubric = forms.CharField(
        widget=forms.Textarea({"rows": 20}),
        help_text='"# " starts a heading, "- " a list entry. A change makes a new version, which validators are shown.',
    )

    class Meta:
        model = Study
        fields = ("rubric", *studies.SETTINGS)
        widgets = {"consent": forms.Textarea({"rows": 4})}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.plan == Study.Plan.SETS:
            for name in ("lease_minutes", "quota", "max_participants", "completion_code"):
                del self.fields[name]
        if not self.instance.summary.get("gold", {}).get("test"):
            del self.fields["pass_mark"]


class SettingsPage(OfStudy, FormPage):
    form_class = SettingsForm
    submit_label = "Save"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(title=f"{self.study}: rubric and settings", **kwargs)

    def get_form_kwargs(self) -> dict[str, Any]:
        rubric = self.study.rubric
        return super().get_form_kwargs() | {
            "instance": self.study,
            "initial": {"rubric": rubric.text if rubric else ""},
        }

    def submit(self, form: SettingsForm) -> Study:
        study = studies.change_settings(self.study, **form.cleaned_data)
        messages.success(self.request, f"Saved. The rubric in force is version {study.rubric_version}.")
        return study
