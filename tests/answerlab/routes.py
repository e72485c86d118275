"""Who may use each route. A new route fails test_access.py until its name is listed here."""

STRANGERS = {"anonymous", "validator of another study", "former researcher"}
SESSIONS = {"researcher", "superuser"}
EVERYONE = {*STRANGERS, *SESSIONS, "validator", "newcomer", "researcher's token"}

# A route with no name is listed by its pattern.
PUBLIC = "health admin:login admin:logout label label-open /"
BY_INVITATION = "label-sync label-history"
BY_OPEN_LINK = "label-join"

RESEARCHERS_PAGES = """
    admin:index admin:search admin:autocomplete admin:password_change admin:password_change_done admin:jsi18n
    admin:view_on_site admin:app_list /admin/(?P<url>.*)$
    api-docs api-tokens job
    dataset-load dataset-export dataset-delete admin:corpus_dataset_load
    generate generation-funnel expand
    study-create study-progress study-settings study-adjudicate study-adjudicate-sync study-adjudicate-history
    study-report study-report-file agreement agreement-result agreement-file judgments-import
    snapshot-create snapshot snapshot-download admin:training_snapshot_create
    train models promote checkpoint checkpoint-download evaluate evaluation
    grade grade-file graded graded-download graded-review review thesis
    experiment evaluate-reader accept-spans reader-report
    /admin/readers/reports/<int:pk>/download.<slug:suffix>
"""

API = """
    api-schema
    api-job-list api-job-detail api-job-cancel api-job-retry
    api-dataset-list api-dataset-detail api-dataset-export
    api-dataset-passages api-dataset-questions api-dataset-samples
    api-generators api-generations api-generation-preview api-expansions
    api-study-list api-study-preview api-study-detail api-study-disputes api-study-rulings
    api-study-validators api-study-validator api-study-links api-study-open-link
    api-study-report api-study-report-file api-agreement api-agreement-result api-agreement-file api-judgments-import
    api-snapshot-list api-snapshot-preview api-snapshot-detail api-snapshot-rows api-snapshot-export
    api-model-list api-model-detail api-model-download api-evaluation-list api-evaluation-detail api-serving
    api-grade api-grade-file api-graded-file api-review api-thesis
    api-experiments api-reader-evaluations api-reader-report api-accepted-spans
"""

SUPERUSERS_PAGES = "admin:auth_user_password_change"

# The admin gives each model a list, and pages to see one and its history. These are the pages it has besides.
MODELS = {
    "auth.user": ({"superuser"}, {"add", "delete"}),
    "jobs.job": (SESSIONS, set()),
    "corpus.dataset": (SESSIONS, {"delete"}),
    "annotation.study": (SESSIONS, {"add", "delete"}),
    "annotation.validator": (SESSIONS, set()),  # Only one who is in no study can be deleted.
    "annotation.judgment": (SESSIONS, set()),
    "annotation.ruling": (SESSIONS, set()),
    "training.snapshot": (SESSIONS, set()),
}


def admitted():
    """The roles that each route lets in."""
    groups = [
        (PUBLIC, EVERYONE),
        (BY_INVITATION, {"validator"}),
        (BY_OPEN_LINK, {"newcomer"}),
        (RESEARCHERS_PAGES, SESSIONS),
        (API, {*SESSIONS, "researcher's token"}),
        (SUPERUSERS_PAGES, {"superuser"}),
    ]
    table = {name: roles for names, roles in groups for name in names.split()}
    for label, (roles, more) in MODELS.items():
        for page in ("changelist", "change", "history", "add", "delete"):
            closed = page in {"add", "delete"} - more
            table[f"admin:{label.replace('.', '_')}_{page}"] = set() if closed else roles
        table[f"/admin/{label.replace('.', '/')}/<path:object_id>/"] = SESSIONS  # Only redirects to the page above.
    return table
