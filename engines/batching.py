"""Length-sorted batches under a token budget, halved when the device runs out of memory."""

from collections.abc import Callable, Iterator, Sequence

from engines.errors import InputError


def token_batches(lengths: Sequence[int], budget: int, max_rows: int | None = None) -> Iterator[list[int]]:
    """Yield row indices, longest rows first, so that rows x longest row stays within `budget`.

    Longest first makes a batch that does not fit fail at once, not at the end of a long run.
    A row longer than the budget goes alone.
    """
    order = sorted(range(len(lengths)), key=lambda row: -lengths[row])
    start = 0
    while start < len(order):
        size = max(1, budget // max(1, lengths[order[start]]))
        if max_rows:
            size = min(size, max_rows)
        yield order[start : start + size]
        start += size


def map_batches[T](
    function: Callable[[list[int]], Sequence[T]],
    lengths: Sequence[int],
    budget: int,
    max_rows: int | None = None,
    on_batch: Callable[[int], None] | None = None,
) -> list[T]:
    """Call `function(indices)` on each batch and return one result a row, in the rows' order.

    `on_batch` gets the number of rows done so far; it may raise to stop the work.
    """
    results: dict[int, T] = {}
    while len(results) < len(lengths):
        waiting = [row for row in range(len(lengths)) if row not in results]
        for positions in token_batches([lengths[row] for row in waiting], budget, max_rows):
            batch = [waiting[position] for position in positions]
            try:
                outputs = function(batch)
            except RuntimeError as error:
                # torch.OutOfMemoryError is a RuntimeError, and CTranslate2 raises a plain one.
                if "out of memory" not in str(error).lower():
                    raise
                if len(batch) == 1:
                    raise InputError(
                        f"The device ran out of memory on one text of {lengths[batch[0]]} tokens. "
                        "Choose a smaller model with --model, or free the device."
                    ) from None
                # The retry happens outside this block: the traceback holds the batch's tensors.
                budget = len(batch) * max(1, lengths[batch[0]]) // 2
                break
            results.update(zip(batch, outputs, strict=True))
            if on_batch:
                on_batch(len(results))
    return [results[row] for row in range(len(lengths))]
