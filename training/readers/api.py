from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from corpus.checkpoints import check_web_model
from generation.expansion.api import RetrievalSerializer
from jobs.api import JobSerializer, accepted
from training.readers import evaluating, experiment
from training.readers.arms import READINGS
from training.readers.spans import TRUST_HELP, start_acceptance
from training.readers.views import report_file
from training.recipes.readers import READERS, TEST_QUESTIONS, TRAIN_QUESTIONS
from training.registry import check_web_grader
from training.snapshots.api import validated


def _model(help_text: str, *, required: bool = False) -> serializers.CharField:
    return serializers.CharField(required=required, validators=[check_web_model], help_text=help_text)  # type: ignore[list-item]


def _check_grader(name: str) -> None:
    if name != evaluating.NO_GRADER:
        check_web_grader(name)


def _grader() -> serializers.CharField:
    return serializers.CharField(required=False, validators=[_check_grader], help_text=evaluating.HELP["grader"])


class ExperimentSerializer(RetrievalSerializer):
    test = serializers.CharField(required=False, help_text=experiment.HELP["test"])
    readers = serializers.ListField(child=serializers.ChoiceField(list(READERS)), required=False)
    train_questions = serializers.IntegerField(default=TRAIN_QUESTIONS)
    test_questions = serializers.IntegerField(default=TEST_QUESTIONS)
    budget = serializers.FloatField(default=1, help_text=experiment.HELP["budget"])
    encoder = _model(experiment.HELP["encoder"])
    reformer = _model(experiment.HELP["reformer"])
    reranker = _model(evaluating.HELP["reranker"])
    grader = _grader()


class ExperimentsView(APIView):
    @extend_schema(request=ExperimentSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Train and test readers on original and on expanded contexts. The finished job's result has the `report`."""
        return accepted(experiment.start_experiment(validated(ExperimentSerializer(data=request.data))), request)


class ReaderEvaluationSerializer(serializers.Serializer):
    model = _model("A reader trained here, or a hub name.", required=True)
    dataset = serializers.CharField(help_text="Its name.")
    readings = serializers.ListField(
        child=serializers.ChoiceField(list(READINGS)), required=False, help_text=evaluating.HELP["readings"]
    )
    limit = serializers.IntegerField(required=False, help_text=evaluating.HELP["limit"])
    keep = serializers.IntegerField(required=False, help_text=evaluating.HELP["keep"])
    reranker = _model(evaluating.HELP["reranker"])
    grader = _grader()
    spans = serializers.CharField(required=False, help_text=evaluating.HELP["spans"])
    full_precision = serializers.BooleanField(default=False, help_text=evaluating.HELP["full_precision"])


class ReaderEvaluationsView(APIView):
    @extend_schema(request=ReaderEvaluationSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Score a reader. The finished job's result has the `report`."""
        asked = validated(ReaderEvaluationSerializer(data=request.data))
        return accepted(evaluating.start_reader_evaluation(**asked), request)


class ReaderReportView(APIView):
    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int, suffix: str) -> FileResponse:
        """The report of an experiment's or a reader evaluation's job, as html, xlsx, tex or json."""
        return report_file(pk, suffix)


class AcceptanceSerializer(serializers.Serializer):
    spans = serializers.CharField(help_text="The name of a dataset of a reader's spans.")
    name = serializers.CharField(help_text="Of the new dataset.")
    trust_grader = serializers.BooleanField(default=False, help_text=TRUST_HELP)


class AcceptancesView(APIView):
    @extend_schema(request=AcceptanceSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Make a copy of an expanded dataset in which the accepted spans are labels too."""
        return accepted(start_acceptance(**validated(AcceptanceSerializer(data=request.data))), request)
