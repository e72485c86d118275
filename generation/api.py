from collections.abc import Callable
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from corpus.models import Dataset
from generation.generators import GENERATORS
from generation.interface import Generator
from generation.options import settings_of
from generation.runs import start_generation, start_preview
from jobs.api import JobSerializer, accepted
from jobs.models import Job


class GeneratorSettingSerializer(serializers.Serializer):
    name = serializers.CharField()
    default = serializers.JSONField()
    help = serializers.CharField()
    choices = serializers.ListField(child=serializers.CharField())


class GeneratorSerializer(serializers.Serializer):
    name = serializers.CharField()
    description = serializers.CharField()
    claims = serializers.CharField(source="label", help_text="The label of its samples.")
    default_model = serializers.CharField()
    model_help = serializers.CharField()
    settings = serializers.SerializerMethodField()

    def get_settings(self, generator: type[Generator]) -> list[dict[str, Any]]:
        return list(GeneratorSettingSerializer(settings_of(generator), many=True).data)


class GenerationPreviewSerializer(serializers.Serializer):
    dataset = serializers.CharField(help_text="The name of the dataset whose questions are used.")
    generator = serializers.ChoiceField(list(GENERATORS))
    model = serializers.CharField(default="", allow_blank=True, help_text="A model trained here, or a hub name.")
    limit = serializers.IntegerField(required=False, allow_null=True, help_text="Questions to draw; all by default.")
    min_words = serializers.IntegerField(required=False)
    settings = serializers.DictField(default=dict, help_text="Any of those that /api/v1/generators lists.")

    def validate(self, data: dict[str, Any]) -> dict[str, Any]:
        if stray := sorted(set(self.initial_data) - set(self.fields) - {"name"}):
            raise serializers.ValidationError({stray[0]: 'No such field. Settings go inside "settings".'})
        known = {setting.name for setting in settings_of(GENERATORS[data["generator"]])}
        if stray := sorted(set(data["settings"]) - known):
            raise serializers.ValidationError({"settings": f"{data['generator']} has no setting {stray[0]!r}."})
        return {**data.pop("settings"), **data, "dataset": Dataset.objects.named(data["dataset"])}


class GenerationSerializer(GenerationPreviewSerializer):
    name = serializers.CharField(help_text="The name of the new dataset.")


class GeneratorsView(APIView):
    @extend_schema(responses=GeneratorSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The generators and their settings."""
        return Response(GeneratorSerializer(list(GENERATORS.values()), many=True).data)


class GenerationsView(APIView):
    @extend_schema(request=GenerationSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Generate a new dataset of samples. Its `summary` will hold the funnel of screening."""
        return _start(start_generation, GenerationSerializer(data=request.data), request)


class PreviewsView(APIView):
    @extend_schema(request=GenerationPreviewSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Try a few questions and store nothing. The job's result holds `samples` and `funnel`."""
        return _start(start_preview, GenerationPreviewSerializer(data=request.data), request)


def _start(start: Callable[..., Job], serializer: serializers.Serializer, request: Request) -> Response:
    serializer.is_valid(raise_exception=True)
    return accepted(start(**serializer.validated_data, from_web=True), request)
