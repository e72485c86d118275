from typing import Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from corpus.models import NAME_LENGTH, Checkpoint
from jobs.api import JobSerializer, accepted
from training import registry
from training.downloads import model_download
from training.evaluation.running import start_evaluation
from training.graders.profile import STARTER
from training.models import Evaluation
from training.recipes import CONTEXTUAL, RECIPES
from training.snapshots.api import names, validated
from training.start import start_training


class NewModelSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=NAME_LENGTH)
    recipe = serializers.ChoiceField(list(RECIPES), default=CONTEXTUAL.name)
    data = names(min_length=1, help_text="One snapshot, or datasets.")  # type: ignore[assignment]
    model = serializers.CharField(
        default="", allow_blank=True, help_text="Start from a model trained here or a hub name."
    )
    settings = serializers.DictField(default=dict, help_text="As the options of `answerlab train`, with underscores.")


class TrainedModelSerializer(serializers.ModelSerializer):
    class Meta:
        model = Checkpoint
        fields = ("id", "name", "kind", "base", "parent", "job", "details", "created_at")


class TrainedModelViewSet(viewsets.ReadOnlyModelViewSet):
    queryset = Checkpoint.objects.order_by("-pk")
    serializer_class = TrainedModelSerializer

    @extend_schema(request=NewModelSerializer, responses={202: JobSerializer})
    def create(self, request: Request) -> Response:
        """Train a model. The finished job's result has its name as `checkpoint`."""
        asked = validated(NewModelSerializer(data=request.data))
        model = registry.check_web_start(asked["model"])
        job = start_training(asked["recipe"], asked["data"], asked["name"], model=model, settings=asked["settings"])
        return accepted(job, request)

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    @action(detail=True)
    def download(self, request: Request, **kwargs: Any) -> FileResponse:
        """The model's folder as a zip file."""
        return model_download(self.get_object())


class NewEvaluationSerializer(serializers.Serializer):
    model = serializers.CharField(default="", allow_blank=True, help_text="A grader's name. Default: the serving one.")
    data = serializers.CharField(help_text="A dataset, or a snapshot for its test rows.")  # type: ignore[assignment]
    against = serializers.ListField(child=serializers.CharField(), default=[STARTER], max_length=5)


class EvaluationSerializer(serializers.ModelSerializer):
    class Meta:
        model = Evaluation
        fields = ("id", "grader", "checkpoint", "snapshot", "job", "created_at")


class EvaluationDetailSerializer(EvaluationSerializer):
    class Meta(EvaluationSerializer.Meta):
        fields = (*EvaluationSerializer.Meta.fields, "report")  # type: ignore[assignment]


class EvaluationViewSet(viewsets.ReadOnlyModelViewSet):
    queryset = Evaluation.objects.defer("report").order_by("-pk")

    def get_serializer_class(self) -> type[EvaluationSerializer]:
        return EvaluationDetailSerializer if self.action == "retrieve" else EvaluationSerializer

    @extend_schema(request=NewEvaluationSerializer, responses={202: JobSerializer})
    def create(self, request: Request) -> Response:
        """Score a grader beside others. The finished job's result has the id as `evaluation`."""
        asked = validated(NewEvaluationSerializer(data=request.data))
        model, *against = map(registry.check_web_grader, [asked["model"], *asked["against"]])
        return accepted(start_evaluation(model, asked["data"], against), request)


class ServingSerializer(serializers.Serializer):
    grader = serializers.CharField()


class ServingView(APIView):
    serializer_class = ServingSerializer

    def get(self, request: Request) -> Response:
        """The grader that answers when none is named."""
        return Response({"grader": registry.serving()})

    def put(self, request: Request) -> Response:
        """Promote a grader."""
        registry.promote(validated(ServingSerializer(data=request.data))["grader"], request.user)
        return self.get(request)

    @extend_schema(responses={200: ServingSerializer})
    def delete(self, request: Request) -> Response:
        """Roll back the latest promotion."""
        registry.roll_back()
        return self.get(request)
