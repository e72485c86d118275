from django.urls import include, path
from rest_framework.routers import SimpleRouter

from jobs.api import JobViewSet
from jobs.views import JobPage

router = SimpleRouter(trailing_slash=False)
router.register("jobs", JobViewSet, basename="api-job")

urlpatterns = [
    path("admin/jobs/job/<int:pk>/", JobPage.as_view(), name="job"),
    path("api/v1/", include(router.urls)),
]
