"""Writing files: never half of one, and never text that a spreadsheet would run."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any
from uuid import uuid4

if TYPE_CHECKING:  # pandas is slow to import, and `sixthman run` only needs `replacing`.
    import pandas as pd


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file that takes `path`'s place only if the block finishes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid4().hex}.partial{path.suffix}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def csv_bytes(table: pd.DataFrame, index: bool = False) -> bytes:
    """CSV in which a spreadsheet takes no text for a formula: such text gets an apostrophe."""

    def guard(cell: Any) -> Any:
        risky = isinstance(cell, str) and re.match(r"\s*[=@]|\s*[+-](?![\d.,]*%?$)", cell)
        return f"'{cell}" if risky else cell

    guarded = table.rename(index=guard, columns=guard)
    for place, (_, column) in enumerate(table.items()):
        # Text repeats, so each distinct value is looked at once, and numbers are not looked at.
        distinct = column.astype(str).unique() if column.dtype.kind in "OU" else []
        if any(guard(text) is not text for text in distinct):
            guarded.isetitem(place, column.map(guard).to_numpy())
    return guarded.to_csv(index=index, lineterminator="\n").encode()


def unguarded(text: pd.Series) -> pd.Series:
    """Text without the apostrophe that `csv_bytes` gave it."""
    return text.str.replace(r"^'([=@+-])", r"\1", regex=True)
