"""How every grader recipe ends: save the grader, test it as it will be served, and write its card."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from django.template.loader import render_to_string
from transformers import AutoConfig

from jobs.run import Run
from training.evaluation.rows import key_of, snapshot_rows
from training.evaluation.running import evaluate
from training.evaluation.wording import headline, markdown, stage_tables
from training.graders.answers import Labelled
from training.graders.grader import TRAINED_ON, Grader, positive_class
from training.graders.profile import FILE, STARTER, Profile
from training.models import Side, Snapshot
from training.recipes.recipe import Order
from training.registry import model_folder, serving


def save_model(grader: Grader, order: Order, learned: Sequence[Labelled]) -> None:
    """What the starting model learned from, this one has learned from too."""
    grader.scorer.model.save_pretrained(order.output)
    grader.scorer.tokenizer.save_pretrained(order.output)
    np.save(order.output / TRAINED_ON, np.array(sorted(grader.trained_on() | set(map(key_of, learned))), np.int64))


def finish(run: Run, order: Order, snapshot: Snapshot, profile: Profile, details: dict[str, Any]) -> dict[str, Any]:
    profile = replace(profile, simulated=snapshot.summary["simulated"] or Profile.of(order.base).simulated)
    profile.write(order.output / FILE)
    folders = {order.name: str(order.output)}
    if positive_class(list(AutoConfig.from_pretrained(order.base).id2label.values())) is not None:
        folders[order.model] = order.base
    # Promotion is decided beside the grader that it would replace.
    if (rival := serving()) != STARTER:
        folders[rival] = model_folder(rival)
    report = evaluate(run, folders, snapshot_rows(snapshot, Side.TEST), snapshot).report
    details |= {
        "snapshot": snapshot.pk,
        "caveats": profile.caveats,
        "sure_from": profile.sure_from,
        "summary": " ".join([headline(report), *report["notes"]]),
    }
    card = {"order": order, "profile": profile, "scores": markdown(report), "caveats": profile.caveats}
    card |= {"snapshot": snapshot, "recipe": run.params["recipe"], "base": _public_name(order.model)}
    card["stages"] = stage_tables(details["stages"])
    (order.output / "README.md").write_text(render_to_string("training/card.md", card), encoding="utf-8")
    return details


def _public_name(model: str) -> str:
    """A card is made to be shared, so it names no folder of this machine."""
    return Path(model).name if Path(model).is_absolute() else model
