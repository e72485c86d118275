from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from corpus.models import NAME_LENGTH
from jobs.api import JobSerializer, accepted
from training.preset import GENERATORS, start_thesis
from training.snapshots.api import names, validated


class ThesisSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=NAME_LENGTH, help_text="Of the new study.")
    dataset = serializers.CharField(max_length=NAME_LENGTH, help_text="The questions to generate from.")
    validators = names()  # type: ignore[assignment]
    pairs = names(default=list, help_text="MRPC and PAWS, for the first and last stages.")
    models = serializers.DictField(
        child=serializers.CharField(allow_blank=True), help_text=f"A model for each of {', '.join(GENERATORS)}."
    )
    limit = serializers.IntegerField(default=0, min_value=0, help_text="Most questions; 0 takes all.")
    budget = serializers.FloatField(default=1, help_text="The share of the thesis's epochs to run.")


class ThesisView(APIView):
    @extend_schema(request=ThesisSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Generate and open a study as the thesis did. Closing the study trains the thesis's grader."""
        return accepted(start_thesis(**validated(ThesisSerializer(data=request.data)), from_web=True), request)
