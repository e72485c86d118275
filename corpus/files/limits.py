"""The most that a file may hold. Each limit is listed in docs/data.md."""

from engines.errors import InputError

MAX_MEGABYTES = 500
MAX_ROWS = 2_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 30_000_000
MAX_CELL_LENGTH = 100_000
MAX_NESTING = 20


def max_bytes() -> int:
    return MAX_MEGABYTES * 1_000_000


def check_size(size: int) -> None:
    if size > max_bytes():
        raise InputError(f"The file is over the limit of {MAX_MEGABYTES} MB, unpacked. Split it.")


def check_shape(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"The table is over the limit of {MAX_ROWS:,} rows. Split it.")
    if columns > MAX_COLUMNS:
        raise InputError(f"The table is over the limit of {MAX_COLUMNS:,} columns.")
    if rows * columns > MAX_CELLS:
        raise InputError(f"The table is over the limit of {MAX_CELLS:,} cells. Split it.")


def too_long() -> InputError:
    return InputError(f"a cell is over the limit of {MAX_CELL_LENGTH:,} characters.")


def too_deep() -> InputError:
    return InputError(f"values are nested past the limit of {MAX_NESTING} levels.")
