from typing import Any

from rest_framework import serializers

from corpus.files import hub
from corpus.files.mapping import LABEL_OPTIONS, OPTION_HELP
from corpus.loading import SKIP_HELP, SPLIT_HELP
from corpus.models import NAME_LENGTH, Dataset, Passage, Question, Sample, Split


class ColumnMapSerializer(serializers.Serializer):
    """A table and what its columns mean. `ColumnMap.from_options` takes the validated data."""

    labels = True

    file = serializers.FileField()

    def get_fields(self) -> dict[str, serializers.Field]:
        fields = super().get_fields()
        for name, text in OPTION_HELP.items():
            if self.labels or name not in LABEL_OPTIONS:
                kind = serializers.FloatField if name == "pass_mark" else serializers.CharField
                fields[name] = kind(required=False, help_text=text)
        return fields


class LoadSerializer(ColumnMapSerializer):
    file = serializers.FileField(required=False)
    hub = serializers.CharField(required=False, help_text="In place of a file: hf:OWNER/NAME[:CONFIG][@SPLIT].")
    name = serializers.CharField(max_length=NAME_LENGTH)
    split = serializers.ChoiceField(Split.choices, default="", allow_blank=True, help_text=SPLIT_HELP)
    skip_bad_rows = serializers.BooleanField(default=False, help_text=SKIP_HELP)
    credit = serializers.CharField(default="", allow_blank=True, max_length=1000)

    def validate_hub(self, source: str) -> str:
        return hub.check_hub_source(source)[0]

    def validate(self, data: dict[str, Any]) -> dict[str, Any]:
        if ("file" in data) == ("hub" in data):
            raise serializers.ValidationError("Send either `file` or `hub`.")
        return data


class DatasetSerializer(serializers.ModelSerializer):
    url = serializers.HyperlinkedIdentityField(view_name="api-dataset-detail")

    class Meta:
        model = Dataset
        exclude = ("published", "passages", "questions")


class PassageSerializer(serializers.ModelSerializer):
    class Meta:
        model = Passage
        fields = ("id", "title", "text", "links")


class QuestionSerializer(serializers.ModelSerializer):
    passage = PassageSerializer(allow_null=True)

    class Meta:
        model = Question
        fields = ("id", "passage", "text", "references", "source_id", "original", "extra")


class SampleSerializer(serializers.ModelSerializer):
    question = QuestionSerializer()

    class Meta:
        model = Sample
        exclude = ("dataset",)
