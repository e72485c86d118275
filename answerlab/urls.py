from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView

from answerlab import api, health, token_page

handler500 = health.server_error

urlpatterns = [
    # First, because each verdict is a request and patterns are tried in order.
    path("", include("annotation.urls")),
    path("", include("annotation.reports.urls")),
    path("", include("training.urls")),
    path("", include("training.snapshots.urls")),
    path("", include("generation.urls")),
    path("", include("corpus.urls")),
    path("", include("jobs.urls")),
    path("", RedirectView.as_view(pattern_name="admin:index")),
    path("health", health.health, name="health"),
    path("api/v1/schema", api.schema, name="api-schema"),
    path("api/v1/docs", api.documentation, name="api-docs"),
    path("admin/api/", token_page.TokenPage.as_view(), name="api-tokens"),
    path("admin/", admin.site.urls),
]
