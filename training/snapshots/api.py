from typing import Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.curation.pruning import RULES
from annotation.statistics.consensus import METHODS
from corpus.models import NAME_LENGTH
from engines.errors import InputError
from jobs.api import JobSerializer, accepted
from jobs.models import Job
from training.models.snapshots import Side, Snapshot, SnapshotRow, Split
from training.snapshots.building import start_preview, start_snapshot
from training.snapshots.deletion import start_deletion
from training.snapshots.exporting import FORMATS, download_snapshot
from training.snapshots.options import Options


def names(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(max_length=NAME_LENGTH), max_length=500, **options)


class SnapshotPreviewSerializer(serializers.Serializer):
    datasets = names(min_length=1)
    test = names(required=False, help_text="Datasets to test on, in place of the test share.")
    pruning = serializers.ChoiceField(list(RULES.items()), required=False)
    split = serializers.ChoiceField(Split.choices, required=False)
    shares = serializers.ListField(
        child=serializers.IntegerField(), max_length=3, required=False, help_text="Train, test, validation, in percent."
    )
    consensus = serializers.ChoiceField(METHODS, required=False)
    seed = serializers.IntegerField(required=False)
    error_percent = serializers.FloatField(required=False, help_text="For the thesis's rule.")
    min_words = serializers.IntegerField(required=False, help_text="For the thesis's rule.")


class NewSnapshotSerializer(SnapshotPreviewSerializer):
    name = serializers.CharField(max_length=NAME_LENGTH)


class SnapshotSerializer(serializers.ModelSerializer):
    tests_on = serializers.CharField(source="get_split_display")

    class Meta:
        model = Snapshot
        fields = (
            *("id", "name", "created_at", "tests_on", "train_count", "test_count", "validation_count"),
            *("settings", "summary"),
        )


class SnapshotRowSerializer(serializers.ModelSerializer):
    references = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = SnapshotRow
        exclude = ("snapshot",)


class RowPagination(CursorPagination):
    ordering = "id"
    page_size = 1000


class SnapshotViewSet(viewsets.ReadOnlyModelViewSet):
    queryset = Snapshot.objects.published()
    serializer_class = SnapshotSerializer

    @extend_schema(request=NewSnapshotSerializer, responses={202: JobSerializer})
    def create(self, request: Request) -> Response:
        """Freeze datasets into a snapshot. The finished job's result has its id."""
        data = validated(NewSnapshotSerializer(data=request.data))
        return accepted(start_snapshot(data["name"], data["datasets"], Options.pick(data)), request)

    @extend_schema(responses={202: JobSerializer})
    def destroy(self, request: Request, **kwargs: Any) -> Response:
        """Delete a snapshot that no grader was trained or evaluated on."""
        return accepted(start_deletion(self.get_object()), request)

    @extend_schema(request=SnapshotPreviewSerializer, responses={200: dict, 202: JobSerializer})
    @action(detail=False, methods=["post"])
    def preview(self, request: Request) -> Response:
        """The summary that a snapshot would have. For large datasets, a job that ends with it as `preview`."""
        data = validated(SnapshotPreviewSerializer(data=request.data))
        outcome = start_preview("snapshot", data["datasets"], Options.pick(data))
        return accepted(outcome, request) if isinstance(outcome, Job) else Response(outcome)

    @extend_schema(
        parameters=[OpenApiParameter("format", enum=list(FORMATS), default="csv")],
        responses={(200, "application/octet-stream"): OpenApiTypes.BINARY},
    )
    @action(detail=True)
    def export(self, request: Request, **kwargs: Any) -> FileResponse:
        """Download every row, with its side and where its label came from."""
        return download_snapshot(self.get_object(), request.query_params.get("format", "csv"))

    @extend_schema(parameters=[OpenApiParameter("side", enum=Side.values)], responses=SnapshotRowSerializer(many=True))
    @action(detail=True, pagination_class=RowPagination)
    def rows(self, request: Request, **kwargs: Any) -> Response:
        """The rows of one side (train, unless another is asked for)."""
        side = request.query_params.get("side", Side.TRAIN)
        if side not in Side.values:
            raise InputError(f"Expected side to be one of {', '.join(Side.values)}.")
        page = self.paginate_queryset(self.get_object().rows.filter(side=side))
        return self.get_paginated_response(SnapshotRowSerializer(page, many=True).data)


def validated(serializer: serializers.Serializer) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data
