"""The upload form that loading and grading share, and the page for loading."""

from pathlib import Path
from typing import Any

from django import forms

from corpus.files import hub, limits
from corpus.files.header import NO_COLUMN
from corpus.files.mapping import LABEL_OPTIONS, OPTION_HELP, ROLES, ColumnMap
from corpus.files.preview import Preview, preview_samples, preview_source
from corpus.files.tables import Table
from corpus.loading import SKIP_HELP, SPLIT_HELP
from corpus.models import NAME_LENGTH, Split
from corpus.uploads import store_upload, upload_path
from engines.errors import InputError

TABLES = "CSV, TSV, Excel (.xlsx), JSON, JSON Lines or Parquet"
# The server hangs up on a larger file, which a browser would show as a broken connection.
CHECK_SIZE = (
    f"setCustomValidity(files[0]?.size > {limits.max_bytes()} ? 'Over {limits.MAX_MEGABYTES} MB: split it.' : '')"
)
CHOICES = (*(f"{role}_column" for role in ROLES), "sheet")


def column_select(table: Table, role: str, is_chosen: bool) -> forms.Select:
    found = f"{table.header[table.columns[role]]} (found)" if role in table.columns else "None found"
    names = [(name, name) for name in table.header]
    return forms.Select(choices=[("", "Find by name" if is_chosen else found), *names, (NO_COLUMN, "None")])


def sheet_select(table: Table) -> forms.Select:
    return forms.Select(choices=[("", "Find by its columns"), *((name, name) for name in table.sheets)])


class UploadForm(forms.Form):
    """Posted twice: with a file, which it stores and previews, and then with the choice of columns."""

    path: Path | None = None
    preview: Any = None  # Its `error` says why the file cannot be read.

    file = forms.FileField(
        required=False,
        help_text=f"{TABLES}, up to {limits.MAX_MEGABYTES} MB.",
        widget=forms.FileInput({"onchange": CHECK_SIZE}),
    )
    upload = forms.CharField(required=False, widget=forms.HiddenInput)

    def is_valid(self) -> bool:
        return super().is_valid() and not (self.files.get("file") or "preview" in self.data or self._unreadable())

    def clean(self) -> dict[str, Any]:
        try:
            if file := self.cleaned_data.get("file"):
                self.fill("upload", store_upload(file))
            if key := self.cleaned_data.get("upload"):
                self.path = upload_path(key)
                self.examine(self.path)
            elif "file" not in self.errors:
                self.without_file()
        except InputError as error:
            self.add_error(None, str(error))
        return self.cleaned_data

    def examine(self, path: Path) -> None:
        """Set `preview`, and turn the fields that name columns into lists to choose from."""
        raise NotImplementedError

    def without_file(self) -> None:
        self.add_error("file", "Choose a file.")

    def fill(self, name: str, value: str) -> None:
        """Set a field, also for the next time that the form is drawn."""
        self.data = self.data.copy()  # type: ignore[attr-defined]
        self.data[name] = self.cleaned_data[name] = value

    def _unreadable(self) -> bool:
        return bool(self.preview and self.preview.error)


class ColumnMapForm(UploadForm):
    """Its template includes corpus/column_preview.html, which draws every field but `other_fields`."""

    labels = True

    separator = forms.CharField(required=False, label="Separator of references", help_text=OPTION_HELP["separator"])
    pass_mark = forms.FloatField(required=False, help_text=OPTION_HELP["pass_mark"])
    correct = forms.CharField(required=False, label="Labels that mean correct", help_text=OPTION_HELP["correct"])
    incorrect = forms.CharField(required=False, label="Labels that mean incorrect", help_text=OPTION_HELP["incorrect"])

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in CHOICES:  # These become lists to choose from once the file is read.
            self.fields[name] = forms.CharField(required=False, label=name.split("_")[0].title())
        if not self.labels:
            for name in LABEL_OPTIONS:
                del self.fields[name]

    def examine(self, path: Path) -> None:
        self.column_map = ColumnMap.from_options(self.cleaned_data)
        self.preview = self.look(path)
        self._offer_columns(self.preview)

    def look(self, path: Path) -> Preview:
        return preview_samples(path, self.column_map, self.labels)

    def column_fields(self) -> list[forms.BoundField]:
        fields = [self[name] for name in CHOICES if name in self.fields]
        return [field for field in fields if field.name != "sheet" or field.widget_type == "select"]

    def value_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in OPTION_HELP if name in self.fields and name not in CHOICES]

    def other_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name not in ("file", "upload", *OPTION_HELP)]

    def _offer_columns(self, preview: Preview) -> None:
        if not (table := preview.table):
            return
        for role in ROLES:
            if field := self.fields.get(f"{role}_column"):
                field.widget = column_select(table, role, role in self.column_map.chosen)
        if len(table.sheets) > 1:
            self.fields["sheet"].widget = sheet_select(table)


class LoadForm(ColumnMapForm):
    hub = forms.CharField(
        required=False,
        label="Or a data set on the Hugging Face hub",
        help_text="OWNER/NAME[:CONFIG][@SPLIT], such as nyu-mll/glue:mrpc@train. Every split, if none is named.",
    )
    name = forms.CharField(required=False, max_length=NAME_LENGTH, help_text="Left blank, it is the source's name.")
    split = forms.ChoiceField(
        required=False, choices=[("", "Decide when training"), *Split.choices], help_text=SPLIT_HELP
    )
    credit = forms.CharField(required=False, max_length=1000, help_text="Who made the data, and its licence.")
    skip_bad_rows = forms.BooleanField(required=False, help_text=SKIP_HELP)

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if self.path and data.get("hub"):
            self.fill("hub", "")
        if self.path and data.get("name") == "":
            self.fill("name", Path(self.path.name.removesuffix(".gz")).stem)
        return data

    def look(self, path: Path) -> Preview:
        return preview_source(path, self.column_map, self.cleaned_data["skip_bad_rows"])

    def without_file(self) -> None:
        if not self.cleaned_data.get("hub"):
            raise InputError("Choose a file, or name a data set on the hub.")
        found = hub.check_hub_source(hub.PREFIX + self.cleaned_data["hub"].removeprefix(hub.PREFIX))
        self.cleaned_data["hub"] = found[0]
        self.column_map = ColumnMap.from_options(self.cleaned_data)
        if self.cleaned_data.get("name") == "":
            self.fill("name", "-".join(filter(None, found.groups())).partition("/")[2][:NAME_LENGTH])
