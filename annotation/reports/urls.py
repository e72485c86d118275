from django.urls import path

from annotation.reports import api, views

urlpatterns = [
    path("admin/studies/<int:pk>/report/", views.StudyReportPage.as_view(), name="study-report"),
    path(
        "admin/studies/<int:pk>/report/download.<slug:suffix>",
        views.StudyReportPage.as_view(),
        name="study-report-file",
    ),
    path("admin/agreement/", views.AgreementPage.as_view(), name="agreement"),
    path("admin/agreement/<int:pk>/", views.AgreementResultPage.as_view(), name="agreement-result"),
    path("admin/agreement/<int:pk>/download.<slug:suffix>", views.AgreementResultPage.as_view(), name="agreement-file"),
    path("admin/import-judgments/", views.ImportPage.as_view(), name="judgments-import"),
    path("api/v1/studies/<int:pk>/report", api.StudyReportView.as_view(), name="api-study-report"),
    path(
        "api/v1/studies/<int:pk>/report.<slug:suffix>", api.StudyReportFileView.as_view(), name="api-study-report-file"
    ),
    path("api/v1/agreement", api.AgreementView.as_view(), name="api-agreement"),
    path("api/v1/agreement/<int:pk>", api.AgreementResultView.as_view(), name="api-agreement-result"),
    path("api/v1/agreement/<int:pk>/report.<slug:suffix>", api.AgreementFileView.as_view(), name="api-agreement-file"),
    path("api/v1/judgments/import", api.ImportView.as_view(), name="api-judgments-import"),
]
