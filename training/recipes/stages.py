"""The thesis's three stages of training, and which of them a dataset belongs to."""

EPOCHS = {"paraphrase pairs": 5, "generated samples": 6, "PAWS": 7}


def stage_for(dataset: str, generator: str) -> str:
    if "paws" in (generator or dataset).casefold():
        return "PAWS"
    return "generated samples" if generator else "paraphrase pairs"
