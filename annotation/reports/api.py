from typing import Any

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse
from rest_framework.views import APIView

from annotation.models import Study
from annotation.reports import downloads, serving
from annotation.reports.columns import HELP, Columns
from annotation.reports.elsewhere import agreement_data
from annotation.reports.importing import start_import
from annotation.reports.precision import DEFAULT_WIDTH, check_width, with_width
from annotation.reports.pseudonyms import pseudonymous
from annotation.reports.saving import STUDY_SUFFIXES
from annotation.statistics.consensus import DAWID_SKENE, METHODS
from corpus.models import Dataset
from corpus.uploads import store_upload, upload_path
from engines.errors import InputError
from jobs.api import JobSerializer, accepted
from jobs.models import Status

REPORT = OpenApiResponse(OpenApiTypes.OBJECT, description="The report. The manual's page on reports lists its keys.")
FILE = {(200, "application/octet-stream"): OpenApiTypes.BINARY}
SUFFIX = OpenApiParameter("suffix", str, "path", enum=[suffix[1:] for suffix in STUDY_SUFFIXES])


class OptionsSerializer(serializers.Serializer):
    width = serializers.FloatField(default=DEFAULT_WIDTH, help_text="The width of interval to plan more judgments for.")
    names = serializers.BooleanField(default=False, help_text="Give validators' names, not pseudonyms.")

    def validate_width(self, width: float) -> float:
        return check_width(width)


class StudyOptionsSerializer(OptionsSerializer):
    method = serializers.ChoiceField(METHODS, default=DAWID_SKENE)
    outdated = serializers.BooleanField(default=False, help_text="Accept the last finished report of a large study.")


class LabelsSerializer(serializers.Serializer):
    file = serializers.FileField()
    item_column = serializers.CharField(required=False, help_text=HELP["item_column"])
    validator_column = serializers.CharField(required=False, help_text=HELP["validator_column"])
    label_column = serializers.CharField(required=False, help_text=HELP["label_column"])
    question_column = serializers.CharField(required=False, help_text=HELP["question_column"])
    reference_column = serializers.CharField(required=False, help_text=HELP["reference_column"])
    candidate_column = serializers.CharField(required=False, help_text=HELP["candidate_column"])
    claimed_column = serializers.CharField(required=False, help_text=HELP["claimed_column"])
    dataset_column = serializers.CharField(required=False, help_text=HELP["dataset_column"])
    validators = serializers.ListField(  # type: ignore[assignment]
        child=serializers.CharField(), required=False, help_text="The validators' columns, if each has one."
    )
    sheet = serializers.CharField(required=False, help_text=HELP["sheet"])
    keep_last = serializers.BooleanField(default=False, help_text=HELP["keep_last"])


class AgreementSerializer(LabelsSerializer):
    method = serializers.ChoiceField(METHODS, default=DAWID_SKENE)


class JudgmentsImportSerializer(LabelsSerializer):
    name = serializers.CharField(help_text="The name of the new study.")
    datasets = serializers.ListField(
        child=serializers.CharField(), default=list, help_text="The names of the datasets that were judged."
    )


def _valid(kind: type[serializers.Serializer], data: Any) -> dict[str, Any]:
    serializer = kind(data=data)
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data


class AnyAccept(DefaultContentNegotiation):
    """The path names the file's format, so an Accept header that asks for it must not be refused."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


class StudyReportView(APIView):
    @extend_schema(parameters=[StudyOptionsSerializer], responses={200: REPORT, 202: JobSerializer})
    def get(self, request: Request, pk: int, suffix: str = "") -> HttpResponseBase:
        """A study's report. A large study answers 202 with a job while its report is computed: ask again after it."""
        study = get_object_or_404(Study.objects.published(), pk=pk)
        options = _valid(StudyOptionsSerializer, request.query_params)
        if suffix == "csv":
            return downloads.judgments_file(study, names=options["names"])
        report, job = serving.serve(study, options["method"])
        if job and not (report and options["outdated"]):
            return accepted(job, request)
        assert report is not None
        report = with_width(report, options["width"])
        if suffix:
            return downloads.report_file(report, suffix, names=options["names"])
        return Response(report if options["names"] else pseudonymous(report))


class StudyReportFileView(StudyReportView):
    content_negotiation_class = AnyAccept

    @extend_schema(
        operation_id="studies_report_download",
        parameters=[SUFFIX, StudyOptionsSerializer],
        responses={**FILE, 202: JobSerializer},
    )
    def get(self, request: Request, pk: int, suffix: str = "") -> HttpResponseBase:
        """A study's report as a file. The CSV file holds every judgment."""
        return super().get(request, pk, suffix)


class AgreementView(APIView):
    parser_classes = (MultiPartParser,)

    @extend_schema(request=AgreementSerializer, responses={200: REPORT, 202: JobSerializer})
    def post(self, request: Request) -> Response:
        """The agreement in a table of labels. A large file answers 202: fetch /agreement/{job id} after the job."""
        data = _valid(AgreementSerializer, request.data)
        job = serving.start_agreement(store_upload(data["file"]), Columns.from_options(data), data["method"])
        if job.status == Status.FAILED:
            raise InputError(job.error)
        if job.status != Status.DONE:
            return accepted(job, request)
        location = reverse("api-agreement-result", args=[job.pk], request=request)
        return Response(agreement_data(serving.agreement_of(job.pk)[1]), headers={"Location": location})


class AgreementResultView(APIView):
    @extend_schema(responses=REPORT)
    def get(self, request: Request, pk: int) -> Response:
        """The result of a finished agreement job."""
        return Response(agreement_data(serving.agreement_of(pk)[1]))


class AgreementFileView(APIView):
    content_negotiation_class = AnyAccept

    @extend_schema(operation_id="agreement_download", parameters=[SUFFIX, OptionsSerializer], responses=FILE)
    def get(self, request: Request, pk: int, suffix: str) -> HttpResponseBase:
        """The result of a finished agreement job as a file. The CSV file holds each item's consensus."""
        options = _valid(OptionsSerializer, request.query_params)
        job, report = serving.agreement_of(pk)
        if suffix == "csv":
            return downloads.consensus_file(job)
        return downloads.report_file(with_width(report, options["width"]), suffix, names=options["names"])


class ImportView(APIView):
    parser_classes = (MultiPartParser,)

    @extend_schema(request=JudgmentsImportSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Import judgments made elsewhere as a closed study."""
        data = _valid(JudgmentsImportSerializer, request.data)
        datasets = [Dataset.objects.named(name) for name in data["datasets"]]
        path = upload_path(store_upload(data["file"]))
        job = start_import(data["name"], path, datasets=datasets, columns=Columns.from_options(data))
        return accepted(job, request)
