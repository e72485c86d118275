from django.urls import path
from rest_framework.routers import SimpleRouter

from annotation.api.views import StudyViewSet
from annotation.pages.create import CreateStudyPage
from annotation.pages.progress import ProgressPage, SettingsPage
from annotation.screen import adjudication, views

router = SimpleRouter(trailing_slash=False)
router.register("api/v1/studies", StudyViewSet, basename="api-study")

urlpatterns = [
    path("label/<slug:key>/sync", views.sync, name="label-sync"),
    path("label/<slug:key>/history", views.history, name="label-history"),
    path("label/<slug:key>/", views.label, name="label"),
    path("join/<slug:key>/", views.open_link, name="label-open"),
    path("join/<slug:key>/join", views.join, name="label-join"),
    path("admin/studies/new/", CreateStudyPage.as_view(), name="study-create"),
    path("admin/studies/<int:pk>/", ProgressPage.as_view(), name="study-progress"),
    path("admin/studies/<int:pk>/settings/", SettingsPage.as_view(), name="study-settings"),
    path("admin/studies/<int:pk>/adjudicate/", adjudication.AdjudicationPage.as_view(), name="study-adjudicate"),
    path("admin/studies/<int:pk>/adjudicate/sync", adjudication.sync, name="study-adjudicate-sync"),
    path("admin/studies/<int:pk>/adjudicate/history", adjudication.history, name="study-adjudicate-history"),
    *router.urls,
]
