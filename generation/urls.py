from django.urls import path

from generation import api, views
from generation.expansion.api import ExpansionsView
from generation.expansion.views import ExpandPage

urlpatterns = [
    path("admin/generate/", views.GeneratePage.as_view(), name="generate"),
    path("admin/generate/<int:pk>/", views.FunnelPage.as_view(), name="generation-funnel"),
    path("api/v1/generators", api.GeneratorsView.as_view(), name="api-generators"),
    path("api/v1/generations", api.GenerationsView.as_view(), name="api-generations"),
    path("api/v1/generations/preview", api.PreviewsView.as_view(), name="api-generation-preview"),
    path("admin/expand/", ExpandPage.as_view(), name="expand"),
    path("api/v1/expansions", ExpansionsView.as_view(), name="api-expansions"),
]
