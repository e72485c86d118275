from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from corpus.checkpoints import check_web_model
from generation.expansion.options import HELP, RETRIEVERS, Options
from generation.expansion.runs import start_expansion
from jobs.api import JobSerializer, accepted


class RetrievalSerializer(serializers.Serializer):
    dataset = serializers.CharField(help_text="Its name.")
    corpus = serializers.CharField(required=False, help_text=HELP["corpus"])
    paragraphs = serializers.IntegerField(default=Options.paragraphs, help_text=HELP["paragraphs"])
    retriever = serializers.ChoiceField(list(RETRIEVERS.items()), default=Options.retriever)
    model = serializers.CharField(required=False, help_text=HELP["model"])
    seed = serializers.IntegerField(default=Options.seed, help_text=HELP["seed"])

    def validate_model(self, name: str) -> str:
        return check_web_model(name)


class ExpansionSerializer(RetrievalSerializer):
    name = serializers.CharField(help_text="Of the new dataset.")
    limit = serializers.IntegerField(required=False, help_text=HELP["limit"])


class ExpansionsView(APIView):
    @extend_schema(request=ExpansionSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Pad a dataset's contexts with retrieved paragraphs. The finished job's result has the new dataset's id."""
        serializer = ExpansionSerializer(data=request.data)
        serializer.is_valid(raise_exception=True)
        values = serializer.validated_data
        return accepted(start_expansion(values["dataset"], values["name"], Options.pick(values)), request)
