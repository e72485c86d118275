"""What an import left out or put right, counted by reason."""

from typing import Any

PLACES_KEPT = 10


class Tally:
    def __init__(self) -> None:
        self._entries: dict[str, dict[str, Any]] = {}

    def add(self, reason: str, place: str) -> None:
        entry = self._entries.setdefault(reason, {"reason": reason, "count": 0, "places": []})
        entry["count"] += 1
        if len(entry["places"]) < PLACES_KEPT:
            entry["places"].append(place)

    def entries(self) -> list[dict[str, Any]]:
        return list(self._entries.values())
