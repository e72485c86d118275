from django.urls import path

from training.readers import api, views

urlpatterns = [
    path("admin/readers/experiment/", views.ExperimentPage.as_view(), name="experiment"),
    path("admin/readers/evaluate/", views.EvaluatePage.as_view(), name="evaluate-reader"),
    path("admin/readers/accept/", views.AcceptPage.as_view(), name="accept-spans"),
    path("admin/readers/reports/<int:pk>/", views.ReportPage.as_view(), name="reader-report"),
    path("admin/readers/reports/<int:pk>/download.<slug:suffix>", views.ReportDownload.as_view()),
    path("api/v1/experiments", api.ExperimentsView.as_view(), name="api-experiments"),
    path("api/v1/reader-evaluations", api.ReaderEvaluationsView.as_view(), name="api-reader-evaluations"),
    path("api/v1/reader-reports/<int:pk>.<slug:suffix>", api.ReaderReportView.as_view(), name="api-reader-report"),
    path("api/v1/accepted-spans", api.AcceptancesView.as_view(), name="api-accepted-spans"),
]
