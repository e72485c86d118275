from training.models.graders import GRADER, Evaluation, FollowUp, Promotion
from training.models.snapshots import KeySide, Side, Snapshot, SnapshotRow, Split

__all__ = ["GRADER", "Evaluation", "FollowUp", "KeySide", "Promotion", "Side", "Snapshot", "SnapshotRow", "Split"]
