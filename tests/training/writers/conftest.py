import pytest

from corpus.models import Dataset, Passage, Sample


@pytest.fixture
def dataset(db):
    """`rows` are (passage, question, reference, candidates)."""

    def make(name, label, rows, split=""):
        made = Dataset.objects.create(name=name, published=True, question_count=len(rows), sample_count=len(rows))
        for text, asked, reference, candidates in rows:
            passage = Passage.objects.get_or_create(hash=Passage.hash_of("", text), text=text)[0] if text else None
            question = made.questions.create(
                passage=passage, text=asked, references=[{"text": reference, "offset": None}]
            )
            shared = {"label": label, "split": split, "reference_words": len(reference.split())}
            made.samples.bulk_create(
                Sample(dataset=made, question=question, candidate=one, **shared) for one in candidates
            )
        return made

    return make
