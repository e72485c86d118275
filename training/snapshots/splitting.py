"""Which side each row goes to, given the sides that its text has had before."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from training.snapshots.balancing import Group, Stratum, deal
from training.snapshots.keys import held_out

Sides = dict[int, str]
MOST_SEEN_FIRST = ("train", "validation", "test")


@dataclass(slots=True)
class Entry:
    key: int
    links: tuple[int, ...]
    stratum: Stratum
    source_test: bool = False
    generated: bool = False
    side: str = ""  # stays blank for a row that bridges two sides


def keys_to_look_up(entries: Iterable[Entry]) -> set[int]:
    keys = {key for entry in entries for key in (entry.key, *entry.links)}
    return keys | {held_out(key) for key in keys}


def split(entries: Sequence[Entry], known: Sides, *, by_question: bool, seed: int) -> Sides:
    """Set the side of every entry, and return the keys that got a side for the first time."""
    sides = dict(known)
    source_test = place_source_test([entry for entry in entries if entry.source_test], sides)

    ordinary: list[Entry] = []
    followers: list[Entry] = []
    for entry in entries:
        if not entry.source_test and entry.key not in source_test:
            (followers if follows_source_test(entry, sides) else ordinary).append(entry)

    if by_question:
        place_by_question(ordinary, sides, seed)
    else:
        place_by_sample(ordinary, sides, seed)
    for entry in followers:
        claim(entry, sides, "test")
    return {key: side for key, side in sides.items() if key not in known}


def place_source_test(entries: list[Entry], sides: Sides) -> set[int]:
    """A source's test rows may share questions with its training rows, so they bind no others."""
    placed = set()
    for entry in entries:
        if sides.get(entry.key, "test") == "test":
            entry.side = "test"
            placed.add(entry.key)
            sides.update({held_out(key): "test" for key in (entry.key, *entry.links)})
    return placed


def follows_source_test(entry: Entry, sides: Sides) -> bool:
    """Whether this row was in a source's test split, or was generated from one that was."""
    if held_out(entry.key) in sides:
        return True
    return entry.generated and entry.key not in sides and any(held_out(link) in sides for link in entry.links)


def pins(entry: Entry, sides: Sides) -> set[str]:
    keys = (entry.key, held_out(entry.key), *entry.links)
    return {sides[key] for key in keys if key in sides}


def claim(entry: Entry, sides: Sides, default: str) -> None:
    """Put a row on the side of its text, or on `default`, unless that text is on two sides."""
    pinned = pins(entry, sides)
    if len(pinned) < 2:
        entry.side = sides[entry.key] = pinned.pop() if pinned else default
        for link in entry.links:
            sides[link] = entry.side


def as_group(entries: list[Entry], side: str) -> Group:
    strata: dict[Stratum, int] = {}
    for entry in entries:
        strata[entry.stratum] = strata.get(entry.stratum, 0) + 1
    return Group(strata, side)


def place_by_question(entries: list[Entry], sides: Sides, seed: int) -> None:
    components = connect([entry for entry in entries if len(pins(entry, sides)) < 2], sides)
    groups = []
    for component in components:
        pinned = {side for entry in component for side in pins(entry, sides)}
        if len(pinned) > 1:
            # Rows of earlier snapshots go first, so that it is the new bridge that is dropped.
            component.sort(key=lambda entry: (entry.key not in sides, not pins(entry, sides)))
        groups.append(as_group(component, min(pinned, key=MOST_SEEN_FIRST.index, default="")))
    deal(groups, seed)
    for component, group in zip(components, groups, strict=True):
        for entry in component:
            claim(entry, sides, group.side)


def connect(entries: list[Entry], sides: Sides) -> list[list[Entry]]:
    """Group the rows that share a key with no side yet (union-find with path halving)."""
    parent = list(range(len(entries)))

    def root(index: int) -> int:
        while parent[index] != index:
            parent[index] = parent[parent[index]]
            index = parent[index]
        return index

    first: dict[int, int] = {}
    for index, entry in enumerate(entries):
        for key in (entry.key, *entry.links):
            if key not in sides and (other := first.setdefault(key, index)) != index:
                parent[root(index)] = root(other)
    components = defaultdict(list)
    for index, entry in enumerate(entries):
        components[root(index)].append(entry)
    return list(components.values())


def place_by_sample(entries: list[Entry], sides: Sides, seed: int) -> None:
    copies = defaultdict(list)
    for entry in entries:
        copies[entry.key].append(entry)

    groups = []
    for key, rows in copies.items():
        # A question that an earlier snapshot kept from training stays kept from it.
        kept = {sides.get(link, "train") for row in rows for link in row.links} - {"train"}
        side = sides.get(key) or max(kept, key=MOST_SEEN_FIRST.index, default="")
        groups.append(as_group(rows, side))
    deal(groups, seed)

    for (key, rows), group in zip(copies.items(), groups, strict=True):
        sides[key] = group.side
        for row in rows:
            row.side = group.side
            if group.side == "train":
                # A later snapshot must not call these questions new.
                for link in row.links:
                    sides.setdefault(link, "train")


def overlap(entries: Sequence[Entry]) -> list[Entry]:
    """The test rows that share a passage, question or long reference with a training row."""
    trained = {link for entry in entries if entry.side == "train" for link in entry.links}
    return [e for e in entries if e.side == "test" and not trained.isdisjoint(e.links)]
