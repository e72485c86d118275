from functools import partial
from typing import Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import viewsets
from rest_framework.decorators import action
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.browsing import rows_of
from corpus.deletion import start_deletion
from corpus.exporting import EXPORT_FORMATS, download_dataset
from corpus.files.mapping import ColumnMap
from corpus.loading import start_load
from corpus.models import Dataset
from corpus.serializers import (
    DatasetSerializer,
    LoadSerializer,
    PassageSerializer,
    QuestionSerializer,
    SampleSerializer,
)
from corpus.uploads import store_upload, upload_path
from jobs.api import JobSerializer, accepted


class InOrder(CursorPagination):
    """The millionth row costs no more than the first."""

    ordering = "id"


rows_action = partial(action, detail=True, pagination_class=InOrder)


class DatasetViewSet(viewsets.ReadOnlyModelViewSet):
    queryset = Dataset.objects.published().order_by("-pk")
    serializer_class = DatasetSerializer

    @extend_schema(request=LoadSerializer, responses={202: JobSerializer})
    def create(self, request: Request) -> Response:
        """Load a file or a hub data set. The finished job's result holds the dataset's id."""
        form = LoadSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        data = form.validated_data
        job = start_load(
            data.get("hub") or upload_path(store_upload(data["file"])),
            data["name"],
            column_map=ColumnMap.from_options(data),
            split=data["split"],
            skip_bad_rows=data["skip_bad_rows"],
            credit=data["credit"],
        )
        return accepted(job, request)

    @extend_schema(responses={202: JobSerializer})
    def destroy(self, request: Request, **kwargs: Any) -> Response:
        """Delete a dataset. Refused while a study, a snapshot or another dataset was made from it."""
        return accepted(start_deletion(self.get_object()), request)

    @extend_schema(
        parameters=[OpenApiParameter("format", enum=list(EXPORT_FORMATS), default="csv")],
        responses={(200, "application/octet-stream"): OpenApiTypes.BINARY},
    )
    @action(detail=True)
    def export(self, request: Request, **kwargs: Any) -> FileResponse:
        """Download the samples as a table or, with `json`, the questions in SQuAD's shape."""
        return download_dataset(self.get_object(), request.query_params.get("format", "csv"))

    @extend_schema(responses=SampleSerializer(many=True))
    @rows_action(serializer_class=SampleSerializer)
    def samples(self, request: Request, **kwargs: Any) -> Response:
        return self._page("samples")

    @extend_schema(responses=QuestionSerializer(many=True))
    @rows_action(serializer_class=QuestionSerializer)
    def questions(self, request: Request, **kwargs: Any) -> Response:
        return self._page("questions")

    @extend_schema(responses=PassageSerializer(many=True))
    @rows_action(serializer_class=PassageSerializer)
    def passages(self, request: Request, **kwargs: Any) -> Response:
        return self._page("passages")

    def _page(self, kind: str) -> Response:
        rows = self.paginate_queryset(rows_of(self.get_object(), kind))
        return self.get_paginated_response(self.get_serializer(rows, many=True).data)
