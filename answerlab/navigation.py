"""The admin's look and its sidebar."""

from typing import Any

from django.urls import reverse_lazy


def link(title: str, icon: str, url_name: str, **options: Any) -> dict[str, Any]:
    """`icon` is the name of a Material Symbol."""
    return {"title": title, "icon": icon, "link": reverse_lazy(url_name), **options}


SIDEBAR = [
    {"items": [link("Home", "home", "admin:index")]},
    {
        "title": "Data",
        "items": [
            link("Datasets", "database", "admin:corpus_dataset_changelist"),
            link("Load data", "upload", "dataset-load"),
            link("Generate", "auto_awesome", "generate"),
        ],
    },
    {
        "title": "Validation",
        "items": [
            link("Studies", "how_to_vote", "admin:annotation_study_changelist"),
            link("Validators", "groups", "admin:annotation_validator_changelist"),
            link("Judgments", "rule", "admin:annotation_judgment_changelist"),
            link("Agreement", "handshake", "agreement"),
            link("Import judgments", "upload_file", "judgments-import"),
        ],
    },
    {
        "title": "Graders",
        "items": [
            link("Snapshots", "ac_unit", "admin:training_snapshot_changelist"),
            link("Train", "model_training", "train"),
            link("Models", "deployed_code", "models"),
            link("Grade", "grading", "grade"),
        ],
    },
    {
        "title": "Readers",
        "items": [
            link("Expand contexts", "unfold_more", "expand"),
            link("Experiment", "science", "experiment"),
            link("Evaluate a reader", "find_in_page", "evaluate-reader"),
            link("Accept spans", "playlist_add_check", "accept-spans"),
        ],
    },
    {
        "title": "System",
        "items": [
            link("Jobs", "pending_actions", "admin:jobs_job_changelist"),
            link("API", "api", "api-tokens"),
            link(
                "Researchers",
                "group",
                "admin:auth_user_changelist",
                permission=lambda request: request.user.has_perm("auth.view_user"),
            ),
        ],
    },
]

TEAL = "f0fdfa ccfbf1 99f6e4 5eead4 2dd4bf 0d9488 0f766e 115e59 134e4a 103f3c 042f2e"
SHADES = ["50", "100", "200", "300", "400", "500", "600", "700", "800", "900", "950"]

UNFOLD = {
    "SITE_TITLE": "AnswerLab",
    "SITE_HEADER": "AnswerLab",
    "SITE_SYMBOL": "fact_check",
    "SITE_URL": None,
    "SITE_FAVICONS": [{"rel": "icon", "type": "image/svg+xml", "href": "/static/icon.svg"}],
    "SHOW_HISTORY": False,
    "STYLES": ["/static/admin.css"],
    "COLORS": {"primary": {shade: f"#{colour}" for shade, colour in zip(SHADES, TEAL.split(), strict=True)}},
    "SIDEBAR": {"navigation": SIDEBAR},
}
