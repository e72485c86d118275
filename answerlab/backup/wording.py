from typing import Any

COUNTED = {"corpus.sample": "samples", "annotation.judgment": "judgments", "corpus.checkpoint": "models"}


def describe(manifest: dict[str, Any]) -> str:
    counts = [f"{words}: {manifest['tables'][table]['rows']:,}" for table, words in COUNTED.items()]
    return ", ".join([*counts, f"files: {manifest['files']:,}"])
