from training.models.snapshots import KeySide, Side, Snapshot, SnapshotRow, Split

__all__ = ["KeySide", "Side", "Snapshot", "SnapshotRow", "Split"]
