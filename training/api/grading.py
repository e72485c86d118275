from typing import Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiExample, PolymorphicProxySerializer, extend_schema
from rest_framework import serializers
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from corpus.files.mapping import ColumnMap
from corpus.serializers import ColumnMapSerializer
from corpus.uploads import store_upload, upload_path
from engines.errors import InputError
from jobs.api import JobSerializer, accepted
from training.downloads import sheet_download
from training.graders.answers import MAX_REFERENCES, Answer
from training.grading import grade
from training.registry import check_web_grader
from training.sheets import start_grading

# A request is answered at once, by a process that validators share.
MAX_ANSWERS, MAX_BYTES = 500, 2_000_000


def model_field() -> serializers.CharField:
    return serializers.CharField(default="", allow_blank=True, help_text="A grader's name. Default: the serving one.")


def optional_text() -> serializers.CharField:
    return serializers.CharField(default="", allow_blank=True, allow_null=True)


class ReferencesField(serializers.ListField):
    child = serializers.CharField(allow_blank=True)

    def to_internal_value(self, data: Any) -> list[str]:
        texts = data if isinstance(data, list) else [data]
        if len(texts) > MAX_REFERENCES:
            raise serializers.ValidationError(f"The limit is {MAX_REFERENCES} references.")
        return list(filter(None, super().to_internal_value(texts)))


class AnswerSerializer(serializers.Serializer):
    context = optional_text()  # type: ignore[assignment]
    question = optional_text()
    reference = ReferencesField(default=list, help_text="One text, or a list of texts of which any one is enough.")
    references = ReferencesField(default=list, help_text="Another name for `reference`.")
    candidate = serializers.CharField(allow_blank=True, allow_null=True)

    def validate(self, data: dict[str, Any]) -> dict[str, Any]:
        texts = (data[key] or "" for key in ("candidate", "question", "context"))
        answer = Answer([*data["reference"], *data["references"]], *texts)
        try:
            answer.check()
        except InputError as error:
            raise serializers.ValidationError(str(error)) from None
        return {**data, "answer": answer}


class OneAnswerSerializer(AnswerSerializer):
    model = model_field()


class BatchSerializer(serializers.Serializer):
    answers = AnswerSerializer(many=True, max_length=MAX_ANSWERS, allow_empty=False)  # type: ignore[call-arg]
    model = model_field()


class GradeSerializer(serializers.Serializer):
    verdict = serializers.CharField(help_text="correct or incorrect")
    probability = serializers.FloatField(help_text="That the candidate is correct.")
    unsure = serializers.BooleanField()
    reason = serializers.CharField(help_text="The rule that decided, if the model was not asked.")


class GraderNameSerializer(serializers.Serializer):
    grader = serializers.CharField()
    caveats = serializers.ListField(child=serializers.CharField())


class OneGradeSerializer(GraderNameSerializer, GradeSerializer):
    pass


class BatchGradesSerializer(GraderNameSerializer):
    results = GradeSerializer(many=True)


EXAMPLE = {
    "question": "Why does ice float?",
    "reference": "It is less dense than water.",
    "candidate": "Water is denser.",
}


class GradeView(APIView):
    parser_classes = [JSONParser]

    @extend_schema(
        request=PolymorphicProxySerializer("Grading", [OneAnswerSerializer, BatchSerializer], None),
        responses=PolymorphicProxySerializer("Grades", [OneGradeSerializer, BatchGradesSerializer], None),
        examples=[
            OpenApiExample("One answer", EXAMPLE, request_only=True),
            OpenApiExample("A batch", {"answers": [EXAMPLE]}, request_only=True),
        ],
    )
    def post(self, request: Request) -> Response:
        """Grade one answer, or up to 500 as `answers` (or as a bare list). Results keep their order."""
        if int(request.headers.get("Content-Length") or 0) > MAX_BYTES:
            raise InputError(f"A request may hold {MAX_BYTES:,} bytes. Send more as a file, to /api/v1/graded-files.")
        data = {"answers": request.data} if isinstance(request.data, list) else request.data
        batch = isinstance(data, dict) and "answers" in data
        serializer = (BatchSerializer if batch else OneAnswerSerializer)(data=data)
        serializer.is_valid(raise_exception=True)
        asked = serializer.validated_data
        grading = grade([each["answer"] for each in asked.get("answers", [asked])], check_web_grader(asked["model"]))
        results = [each.as_json() for each in grading.grades]
        return Response(
            {"grader": grading.grader, "caveats": grading.caveats} | ({"results": results} if batch else results[0])
        )


class SheetSerializer(ColumnMapSerializer):
    labels = False
    model = model_field()


class GradeFileView(APIView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=SheetSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Grade a table. The finished job's result has the path of the graded table as `download`."""
        serializer = SheetSerializer(data=request.data)
        serializer.is_valid(raise_exception=True)
        asked = serializer.validated_data
        model, path = check_web_grader(asked["model"]), upload_path(store_upload(asked["file"]))
        return accepted(start_grading(path, model=model, column_map=ColumnMap.from_options(asked)), request)


class GradedFileView(APIView):
    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int) -> FileResponse:
        """The table that the job with this id graded."""
        return sheet_download(pk)
