from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from corpus.models import NAME_LENGTH
from jobs.api import JobSerializer, accepted
from jobs.models import Job, Status
from training.review import DEFAULT_LIMIT, start_review
from training.snapshots.api import names, validated


class ReviewSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=NAME_LENGTH, help_text="Of the new study.")
    validators = names(min_length=1)  # type: ignore[assignment]
    datasets = names(default=list)
    graded = serializers.PrimaryKeyRelatedField(
        queryset=Job.objects.filter(kind="grade", status=Status.DONE, params__output=""),
        required=False,
        help_text="In place of datasets: the job that graded a file.",
    )
    limit = serializers.IntegerField(default=DEFAULT_LIMIT, min_value=1)
    train = serializers.BooleanField(default=False, help_text="Start a fine-tuning when the study closes.")


class ReviewView(APIView):
    @extend_schema(request=ReviewSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Open a study of the samples that the serving grader doubts. The job's result has its id as `study`."""
        return accepted(start_review(**validated(ReviewSerializer(data=request.data))), request)
