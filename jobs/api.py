from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from jobs import lifecycle
from jobs.curves import Points, curves_of
from jobs.models import Job


class JobSerializer(serializers.ModelSerializer):
    url = serializers.HyperlinkedIdentityField(view_name="api-job-detail")
    seconds_left = serializers.IntegerField(read_only=True, allow_null=True)
    lacks_worker = serializers.BooleanField(read_only=True, help_text="It is queued, and no worker serves its queue.")

    class Meta:
        model = Job
        fields = read_only_fields = (
            *("id", "url", "kind", "title", "status", "step", "done", "total", "seconds_left", "lacks_worker"),
            *("result", "error", "created_at", "started_at", "finished_at"),
        )


class JobDetailSerializer(JobSerializer):
    log = serializers.SerializerMethodField()
    curves = serializers.SerializerMethodField()

    class Meta(JobSerializer.Meta):
        fields = (*JobSerializer.Meta.fields, "log", "curves")  # type: ignore[assignment]

    def get_log(self, job: Job) -> list[str]:
        return list(job.log.order_by("pk").values_list("text", flat=True))

    def get_curves(self, job: Job) -> dict[str, Points]:
        return curves_of(job)


def accepted(job: Job, request: Request) -> Response:
    """The answer of every view that starts a job."""
    data = JobSerializer(job, context={"request": request}).data
    return Response(data, status=202, headers={"Location": data["url"]})


class JobViewSet(viewsets.ReadOnlyModelViewSet):
    queryset = Job.objects.top_level().order_by("-pk")

    def get_serializer_class(self) -> type[JobSerializer]:
        return JobDetailSerializer if self.action == "retrieve" else JobSerializer

    @extend_schema(request=None, responses={202: JobSerializer})
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, **kwargs: Any) -> Response:
        """Stop a job. A running job stops at its next batch."""
        lifecycle.cancel(self.get_object())
        return accepted(self.get_object(), request)

    @extend_schema(request=None, responses={202: JobSerializer})
    @action(detail=True, methods=["post"])
    def retry(self, request: Request, **kwargs: Any) -> Response:
        """Continue a failed or cancelled job from where it stopped."""
        lifecycle.retry(self.get_object())
        return accepted(self.get_object(), request)
