"""The one form that creates a study, with a preview of the draw."""

from dataclasses import fields, replace
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render

from annotation import invitations, rubrics, studies
from annotation.design import MAX_VALIDATORS, THESIS_SETS, Design
from annotation.models import Study
from annotation.models.keys import opaque_key
from annotation.pages.progress import page_with_links
from corpus.models import Dataset
from engines.errors import InputError
from jobs.pages import FormPage

SET_FIELDS = ("set_1", "set_2", "set_3")
POOL_FIELDS = ("samples", "overlap", "overlap_percent", "quota", "open_link", "max_participants", "completion_code")
GOLD_FIELDS = ("gold", "practice", "feedback_column", "test", "pass_percent", "checks", "check_every")
OTHER_FIELDS = ("rubric", "consent", "show_claimed_label", "lease_minutes", "seed")


def number(label: str, initial: int | None, help_text: str = "", **limits: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, initial=initial, help_text=help_text, required=False, min_value=0, **limits)


def text(rows: int, **options: Any) -> forms.CharField:
    return forms.CharField(widget=forms.Textarea({"rows": rows}), required=False, **options)


class DatasetsField(forms.ModelMultipleChoiceField):
    def label_from_instance(self, dataset: Dataset) -> str:
        return f"{dataset.name} ({dataset.sample_count:,} samples)"


class StudyForm(forms.Form):
    with_samples = Dataset.objects.published().filter(sample_count__gt=0).order_by("-pk")

    name = forms.CharField(help_text="Validators never see it.")
    datasets = DatasetsField(
        with_samples,
        widget=forms.CheckboxSelectMultiple,
        help_text="Shuffled together. Choose right and wrong answers, or validators learn what to expect.",
        error_messages={"required": "Choose at least one."},
    )
    validators = text(3, help_text="One name a line. Each gets a link. Use your user name to take part yourself.")
    plan = forms.ChoiceField(
        initial=Study.Plan.SETS,
        widget=forms.RadioSelect,
        choices=[
            (Study.Plan.SETS, "Set I/II/III: two validators, who share the third set"),
            (Study.Plan.POOL, "Pool: any number of validators, or a crowd"),
        ],
    )

    set_1 = number("Set I", THESIS_SETS[0], "First validator")
    set_2 = number("Set II", THESIS_SETS[1], "Second validator")
    set_3 = number("Set III", THESIS_SETS[2], "Both")

    samples = number("Samples", sum(THESIS_SETS), "From each dataset. Empty: all.")
    overlap = number("Judgments of a sample", 2, "Each by a different person.")
    overlap_percent = number("For this % of samples", 100, "The others get one.", max_value=100)
    quota = number("Most items per person", None, "Empty: no limit.")
    open_link = forms.BooleanField(label="Let people join by an open link (Prolific, a class)", required=False)
    max_participants = number("Most people through the open link", Design.max_participants)
    completion_code = forms.CharField(required=False, help_text="Shown to them at the end. Empty: a random one.")

    gold = forms.ModelChoiceField(
        with_samples, label="Gold dataset", required=False, help_text="Loaded samples whose labels you trust."
    )
    practice = number("Practice items", 0, "Shown first, with the right verdict after each.")
    feedback_column = forms.CharField(required=False, help_text="A column of the gold dataset that explains it.")
    test = number("Qualification test items", 0)
    pass_percent = number("Pass mark, %", round(100 * Design.pass_mark), max_value=100)
    checks = number("Hidden checks", 0, "Mixed in among the samples.")
    check_every = number("One check in this many items", Design.check_every)

    rubric = text(14, initial=rubrics.DEFAULT, help_text='"# " starts a heading, "- " a list entry.')
    consent = text(3, label="Consent text", help_text="If given, validators must agree to it first.")
    show_claimed_label = forms.BooleanField(
        label="Show the claimed label, as the thesis did",
        required=False,
        help_text="It biases validators towards agreeing. Reports state it.",
    )
    lease_minutes = number("Lease, minutes", Design.lease_minutes, "Others may take the items of someone idle so long.")
    seed = number("Seed", Design.seed, "The same seed gives the same draw.")

    def design(self) -> Design:
        data = dict(self.cleaned_data)
        data["validators"] = [line for line in data["validators"].splitlines() if line.strip()]
        data["datasets"] = list(data["datasets"].order_by("pk"))
        for percent, share in (("overlap_percent", "overlap_share"), ("pass_percent", "pass_mark")):
            data[share] = None if data[percent] is None else data[percent] / 100
        if data["plan"] == Study.Plan.SETS:
            data["sets"] = [data[name] or 0 for name in SET_FIELDS]
            data |= dict.fromkeys(POOL_FIELDS)
        return Design(**{f.name: data[f.name] for f in fields(Design) if data.get(f.name) is not None})

    def sections(self) -> dict[str, list[forms.BoundField]]:
        groups = {"sets": SET_FIELDS, "pool": POOL_FIELDS, "gold": GOLD_FIELDS, "other": OTHER_FIELDS}
        return {group: [self[name] for name in names] for group, names in groups.items()}


class CreateStudyPage(FormPage):
    title = "New study"
    template_name = "annotation/create.html"
    form_class = StudyForm

    def get_initial(self) -> dict[str, Any]:
        chosen = [pk for pk in self.request.GET.getlist("dataset") if pk.isdecimal()]
        taken = set(Study.objects.published().filter(name__startswith="Study ").values_list("name", flat=True))
        name = next(name for n in range(1, len(taken) + 2) if (name := f"Study {n}") not in taken)
        return {"datasets": chosen, "name": name}

    def post(self, request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        if "preview" not in request.POST:
            return super().post(request, *args, **kwargs)
        form = self.get_form()
        context: dict[str, Any] = {}
        try:
            if form.is_valid():
                design = form.design()
                # The draw does not depend on who judges, so it is shown before they are named.
                wanted = 2 if design.plan == Study.Plan.SETS else design.overlap
                missing = context["missing"] = max(min(wanted, MAX_VALIDATORS) - design.people, 0)
                named = [*design.validators, *(opaque_key() for _ in range(missing))]
                context["summary"] = studies.preview_study(replace(design, validators=named)).summary
            else:
                name, errors = next(iter(form.errors.items()))
                context["problem"] = f"{form[name].label}: {errors[0]}"
        except InputError as error:
            context["problem"] = str(error)
        return render(request, "annotation/draw.html", context)

    def submit(self, form: StudyForm) -> HttpResponse:
        design = form.design()
        study = studies.create_study(design)
        return page_with_links(self.request, study, invitations.first_links(study, with_open_link=design.open_link))
