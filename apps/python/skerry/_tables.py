"""Tables in memory, which the core reads as Arrow streams."""

from collections.abc import Callable
from typing import Any, Protocol, cast

from ._errors import InputError


class Table(Protocol):
    """A table of pyarrow, polars, pandas or DuckDB, or any other Arrow stream of rows."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


def is_table(value: Any) -> bool:
    """A single column may be an Arrow stream too."""
    kind = type(value)
    is_column = hasattr(kind, "dtype") or hasattr(kind, "null_count")
    return hasattr(kind, "__arrow_c_stream__") and (hasattr(kind, "columns") or not is_column)


def _with_index(table: Any) -> Table:
    """A named index of pandas that counts evenly would be left out of the stream."""
    has_named_range = (
        hasattr(type(table), "iloc")
        and hasattr(table.index, "step")
        and table.index.name is not None
    )
    return cast(
        Table, table.reset_index() if has_named_range and table.index.name not in table else table
    )


def opener(table: Table, name: str) -> Callable[[], object]:
    """A stream that has no length would go on from where it stopped, so it opens only once."""
    opened = False

    def open_stream() -> object:
        nonlocal opened
        if opened and not hasattr(type(table), "__len__"):
            raise InputError(f"{name}: this job reads it twice; pass a table, and not a reader")
        opened = True
        return _with_index(table).__arrow_c_stream__()

    return open_stream
