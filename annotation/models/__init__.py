from annotation.models.items import Assignment, Item
from annotation.models.judgments import Judgment, Ruling, Verdict
from annotation.models.people import Invitation, Participant, Validator
from annotation.models.studies import Rubric, Study

__all__ = [
    "Assignment",
    "Invitation",
    "Item",
    "Judgment",
    "Participant",
    "Rubric",
    "Ruling",
    "Study",
    "Validator",
    "Verdict",
]
