"""A task that a tiny model learns in seconds and that word overlap cannot do: red is correct, blue is not."""

from corpus.models import Dataset, Question, Sample

QUICK = {"epochs": 1, "learning_rate": 5e-4}


def colours(name="colours", questions=20, generator=""):
    """Return the dataset's name."""
    dataset = Dataset.objects.create(name=name, published=True, generator=generator, sample_count=2 * questions)
    made = Question.objects.bulk_create(
        Question(text=f"{name[0]} {n}?", references=[{"text": "light", "offset": None}]) for n in range(questions)
    )
    origin = "generated" if generator else "imported"
    Sample.objects.bulk_create(
        Sample(dataset=dataset, question=question, candidate=candidate, label=label, origin=origin)
        for question in made
        for candidate, label in (("red red", "correct"), ("blue blue", "incorrect"))
    )
    return name
