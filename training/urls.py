from django.urls import include, path
from rest_framework.routers import SimpleRouter

from training.api.grading import GradedFileView, GradeFileView, GradeView
from training.api.models import EvaluationViewSet, ServingView, TrainedModelViewSet
from training.api.preset import ThesisView
from training.api.review import ReviewView
from training.pages import grading, models, preset, review, train

router = SimpleRouter(trailing_slash=False)
router.register("models", TrainedModelViewSet, basename="api-model")
router.register("evaluations", EvaluationViewSet, basename="api-evaluation")

urlpatterns = [
    path("admin/train/", train.TrainPage.as_view(), name="train"),
    path("admin/models/", models.ModelsPage.as_view(), name="models"),
    path("admin/models/promote/", models.Promote.as_view(), name="promote"),
    path("admin/models/<int:pk>/", models.ModelPage.as_view(), name="checkpoint"),
    path("admin/models/<int:pk>/download/", models.ModelDownload.as_view(), name="checkpoint-download"),
    path("admin/evaluations/new/", models.EvaluatePage.as_view(), name="evaluate"),
    path("admin/evaluations/<int:pk>/", models.EvaluationPage.as_view(), name="evaluation"),
    path("admin/grade/", grading.TryPage.as_view(), name="grade"),
    path("admin/grade/file/", grading.SheetPage.as_view(), name="grade-file"),
    path("admin/grade/<int:pk>/", grading.GradedPage.as_view(), name="graded"),
    path("admin/grade/<int:pk>/download/", grading.GradedDownload.as_view(), name="graded-download"),
    path("admin/grade/<int:pk>/review/", review.ReviewPage.as_view(), name="graded-review"),
    path("admin/review/", review.ReviewPage.as_view(), name="review"),
    path("admin/thesis/", preset.ThesisPage.as_view(), name="thesis"),
    path("api/v1/thesis", ThesisView.as_view(), name="api-thesis"),
    path("api/v1/reviews", ReviewView.as_view(), name="api-review"),
    path("api/v1/grade", GradeView.as_view(), name="api-grade"),
    path("api/v1/graded-files", GradeFileView.as_view(), name="api-grade-file"),
    path("api/v1/graded-files/<int:pk>", GradedFileView.as_view(), name="api-graded-file"),
    path("api/v1/serving", ServingView.as_view(), name="api-serving"),
    path("", include("training.readers.urls")),
    path("api/v1/", include(router.urls)),
]
