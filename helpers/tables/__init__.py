"""The one reader of users' tables, and the one writer.

`read_tables` finds the tables of a known `Layout` in CSV, xlsx, JSON, parquet or a DataFrame, and
gives their columns as text. A `Sheet` turns that text into numbers, minutes and dates, with errors
that name the file, the row and the column. A `LargeSheet` does the same for whole seasons of rows.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
