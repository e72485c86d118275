import pytest
from hypothesis import given
from hypothesis import strategies as st

from engines.batching import map_batches, token_batches
from engines.errors import InputError


@given(st.lists(st.integers(0, 200), max_size=60), st.integers(1, 500))
def test_every_row_is_batched_once_within_the_budget(lengths, budget):
    batches = list(token_batches(lengths, budget))
    assert sorted(row for batch in batches for row in batch) == list(range(len(lengths)))
    for batch in batches:
        assert len(batch) == 1 or len(batch) * max(lengths[row] for row in batch) <= budget


def test_max_rows_caps_a_batch():
    assert [len(batch) for batch in token_batches([1] * 5, 100, max_rows=2)] == [2, 2, 1]


def test_a_batch_that_does_not_fit_is_halved_and_stays_halved():
    tried = []

    def double(rows):
        tried.append(len(rows))
        if len(rows) > 2:
            raise RuntimeError("CUDA out of memory. Tried to allocate 2 GiB")
        return [row * 2 for row in rows]

    assert map_batches(double, [10] * 8, 80) == [0, 2, 4, 6, 8, 10, 12, 14]
    assert tried == [8, 4, 2, 2, 2, 2]


def test_one_row_that_does_not_fit_is_a_clear_error():
    def fail(rows):
        raise RuntimeError("CUDA failed with error out of memory")

    with pytest.raises(InputError, match="one text of 9 tokens"):
        map_batches(fail, [3, 9], 100)


def test_other_errors_pass_through():
    def fail(rows):
        raise RuntimeError("shape mismatch")

    with pytest.raises(RuntimeError, match="shape mismatch"):
        map_batches(fail, [3, 9], 100)
