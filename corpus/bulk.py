"""Inserting and reading plain tuples. Django spends most of its time on model instances, not on the database."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.db import connection
from django.db.models import Model, QuerySet


def insert(model: type[Model], columns: str, rows: Sequence[Sequence[Any]], *, skip_known: bool = False) -> list[int]:
    """Insert rows of database values (JSON as text) and return the new ids, in the rows' order."""
    if not rows:
        return []
    quote = connection.ops.quote_name
    names = [quote(name) for name in columns.split()]
    values = ", ".join([f"({', '.join(['%s'] * len(names))})"] * len(rows))
    conflicts = "ON CONFLICT DO NOTHING" if skip_known else ""
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(names)}) VALUES {values} {conflicts} RETURNING id",
            [value for row in rows for value in row],
        )
        # Ids rise from row to row, but SQLite does not promise to return them in order.
        return sorted(pk for (pk,) in cursor.fetchall())


def paged(rows: QuerySet[Any], columns: Sequence[str], size: int) -> Iterator[list[tuple[Any, ...]]]:
    """(id, *columns) in pages. An open cursor would stop SQLite from writing progress."""
    values, last = rows.order_by("pk").values_list("pk", *columns), 0
    while page := list(values.filter(pk__gt=last)[:size]):
        yield page
        last = page[-1][0]
