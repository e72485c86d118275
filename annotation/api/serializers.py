from typing import Any

from rest_framework import serializers

from annotation import invitations, studies
from annotation.design import Design
from annotation.models import Participant, Study, Verdict
from corpus.models import Dataset


class DesignSerializer(serializers.Serializer):
    """Anything left out takes the default of `answerlab study`."""

    name = serializers.CharField()
    datasets = serializers.ListField(child=serializers.CharField(), max_length=100, help_text="Their names.")
    validators = serializers.ListField(child=serializers.CharField(), required=False)  # type: ignore[assignment]
    plan = serializers.ChoiceField(Study.Plan.choices, required=False)
    sets = serializers.ListField(child=serializers.IntegerField(max_value=10**9), required=False, max_length=3)
    seed = serializers.IntegerField(required=False)
    samples = serializers.IntegerField(required=False, help_text="A pool's draw from each dataset. Default: all.")
    overlap = serializers.IntegerField(required=False, help_text="Judgments of a sample in a pool.")
    overlap_share = serializers.FloatField(required=False, help_text="The share of samples that get the overlap.")
    quota = serializers.IntegerField(required=False, help_text="Most items per person.")
    open_link = serializers.BooleanField(required=False)
    max_participants = serializers.IntegerField(required=False, min_value=1, max_value=100_000)
    completion_code = serializers.CharField(required=False, allow_blank=True, max_length=100)
    gold = serializers.CharField(required=False, help_text="The name of a dataset with trusted labels.")
    practice = serializers.IntegerField(required=False)
    feedback_column = serializers.CharField(required=False, allow_blank=True)
    test = serializers.IntegerField(required=False)
    pass_mark = serializers.FloatField(required=False)
    checks = serializers.IntegerField(required=False)
    check_every = serializers.IntegerField(required=False)
    rubric = serializers.CharField(required=False, allow_blank=True)
    consent = serializers.CharField(required=False, allow_blank=True)
    show_claimed_label = serializers.BooleanField(required=False)
    lease_minutes = serializers.IntegerField(required=False)

    def design(self) -> Design:
        self.is_valid(raise_exception=True)
        data = dict(self.validated_data)
        data["datasets"] = [Dataset.objects.named(name) for name in data["datasets"]]
        if "gold" in data:
            data["gold"] = Dataset.objects.named(data["gold"])
        return Design(**data)


class ScoreSerializer(serializers.Serializer):
    right = serializers.IntegerField()
    answered = serializers.IntegerField()


class StandingSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="participant.pk")
    name = serializers.CharField(source="participant.validator.name")
    simulated = serializers.BooleanField(source="participant.validator.simulated")
    status = serializers.CharField(source="participant.status")
    seat = serializers.IntegerField(source="participant.seat", allow_null=True)
    judged = serializers.IntegerField(source="participant.counted")
    held = serializers.IntegerField()
    seconds_per_item = serializers.FloatField(allow_null=True)
    test = ScoreSerializer(allow_null=True)
    checks = ScoreSerializer(allow_null=True)
    active_at = serializers.DateTimeField(source="participant.active_at", allow_null=True)
    link_expires_at = serializers.DateTimeField(allow_null=True)


class StudyProgressSerializer(serializers.Serializer):
    complete = serializers.BooleanField()
    awaiting_ruling = serializers.IntegerField()
    obstacle = serializers.CharField(help_text="Why it cannot finish with the validators that it has.")
    validators = StandingSerializer(many=True)  # type: ignore[assignment]


class LinkSerializer(serializers.Serializer):
    validator = serializers.CharField(allow_null=True, help_text="Null for the open link.")
    url = serializers.CharField(help_text="Given once: only a hash of its secret is stored.")


class StudySerializer(serializers.ModelSerializer):
    datasets: Any = serializers.SlugRelatedField(slug_field="name", many=True, read_only=True)
    judged = serializers.IntegerField(read_only=True)

    class Meta:
        model = Study
        fields = read_only_fields = (
            *("id", "name", "plan", "state", "datasets", "imported", "seed", "item_count", "planned", "judged"),
            *("summary", "show_claimed_label", "rubric_version", *studies.SETTINGS, "created_at", "closed_at"),
        )


class StudyDetailSerializer(StudySerializer):
    rubric = serializers.CharField(source="rubric.text", default="", read_only=True)
    progress = StudyProgressSerializer(read_only=True)

    class Meta(StudySerializer.Meta):
        fields = (*StudySerializer.Meta.fields, "rubric", "progress")  # type: ignore[assignment]


class NewStudySerializer(StudyDetailSerializer):
    links = LinkSerializer(many=True, read_only=True)

    class Meta(StudyDetailSerializer.Meta):
        fields = (*StudyDetailSerializer.Meta.fields, "links")  # type: ignore[assignment]


class StudyChangeSerializer(serializers.ModelSerializer):
    state = serializers.ChoiceField(["open", "paused", "closed"])
    rubric = serializers.CharField()

    class Meta:
        model = Study
        fields = ("state", "rubric", *studies.SETTINGS)


class NewValidatorSerializer(serializers.Serializer):
    name = serializers.CharField()
    replaces = serializers.CharField(required=False, help_text="The name of the validator whose work they take over.")


class ValidatorChangeSerializer(serializers.Serializer):
    Status = Participant.Status
    status = serializers.ChoiceField([Status.ACTIVE.value, Status.PAUSED.value, Status.EXCLUDED.value])


class NewLinkSerializer(serializers.Serializer):
    days = serializers.IntegerField(default=invitations.DAYS)


class DisputeVerdictSerializer(serializers.Serializer):
    name = serializers.CharField()
    verdict = serializers.ChoiceField(Verdict.choices)
    flagged = serializers.BooleanField()
    note = serializers.CharField()


class DisputeSerializer(serializers.Serializer):
    key = serializers.CharField()
    question = serializers.CharField()
    references = serializers.ListField(child=serializers.CharField())
    candidate = serializers.CharField()
    claimed = serializers.CharField()
    verdicts = DisputeVerdictSerializer(many=True)


class RulingSerializer(serializers.Serializer):
    item = serializers.CharField(help_text="A dispute's key.")
    verdict = serializers.ChoiceField(Verdict.choices)
    note = serializers.CharField(required=False, allow_blank=True, max_length=2000)
