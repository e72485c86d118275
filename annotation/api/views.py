from typing import Any, cast

from django.contrib.auth.models import User
from django.db import transaction
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import invitations, people, rulings, studies
from annotation.api import serializers as shapes
from annotation.judging import Submission
from annotation.models import Participant, Study
from annotation.progress import progress_of
from annotation.screen.adjudication import disputes
from engines.errors import InputError

VALIDATOR = r"validators/(?P<validator_id>[0-9]{1,18})"
VALIDATOR_ID = OpenApiParameter("validator_id", int, OpenApiParameter.PATH, description="From the study's progress.")


def valid(shape: type[serializers.Serializer], request: Request, **options: Any) -> dict[str, Any]:
    serializer = shape(data=request.data, **options)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


class StudyViewSet(mixins.ListModelMixin, viewsets.GenericViewSet):
    queryset = Study.objects.published().with_judged().prefetch_related("datasets").order_by("-pk")
    serializer_class = shapes.StudySerializer
    lookup_value_regex = "[0-9]{1,18}"

    def described(self, pk: int) -> Any:
        study: Any = self.get_queryset().get(pk=pk)
        study.progress = progress_of(study)
        return study

    def participant(self) -> Participant:
        return get_object_or_404(self.get_object().participants, pk=self.kwargs["validator_id"])

    @extend_schema(request=shapes.DesignSerializer, responses={201: shapes.NewStudySerializer})
    def create(self, request: Request) -> Response:
        """Draw the samples and open the study. The answer holds the validators' links."""
        design = shapes.DesignSerializer(data=request.data).design()
        created = studies.create_study(design)
        links = invitations.first_links(created, with_open_link=design.open_link)
        study = self.described(created.pk)
        study.links = [{"validator": name, "url": url} for name, url in links]
        return Response(shapes.NewStudySerializer(study).data, status=201)

    @extend_schema(request=shapes.DesignSerializer, responses=dict)
    @action(detail=False, methods=["post"])
    def preview(self, request: Request) -> Response:
        """The `summary` that this study would have. Nothing is stored."""
        return Response(studies.preview_study(shapes.DesignSerializer(data=request.data).design()).summary)

    @extend_schema(responses=shapes.StudyDetailSerializer)
    def retrieve(self, request: Request, pk: str) -> Response:
        return Response(shapes.StudyDetailSerializer(self.described(self.get_object().pk)).data)

    @extend_schema(request=shapes.StudyChangeSerializer, responses=shapes.StudyDetailSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Pause, close or reopen, revise the rubric, or change a setting."""
        study, changes = self.get_object(), valid(shapes.StudyChangeSerializer, request, partial=True)
        with transaction.atomic():
            if state := changes.pop("state", None):
                studies.set_state(study, state)
            if changes:
                studies.change_settings(study, **changes)
        return self.retrieve(request, pk)

    @extend_schema(request=shapes.NewValidatorSerializer, responses={201: shapes.LinkSerializer})
    @action(detail=True, methods=["post"])
    def validators(self, request: Request, pk: str) -> Response:
        """Add a validator to a pool, or replace one."""
        study, data = self.get_object(), valid(shapes.NewValidatorSerializer, request)
        replaces = study.participants.named(data["replaces"]) if "replaces" in data else None
        participant = people.add_validator(study, data["name"], replaces=replaces)
        return Response({"validator": str(participant), "url": invitations.invite(participant)}, status=201)

    @extend_schema(
        request=shapes.ValidatorChangeSerializer, responses=shapes.StudyDetailSerializer, parameters=[VALIDATOR_ID]
    )
    @action(detail=True, methods=["put"], url_path=VALIDATOR)
    def validator(self, request: Request, pk: str, validator_id: str) -> Response:
        """Pause, exclude or resume a validator."""
        people.set_status(self.participant(), valid(shapes.ValidatorChangeSerializer, request)["status"])
        return self.retrieve(request, pk)

    @extend_schema(request=shapes.NewLinkSerializer, responses={201: shapes.LinkSerializer}, parameters=[VALIDATOR_ID])
    @action(detail=True, methods=["post"], url_path=f"{VALIDATOR}/links")
    def links(self, request: Request, pk: str, validator_id: str) -> Response:
        """A new link for a validator."""
        participant = self.participant()
        url = invitations.invite(participant, valid(shapes.NewLinkSerializer, request)["days"])
        return Response({"validator": str(participant), "url": url}, status=201)

    @extend_schema(responses={204: None}, parameters=[VALIDATOR_ID])
    @links.mapping.delete
    def revoke_links(self, request: Request, pk: str, validator_id: str) -> Response:
        """Revoke all of a validator's links."""
        invitations.revoke(self.participant())
        return Response(status=204)

    @extend_schema(request=None, responses={201: shapes.LinkSerializer})
    @action(detail=True, methods=["post"], url_path="open-link")
    def open_link(self, request: Request, pk: str) -> Response:
        """A new open link, in place of the previous one."""
        return Response({"validator": None, "url": invitations.open_link(self.get_object())}, status=201)

    @extend_schema(responses={204: None})
    @open_link.mapping.delete
    def revoke_open_link(self, request: Request, pk: str) -> Response:
        invitations.revoke_open_link(self.get_object())
        return Response(status=204)

    @extend_schema(responses=shapes.DisputeSerializer(many=True))
    @action(detail=True)
    def disputes(self, request: Request, pk: str) -> Response:
        """Disagreements and doubts that have no ruling yet."""
        keys = self.get_object().items.awaiting_ruling().order_by("pk").values_list("key", flat=True)
        page = disputes(list(self.paginate_queryset(keys) or []))
        return self.get_paginated_response(shapes.DisputeSerializer(page, many=True).data)

    @extend_schema(request=shapes.RulingSerializer, responses={201: shapes.RulingSerializer})
    @action(detail=True, methods=["post"])
    def rulings(self, request: Request, pk: str) -> Response:
        study, data = self.get_object(), valid(shapes.RulingSerializer, request)
        if not rulings.rule(study, cast(User, request.user), Submission(**data)):
            raise InputError(f'This study has no item "{data["item"]}".')
        return Response(data, status=201)
