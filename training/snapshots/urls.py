from django.urls import include, path
from rest_framework.routers import SimpleRouter

from training.snapshots import views
from training.snapshots.api import SnapshotViewSet

router = SimpleRouter(trailing_slash=False)
router.register("snapshots", SnapshotViewSet, basename="api-snapshot")

urlpatterns = [
    path("admin/training/snapshot/new/", views.CreatePage.as_view(), name="snapshot-create"),
    path("admin/training/snapshot/<int:pk>/", views.SnapshotPage.as_view(), name="snapshot"),
    path("admin/training/snapshot/<int:pk>/rows.<str:suffix>", views.Download.as_view(), name="snapshot-download"),
    path("api/v1/", include(router.urls)),
]
