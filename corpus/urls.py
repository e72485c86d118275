from django.urls import include, path
from rest_framework.routers import SimpleRouter

from corpus.api import DatasetViewSet
from corpus.views import DeletePage, ExportView, LoadPage

router = SimpleRouter(trailing_slash=False)
router.register("datasets", DatasetViewSet, basename="api-dataset")

urlpatterns = [
    path("admin/load/", LoadPage.as_view(), name="dataset-load"),
    path("admin/corpus/dataset/<int:pk>/export/", ExportView.as_view(), name="dataset-export"),
    path("admin/corpus/dataset/<int:pk>/delete/", DeletePage.as_view(), name="dataset-delete"),
    path("api/v1/", include(router.urls)),
]
