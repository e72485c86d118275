"""Work out a snapshot without storing anything: labels, then sides, then pruning."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from annotation.curation.outcomes import outcomes
from annotation.curation.pruning import RULES, Batch, Judged, Pruning, Unjudged, prune
from corpus.models import Dataset, Sample
from engines.errors import InputError
from training.models.snapshots import KeySide, Split
from training.snapshots.options import Options
from training.snapshots.reading import PAGE, KeyCache, Row, Source, read_source, shares_by_split
from training.snapshots.splitting import Sides, keys_to_look_up, split

Progress = Callable[[int, int, str], None]

DISTRACTOR_WORDS = 25
PAWS_LIKE_WORDS = 22


@dataclass
class Comparison:
    """What every rule would do to the samples of one dataset that claim one label."""

    dataset: Dataset
    claimed: str
    simulated: bool
    batch: Batch
    rules: dict[str, Pruning]


@dataclass
class Plan:
    options: Options
    sources: list[Source]
    studies: list[str]
    new_sides: Sides = field(default_factory=dict)
    comparisons: list[Comparison] = field(default_factory=list)
    pruned: set[int] = field(default_factory=set)  # sample ids

    def kept(self, source: Source) -> list[Row]:
        return [row for row in source.rows if row.side and row.sample_id not in self.pruned]


def find_datasets(names: Sequence[str], options: Options) -> list[Dataset]:
    """The named datasets and those held out for testing, oldest first."""
    if not set(names) - set(options.test):
        raise InputError("Choose at least one dataset to train on.")
    datasets = [Dataset.objects.named(name) for name in dict.fromkeys([*names, *options.test])]
    for dataset in datasets:
        if not dataset.sample_count:
            raise InputError(
                f"The dataset {dataset.name!r} has no samples. Generate some from it, and choose "
                "the generated datasets."
            )
    return sorted(datasets, key=lambda dataset: dataset.pk)


def make_plan(datasets: Sequence[Dataset], options: Options, progress: Progress = lambda *_: None) -> Plan:
    total, done = sum(dataset.sample_count for dataset in datasets), 0

    def on_page(size: int) -> None:
        nonlocal done
        done += size
        progress(done, total, "Reading samples")

    judged = outcomes([dataset.pk for dataset in datasets], options.consensus)
    has_source_test = bool(options.test) or Sample.objects.filter(dataset__in=datasets, split="test").exists()
    train, test, validation = options.shares
    shares = (train + test, 0, validation) if options.test else options.shares
    keys = KeyCache()
    sources = [
        read_source(
            dataset,
            judged.by_sample,
            keys,
            shares_by_split(dataset, shares, has_source_test=has_source_test),
            all_test=dataset.name in options.test,
            on_page=on_page,
        )
        for dataset in datasets
    ]
    drop_judged_copies(sources)
    plan = Plan(options, sources, judged.studies)
    place(plan)
    return plan


def drop_judged_copies(sources: list[Source]) -> None:
    """Two runs can generate the same text. Its claim must not outlive a verdict on the other."""
    judged = {(row.key, row.spelling) for source in sources for row in source.rows if row.outcome}
    for source in sources:
        before = len(source.rows)
        source.rows = [
            row for row in source.rows if row.outcome or not row.generated or (row.key, row.spelling) not in judged
        ]
        source.left_out["copies"] = before - len(source.rows)


def recorded_sides(keys: set[int]) -> Sides:
    table = KeySide.objects.values_list("key", "side")
    # Scanning a row costs about a third of asking for one.
    if not table[3 * len(keys) :].exists():
        return {key: side for key, side in table.iterator(PAGE) if key in keys}
    ordered = sorted(keys)
    batches = (ordered[start : start + PAGE] for start in range(0, len(ordered), PAGE))
    return {key: side for batch in batches for key, side in table.filter(key__in=batch)}


def place(plan: Plan) -> None:
    """Split, and only then prune, because test rows are never pruned."""
    rows = [row for source in plan.sources for row in source.rows]
    for row in rows:
        row.side = ""
    known = recorded_sides(keys_to_look_up(rows))
    by_question = plan.options.split == Split.QUESTIONS
    plan.new_sides = split(rows, known, by_question=by_question, seed=plan.options.seed)

    plan.comparisons, plan.pruned = [], set()
    for source in plan.sources:
        for claimed in sorted(source.claims.keys() - {""}):
            prune_claim(plan, source, claimed)


def prune_claim(plan: Plan, source: Source, claimed: str) -> None:
    options = plan.options
    rows = [row for row in source.rows if row.generated and row.claimed == claimed]
    prunable = [row for row in rows if not row.outcome and row.side in ("train", "validation")]
    drawn = [row for row in rows if row.random]
    drawn = [row for row in drawn if row.human] or drawn  # Stand-ins count only until people have judged.
    batch = Batch(
        size=source.claims[claimed],
        has_judgments=claimed in source.judged_claims,
        judged=[
            Judged(row.label != claimed, row.score, row.words, row.question_id, row.side == "test", row.overlap)
            for row in drawn
        ],
        prunable=[Unjudged(row.score, row.words, row.overlap) for row in prunable],
        min_words=thesis_words(source.dataset, claimed) if options.min_words is None else options.min_words,
        error_percent=options.error_percent,
    )
    rules = {rule: prune(batch, rule, options.seed) for rule in RULES}
    simulated = any(row.simulated for row in drawn)
    plan.comparisons.append(Comparison(source.dataset, claimed, simulated, batch, rules))
    plan.pruned.update(prunable[index].sample_id for index in rules[options.pruning].dropped)


def thesis_words(dataset: Dataset, claimed: str) -> int | None:
    """The reference length from which the thesis pruned this kind of sample, if it did."""
    if claimed == "incorrect":
        return DISTRACTOR_WORDS
    return PAWS_LIKE_WORDS if dataset.generator == "paws-paraphrase" else None
